/// The table "What is kept" of docs/security.md. Each test is named after its row.
@Suite struct WhatIsKeptTests {
  private static let day = 86400.0

  /// Checks that a table has rows until shortly before `days` have passed, and none shortly after.
  private func expectRows(
    of table: SQL, at site: Site, toLast days: Double, sourceLocation: SourceLocation = #_sourceLocation
  )
    async throws
  {
    try await site.pass((days - 0.1) * Self.day)
    #expect(try site.count("SELECT COUNT(*) FROM \(table)") > 0, sourceLocation: sourceLocation)
    site.clock.jump(by: 0.2 * Self.day)
    try await until(hurrying: site.clock, sourceLocation: sourceLocation) {
      try site.count("SELECT COUNT(*) FROM \(table)") == 0
    }
  }

  @Test func `row: A device, with its token, language and topics`() async throws {
    try await withSite { site in
      let ana = try await site.person("Ana")
      try await site.register(1, "topics: [a]", as: ana.session)
      let other = try await site.register(2, "topics: [a]")
      try await site.ok("DELETE /v1/people/me", as: ana.session)
      try await site.ok("DELETE /v1/devices/\(other.id)", as: other.secret)
      #expect(try site.count("SELECT (SELECT COUNT(*) FROM devices) + (SELECT COUNT(*) FROM device_topics)") == 0)
    }
  }

  @Test func `row: Its latest fix and its watched spots`() async throws {
    try await withSite { site in
      let phone = try await site.register(1, at: east(900))
      try await site.locate(phone, at: campus)
      try await site.ok("PUT /v1/devices/\(phone.id)/spots", "[{\(east(500).fields)}]", as: phone.secret)
      #expect(try site.count("SELECT COUNT(*) FROM positions") == 2)
      try await site.pass(Self.day + 1)
      #expect(try await site.dryRun("area: \(campus.circle(50))")["recipients"] == 0)

      try await site.ok("DELETE /v1/devices/\(phone.id)/locations", as: phone.secret)
      try await site.ok("PUT /v1/devices/\(phone.id)/spots", "[]", as: phone.secret)
      #expect(try site.count("SELECT COUNT(*) FROM positions") == 0)
    }
  }

  @Test func `row: An alert, with who got it, acknowledgements and check-ins`() async throws {
    try await withSite { site in
      let phone = try await site.register(1)
      let alert = try await site.publish(3, "check_in: true")
      try await site.finish(alert)
      try await site.ok("POST /v1/alerts/\(alert)/ack", as: phone.secret)
      try await site.ok("POST /v1/alerts/\(alert)/check-ins", "{status: safe}", as: phone.secret)
      try await expectRows(of: "alerts", at: site, toLast: 91)
      for table: SQL in ["batches", "batch_members", "acknowledgements", "check_ins"] {
        #expect(try site.count("SELECT COUNT(*) FROM \(table)") == 0)
      }
    }
  }

  @Test(arguments: dialects) func `row: An after-action report, which names staff and no recipient`(dialect: Dialect)
    async throws
  {
    try await withSite(dialect) { site in
      let phone = try await site.register(1, "topics: [staff]")
      let scoped = try await site.key("roles: [publisher], scope: {topics: [other]}")
      let id = try await site.publish(5, "title: Inundación, audience: {topics: [staff]}")
      let single = try await site.publish(5, "audience: {devices: ['\(phone.id)']}")
      try await site.settle()

      site.clock.jump(by: 6.9 * 365 * 86400)
      try await until(hurrying: site.clock) { try site.count("SELECT COUNT(*) FROM alerts") == 0 }
      let report = try await site.ok("GET /v1/alerts/\(id)/report")
      #expect([report["ending"], report["revisions.0.counts.accepted"]] == ["expired", 1])
      #expect(try await site.ok("GET /v1/reports?search=inundacion")["items.*.id"] == [id].json)
      #expect(try await site.call("GET /v1/alerts/\(single)/report").status == 404)
      #expect(try await site.call("GET /v1/alerts/\(id)/report", as: scoped).status == 404)

      site.clock.jump(by: 0.2 * 365 * 86400)
      try await until(hurrying: site.clock) { try site.count("SELECT COUNT(*) FROM alert_reports") == 0 }
    }
  }

  @Test func `row: Closed requests for help, reports of hazards`() async throws {
    try await withSite { site in
      let ana = try await site.person("Ana")
      let request = try await site.ok("POST /v1/help-requests", as: ana.session).id
      try await site.ok("PATCH /v1/help-requests/\(request)", "{state: closed}")
      try await site.ok("POST /v1/hazards", "{text: Tree, location: {\(campus.fields)}}", as: ana.session)
      try await expectRows(of: "(SELECT 1 FROM help_requests UNION SELECT 1 FROM hazards)", at: site, toLast: 90)
    }
  }

  @Test func `row: A patient's history`() async throws {
    try await withSite(.sqlite, "{retention: {history_days: 2}}") { site in
      let family = try await Family(site)
      try await family.walk(0)
      try await expectRows(of: "history", at: site, toLast: 2)

      try await family.report("{\(campus.fields)}")
      let link = try await site.ok("GET /v1/care-links", as: family.caretaker.session)["items.0.id"].text
      try await site.ok("DELETE /v1/care-links/\(link)", as: family.caretaker.session)
      #expect(try site.count("SELECT COUNT(*) FROM history") == 0)
    }
  }

  @Test func `row: An account, with its runs and its second factor`() async throws {
    try await withSite { site in
      let ana = try await site.person("Ana")
      try await site.register(1, as: ana.session)
      try await site.ok("POST /v1/runs/live", as: ana.session)
      _ = try await Authenticator(for: ana, at: site)
      try await site.ok("DELETE /v1/people/me", as: ana.session)
      for table: SQL in ["people", "runs", "second_factors", "recovery_codes"] {
        #expect(try site.count("SELECT COUNT(*) FROM \(table)") == 0)
      }
    }
  }

  @Test func `row: What a roster says of a person`() async throws {
    try await withSite(.sqlite, "{retention: {alert_days: 1}}") { site in
      try await site.importPeople(residents(5))
      let leaver = try await site.listed("n4").id
      try await site.importPeople(residents(4), "sync=true")
      let kept = try await site.ok("GET /v1/people/\(leaver)")
      #expect([kept["name"], kept["email"], kept["phone"]] == ["Resident 4", .null, .null])

      site.clock.jump(by: 86401)
      try await site.restart()
      try await until {
        try site.count("SELECT (SELECT COUNT(*) FROM people) + (SELECT COUNT(*) FROM roster_rows)") == 4
      }
    }
  }

  @Test func `row: A number that has replied STOP`() async throws {
    try await withCampus { campus in
      try await campus.twilio.reply("STOP", from: Campus.firstNumber)
      try await campus.site.ok("DELETE /v1/people/\(campus.site.listed("s11").id)")
      #expect(try campus.site.count("SELECT COUNT(*) FROM text_opt_outs") == 1)
      try await campus.twilio.reply("START", from: Campus.firstNumber)
      #expect(try campus.site.count("SELECT COUNT(*) FROM text_opt_outs") == 0)
    }
  }

  @Test func `row: A message`() async throws {
    try await withSite { site in
      let ana = try await site.person("Ana")
      let ben = try await site.person("Ben")
      let first = try await site.ok("POST /v1/conversations", "{to: \(ben.email), text: One}", as: ana.session).id
      try await site.ok("POST /v1/conversations", "{to: \(ben.email), text: Two}", as: ana.session)
      var counts: [Int] = []
      for (route, user) in [("conversations/\(first)", ana), ("conversations/\(first)", ben), ("people/me", ana)] {
        try await site.ok("DELETE /v1/\(route)", as: user.session)
        counts.append(try site.count("SELECT COUNT(*) FROM messages"))
      }
      #expect(counts == [2, 1, 0])
    }
  }

  @Test func `row: A session`() async throws {
    try await withSite { site in
      _ = try await site.person("Ana")
      try await expectRows(of: "sessions", at: site, toLast: 90)
    }
  }

  @Test func `row: Which places greeted a device`() async throws {
    try await withSite { site in
      let place = try await site.enclosure("Pond", north: 10...60, east: 0...50)
      try await site.ok("PUT /v1/guides/\(place)/en/adult", "{title: Pond}")
      let phone = try await site.register(1)
      try await site.ok("PUT /v1/devices/\(phone.id)/guide", "{}", as: phone.secret)
      try await site.locate(phone, at: campus.moved(north: 20, east: 20))
      try await site.settle()
      try await expectRows(of: "visits", at: site, toLast: 1)
    }
  }

  @Test(arguments: [("outlet = 'email'", 1.0), ("outlet <> 'email'", 3.0)] as [(SQL, Double)])
  func `row: Emails and webhook events that wait`(isOnOutlet: SQL, days: Double) async throws {
    let receiver = try await Website()
    let hook = "{name: a, url: '\(receiver.url)/down', secret: 'whsec_\(Bytes.random(24).base64)'}"
    try await withSite(.sqlite, "{webhooks: [\(hook)]}", started: false) { site in
      let mailbox = try await site.startWithMailbox()
      _ = try await site.person("Nobody")
      try await site.publish()
      try await expectRows(of: "outgoing WHERE body <> '' AND \(isOnOutlet)", at: site, toLast: days)
      #expect(mailbox.letters == [])
    }
  }

  @Test func `row: The audit log`() async throws {
    try await withSite { site in
      _ = try await site.key("roles: [publisher]")
      try await expectRows(of: "audit", at: site, toLast: 730)
    }
  }
}

@Suite struct SecurityPageTests {
  @Test func `each row of the page on security has a test`() throws {
    let tests = try ["Access/WhoSeesWhatTests", "Access/WhatIsKeptTests", "Care/IncidentTests", "Care/TeamTests"].map {
      try text(ofFile: "\(projectRoot)/Tests/\($0).swift")
    }
    let lines = try text(ofFile: projectRoot + "/docs/security.md").split(separator: "\n")
    let rows = lines.filter { $0.hasPrefix("| ") }.compactMap { $0.split(separator: "|").first?.trimmed }
    #expect(rows.count > 20)
    for row in rows where !["Who", "What"].contains(row) {
      #expect(tests.contains { $0.contains("func `row: \(row)`") }, "\(row)")
    }
  }
}
