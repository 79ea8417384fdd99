import Glibc

@Suite(.heavy, .enabled(if: postgresURL != nil)) struct ClusterTests {
  /// Two gateways on one database. The second has the first one's provider and settings.
  func withTwoNodes(_ body: (Site, Site) async throws -> Void) async throws {
    try await withSite(.postgres, started: false) { one in
      try await withSite(started: false) { two in
        two.settings = one.settings
        try await one.start()
        try await two.start()
        try await body(one, two)
      }
    }
  }

  @Test func `a paused node comes back with other outcomes, and changes nothing`() throws {
    let scratch = try Scratch()
    let world = try World(devices: 50, at: Dialect.postgres.fresh(in: scratch))
    let id = try world.publish(.urgent)
    try world.runStore()
    #expect(world.provider.open.count == 50)
    world.provider.answer { _ in .gone("Unregistered", since: world.clock.now + 1) }
    world.dispatcher?.wake()
    let late = try #require(world.exchange?.request)

    // In time, the same report would have counted.
    #expect(throws: CancellationError.self) {
      try world.transaction { transaction in
        _ = try transaction.ledger.exchange(late)
        #expect(try transaction.alerts.get(id).revision.counts.failed == 50)
        throw CancellationError()
      }
    }

    world.clock.jump(by: Lease.length + 1)
    try world.boot(seed: 1, endsLeases: false)
    world.dispatcher?.wake()
    try world.runStore()
    #expect(world.provider.open.count == 50)
    try world.transaction { try $0.ledger.exchange(late) }
    #expect(try world.alert(id).revision.counts.pending == 50)

    try world.acceptOpen()
    try world.runStore()
    try world.transaction { try $0.ledger.exchange(late) }
    let counts = try world.alert(id).revision.counts
    let active = try world.count("SELECT COUNT(*) FROM devices WHERE state = 0")
    #expect(counts.accepted == 50)
    #expect(counts.failed == 0)
    #expect(active == 50)
  }

  @Test func `a ring wakes the others and not the ringer, also after the connections were cut`() async throws {
    let scratch = try Scratch()
    let location = try Dialect.postgres.fresh(in: scratch)
    let heard = [Shared(0), Shared(0)]
    let bells = try heard.compactMap { count in try ClusterNotifier(location) { count.change { $0 += 1 } } }
    for round in 0..<2 {
      try await until { heard.map(\.value) == [round + 1, 2 * round + 1] }
      bells[0].ring()
      try await until { heard.map(\.value) == [round + 1, 2 * round + 2] }
      try Session(location).transaction {
        _ = try $0.run(
          "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
        )
      }
    }
    for bell in bells { await bell.close() }
  }

  @Test func `nodes that start together migrate once`() async throws {
    let scratch = try Scratch()
    let location = try Dialect.postgres.fresh(in: scratch)
    let starts = (0..<4).map { _ in Task { try await Store(location, migrations: Plugins.standard.migrations) } }
    for start in starts {
      let store = try await start.value
      let applied = try await store.read { try $0.count("SELECT COUNT(*) FROM migrations") }
      #expect(applied == Plugins.standard.migrations.count)
      await store.close()
    }
  }

  @Test func `idempotency keys, schedules and revoked keys hold across nodes`() async throws {
    try await withTwoNodes { one, two in
      try await one.load(0..<20)
      let key = try await one.ok("POST /v1/keys", "{name: Office, roles: [publisher]}")
      let draft = try one.draft(3, "send_at: '\((one.clock.now + 600))'")
      let sends = [one.url, two.url].map { url in
        var fetch = Fetch(url + "/v1/alerts")
        fetch.method = "POST"
        fetch.body = draft
        fetch.headers = ["authorization": "Bearer \(key["key"].text)", "idempotency-key": "once"]
        return Task { [fetch] in try await JSON(parsing: fetch.send().body).at("id").text }
      }
      let id = try await sends[0].value
      let secondID = try await sends[1].value
      #expect(secondID == id)
      for node in [one, two] { node.clock.jump(by: 601) }
      try await two.finish(id, expecting: "accepted 20")
      #expect(one.pushes.count == 20)
      try await one.ok("DELETE /v1/keys/\(key.id)")
      let withRevokedKey = try await two.call("POST /v1/alerts", raw: two.draft(3), as: key["key"].text)
      #expect(withRevokedKey.refuses(401))
    }
  }

  @Test func `a fix and an area alert that overlap on two nodes find each other`() async throws {
    try await withTwoNodes { one, two in
      let phone = try await one.register(1)
      let database = one.database
      let fix = Fix(Coordinate(lat: 40, lon: -3), time: one.clock.now)
      let isStored = Shared(false)
      let isWaitedFor = Shared(false)
      let slowFix = Task {
        try await blocking {
          let session = try Session(database)
          let installation = try session.transaction { try Installation(channels: [], in: $0) }
          try session.transaction { db in
            try AppTransaction(writing: db, installation).positions.report([fix], from: Device.ID(row: 1))
            isStored.change { $0 = true }
            for _ in 0..<300 where !isWaitedFor.value {
              let waits = try db.exists(
                "SELECT 1 FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY(pg_blocking_pids(pid))")
              isWaitedFor.change { $0 = waits }
              usleep(10_000)
            }
          }
        }
      }
      try await until { isStored.value }
      let id = try await two.publish(4, "audience: {area: {lat: 40, lon: -3, radius: 100}}")
      try await slowFix.value
      try await two.finish(id, expecting: "accepted 1")
      #expect(one.heard(by: phone).count == 1)
    }
  }

  @Test func `migrate moves an installation whole, and only into an empty database`() async throws {
    try await withSite { site in
      let target = try Dialect.postgres.fresh(in: site.scratch).setting
      func migrate() async throws -> Program {
        try await Program.run(Program.tocsin, "migrate", "--to", target, "--config", site.configurationFile)
      }
      try await site.load(0..<2500)
      let phone = try await site.register(5000, "topics: [staff], location: {lat: 40.5, lon: -3.25}")
      let key = try await site.key("roles: [publisher]")
      let sent = try await site.publish(3, "body: ¡Agua! 水")
      try await site.finish(sent)
      let later = try await site.publish(3, "send_at: '\((site.clock.now + 600))'")
      let gone = try await site.register(5001)
      try await site.ok("DELETE /v1/devices/\(gone.id)")
      let before = try await site.alert(sent).json
      let whileServing = try await migrate().errors
      #expect(whileServing.contains("Stop it first"))
      try await site.stop()
      let moved = try await migrate()
      #expect(moved.status == 0, "\(moved.errors)")
      #expect(moved.output.contains("2,501"), "\(moved.errors)")
      let secondTime = try await migrate().errors
      #expect(secondTime.contains("already used"))

      site.settings["database"] = .string(target)
      try await site.start()
      let after = try await site.alert(sent).json
      #expect(after == before)
      let listed = try await site.list(of: phone).items.count
      #expect(listed == 1)
      let newID = try await site.register(5002).id
      #expect(newID != gone.id)
      let near = try site.draft(3, "audience: {area: {lat: 40.5, lon: -3.25, radius: 10}}")
      try await site.finish(site.ok("POST /v1/alerts", raw: near, as: key).id, expecting: "accepted 1")
      site.clock.jump(by: 601)
      try await site.finish(later, expecting: "accepted 2502")
    }
  }
}
