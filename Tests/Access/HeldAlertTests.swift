/// An alert goes out only on rights that still hold when it does.
@Suite struct HeldAlertTests {
  private func schedule(at site: Site, as secret: String, priority: Int = 3) async throws -> String {
    try await site.ok("POST /v1/alerts", raw: site.draft(priority, "send_at: '\(site.clock.now + 600)'"), as: secret).id
  }

  private func kinds(heardBy phone: Phone, at site: Site) -> [JSON] { site.heard(by: phone, "tocsin.kind") }

  @Test(
    arguments: dialects,
    ["{roles: []}", "{roles: [publisher], max_priority: 2}", "{roles: [publisher], scope: {topics: [a]}}"])
  func `a scheduled alert is held when its writer loses the right, and the admins are told`(
    dialect: Dialect, grant: String
  )
    async throws
  {
    try await withSite(dialect) { site in
      let admin = try await site.staff("Chief", "roles: [admin]")
      let phone = try await site.register(1, as: admin.session)
      let writer = try await site.staff("Writer")
      let id = try await schedule(at: site, as: writer.session)

      try await site.ok("PUT /v1/people/\(writer.id)/roles", grant)
      try await site.pass(601)
      #expect(try await site.alert(id)["held_because"] == "sender_lost_rights")
      #expect(kinds(heardBy: phone, at: site) == ["approval"])
      #expect(try await site.warningCodes().contains("alert_held"))
      #expect(try await site.ok("GET /v1/feed", as: nil).items == [])

      try await site.ok("POST /v1/alerts/\(id)/approve", as: admin.session)
      try await site.finish(id, expecting: "accepted 1")
      #expect(try await !site.warningCodes().contains("alert_held"))
    }
  }

  @Test func `a revoked key, an expired key and a deleted writer hold theirs too, and a promotion does not`()
    async throws
  {
    try await withSite { site in
      let revoked = try await site.ok("POST /v1/keys", "{name: Old, roles: [publisher]}")
      let expiring = try await site.key("roles: [publisher], expires_at: '\(site.clock.now + 300)'")
      let deleted = try await site.staff("Gone")
      let promoted = try await site.staff("Rising")
      var ids: [String] = []
      for secret in [revoked["key"].text, expiring, deleted.session, promoted.session] {
        ids.append(try await schedule(at: site, as: secret))
      }

      try await site.ok("DELETE /v1/keys/\(revoked.id)")
      try await site.ok("DELETE /v1/people/\(deleted.id)")
      try await site.ok("PUT /v1/people/\(promoted.id)/roles", "{roles: [admin]}")
      // The expiry and the start both pass while the server is down.
      try await site.stop()
      site.clock.jump(by: 601)
      try await site.start()
      try await site.settle()
      var states: [JSON] = []
      for id in ids { states.append(try await site.alert(id)["state"]) }
      #expect(states == ["held", "held", "held", "sent"])
    }
  }

  @Test func `one person cannot bring an expired emergency back, by an update or by an all-clear`() async throws {
    try await withSite(.sqlite, "{approval_from: 4}") { site in
      let writer = try await site.staff("Writer").session
      let phone = try await site.register(1)
      let id = try await site.publish(5, "ttl: 60")
      try await site.finish(id)
      try await site.pass(61)

      let revived = try await site.call("POST /v1/alerts/\(id)/updates", "{ttl: 600, body: Evacuate}", as: writer)
      try await site.ok("POST /v1/alerts/\(id)/cancel", "{priority: 4, body: Evacuate}", as: writer)
      try await site.settle()
      #expect(revived.refuses(403, "second person"))
      #expect(site.heard(by: phone, "tocsin.priority") == [5, 3])
    }
  }

  @Test func `new words for an approved emergency that has not begun wait for a second person again`() async throws {
    try await withSite(.sqlite, "{approval_from: 4}") { site in
      let writer = try await site.staff("Writer").session
      let approver = try await site.staff("Approver").session
      try await site.register(1)
      let id = try await schedule(at: site, as: writer, priority: 5)
      try await site.ok("POST /v1/alerts/\(id)/approve", as: approver)

      let reworded = try await site.ok("POST /v1/alerts/\(id)/updates", "{body: Other words}", as: writer)
      try await site.pass(601)
      #expect(reworded["state"] == "held")
      #expect(site.accepted.isEmpty)
      try await site.ok("POST /v1/alerts/\(id)/approve", as: approver)
      try await site.finish(id, expecting: "accepted 1")
    }
  }

  @Test(arguments: [true, false])
  func `a posted warning that rises as its start comes near has only its poster's rights`(isByPerson: Bool) async throws
  {
    try await withSite(.sqlite, "{approval_from: 4}") { site in
      let approver = try await site.staff("Chief", "roles: [admin]")
      let adminPhone = try await site.register(2, as: approver.session)
      let poster = isByPerson ? try await site.staff("Writer").session : Site.admin
      let phone = try await site.register(1, at: campus)
      let times = "<onset>\(site.clock.now + 13 * 3600)</onset><expires>\(site.clock.now + 20 * 3600)</expires>"
      try await site.ingest(site.cap("storm", info: "<severity>Extreme</severity>\(times)"), as: poster)

      try await site.pass(3601)
      #expect(site.heard(by: phone, "tocsin.priority") == (isByPerson ? [2] : [2, 5]))
      #expect(kinds(heardBy: adminPhone, at: site) == (isByPerson ? ["approval"] : []))
      for held in try await site.ok("GET /v1/alerts?held=true").items {
        try await site.ok("POST /v1/alerts/\(held.at("id").text)/approve", as: approver.session)
      }
      try await site.settle()
      #expect(site.heard(by: phone, "tocsin.priority") == [2, 5])
    }
  }

  @Test(arguments: dialects) func `a collapse id replaces only an alert that its sender could change`(dialect: Dialect)
    async throws
  {
    try await withSite(dialect) { site in
      let low = try await site.key("roles: [publisher], max_priority: 1")
      let emergency = try await site.publish(5)
      try await site.publish(5, "apns: {collapse_id: fire}")
      try await site.publish(1, "apns: {collapse_id: score}")
      func status(_ collapseID: String, as secret: String) async throws -> Int {
        try await site.call("POST /v1/alerts", raw: site.draft(0, "apns: {collapse_id: '\(collapseID)'}"), as: secret)
          .status
      }

      for taken in [emergency, "fire", "tocsin/help"] {
        #expect(try await status(taken, as: low) == 403, "\(taken)")
      }
      #expect(try await status("score", as: low) == 202)
      #expect(try await status(emergency, as: Site.admin) == 202)
    }
  }
}
