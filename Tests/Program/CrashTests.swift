import Glibc

@Suite struct CrashTests {
  @Test(arguments: dialects)
  func `after kill -9 everyone is reached, with few repeats that keep their id`(dialect: Dialect) async throws {
    try await withSite(dialect, started: false) { site in
      try await site.spawn()
      try await site.load(0..<30_000)
      // Pushes beyond the first 8,000 get no answer, so the fan-out is sure to be under way.
      let seen = Shared(0)
      await site.mock.change { state in
        state.script = { _ in
          seen.change { $0 += 1 }
          return seen.value > 8000 ? .ignore : nil
        }
      }
      let id = try await site.publish()
      try await until { site.mock.state.received > 8000 }
      try await site.stop()
      await site.mock.change { $0.script = nil }
      #expect(site.mock.state.received < 30_000)
      try await site.spawn()
      try await site.finish(id, expecting: "accepted 30000")
      #expect(site.accepted.tokens.count == 30_000)
      #expect(site.pushes.count <= 50_000)
      #expect(Set(site.pushes.map { $0.headers["apns-id"] }).count == 30_000)
    }
  }

  @Test func `an alert that expired while the server was down is not sent`() async throws {
    try await withSite(started: false) { site in
      await site.mock.change { $0.behaviour.answer = "InvalidProviderToken" }
      try await site.spawn()
      try await site.register(1)
      let brief = try await site.publish(3, "ttl: 60")
      let lasting = try await site.publish(3, "body: Lasting")
      try await site.stop()
      await site.mock.change { $0.behaviour.answer = nil }
      site.clock.jump(by: 61)
      try await site.start()
      let counts = try await [site.finish(brief), site.finish(lasting)]
      #expect(counts == ["expired 1", "accepted 1"])
      #expect(site.accepted.map { $0.payload.at("aps.alert.body") } == ["Lasting"])
    }
  }

  @Test(arguments: dialects) func `after SIGTERM nothing repeats`(dialect: Dialect) async throws {
    try await withSite(dialect, "{drain_seconds: 60}", started: false) { site in
      await site.mock.change { state in
        state.behaviour.delay = 1
        state.behaviour.streams = 200
      }
      let program = try await site.spawn()
      try await site.load(0..<4000)
      let id = try await site.publish()
      try await until { site.mock.state.received > 300 }
      program.signal(SIGTERM)
      let status = try await program.wait()
      #expect(status == 0)
      #expect(site.pushes.count < 4000)
      await site.mock.change { $0.behaviour.delay = 0 }
      try await site.spawn()
      try await site.finish(id, expecting: "accepted 4000")
      #expect(site.pushes.count == 4000)
    }
  }

  @Test func `SIGHUP takes new keys, and keeps the old ones if one is wrong`() async throws {
    try await withSite(started: false) { site in
      try site.scratch.write("AuthKey.p8", Key.generateP256().privatePEM())
      let program = try await site.spawn()
      try await site.register(1)
      let id = try await site.publish()
      try await until { try await site.channel().at("state") == "parked" }
      try site.scratch.write("AuthKey.p8", "junk".bytes)
      program.signal(SIGHUP)
      try await until { program.errors.contains("The reload failed") }
      try site.scratch.write("AuthKey.p8", site.credentials.key.privatePEM())
      program.signal(SIGHUP)
      try await site.finish(id, expecting: "accepted 1")
    }
  }

  @Test func `a full disk gives 503, damages nothing, and service resumes when there is room`() async throws {
    try await withSite(started: false) { site in
      let program = try await site.spawn()
      try await site.register(1)
      let log = try File(reading: site.database.setting + "-wal").size
      try await Program.run("prlimit", "--pid", "\(program.id)", "--fsize=\(log + 300_000):")
      var taken: [String] = []
      try await until {
        let reply = try await site.call("POST /v1/alerts", raw: site.draft(3))
        if reply.status == 202 { taken.append(reply.id) }
        return reply.refuses(503, "full")
      }
      let readiness = try await site.call("GET /readyz").status
      #expect(readiness == 503)
      #expect(!taken.isEmpty)
      try await Program.run("prlimit", "--pid", "\(program.id)", "--fsize=unlimited:")
      for id in taken + [try await site.publish()] {
        try await site.finish(id, expecting: "accepted 1")
      }
      #expect(try site.count("SELECT COUNT(*) FROM alerts") == taken.count + 1)
      #expect(try site.count("SELECT COUNT(*) FROM pragma_integrity_check WHERE integrity_check = 'ok'") == 1)
    }
  }
}
