/// Public answers are built once for everyone, and are never stale for long.
@Suite struct SharedAnswerTests {
  private static func publicPaths(of alert: String) -> [String] {
    ["/", "/v1/feed", "/cap", "/legacy/printXML", "/alerts/\(alert)", "/cap/\(alert)"]
  }

  private func read(_ path: String, at site: Site, headers: Headers = [:]) async throws -> Reply {
    try await site.call("GET \(path)", as: nil, headers: headers)
  }

  @Test(arguments: dialects)
  func `an answer has a tag until its alert changes, and the change shows at once`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let id = try await site.publish(5, "title: Smoke")
      var tags: [String: String] = [:]
      for path in Self.publicPaths(of: id) {
        let first = try await read(path, at: site)
        let tag = try #require(first.headers["etag"], "\(path)")
        let again = try await read(path, at: site, headers: ["if-none-match": tag])
        #expect(first.headers["cache-control"] == "public, no-cache")
        #expect(again.status == 304, "\(path)")
        tags[path] = tag
      }

      try await site.ok("POST /v1/alerts/\(id)/updates", "{title: Flames}")

      for (path, tag) in tags {
        let changed = try await read(path, at: site, headers: ["if-none-match": tag])
        #expect(changed.status == 200, "\(path)")
        #expect(changed.body.text.contains("Flames"), "\(path)")
      }
    }
  }

  @Test func `each language and each query has its own answer`() async throws {
    try await withSite { site in
      try await site.publish(2)
      try await site.publish(5, "translations: {es: {body: Salga ya.}}")

      let english = try await read("/v1/feed", at: site)
      let spanish = try await read("/v1/feed", at: site, headers: ["accept-language": "es-MX,en;q=0.5"])
      let chosen = try await read("/v1/feed?language=en&limit=1", at: site, headers: ["accept-language": "es-MX"])
      let refused = try await read("/v1/feed?limit=0", at: site)

      #expect(english["items.*.body"] == ["Leave now.", "Leave now."])
      #expect(spanish["items.0.body"] == "Salga ya.")
      #expect(spanish.headers["vary"] == "accept-language")
      #expect(chosen["items.*.body"] == ["Leave now."])
      #expect(refused.refuses(400, "limit"))
    }
  }

  @Test(arguments: ["fbclid=1&fbclid=2", "utm_campaign=caf%E9", "language="])
  func `a mangled link still shows the alert`(query: String) async throws {
    try await withSite { site in
      let id = try await site.publish(5, "title: Smoke")

      for path in ["/", "/alerts/\(id)"] {
        #expect(try await read("\(path)?\(query)", at: site).body.text.contains("Smoke"))
      }
    }
  }

  @Test func `a scheduled start and an expiry show, although nobody has changed the alert`() async throws {
    try await withSite { site in
      let id = try await site.publish(4, "send_at: '\(site.clock.now + 600)', ttl: 600")
      let early = try await read("/alerts/\(id)", at: site)
      let earlyFeed = try await read("/v1/feed", at: site)
      try await site.pass(601)
      let live = try await read("/alerts/\(id)", at: site)
      let liveFeed = try await read("/v1/feed", at: site)
      try await site.pass(601)
      let ended = try await read("/alerts/\(id)", at: site)
      let endedFeed = try await read("/v1/feed", at: site)

      #expect(early.status == 404)
      #expect(earlyFeed.items.isEmpty)
      #expect(live.body.text.contains("In force"))
      #expect(liveFeed["items.0.live"] == true)
      #expect(ended.body.text.contains("Expired"))
      #expect(endedFeed["items.0.live"] == false)
    }
  }

  @Test(.enabled(if: postgresURL != nil))
  func `another node shows a new revision a second later`() async throws {
    try await withSite(.postgres) { one in
      try await withSite(started: false) { two in
        two.settings = one.settings
        try await two.start()
        let id = try await one.publish(5, "title: Smoke")
        for path in Self.publicPaths(of: id) { try await two.ok("GET \(path)", as: nil) }

        try await one.ok("POST /v1/alerts/\(id)/updates", "{title: Flames}")
        two.clock.advance(by: 1)

        for path in Self.publicPaths(of: id) {
          #expect(try await read(path, at: two).body.text.contains("Flames"), "\(path)")
        }
      }
    }
  }

  @Test func `what a publisher may read of a private alert is not given to the next reader`() async throws {
    try await withSite { site in
      let id = try await site.publish(5, "public: false, audience: {area: \(campus.circle(500))}")
      let path = "/v1/alerts/\(id)/area"

      let byPublisher = try await site.call("GET \(path)")
      let byStranger = try await read(path, at: site)
      let withWrongKey = try await site.call("GET /v1/feed", as: "no such key")

      #expect(byPublisher.status == 200)
      #expect(byPublisher.headers["cache-control"] == "no-store")
      #expect(byStranger.refuses(404))
      #expect(withWrongKey.refuses(401))
    }
  }

  @Test func `an alert that stops being public is gone at once`() async throws {
    try await withSite { site in
      let phone = try await site.register(1)
      let id = try await site.publish(5)
      try await site.ok("GET /alerts/\(id)", as: nil)

      try await site.ok("POST /v1/alerts/\(id)/updates", "{audience: {devices: [\(phone.id)]}}")

      #expect(try await read("/alerts/\(id)", at: site).status == 404)
    }
  }

  @Test func `a crowd gets one build of a large answer, and each gets it whole`() async throws {
    try await withSite(started: false) { site in
      site.plugins = Plugins(
        features: Plugins.standard.features + [PosterFeature.self], providers: Plugins.standard.providers)
      try await site.start()

      let bodies = try await withThrowingTaskGroup(of: Bytes.self) { [url = site.url] group in
        for visitor in 0..<20 {
          group.addTask { try await Fetch("\(url)/poster?visitor=\(visitor)").send().body }
        }
        return try await group.reduce(into: []) { $0.append($1) }
      }
      site.clock.advance(by: 5)
      let later = try await read("/poster", at: site)

      #expect(bodies.count { $0 == PosterFeature.poster } == 20)
      #expect(later.body == PosterFeature.poster)
      #expect(PosterFeature.builds.value == 1)
    }
  }
}

/// Has one large public answer, and counts how often it is built.
private struct PosterFeature: Feature {
  static let poster = Bytes.random(200_001)
  static let builds = Shared(0)

  init(_ settings: Settings) throws(Problem) {}

  var routes: [Route] {
    let route = Route("GET", "/poster", .anyone, sharing: Sharing(.feed)) { _ in
      Self.builds.change { $0 += 1 }
      return Response(body: Self.poster)
    }
    return [route]
  }
}
