@Suite struct PublishingTests {
  @Test(arguments: dialects)
  func `values within a key unite, and keys intersect`(dialect: Dialect) async throws {
    try await withSite(dialect, started: false) { site in
      try site.set("{apps: {town: {apns: \(site.credentials.settings(for: site.mock.address))}}}")
      try await site.start()
      let first = try await site.register(1, "app: campus, topics: [a, b]")
      let second = try await site.register(2, "app: campus, topics: [b]")
      let third = try await site.register(3, "app: town, topics: [a]")
      try await site.ok("POST /v1/devices", "{app: town, platform: tracker}")
      let phonesByAudience: KeyValuePairs<String, [Phone]> = [
        "everyone: true": [first, second, third],
        "topics: [a, b]": [first, second, third],
        "topics: [a], apps: [campus]": [first],
        "devices: ['\(first.id)', '\(third.id)'], topics: [b]": [first],
        "topics: [none]": [],
      ]

      for (audience, phones) in phonesByAudience {
        let earlierPushes = site.pushes.count
        let dryRun = try await site.dryRun(audience)
        try await site.send(3, "audience: {\(audience)}")

        let reached = site.pushes.dropFirst(earlierPushes).map(\.token)
        #expect(dryRun["recipients"].int == phones.count, "\(audience)")
        #expect(reached.sorted() == phones.map(\.token), "\(audience)")
      }
    }
  }

  @Test func `a wrong alert is refused with its field, and nothing is sent`() async throws {
    let causes: KeyValuePairs = [
      "priority: 6": "`priority`",
      "priority: '5'": "`priority`",
      "body: ' '": "`body`",
      "audience: {}": "empty",
      "audience: {topic: [a]}": "`topics`",
      "audience: {topics: []}": "empty list",
      "audience: {topics: null}": "null",
      "audience: {everyone: false}": "must be true",
      "audience: {apps: [x]}": "not an app",
      "ttl: 0": "`ttl`",
      "data: {aps: 1}": "reserves",
      "send_at: tomorrow": "RFC 3339",
      "send_at: '2001-01-01T00:00:00Z'": "expired",
      "titel: x": "`title`",
      "translations: {'?': {body: x}}": "language tag",
      "repeat: {interval: 5}": "limit",
    ]
    let fortyMegabytesOfSpaces = Bytes(repeating: UInt8(ascii: " "), count: 40 << 20)
    try await withSite { site in
      for (fields, cause) in causes {
        let reply = try await site.call("POST /v1/alerts", raw: site.draft(3, fields))
        #expect(reply.refuses(400, cause), "\(fields)")
      }

      let misspeltQuery = try await site.call("POST /v1/alerts?dryrun=true", raw: site.draft(3))
      let brokenJSON = try await site.call("POST /v1/alerts", raw: "{".bytes)
      let tooLarge = try await site.call("POST /v1/alerts", raw: fortyMegabytesOfSpaces)
      #expect(misspeltQuery.refuses(400, "`dry_run`"))
      #expect(brokenJSON.refuses(400, "line 1"))
      #expect(tooLarge.refuses(413))

      let alerts = try await site.ok("GET /v1/alerts")
      #expect(alerts.items.isEmpty)
    }
  }

  @Test(arguments: dialects)
  func `an idempotency key gives the same alert, across a restart`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      func post(_ path: String, _ body: String, key: String) async throws -> Reply {
        try await site.call("POST \(path)", body, headers: ["idempotency-key": key])
      }
      let id = try await post("/v1/alerts", "{priority: 3, body: A, audience: {everyone: true}}", key: "one").id
      try await site.restart()

      let reordered = try await post("/v1/alerts", "{audience: {everyone: true}, body: A, priority: 3}", key: "one")
      let reworded = try await post("/v1/alerts", "{priority: 3, body: B, audience: {everyone: true}}", key: "one")
      #expect(reordered.id == id)
      #expect(reworded.refuses(409))

      for _ in 0..<2 {
        let update = try await post("/v1/alerts/\(id)/updates", "{body: C}", key: "two")
        #expect(update["revision"] == 2)
      }
      let alerts = try await site.ok("GET /v1/alerts")
      #expect(alerts.items.count == 1)
    }
  }

  @Test(arguments: dialects)
  func `a key has its roles and its highest priority until it is revoked`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let created = try await site.ok("POST /v1/keys", "{name: Library, roles: [publisher], max_priority: 3}")
      let key = created["key"].text

      let allowed = try await site.ok("POST /v1/alerts", raw: site.draft(3), as: key)
      let tooUrgent = try await site.call("POST /v1/alerts", raw: site.draft(4), as: key)
      let emergency = try await site.publish(5)
      let cancelOfEmergency = try await site.call("POST /v1/alerts/\(emergency)/cancel", "{}", as: key)
      #expect(allowed["author"] == "Library")
      #expect(tooUrgent.refuses(403, "3 at most"))
      #expect(cancelOfEmergency.refuses(403))

      let responderKey = try await site.key("roles: [responder]")
      let statusForPublisher = try await site.call("GET /v1/status", as: key)
      let alertsForResponder = try await site.call("GET /v1/alerts", as: responderKey)
      #expect(statusForPublisher.refuses(403, "admin"))
      #expect(alertsForResponder.refuses(403, "publisher"))

      let keys = try await site.ok("GET /v1/keys")
      #expect(!keys.body.text.contains(key))

      try await site.ok("DELETE /v1/keys/\(created.id)")
      let afterRevoking = try await site.call("GET /v1/alerts", as: key)
      #expect(afterRevoking.refuses(401))
    }
  }

  @Test(arguments: dialects)
  func `the feed has ten public alerts, the live and urgent first`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      for _ in 0..<8 {
        try await site.publish(5, "body: Old, ttl: 10")
      }
      try await site.pass(11)
      try await site.publish(4, "body: Urgent")
      try await site.publish(1, "body: Earlier")
      try await site.publish(1, "body: Chosen, audience: {topics: [a]}, public: true")
      try await site.publish(5, "body: Private, audience: {topics: [a]}")
      try await site.publish(5, "body: Later, send_at: '\(site.clock.now + 600)'")

      let feed = try await site.ok("GET /v1/feed", as: nil)

      let expected: [String] = ["Urgent", "Chosen", "Earlier"] + Array(repeating: "Old", count: 7)
      #expect(feed["items.*.body"] == expected.json)
    }
  }
}
