@Suite struct ReportTests {
  private let day = 86400.0

  @Test(arguments: dialects)
  func `a report says who did what and how fast it went, and names no recipient`(dialect: Dialect) async throws {
    try await withCampus(dialect, "{approval_from: 5}") { campus in
      let site = campus.site
      let phone = try await site.register(1, of: "s11")
      let writer = try await site.staff("Writer")
      let approver = try await site.staff("Approver")
      let fields = "check_in: true, reach: [{by: sms}], audience: {external_people: [s11, s12, s13]}"
      let id = try await site.ok("POST /v1/alerts", raw: site.draft(5, "title: Lockdwn, \(fields)"), as: writer.session)
        .id
      try await site.ok("POST /v1/alerts/\(id)/updates", "{title: Lockdown}", as: writer.session)
      try await site.pass(30)
      try await site.ok("POST /v1/alerts/\(id)/approve", as: approver.session)
      try await campus.pass()
      try await site.ok("POST /v1/alerts/\(id)/check-ins", "{status: safe}", as: phone.secret)
      try await site.ok("POST /v1/alerts/\(id)/cancel", "{}", as: approver.session)

      let report = try await site.ok("GET /v1/alerts/\(id)/report")
      #expect(report["title"] == "Lockdown")
      #expect(report["ending"] == "stopped")
      #expect(report["revisions.*.went_out"] == [false, true])
      let sent = report["revisions.1"]
      #expect(
        [sent.at("author"), sent.at("approved.by"), sent.at("stopped.by")] == ["Writer", "Approver", "Approver"])
      #expect(try #require(sent.at("channels.push.seconds_to_most").double) < 30)
      // One of the three has no number, so the texts reach half and never 95%.
      #expect([sent.at("channels.sms.counts.targeted"), sent.at("channels.sms.counts.accepted")] == [3, 2])
      #expect(sent.at("channels.sms.seconds_to_half").double != nil)
      #expect(sent.at("channels.sms.seconds_to_most") == .null)
      #expect([report["people.reached"], report["roll_call.safe"], report["roll_call.silent"]] == [2, 1, 2])
      for personal in ["Student", Campus.firstNumber, "example.org", phone.id, try await site.listed("s11").id] {
        #expect(!report.body.text.contains(personal))
      }
    }
  }

  @Test func `the time to 95% waits for the pushes that a provider puts off`() async throws {
    try await withSite { site in
      try await site.register(1)
      await site.mock.change { $0.behaviour.answer = "ServiceUnavailable" }
      let id = try await site.publish(5)
      try await until { !site.pushes.isEmpty }
      site.clock.jump(by: 100)
      await site.mock.change { $0.behaviour.answer = nil }
      try await site.finish(id, hurrying: true)
      let pace = try await site.ok("GET /v1/alerts/\(id)/report")["revisions.0.channels.push"]
      #expect(try #require(pace.at("seconds_to_most").double) >= 100)
    }
  }

  @Test func `a late all-clear opens a filed report again`() async throws {
    try await withSite { site in
      try await site.register(1)
      let id = try await site.publish(5)
      try await site.settle()
      site.clock.jump(by: 2 * day)
      try await until(hurrying: site.clock) { try await site.ok("GET /v1/reports").items.count == 1 }
      try await site.ok("POST /v1/alerts/\(id)/cancel", "{body: It is over.}")
      try await site.finish(id, expecting: "accepted 1")
      #expect(try await site.ok("GET /v1/alerts/\(id)/report")["ending"] == "all_clear")
    }
  }
}
