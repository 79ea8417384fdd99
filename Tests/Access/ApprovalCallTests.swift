/// A held alert waits for nobody who does not know of it.
@Suite struct ApprovalCallTests {
  @Test(arguments: dialects)
  func `those who can approve are called, and the writer hears when the alert lapses`(dialect: Dialect) async throws {
    try await withSite(dialect, "{approval_from: 4}") { site in
      let writer = try await site.staff("Writer")
      let approver = try await site.staff("Approver")
      let junior = try await site.staff("Junior", "roles: [publisher], max_priority: 3")
      let writerPhone = try await site.register(1, as: writer.session)
      let approverPhone = try await site.register(2, as: approver.session)
      let juniorPhone = try await site.register(3, as: junior.session)

      let dryRun = try await site.ok("POST /v1/alerts?dry_run=true", raw: site.draft(5), as: writer.session)
      let id = try await site.ok("POST /v1/alerts", raw: site.draft(5, "ttl: 600"), as: writer.session).id
      try await site.settle()
      #expect(dryRun["held"] == true)
      #expect(site.heard(by: approverPhone, "aps.alert.title") == ["An alert needs approval"])
      #expect(site.heard(by: approverPhone, "tocsin.priority") == [4])
      #expect(site.heard(by: writerPhone) + site.heard(by: juniorPhone) == [])
      #expect(try await site.ok("GET /v1/alerts/\(id)", as: approver.session)["may_approve"] == true)
      #expect(try await site.ok("GET /v1/alerts?held=true", as: writer.session)["items.*.may_approve"] == [false])
      #expect(try await site.warningCodes().contains("alert_held"))

      try await site.pass(601)
      #expect(site.heard(by: writerPhone, "aps.alert.title") == ["Your alert never went out"])
      #expect(try await site.warningCodes().filter { $0.hasPrefix("alert_") } == ["alert_never_approved"])
    }
  }

  @Test func `an alert that is lowered below the level goes out`() async throws {
    try await withSite(.sqlite, "{approval_from: 4}") { site in
      let writer = try await site.staff("Writer").session
      let phone = try await site.register(1)
      let id = try await site.ok("POST /v1/alerts", raw: site.draft(5), as: writer).id
      try await site.ok("POST /v1/alerts/\(id)/updates", "{priority: 3}", as: writer)
      try await site.settle()
      #expect(site.heard(by: phone, "tocsin.priority") == [3])
    }
  }

  @Test(arguments: ["", "priorities: {severe: 5}"])
  func `a warning that a person has posted does not hold up the feed's own copy`(rules: String) async throws {
    let web = try await Website()
    web.serve("/feed", "<feed></feed>")
    let feed = "{name: town, url: '\(web.url)/feed', interval: 600, \(rules)}"
    try await withSite(.sqlite, "{approval_from: 4, feeds: [\(feed)]}") { site in
      let phone = try await site.register(1, at: campus)
      try await until { try await site.ok("GET /v1/status")["feeds.0.state"] == "ok" }
      #expect(try await site.ingest(site.cap("flood"), as: site.staff("Writer").session) == ["hold"])

      web.serve("/feed", site.cap("flood"))
      site.clock.jump(by: 601)
      try await until { try await site.ok("GET /v1/alerts?held=true").items.isEmpty }
      try await site.settle()
      #expect(site.heard(by: phone, "aps.alert.title") == ["River flood"])
    }
  }
}
