/// The second person's approval holds on every route by which a person can publish.
@Suite struct PublishingGateTests {
  private func withPublisher(_ body: (Site, _ session: String) async throws -> Void) async throws {
    try await withSite(.sqlite, "{approval_from: 4}") { site in
      let ana = try await site.person("Ana")
      try await site.ok("PUT /v1/people/\(ana.id)/roles", "{roles: [publisher]}")
      try await body(site, ana.session)
    }
  }

  @Test func `an all-clear cannot rise to a priority that needs approval`() async throws {
    try await withPublisher { site, session in
      let calm = try await site.ok("POST /v1/alerts", raw: site.draft(2), as: session).id
      let raised = try await site.call("POST /v1/alerts/\(calm)/cancel", "{priority: 4, body: Run}", as: session)
      let plain = try await site.call("POST /v1/alerts/\(calm)/cancel", "{body: It is over}", as: session)
      #expect(raised.refuses(403, "second person"))
      #expect(plain.status == 202)
    }
  }

  @Test func `gorush's route refuses what it could only hold`() async throws {
    try await withPublisher { site, session in
      let push = "{notifications: [{platform: 1, tokens: ['\(token(1))'], message: Run, interruption_level: critical}]}"
      let byPerson = try await site.call("POST /api/push", push, as: session)
      let alerts = try await site.ok("GET /v1/alerts")
      let byKey = try await site.call("POST /api/push", push)
      #expect(byPerson.status == 403)
      #expect(alerts.items.isEmpty)
      #expect(byKey.status == 200)
    }
  }

  @Test func `an ingested emergency is held, and so is its update`() async throws {
    try await withPublisher { site, session in
      let first = try await site.ingest(site.cap("a", info: "<severity>Extreme</severity>"), as: session)
      let reworded = site.cap(
        "b", minute: 1, follows: "a", info: "<severity>Extreme</severity><headline>Worse</headline>")
      let second = try await site.ingest(reworded, as: session)
      #expect(first == ["hold"])
      #expect(second == ["hold"])
    }
  }

  @Test func `an ingested rise to an emergency is refused, and not passed over`() async throws {
    try await withPublisher { site, session in
      let first = try await site.ingest(site.cap("a", info: "<severity>Moderate</severity>"), as: session)
      let rise = site.cap("b", minute: 1, follows: "a", info: "<severity>Extreme</severity>")
      let second = try await site.call("POST /v1/ingest", raw: rise.bytes, as: session)
      #expect(first == ["send"])
      #expect(second.refuses(403, "second person"))
    }
  }
}
