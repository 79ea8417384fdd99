/// What happens to an alert after it is published: its schedule, updates, cancel, repeats and removal.
@Suite struct AlertLifeTests {
  /// The alerts here repeat every 60 seconds. This is just past that.
  private let nextRepeat = 61.0

  @Test(arguments: dialects)
  func `a scheduled alert survives a restart, and goes to those who match when it is due`(dialect: Dialect) async throws
  {
    let delay = 600.0
    try await withSite(dialect) { site in
      let schedule = "send_at: '\(site.clock.now + delay)'"
      let kept = try await site.publish(3, schedule)
      let dropped = try await site.publish(3, schedule)
      try await site.ok("POST /v1/alerts/\(dropped)/cancel", "{}")

      try await site.restart()
      try await site.register(1)
      let waiting = try await site.alert(kept)
      #expect(waiting["state"] == "scheduled")

      try await site.pass(delay + 1)
      let pushed = site.pushes.map { $0.payload.at("tocsin.id").text }
      let feed = try await site.ok("GET /v1/feed")
      #expect(pushed == [kept])
      #expect(feed["items.*.id"] == [kept].json)
    }
  }

  @Test(arguments: dialects)
  func `an update goes to the old and the new audience, or only the new`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let inTopicA = try await site.register(0, "topics: [a]")
      let inTopicB = try await site.register(1, "topics: [b]")
      let inTopicC = try await site.register(2, "topics: [c]")
      let id = try await site.publish(4, "body: One, audience: {topics: [a]}, translations: {es: {body: Uno}}")
      try await site.finish(id)

      let update = try await site.ok("POST /v1/alerts/\(id)/updates", "{body: Two, audience: {topics: [b]}}")
      let outcome = try await site.finish(id)
      #expect(update["revision"] == 2)
      #expect(update["translations"] == [:])
      #expect(outcome == "accepted 2")

      try await site.ok("POST /v1/alerts/\(id)/updates", "{body: Three, audience: {topics: [b, c]}, notify: false}")
      let quietOutcome = try await site.finish(id)
      #expect(quietOutcome == "accepted 1")

      let collapseIDs = Set(site.pushes.map { $0.headers["apns-collapse-id"] })
      let list = try await site.list(of: inTopicA)
      #expect(site.heard(by: inTopicA) == ["One", "Two"])
      #expect(site.heard(by: inTopicB) == ["Two"])
      #expect(site.heard(by: inTopicC) == ["Three"])
      #expect(collapseIDs == [id])
      #expect(list["items.*.body"] == ["Three"])
    }
  }

  @Test(arguments: dialects)
  func `an all-clear goes only to those reached, and no retry lands on it`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let reached = try await site.register(1)
      let missed = try await site.register(2)
      await site.mock.change { $0.behaviour.tokens[missed.token] = "TooManyRequests" }
      let id = try await site.publish(5)
      try await until { !site.heard(by: reached).isEmpty }
      try await until { try await site.ok("GET /v1/alerts/\(id)/deliveries")["items.1.reason"] == "TooManyRequests" }

      try await site.ok("POST /v1/alerts/\(id)/cancel", "{body: All clear}")
      let outcome = try await site.finish(id)
      #expect(outcome == "accepted 1")

      await site.mock.change { $0.behaviour.tokens = [:] }
      try await site.pass(30)
      let listOfMissed = try await site.list(of: missed)
      #expect(site.heard(by: reached, "tocsin.kind") == ["notice", "all_clear"])
      #expect(site.heard(by: reached, "tocsin.priority") == [5, 4])
      #expect(site.heard(by: missed).isEmpty)
      #expect(listOfMissed["items.*.body"] == ["All clear"])

      let lateUpdate = try await site.call("POST /v1/alerts/\(id)/updates", "{body: x}")
      #expect(lateUpdate.refuses(409, "cancelled"))
    }
  }

  @Test(arguments: dialects)
  func `a cancel stops what is unsent`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      // The provider takes 20 pushes a second, so half of them need longer than any request may.
      await site.mock.change { state in
        state.behaviour.delay = 0.5
        state.behaviour.streams = 10
      }
      try await site.load(0..<6000)
      let id = try await site.publish()
      try await until { site.mock.state.received > 0 }

      try await site.ok("POST /v1/alerts/\(id)/cancel", "{}")
      try await site.finish(id)

      let alert = try await site.alert(id)
      let cancelled = try #require(alert["counts.cancelled"].int)
      #expect(alert["counts.accepted"].int == site.pushes.count)
      #expect(cancelled > 3000)
    }
  }

  @Test(arguments: dialects)
  func `repeats escalate, survive a restart and end with an acknowledgement`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let nurse = try await site.register(1, "topics: [nurses]")
      let doctor = try await site.register(2, "topics: [doctors]")
      let rule = "{interval: 60, limit: 9, escalate_to: {topics: [doctors]}, escalate_after: 1}"
      let id = try await site.publish(4, "audience: {topics: [nurses]}, repeat: \(rule)")
      try await site.finish(id)

      try await site.pass(nextRepeat)
      let beforeEscalation = try await site.call("POST /v1/alerts/\(id)/ack", as: doctor.secret)
      #expect(beforeEscalation.refuses(404))

      try await site.restart()
      try await site.pass(nextRepeat)
      for _ in 0..<2 {
        try await site.ok("POST /v1/alerts/\(id)/ack", as: doctor.secret)
      }
      try await site.pass(nextRepeat)

      let alert = try await site.alert(id)
      #expect(site.heard(by: nurse, "tocsin.revision") == [1, 2, 3])
      #expect(site.heard(by: doctor, "tocsin.revision") == [3])
      #expect(alert["counts.acknowledged"] == 1)
    }
  }

  @Test(arguments: dialects)
  func `repeats for each go to the silent, up to the limit`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let quick = try await site.register(1)
      let silent = try await site.register(2)
      let id = try await site.publish(4, "repeat: {interval: 60, limit: 2, until: each}")
      try await site.finish(id)

      try await site.ok("POST /v1/alerts/\(id)/ack", as: quick.secret)
      for _ in 0..<4 {
        try await site.pass(nextRepeat)
      }

      #expect(site.heard(by: quick).count == 1)
      #expect(site.heard(by: silent).count == 3)
    }
  }

  @Test(arguments: dialects)
  func `the audit log says who did what, and cannot be rewritten`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let id = try await site.publish(3, "author: Someone else")
      let office = try await site.key("roles: [publisher]")
      try await site.ok("POST /v1/alerts/\(id)/updates", "{body: Changed}", as: office)
      try await site.ok("POST /v1/alerts/\(id)/cancel", "{}")

      let log = try await site.ok("GET /v1/audit?subject=\(id)")
      #expect(log["items.*.action"] == ["alert.cancel", "alert.update", "alert.send"])
      #expect(log["items.*.actor_name"] == ["admin", "Office", "admin"])
      #expect(log["items.1.detail.body"] == "Changed")

      let refusal = complaint { try Session(site.database).transaction { try $0.run("UPDATE audit SET actor = 'x'") } }
      #expect(refusal.contains("append-only"))
    }
  }

  @Test(arguments: dialects)
  func `old alerts leave nothing behind`(dialect: Dialect) async throws {
    let day = 86400.0
    try await withSite(dialect, "{retention: {alert_days: 1, audit_days: 1}}") { site in
      let phone = try await site.register(0)
      try await site.load(1..<1500)
      try await site.send(5)
      let draft = try site.draft(5, "audience: {devices: ['\(phone.id)']}")
      let old = try await site.call("POST /v1/alerts", raw: draft, headers: ["idempotency-key": "a"]).id
      try await site.finish(old)
      try await site.ok("POST /v1/alerts/\(old)/ack", as: phone.secret)

      try await site.pass(2 * day)
      try await until { try site.count("SELECT COUNT(*) FROM alert_reports WHERE is_open = 1") == 0 }
      let fresh = try await site.publish(5, "audience: {topics: [nobody]}")
      try await site.restart()
      try await until { try site.count("SELECT COUNT(*) FROM audit") == 1 }
      // Each kind of row has a pruner of its own, and they end in no fixed order.
      try await until { try site.count("SELECT COUNT(*) FROM alerts") == 1 }

      let alerts = try await site.ok("GET /v1/alerts")
      #expect(alerts["items.*.id"] == [fresh].json)
      for table: SQL in ["batches", "batch_members", "wide_alert_spans", "acknowledgements", "idempotency_keys"] {
        let rows = try site.count("SELECT COUNT(*) FROM \(table)")
        #expect(rows == 0, "\(table)")
      }
    }
  }
}
