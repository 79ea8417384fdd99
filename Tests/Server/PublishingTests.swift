@Suite struct PublishingTests {
  @Test(arguments: dialects) func `values within a key unite, and keys intersect`(dialect: Dialect) async throws {
    try await withSite(dialect, started: false) { site in
      try site.set("{apps: {town: {apns: \(site.credentials.settings(for: site.mock.address))}}}")
      try await site.start()
      let first = try await site.register(1, "app: campus, topics: [a, b]")
      try await site.register(2, "app: campus, topics: [b]")
      let third = try await site.register(3, "app: town, topics: [a]")
      try await site.ok("POST /v1/devices", "{app: town, platform: tracker}")
      let table: [(String, [Int])] = [
        ("everyone: true", [1, 2, 3]), ("topics: [a, b]", [1, 2, 3]), ("topics: [a], apps: [campus]", [1]),
        ("devices: ['\(first.id)', '\(third.id)'], topics: [b]", [1]), ("topics: [none]", []),
      ]
      for (audience, expected) in table {
        let (before, draft) = (site.pushes.count, try site.draft(3, "audience: {\(audience)}"))
        #expect(try await site.ok("POST /v1/alerts?dry_run=true", raw: draft)["recipients"].int == expected.count)
        try await site.send(3, "audience: {\(audience)}")
        #expect(site.pushes.dropFirst(before).map(\.token).sorted() == expected.map(token))
      }
    }
  }

  @Test func `a wrong alert is refused with its field, and nothing is sent`() async throws {
    try await withSite { site throws in
      let table = [
        ("priority: 6", "`priority`"), ("priority: '5'", "`priority`"), ("body: ' '", "`body`"),
        ("audience: {}", "empty"),
        ("audience: {topic: [a]}", "`topics`"), ("audience: {topics: []}", "empty list"),
        ("audience: {topics: null}", "null"),
        ("audience: {everyone: false}", "must be true"), ("audience: {apps: [x]}", "not an app"), ("ttl: 0", "`ttl`"),
        ("data: {aps: 1}", "reserves"), ("send_at: tomorrow", "RFC 3339"),
        ("send_at: '2001-01-01T00:00:00Z'", "expired"),
        ("titel: x", "`title`"), ("translations: {'?': {body: x}}", "language tag"), ("repeat: {interval: 5}", "limit"),
      ]
      for (fields, words) in table {
        #expect(try await site.call("POST /v1/alerts", raw: site.draft(3, fields)).refuses(400, words), "\(fields)")
      }
      #expect(try await site.call("POST /v1/alerts?dryrun=true", raw: site.draft(3)).refuses(400, "`dry_run`"))
      #expect(try await site.call("POST /v1/alerts", raw: "{".bytes).refuses(400, "line 1"))
      #expect(try await site.call("POST /v1/alerts", raw: Bytes(repeating: 32, count: 40 << 20)).refuses(413))
      #expect(try await site.ok("GET /v1/alerts").items.isEmpty)
    }
  }

  @Test(arguments: dialects) func `an idempotency key gives the same alert, across a restart`(dialect: Dialect)
    async throws
  {
    try await withSite(dialect) { site in
      func post(_ path: String, _ body: String, key: String) async throws -> Reply {
        try await site.call("POST /v1/alerts\(path)", body, headers: ["idempotency-key": key])
      }
      let id = try await post("", "{priority: 3, body: A, audience: {everyone: true}}", key: "one").id
      try await site.restart()
      #expect(try await post("", "{audience: {everyone: true}, body: A, priority: 3}", key: "one").id == id)
      #expect(try await post("", "{priority: 3, body: B, audience: {everyone: true}}", key: "one").refuses(409))
      for _ in 0..<2 { #expect(try await post("/\(id)/updates", "{body: C}", key: "two")["revision"] == 2) }
      #expect(try await site.ok("GET /v1/alerts").items.count == 1)
    }
  }

  @Test(arguments: dialects) func `a key has its roles and its highest priority until it is revoked`(dialect: Dialect)
    async throws
  {
    try await withSite(dialect) { site in
      let made = try await site.ok("POST /v1/keys", "{name: Library, roles: [publisher], max_priority: 3}")
      let key = made["key"].text
      #expect(try await site.ok("POST /v1/alerts", raw: site.draft(3), as: key)["author"] == "Library")
      #expect(try await site.call("POST /v1/alerts", raw: site.draft(4), as: key).refuses(403, "3 at most"))
      #expect(try await site.call("POST /v1/alerts/\(site.publish(5))/cancel", "{}", as: key).refuses(403))
      #expect(try await site.call("GET /v1/status", as: key).refuses(403, "admin"))
      #expect(try await site.call("GET /v1/alerts", as: site.key("roles: [responder]")).refuses(403, "publisher"))
      #expect(try await !site.ok("GET /v1/keys").body.text.contains(key))
      try await site.ok("DELETE /v1/keys/\(made.id)")
      #expect(try await site.call("GET /v1/alerts", as: key).refuses(401))
    }
  }

  @Test(arguments: dialects) func `the feed has ten public alerts, the live and urgent first`(dialect: Dialect)
    async throws
  {
    try await withSite(dialect) { site in
      for _ in 0..<8 { try await site.publish(5, "body: Old, ttl: 10") }
      try await site.pass(11)
      try await site.publish(4, "body: Urgent")
      try await site.publish(1, "body: Earlier")
      try await site.publish(1, "body: Chosen, audience: {topics: [a]}, public: true")
      try await site.publish(5, "body: Private, audience: {topics: [a]}")
      try await site.publish(5, "body: Later, send_at: '\(site.clock.now + 600)'")
      let feed = try await site.ok("GET /v1/feed", as: nil)
      #expect(feed["items.*.body"] == (["Urgent", "Chosen", "Earlier"] + Array(repeating: "Old", count: 7)).json)
    }
  }

  @Test(arguments: dialects) func `pages of a list hold each item once`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      func all(_ path: String, _ field: String) async throws -> [String] {
        var (values, cursor) = ([String](), "")
        repeat {
          let page = try await site.ok("GET \(path)\(cursor)")
          values += page.items.map { $0.at(field).text }
          cursor = page["next"].string.map { "&cursor=\($0)" } ?? ""
        } while !cursor.isEmpty
        return values
      }
      try await site.load(0..<2300)
      let id = try await site.publish()
      let devices = try await all("/v1/alerts/\(id)/deliveries?limit=700", "device")
      #expect(devices.count == 2300 && Set(devices).count == 2300)
      #expect(try await site.ok("GET /v1/alerts/\(id)/deliveries?device=\(devices[1500])").items.count == 1)
      let later = [try await site.publish(), try await site.publish()]
      #expect(try await all("/v1/alerts?limit=2", "id") == later.reversed() + [id])
    }
  }
}
