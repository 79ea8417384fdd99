/// The searches, exports and approvals behind the console's pages.
@Suite struct ConsoleTests {
  @Test(arguments: dialects)
  func `the history is searched by its words, and exported without formulas`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let id = try await site.publish(3, "title: '=HYPERLINK(1)', body: 'River, rising'")
      try await site.publish()

      let byBody = try await site.ok("GET /v1/alerts?search=RIVER")
      let byTitle = try await site.ok("GET /v1/alerts?search=hyperl")
      let byKind = try await site.ok("GET /v1/alerts?search=notice")
      #expect(byBody["items.*.id"] == [id].json)
      #expect(byTitle["items.*.id"] == [id].json)
      #expect(byKind["items.*.id"] == [])

      let export = try await site.ok("GET /v1/alerts/export")
      #expect(export.body.text.contains(",admin,'=HYPERLINK(1),\"River, rising\",0,"))
    }
  }

  @Test(arguments: dialects)
  func `a device is found by token, id or topic, and its outcomes hide where it was`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let phone = try await site.register(1, at: campus, "topics: [staff]")
      try await site.register(2)

      for search in [phone.token.uppercased(), phone.id, "staff"] {
        let found = try await site.ok("GET /v1/devices?search=\(search)")
        #expect(found["items.*.id"] == [phone.id].json, "\(search)")
      }

      try await site.send(3, "audience: {area: \(campus.circle(50))}")
      await site.mock.change { $0.behaviour.answer = "BadDeviceToken" }
      let toEveryone = try await site.publish()
      try await site.finish(toEveryone)

      let deliveries = try await site.ok("GET /v1/devices/\(phone.id)/deliveries")
      let reasons = try await site.ok("GET /v1/alerts/\(toEveryone)/reasons")
      let expectedReason: JSON = ["devices": 2, "reason": "BadDeviceToken"]
      #expect(deliveries["items.*.reason"] == ["BadDeviceToken"])
      #expect(reasons.items == [expectedReason])
    }
  }

  @Test(arguments: dialects)
  func `no update or key gets round the second person`(dialect: Dialect) async throws {
    try await withSite(dialect, "{approval_from: 4}") { site in
      let ana = try await site.person("Ana")
      let ben = try await site.person("Ben")
      for user in [ana, ben] {
        try await site.ok("PUT /v1/people/\(user.id)/roles", "{roles: [publisher]}")
      }

      let calm = try await site.ok("POST /v1/alerts", raw: site.draft(3), as: ana.session).id
      let raised = try await site.call("POST /v1/alerts/\(calm)/updates", "{priority: 5}", as: ana.session)
      #expect(raised.refuses(403, "second person"))

      // Ben rewrites Ana's held alert, so it is she who must approve it.
      let held = try await site.ok("POST /v1/alerts", raw: site.draft(5), as: ana.session).id
      try await site.ok("POST /v1/alerts/\(held)/updates", "{body: Other words}", as: ben.session)
      let approve = "POST /v1/alerts/\(held)/approve"
      let byEditor = try await site.call(approve, as: ben.session)
      let byKey = try await site.call(approve, as: Site.admin)
      let ofOldWords = try await site.call(approve, "{revision: 1}", as: ana.session)
      let ofNewWords = try await site.ok(approve, "{revision: 2}", as: ana.session)
      #expect(byEditor.refuses(403))
      #expect(byKey.refuses(403))
      #expect(ofOldWords.refuses(409))
      #expect(ofNewWords["live"] == true)

      let publishedByKey = try await site.alert(site.publish(5))
      #expect(publishedByKey["live"] == true)
    }
  }
}
