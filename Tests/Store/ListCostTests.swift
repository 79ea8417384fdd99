@testable import TocsinStore

/// A list costs what its own alerts cost, whatever else is stored.
@Suite(.heavy) struct ListCostTests {
  private func list(of number: Int, in world: World, pageSize: Int = 20) throws -> [Alert.ID] {
    try world.transaction { transaction in
      let device = try transaction.devices.get(World.device(number))
      var found: [Alert.ID] = []
      var position: Alert.ID? = .highest
      while let before = position {
        let slice = try transaction.inbox.alerts(of: device, before: before, limit: pageSize)
        found += slice.items.map(\.id)
        position = slice.next
      }
      return found
    }
  }

  /// The wide alerts whose batches the device's list would read.
  private func candidates(for number: Int, in world: World) throws -> Set<Alert.ID> {
    try world.transaction { transaction in
      let parts = try WideAlertIndex.Form.allCases.map { form in
        try transaction.wideAlerts.alerts(of: World.device(number), in: form, before: .highest, limit: 1000)
      }
      return Set(parts.flatMap(\.items))
    }
  }

  @Test(arguments: dialects) func `a device's list looks into its own alerts and no others`(dialect: Dialect) throws {
    let scratch = try Scratch()
    let world = try World(devices: 70_000, channels: 2, at: dialect.fresh(in: scratch))
    let audiences = [
      Array(1...200), Array(4000...4200), Array(stride(from: 1, through: 70_000, by: 257)), [1, 4096, 65_536],
      Array(65_500...65_700) + [8], Array(stride(from: 2, through: 9000, by: 2)),
    ]
    let alerts = try audiences.map { try world.publish(.low, to: Audience(devices: World.devices($0))) }

    for number in [1, 8, 200, 201, 258, 4095, 4096, 4097, 65_535, 65_536, 65_793, 70_000] {
      let own = zip(alerts, audiences).filter { $1.contains(number) }.map(\.0)
      #expect(try list(of: number, in: world, pageSize: 1) == own.reversed(), "device \(number)")
      #expect(try candidates(for: number, in: world).isSubset(of: own), "device \(number)")
    }
    withExtendedLifetime(scratch) {}
  }

  @Test func `a fan-out takes a row for thousands of devices, and is in the lists at each end of a page`() throws {
    let world = try World(devices: 12_000)
    let alert = try world.publish(.low)
    try world.runStore()
    #expect(try world.count("SELECT COUNT(*) FROM wide_alert_spans") == 3)
    for number in [1, 4096, 5000, 5001, 10_000, 10_001, 12_000] {
      #expect(try list(of: number, in: world) == [alert], "device \(number)")
    }
  }

  @Test(arguments: [1, 150]) func `an alert stays with those whom an update leaves out`(gap: Int) throws {
    let world = try World(devices: 32_000)
    let numbers = (1...200).map { $0 * gap }
    let alert = try world.publish(.low, to: Audience(devices: World.devices(numbers.prefix(100))))
    var change = Amendment(Rewording(body: "Stay."))
    change.audience = Audience(devices: World.devices(numbers.suffix(100)))
    try world.transaction { try $0.publishing.update(alert, with: change, by: World.publisher) }
    #expect(try list(of: gap, in: world) == [alert])
    #expect(try list(of: 200 * gap, in: world) == [alert])
    #expect(try list(of: 201 * gap, in: world) == [])
  }

  @Test func `a device finds its alerts behind more than a thousand of its neighbours'`() throws {
    let world = try World(devices: 201)
    let wide = try world.publish(.low)
    let narrow = try world.publish(.low, to: Audience(devices: [World.device(201)]))
    for _ in 0..<1100 {
      try world.publish(.low, to: Audience(devices: World.devices(1...100)))
    }
    #expect(try list(of: 201, in: world) == [narrow, wide])
  }

  @Test func `a device keeps its alerts when it changes environment, and when a batch names no channel`() throws {
    let world = try World(devices: 300, channels: 2)
    let older = try world.publish(.low)
    try world.transaction { try $0.sql.run("UPDATE batches SET channel_id = NULL") }
    let newer = try world.publish(.low)
    try world.transaction { transaction in
      let sandbox = try transaction.sql.insert(
        "INSERT INTO channels (app, platform, environment) VALUES ('app0', 'apns', 'sandbox')")
      try transaction.sql.run("UPDATE devices SET channel_id = \(sandbox) WHERE id = 2")
    }
    #expect(try list(of: 2, in: world) == [newer, older])
  }

  @Test(arguments: dialects) func `alerts from before the index of wide alerts are still listed`(dialect: Dialect)
    throws
  {
    let scratch = try Scratch()
    let location = try dialect.fresh(in: scratch)
    let world = try World(devices: 201, at: location)
    let alert = try world.publish(.low, to: Audience(devices: World.devices(1...200)))
    let undoing: [SQL] = [
      "DROP TABLE wide_alert_spans", "DROP INDEX unexpired_public_alerts", "CREATE INDEX wide_alerts ON alerts (id)",
      "CREATE INDEX live_public_alerts ON alerts (id)", "DELETE FROM migrations WHERE number = 19",
    ]
    try Session(location).transaction { sql in
      for statement in undoing {
        try sql.run(statement)
      }
      try sql.migrate(to: Plugins.standard.migrations)
    }
    #expect(try list(of: 200, in: world) == [alert])
    #expect(try list(of: 201, in: world) == [])
    withExtendedLifetime(scratch) {}
  }

  @Test(arguments: dialects) func `editions follow the public lists, and read no content`(dialect: Dialect) throws {
    let scratch = try Scratch()
    let world = try World(devices: 1, at: dialect.fresh(in: scratch))
    let urgent = try world.publish(.urgent)
    let low = try world.publish(.low)
    let cancelled = try world.publish(.emergency)
    let hidden = try world.publish(.emergency, to: Audience(topics: ["staff"]))
    try world.sendAllClear(for: cancelled)

    try world.transaction { transaction in
      let alerts = transaction.alerts
      try transaction.sql.run("UPDATE alerts SET expires_at = 1 WHERE id = \(low)")
      #expect(try alerts.feed().map(\.id) == [urgent, cancelled, low])
      #expect(try alerts.unexpiredPublic(limit: 9).map(\.id) == [cancelled, urgent])

      try transaction.sql.run("UPDATE revisions SET content = '{', audience = '{'")
      let feed = try alerts.feedEditions()
      #expect(feed.map(\.id) == [urgent, cancelled, low])
      #expect(feed.map(\.isLive) == [true, false, false])
      #expect(feed.map(\.revision) == [1, 2, 1])
      #expect(try alerts.unexpiredPublicEditions(limit: 9).map(\.id) == [cancelled, urgent])
      #expect(try alerts.edition(of: hidden)?.isShown == false)
      #expect(try alerts.edition(of: hidden.next) == nil)
    }
    withExtendedLifetime(scratch) {}
  }

  @Test func `the unexpired public alerts are found by their own index`() throws {
    let steps: [String] = try World(devices: 1).transaction { transaction in
      let query: SQL = "SELECT * FROM alerts WHERE \(transaction.alerts.isShownAndUnexpired)"
      return try transaction.sql.all("EXPLAIN QUERY PLAN \(query)") { try $0["detail"] }
    }
    #expect(steps.contains { $0.contains("unexpired_public_alerts") })
  }
}
