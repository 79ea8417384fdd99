@Suite struct RestoreHoldTests {
  /// Stops the gateway, and marks its database as `tocsin restore` does. `BackupTests` runs that command.
  private func markRestored(_ site: Site) async throws {
    try await site.stop()
    try Session(site.database).transaction(RestoreHold.request)
  }

  private func restore(_ site: Site) async throws {
    try await markRestored(site)
    try await site.start()
    try await site.settle()
  }

  @Test(arguments: dialects)
  func `a live alert neither repeats, shows nor finds newcomers until it is approved`(_ dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let told = try await site.register(1, at: campus)
      let officer = try await site.staff("Officer")
      let officersPhone = try await site.register(2, as: officer.session)
      let id = try await site.publish(5, "audience: {area: \(campus.circle(100))}, repeat: {interval: 600, limit: 1}")
      try await site.finish(id, expecting: "accepted 1")

      try await restore(site)
      let newcomer = try await site.register(3, at: campus)
      try await site.pass(601)
      #expect([site.heard(by: told).count, site.heard(by: newcomer).count] == [1, 0])
      #expect(try await site.ok("GET /v1/feed", as: nil).items.isEmpty)
      #expect(try await site.warningCodes().contains("alert_held"))
      #expect(site.heard(by: officersPhone).first?.text.contains("backup") == true)

      try await site.ok("POST /v1/alerts/\(id)/approve", as: officer.session)
      try await until { !site.heard(by: newcomer).isEmpty }
      #expect(try await site.ok("GET /v1/feed", as: nil)["items.*.live"] == [true])

      try await site.restart()
      #expect(try await site.alert(id)["held_because"] == .null)
    }
  }

  @Test func `approving an alert that everyone has wakes nobody again`() async throws {
    try await withSite { site in
      let phone = try await site.register(1)
      let id = try await site.publish(5)
      try await site.finish(id)
      let start = try await site.alert(id)["send_at"]
      try await restore(site)
      try await site.ok("POST /v1/alerts/\(id)/approve")
      try await site.settle()
      #expect(site.heard(by: phone).count == 1)
      #expect(try await site.list(of: phone)["items.*.sent_at"] == [start])
    }
  }

  @Test func `pushes that were unsent at the backup wait for the approval, and are then sent`() async throws {
    try await withSite { site in
      let phone = try await site.register(1)
      await site.mock.change { $0.behaviour.tokens[phone.token] = "TooManyRequests" }
      let id = try await site.publish(2, "audience: {devices: ['\(phone.id)']}")
      try await until { !site.pushes.isEmpty }
      try await markRestored(site)
      await site.mock.change { $0.behaviour.tokens = [:] }
      try await site.start()
      try await site.pass(60)
      #expect(site.accepted.isEmpty)
      try await site.ok("POST /v1/alerts/\(id)/approve")
      try await site.finish(id, expecting: "accepted 1")
    }
  }

  @Test func `a text that was still to come waits for the approval too`() async throws {
    try await withCampus { campus in
      let site = campus.site
      try await site.register(1, of: "s11")
      let id = try await campus.publish(to: "s11", "reach: [{by: sms, after: 60}]")
      try await campus.pass()
      try await markRestored(site)
      try await campus.start()
      try await campus.pass(120)
      #expect(campus.texts(to: Campus.firstNumber).isEmpty)
      try await site.ok("POST /v1/alerts/\(id)/approve")
      try await campus.pass()
      try await campus.pass(61)
      #expect(campus.texts(to: Campus.firstNumber).count == 1)
    }
  }

  @Test(arguments: ["{body: It is over.}", "{retract: true}"])
  func `the end of a held alert reaches those who have it`(_ ending: String) async throws {
    try await withSite { site in
      let phone = try await site.register(1)
      let id = try await site.publish(5)
      try await site.finish(id)
      try await restore(site)
      try await site.ok("POST /v1/alerts/\(id)/cancel", ending)
      try await site.finish(id, expecting: "accepted 1")
      #expect(site.heard(by: phone).count == 2)
      #expect(try await site.ok("GET /v1/feed", as: nil)["items.*.cancelled"] == [true])
    }
  }

  @Test func `personal alerts and routine pushes that are done with are not held`() async throws {
    try await withSite { site in
      let resident = try await site.person("Resident")
      let phone = try await site.register(1, as: resident.session)
      try await site.send(2, "audience: {devices: ['\(phone.id)']}", expecting: "accepted 1")
      try await site.ok("POST /v1/test-alerts", as: resident.session)
      try await restore(site)
      #expect(try await site.list(of: phone)["items.*.live"] == [true, true])
    }
  }
}
