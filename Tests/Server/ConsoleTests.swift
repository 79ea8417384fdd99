@Suite struct ConsoleTests {
  @Test(arguments: dialects) func `the history is searched by its words, and exported without formulas`(
    dialect: Dialect
  ) async throws {
    try await withSite(dialect) { site in
      let id = try await site.publish(3, "title: '=HYPERLINK(1)', body: 'River, rising'")
      try await site.publish()
      for (search, ids) in [("RIVER", [id]), ("hyperl", [id]), ("notice", [])] {
        #expect(try await site.ok("GET /v1/alerts?search=\(search)")["items.*.id"] == ids.json)
      }
      #expect(
        try await site.ok("GET /v1/alerts/export").body.text.contains(",admin,'=HYPERLINK(1),\"River, rising\",0,"))
    }
  }

  @Test(arguments: dialects) func `a device is found by token, id or topic, and its outcomes hide where it was`(
    dialect: Dialect
  ) async throws {
    try await withSite(dialect) { site in
      let phone = try await site.register(1, at: campus, "topics: [staff]")
      try await site.register(2)
      for search in [phone.token.uppercased(), phone.id, "staff"] {
        #expect(try await site.ok("GET /v1/devices?search=\(search)")["items.*.id"] == [phone.id].json)
      }
      try await site.send(3, "audience: {area: \(campus.circle(50))}")
      await site.mock.change { $0.behaviour.answer = "BadDeviceToken" }
      let id = try await site.publish()
      try await site.finish(id)
      #expect(try await site.ok("GET /v1/devices/\(phone.id)/deliveries")["items.*.reason"] == ["BadDeviceToken"])
      #expect(
        try await site.ok("GET /v1/alerts/\(id)/reasons")["items"] == [["reason": "BadDeviceToken", "devices": 2]])
    }
  }

  @Test(arguments: dialects) func `no update or key gets round the second person`(dialect: Dialect) async throws {
    try await withSite(dialect, "{approval_from: 4}") { site in
      let (ana, ben) = (try await site.person("Ana"), try await site.person("Ben"))
      for user in [ana, ben] { try await site.ok("PUT /v1/people/\(user.id)/roles", "{roles: [publisher]}") }
      let calm = try await site.ok("POST /v1/alerts", raw: site.draft(3), as: ana.session).id
      #expect(
        try await site.call("POST /v1/alerts/\(calm)/updates", "{priority: 5}", as: ana.session).refuses(
          403, "second person"))
      let path = "POST /v1/alerts/\(try await site.ok("POST /v1/alerts", raw: site.draft(5), as: ana.session).id)"
      try await site.ok("\(path)/updates", "{body: Other words}", as: ben.session)
      for secret in [ben.session, Site.admin] {
        #expect(try await site.call("\(path)/approve", as: secret).refuses(403))
      }
      #expect(try await site.call("\(path)/approve", "{revision: 1}", as: ana.session).refuses(409))
      #expect(try await site.ok("\(path)/approve", "{revision: 2}", as: ana.session)["live"] == true)
      #expect(try await site.alert(site.publish(5))["live"] == true)
    }
  }
}
