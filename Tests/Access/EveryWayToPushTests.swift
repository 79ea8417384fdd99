/// Walks every route by which a publisher's words can reach a phone.
@Suite struct EveryWayToPushTests {
  /// Tries to get `words` to the site's one phone at priority 4 or more.
  private typealias Attempt =
    @Sendable (_ site: Site, _ words: String, _ secret: String, _ writer: User) async throws -> Void

  private static let attempts: [String: Attempt] = [
    "POST /v1/alerts": { site, words, secret, _ in
      try await site.call("POST /v1/alerts", raw: site.draft(5, "body: \(words)"), as: secret)
    },
    "POST /v1/alerts/{id}/updates": { site, words, secret, _ in
      let calm = try await site.publish(1)
      try await site.call("POST /v1/alerts/\(calm)/updates", "{priority: 5, body: \(words)}", as: secret)
    },
    "POST /v1/alerts/{id}/cancel": { site, words, secret, _ in
      let calm = try await site.publish(1)
      try await site.finish(calm)
      try await site.call("POST /v1/alerts/\(calm)/cancel", "{priority: 4, body: \(words)}", as: secret)
    },
    "POST /v1/alerts/{id}/approve": { site, words, secret, writer in
      let held = try await site.ok("POST /v1/alerts", raw: site.draft(5, "body: \(words)"), as: writer.session).id
      try await site.call("POST /v1/alerts/\(held)/approve", as: secret)
    },
    "POST /v1/ingest": { site, words, secret, _ in
      try await site.call("POST /v1/ingest", raw: site.cap(words, info: extreme(words)).bytes, as: secret)
    },
    "PUT /v1/events/{id}/area": { site, words, secret, _ in
      try await site.ingest(site.cap(words, info: extreme(words), area: ""))
      let event = try await site.ok("GET /v1/events?state=unplaced")["items.0.id"].text
      try await site.call("PUT /v1/events/\(event)/area", campus.circle(500), as: secret)
    },
    "POST /api/push": { site, words, secret, _ in
      let push =
        "{platform: 1, tokens: ['\(token(1))'], title: A, message: \(words), interruption_level: critical, app: campus}"
      try await site.call("POST /api/push", "{notifications: [\(push)]}", as: secret)
    },
    "POST /": { site, words, secret, _ in
      try await site.call("POST /", "{topic: ops, message: \(words), priority: 5}", as: secret)
    },
    "POST /ntfy/{topic}": { site, words, secret, _ in
      try await site.call("POST /ntfy/ops?priority=5", raw: words.bytes, as: secret)
    },
    "PUT /ntfy/{topic}": { site, words, secret, _ in
      try await site.call("PUT /ntfy/ops?priority=5", raw: words.bytes, as: secret)
    },
    "POST /v1/inbound/alertmanager": { site, words, secret, _ in
      let member = "{labels: {severity: critical}, annotations: {summary: \(words)}}"
      let notice = "{groupKey: \(words), status: firing, alerts: [\(member)]}"
      try await site.call("POST /v1/inbound/alertmanager?topics=ops", notice, as: secret)
    },
  ]

  /// What else a publisher can change. None of it sends any new words.
  private static let silentRoutes: Set = [
    "DELETE /v1/hazards/{id}", "POST /v1/templates", "DELETE /v1/templates/{id}", "POST /v1/places",
    "PATCH /v1/places/{id}", "DELETE /v1/places/{id}", "POST /v1/places/import",
    "PUT /v1/guides/{subject}/{language}/{level}", "DELETE /v1/guides/{subject}/{language}/{level}",
    "POST /v1/guide-media", "POST /v1/templates/starters", "PUT /v1/templates/{id}", "POST /v1/alerts/{id}/reminders",
    "PUT /v1/alerts/{id}/marks/{person}", "DELETE /v1/alerts/{id}/marks/{person}",
  ]

  private static func extreme(_ words: String) -> String {
    "<severity>Extreme</severity><description>\(words)</description>"
  }

  @Test func `every route on which a publisher writes is walked here, or sends nothing`() async throws {
    try await withSite { site in
      let writing = try #require(site.gateway).routes.filter { route in
        let isForPublishers = [.role(.publisher), .scoped(.publisher), .staff].contains(route.access)
        return route.traits.contains(.publishing) || (isForPublishers && route.method != "GET")
      }
      #expect(Set(writing.map { "\($0.method) \($0.path)" }) == Self.silentRoutes.union(Self.attempts.keys))
    }
  }

  @Test(arguments: attempts.keys.sorted())
  func `no route skips the priority, the scope or the approval`(route: String) async throws {
    try await withSite(.sqlite, "{approval_from: 4}", started: false) { site in
      site.addApp("shop")
      try await site.start()
      try await site.ok("PUT /v1/zones/TOWN/FAR", east(50_000).circle(1000))
      let phone = try await site.register(1, at: campus, "app: campus, topics: [ops]")
      let writer = try await site.staff("Writer")
      let isApproval = route.hasSuffix("approve")
      /// Only a person can approve, and only a key can do the rest alone.
      func credential(_ name: String, _ limits: String) async throws -> String {
        let grant = "roles: [publisher], \(limits)"
        return isApproval ? try await site.staff(name, grant).session : try await site.key(grant)
      }
      func priorities(when secret: String, tries words: String) async throws -> [Int] {
        try await Self.attempts[route]?(site, words, secret, writer)
        try await site.settle()
        let payloads = site.heard(by: phone, "").filter { $0.at("aps.alert.body").text.contains(words) }
        return payloads.compactMap { $0.at("tocsin.priority").int }
      }

      let allowed = try await priorities(when: credential("Free", ""), tries: "allowed")
      let tooLow = try await priorities(when: credential("Low", "max_priority: 1"), tries: "toolow")
      let alone = try await priorities(when: writer.session, tries: "alone")
      #expect(allowed.contains { $0 >= 4 })
      #expect(tooLow.allSatisfy { $0 <= 1 })
      #expect(alone == [])
      for (name, scope) in ["apps": "[shop]", "topics": "[north]", "zones": "['TOWN:FAR']"] {
        let outside = try await priorities(when: credential(name, "scope: {\(name): \(scope)}"), tries: "beyond\(name)")
        #expect(outside == [], "\(name)")
      }
    }
  }
}
