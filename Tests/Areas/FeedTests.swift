@Suite struct FeedTests {
  /// Starts a site that polls `/feed` of a website, with `rules`.
  private func withFeed(
    _ dialect: Dialect = .sqlite, _ rules: String = "", _ body: (Site, Website) async throws -> Void
  ) async throws {
    let web = try await Website()
    web.serve("/feed", "<feed></feed>")
    try await withSite(dialect, "{feeds: [{name: town, url: '\(web.url)/feed', interval: 600, \(rules)}]}") { site in
      try await until { try await site.ok("GET /v1/status")["feeds.0.state"] == "ok" }
      try await body(site, web)
    }
  }

  /// Makes the feed due, and waits until that poll has ended and its pushes are out.
  private func poll(_ site: Site) async throws {
    let start = site.clock.now + 600
    site.clock.jump(by: 601)
    try await until { try site.count("SELECT succeeded_at FROM feeds") >= start.milliseconds }
    try await site.settle()
  }

  private func index(_ links: String...) -> String {
    "<feed>" + links.map { "<entry><id>\($0)</id><link type='application/cap+xml' href='\($0)'/></entry>" }.joined()
      + "</feed>"
  }

  @Test(arguments: dialects) func `a link is read once, and leaving the feed is no cancel`(dialect: Dialect)
    async throws
  {
    try await withFeed(dialect) { site, web in
      let phone = try await site.register(1, at: campus)
      web.serve("/a", site.cap("A"))
      web.serve("/feed", index("/a"))
      try await poll(site)
      try await site.restart()
      try await poll(site)
      let visit = try #require(web.visits(to: "/feed").last)
      #expect(visit.headers["if-none-match"] != nil && visit.headers["user-agent"]?.hasPrefix("Tocsin/") == true)
      #expect(web.visits(to: "/a").count == 1)
      for page in [index(), index("/a")] {
        web.serve("/feed", page)
        try await poll(site)
      }
      #expect(site.heard(by: phone, "tocsin.kind") == ["disaster"])
    }
  }

  @Test func `no link or redirect leads to another private host, and a broken link stops no other`() async throws {
    try await withFeed { site, web in
      let (phone, other) = (try await site.register(1, at: campus), try await Website())
      other.serve("/x", site.cap("X"))
      web.pages.change { $0["/away"] = { [url = other.url] _ in Response(302, headers: ["location": url + "/x"]) } }
      web.serve("/a", site.cap("A"))
      web.serve("/feed", index(other.url + "/x", "/away", "/b", "/a"))
      try await poll(site)
      #expect(try await site.ok("GET /v1/status")["feeds.0.error"].text.contains("404"))
      web.serve("/b", site.cap("B"))
      try await poll(site)
      #expect(
        try await site.ok("POST /v1/ingest", raw: index(other.url + "/x").bytes)["items.0.reason"].text.contains(
          "private"))
      #expect(site.heard(by: phone).count == 2 && other.visits.value.isEmpty)
    }
  }

  @Test func `only the internet at large is public`() {
    let addresses = [
      "10.1.2.3", "172.31.0.1", "100.64.0.1", "169.254.1.1", "::1", "fe80::1", "fd00::1", "::ffff:192.168.0.1",
      "0.0.0.0",
    ]
    #expect(addresses.allSatisfy { IPAddress($0)?.isPublic == false })
    #expect(["192.0.2.1", "172.32.0.1", "2001:db8::1"].allSatisfy { IPAddress($0)?.isPublic == true })
  }

  @Test func `a failing feed shows in the status, and is left alone for as long as it asks`() async throws {
    try await withFeed { site, web in
      web.pages.change { $0["/feed"] = { _ in Response(503, headers: ["retry-after": "1000"]) } }
      site.clock.jump(by: 601)
      try await until { try await site.ok("GET /v1/status")["feeds.0.state"] == "failing" }
      let status = try await site.ok("GET /v1/status")
      #expect(status["state"] == "degraded" && status["feeds.0.error"].text.contains("503"))
      #expect(try site.count("SELECT due_at FROM feeds") > (site.clock.now + 900).milliseconds)
      web.serve("/feed", "<rss></rss>")
      site.clock.jump(by: 400)
      try await poll(site)
      #expect(try await site.ok("GET /v1/status")["feeds.0.error"] == .null)
    }
  }

  @Test func `rules choose events, set priorities, and add the town's residents`() async throws {
    let rules =
      "min_severity: moderate, events: [flood], priorities: {severe: 3}, region: \(east(2500).circle(1000)), audience: {topics: [town]}"
    try await withFeed(.sqlite, rules) { site, web in
      let (inside, resident) = (
        try await site.register(1, at: campus, "topics: [town]"), try await site.register(2, "topics: [town]")
      )
      let messages = [
        site.cap("A"), site.cap("B", info: "<severity>Minor</severity>"), site.cap("C", info: "<event>Wind</event>"),
        site.cap("D", area: "<circle>\(campus.lat),\(campus.lon) 1</circle>"),
      ]
      web.serve("/feed", "<feed>" + messages.map { "<entry><content>\($0)</content></entry>" }.joined() + "</feed>")
      try await poll(site)
      #expect(site.heard(by: inside, "tocsin.priority") == [3] && site.heard(by: resident, "tocsin.priority") == [3])
      let reasons = try await site.ok("GET /v1/events?state=ignored")["items.*.reason"].description
      #expect(["severity", "Wind", "region"].allSatisfy(reasons.contains))
    }
  }

  @Test(arguments: dialects) func `a held alert is neither sent nor shown until a person approves it`(dialect: Dialect)
    async throws
  {
    try await withFeed(dialect, "hold: true") { site, web in
      let phone = try await site.register(1, at: campus)
      for message in [site.cap("A"), site.cap("B", minute: 1, follows: "A", info: "<severity>Extreme</severity>")] {
        web.serve("/feed", message)
        try await poll(site)
      }
      try await site.register(2, at: campus)
      let held = try await site.ok("GET /v1/alerts?held=true")
      #expect(held["items.*.state"] == ["held"] && site.pushes.isEmpty)
      #expect(try await site.ok("GET /v1/feed").items.isEmpty)
      for _ in 0..<2 { try await site.ok("POST /v1/alerts/\(held["items.0.id"].text)/approve") }
      #expect(
        try await site.finish(held["items.0.id"].text) == "accepted 2"
          && site.heard(by: phone, "tocsin.priority") == [5])
      #expect(try await site.ok("GET /v1/feed").items.count == 1)
    }
  }

  @Test(arguments: dialects) func `news makes a list, and an alert only for a fresh keyword`(dialect: Dialect)
    async throws
  {
    try await withFeed(dialect, "news: [{keywords: [gas leak, fire], area: \(campus.circle(900)), priority: 3}]") {
      site, web in
      let phone = try await site.register(1, at: campus)
      let items = [
        ("Gas  leak at the &lt;b&gt;library&lt;/b&gt;", 0.0), ("Fireworks tonight", 60), ("Fire last year", 9e6),
      ].map {
        "<item><title>\($0)</title><link>javascript:\($1)</link><pubDate>\(site.clock.now - $1)</pubDate></item>"
      }
      for count in 2...3 {
        web.serve("/feed", "<rss><channel>\(items.prefix(count).joined())</channel></rss>")
        try await poll(site)
      }
      let news = try await site.ok("GET /v1/news", as: nil)
      #expect(
        news["items.*.title"] == ["Gas leak at the library", "Fireworks tonight", "Fire last year"]
          && news["items.0.url"] == .null)
      #expect(site.heard(by: phone) == ["Gas leak at the library"])
    }
  }

  @Test func `another Tocsin relays an alert with its hole and its cancel`() async throws {
    try await withSite { origin in
      let area = "{type: Polygon, coordinates: [[[1,1],[5,1],[5,5],[1,5]], [[2,2],[4,2],[4,4],[2,4]]]}"
      let id = try await origin.publish(
        5, "title: '<Fire> & smoke', translations: {es: {body: Salga}}, audience: {area: \(area)}")
      let secret = try await origin.publish(5, "public: false, audience: {area: \(area)}")
      for path in ["/cap/\(secret)", "/v1/alerts/\(secret)/area"] {
        #expect(try await origin.call("GET \(path)", as: nil).refuses(404))
      }
      #expect(try await origin.ok("GET /cap", as: nil).body.text.matches(of: /application\/cap\+xml/).count == 1)
      #expect(try await origin.ok("GET /v1/disasters?lat=3&lon=3", as: nil).items.isEmpty)
      #expect(try await origin.ok("GET /v1/disasters?lat=3&lon=3&radius=120000", as: nil)["items.*.id"] == [id].json)
      try await withSite { relay in
        let phone = try await relay.register(1, at: Coordinate(lat: 1.5, lon: 3), "language: es-MX")
        try await relay.register(2, at: Coordinate(lat: 3, lon: 3))
        try await relay.ingest(origin.ok("GET /cap/\(id)", as: nil).body.text)
        try await origin.ok("POST /v1/alerts/\(id)/cancel", "{}")
        try await relay.ingest(origin.ok("GET /cap/\(id)", as: nil).body.text)
        #expect(
          relay.heard(by: phone, "tocsin.priority") == [5, 4] && relay.heard(by: phone)[0] == "Salga"
            && relay.pushes.count == 2)
      }
    }
  }

  @Test(.needsSamples) func `every kind of public alert passes the OASIS schema`() async throws {
    try await withSite { site in
      let crossing = "audience: {area: {type: Polygon, coordinates: [[[179,0.00000001],[-179,0],[-179,2]]]}}"
      for fields in [
        "", "drill: true, body: \"<a> & \\u0007\"",
        "audience: {area: \(campus.circle(5))}, translations: {zh-Hant: {body: 火}}", crossing,
      ] {
        let id = try await site.publish(4, fields)
        for (step, body) in [
          ("updates", "{title: New}"), ("cancel", "{}"), ("cancel", "{body: Over}"), ("cancel", "{}"),
        ] {
          let file = try await site.scratch.write("alert.xml", site.ok("GET /cap/\(id)", as: nil).body)
          let lint = try await Program.run("xmllint", "--nonet", "--noout", "--schema", samples + "/CAP-v1.2.xsd", file)
          #expect(lint.status == 0, "\(lint.errors)")
          try await site.ok("POST /v1/alerts/\(id)/\(step)", body)
        }
      }
    }
  }
}
