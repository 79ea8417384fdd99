@Suite struct AlertLifeTests {
  @Test(arguments: dialects)
  func `a scheduled alert survives a restart, and goes to those who match when it is due`(dialect: Dialect) async throws
  {
    try await withSite(dialect) { site in
      let time = site.clock.now + 600
      let (id, dropped) = (
        try await site.publish(3, "send_at: '\(time)'"), try await site.publish(3, "send_at: '\(time)'")
      )
      try await site.ok("POST /v1/alerts/\(dropped)/cancel", "{}")
      try await site.restart()
      try await site.register(1)
      #expect(try await site.alert(id)["state"] == "scheduled")
      try await site.pass(601)
      #expect(site.pushes.map { $0.payload.at("tocsin.id").text } == [id])
      #expect(try await site.ok("GET /v1/feed")["items.*.id"] == [id].json)
    }
  }

  @Test(arguments: dialects) func `an update goes to the old and the new audience, or only the new`(dialect: Dialect)
    async throws
  {
    try await withSite(dialect) { site in
      var phones: [Phone] = []
      for (number, topic) in ["a", "b", "c"].enumerated() {
        phones.append(try await site.register(number, "topics: [\(topic)]"))
      }
      let id = try await site.publish(4, "body: One, audience: {topics: [a]}, translations: {es: {body: Uno}}")
      try await site.finish(id)
      let second = try await site.ok("POST /v1/alerts/\(id)/updates", "{body: Two, audience: {topics: [b]}}")
      #expect(second["revision"] == 2 && second["translations"] == [:])
      #expect(try await site.finish(id) == "accepted 2")
      try await site.ok("POST /v1/alerts/\(id)/updates", "{body: Three, audience: {topics: [b, c]}, notify: false}")
      #expect(try await site.finish(id) == "accepted 1")
      #expect(phones.map { site.heard(by: $0) } == [["One", "Two"], ["Two"], ["Three"]])
      #expect(Set(site.pushes.map { $0.headers["apns-collapse-id"] }) == [id])
      #expect(try await site.list(of: phones[0])["items.*.body"] == ["Three"])
    }
  }

  @Test(arguments: dialects) func `an all-clear goes only to those reached, and no retry lands on it`(dialect: Dialect)
    async throws
  {
    try await withSite(dialect) { site in
      let (reached, missed) = (try await site.register(1), try await site.register(2))
      await site.mock.change { $0.behaviour.tokens[missed.token] = "TooManyRequests" }
      let id = try await site.publish(5)
      try await until { try await site.ok("GET /v1/alerts/\(id)/deliveries")["items.1.reason"] == "TooManyRequests" }
      try await site.ok("POST /v1/alerts/\(id)/cancel", "{body: All clear}")
      #expect(try await site.finish(id) == "accepted 1")
      await site.mock.change { $0.behaviour.tokens = [:] }
      try await site.pass(30)
      #expect(site.heard(by: reached, "tocsin.kind") == ["notice", "all_clear"] && site.heard(by: missed).isEmpty)
      #expect(site.heard(by: reached, "tocsin.priority") == [5, 4])
      #expect(try await site.list(of: missed)["items.*.body"] == ["All clear"])
      #expect(try await site.call("POST /v1/alerts/\(id)/updates", "{body: x}").refuses(409, "cancelled"))
    }
  }

  @Test(arguments: dialects) func `a cancel stops what is unsent`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      await site.mock.change { ($0.behaviour.delay, $0.behaviour.streams) = (0.05, 10) }
      try await site.load(0..<6000)
      let id = try await site.publish()
      try await until { site.mock.state.received > 0 }
      try await site.ok("POST /v1/alerts/\(id)/cancel", "{}")
      try await site.finish(id)
      let counts = try await site.alert(id)["counts"]
      #expect(counts.at("accepted").int == site.pushes.count && counts.at("cancelled").int ?? 0 > 3000)
    }
  }

  @Test(arguments: dialects) func `repeats escalate, survive a restart and end with an acknowledgement`(
    dialect: Dialect
  ) async throws {
    try await withSite(dialect) { site in
      let (nurse, doctor) = (
        try await site.register(1, "topics: [nurses]"), try await site.register(2, "topics: [doctors]")
      )
      let rule = "{interval: 60, limit: 9, escalate_to: {topics: [doctors]}, escalate_after: 1}"
      let id = try await site.publish(4, "audience: {topics: [nurses]}, repeat: \(rule)")
      try await site.finish(id)
      try await site.pass(61)
      #expect(try await site.call("POST /v1/alerts/\(id)/ack", as: doctor.secret).refuses(404))
      try await site.restart()
      try await site.pass(61)
      for _ in 0..<2 { try await site.ok("POST /v1/alerts/\(id)/ack", as: doctor.secret) }
      try await site.pass(61)
      #expect(
        site.heard(by: nurse, "tocsin.revision") == [1, 2, 3] && site.heard(by: doctor, "tocsin.revision") == [3])
      #expect(try await site.alert(id)["counts.acknowledged"] == 1)
    }
  }

  @Test(arguments: dialects) func `repeats for each go to the silent, up to the limit`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let (quick, silent) = (try await site.register(1), try await site.register(2))
      let id = try await site.publish(4, "repeat: {interval: 60, limit: 2, until: each}")
      try await site.finish(id)
      try await site.ok("POST /v1/alerts/\(id)/ack", as: quick.secret)
      for _ in 0..<4 { try await site.pass(61) }
      #expect(site.heard(by: quick).count == 1 && site.heard(by: silent).count == 3)
    }
  }

  @Test(arguments: dialects) func `the audit log says who did what, and cannot be rewritten`(dialect: Dialect)
    async throws
  {
    try await withSite(dialect) { site in
      let id = try await site.publish(3, "author: Someone else")
      try await site.ok("POST /v1/alerts/\(id)/updates", "{body: Changed}", as: site.key("roles: [publisher]"))
      try await site.ok("POST /v1/alerts/\(id)/cancel", "{}")
      let log = try await site.ok("GET /v1/audit?subject=\(id)")
      #expect(log["items.*.action"] == ["alert.cancel", "alert.update", "alert.send"])
      #expect(log["items.*.actor_name"] == ["admin", "Office", "admin"] && log["items.1.detail.body"] == "Changed")
      let rewrite = complaint { try Session(site.database).transaction { try $0.run("UPDATE audit SET actor = 'x'") } }
      #expect(rewrite.contains("append-only"))
    }
  }

  @Test(arguments: dialects) func `old alerts leave nothing behind`(dialect: Dialect) async throws {
    try await withSite(dialect, "{retention: {alert_days: 1, audit_days: 1}}") { site in
      let phone = try await site.register(0)
      try await site.load(1..<1500)
      try await site.send(5)
      let draft = try site.draft(5, "audience: {devices: ['\(phone.id)']}")
      let id = try await site.call("POST /v1/alerts", raw: draft, headers: ["idempotency-key": "a"]).id
      try await site.finish(id)
      try await site.ok("POST /v1/alerts/\(id)/ack", as: phone.secret)
      site.clock.jump(by: 2 * 86400)
      let fresh = try await site.publish(5, "audience: {topics: [nobody]}")
      try await site.restart()
      try await until { try site.count("SELECT COUNT(*) FROM audit") == 1 }
      #expect(try await site.ok("GET /v1/alerts")["items.*.id"] == [fresh].json)
      for table: SQL in ["batches", "batch_members", "acknowledgements", "idempotency_keys"] {
        #expect(try site.count("SELECT COUNT(*) FROM \(table)") == 0)
      }
    }
  }
}
