/// How the feeds of other organisations are polled, and what their rules make of the messages.
@Suite struct FeedTests {
  /// The seconds between two polls.
  private let interval = 600

  /// Starts a site that polls `/feed` of a website, with `rules`.
  private func withFeed(
    _ dialect: Dialect = .sqlite, _ rules: String = "", _ body: (Site, Website) async throws -> Void
  ) async throws {
    let web = try await Website()
    web.serve("/feed", "<feed></feed>")
    let settings = "{feeds: [{name: town, url: '\(web.url)/feed', interval: \(interval), \(rules)}]}"
    try await withSite(dialect, settings) { site in
      try await waitForFeed(toBe: "ok", at: site)
      try await body(site, web)
    }
  }

  private func waitForFeed(toBe state: JSON, at site: Site) async throws {
    try await until { try await site.ok("GET /v1/status")["feeds.0.state"] == state }
  }

  private func makeFeedDue(at site: Site) {
    site.clock.jump(by: Double(interval + 1))
  }

  /// Makes the feed due, and waits until that poll has ended and its pushes are out.
  private func poll(_ site: Site) async throws {
    let due = site.clock.now + Double(interval)
    makeFeedDue(at: site)
    try await until { try site.count("SELECT succeeded_at FROM feeds") >= due.milliseconds }
    try await site.settle()
  }

  /// An Atom feed whose entries are links to CAP messages.
  private func index(_ links: String...) -> String {
    let entries = links.map { "<entry><id>\($0)</id><link type='application/cap+xml' href='\($0)'/></entry>" }
    return "<feed>\(entries.joined())</feed>"
  }

  @Test(arguments: dialects)
  func `a link is read once, and leaving the feed is no cancel`(dialect: Dialect) async throws {
    try await withFeed(dialect) { site, web in
      let phone = try await site.register(1, at: campus)
      web.serve("/a", site.cap("A"))
      web.serve("/feed", index("/a"))

      try await poll(site)
      try await site.restart()
      try await poll(site)
      let visit = try #require(web.visits(to: "/feed").last)
      let userAgent = try #require(visit.headers["user-agent"])
      #expect(visit.headers["if-none-match"] != nil)
      #expect(userAgent.hasPrefix("Tocsin/"))
      #expect(web.visits(to: "/a").count == 1)

      for page in [index(), index("/a")] {
        web.serve("/feed", page)
        try await poll(site)
      }
      #expect(site.heard(by: phone, "tocsin.kind") == ["disaster"])
    }
  }

  @Test func `a link that leads to a page of maintenance is tried again`() async throws {
    try await withFeed { site, web in
      let phone = try await site.register(1, at: campus)
      web.serve("/a", "<html><body>Back soon</body></html>")
      web.serve("/feed", index("/a"))
      try await poll(site)
      #expect(try await site.warningCodes().contains("feed_incomplete"))
      web.serve("/a", site.cap("A"))
      try await poll(site)
      #expect(site.heard(by: phone, "tocsin.kind") == ["disaster"])
    }
  }

  @Test func `a warning that cannot be read shows in the status for as long as the feed has it`() async throws {
    try await withFeed { site, web in
      web.serve("/a", site.cap("A").replacing(/<expires>.*<\/expires>/, with: "<expires>soon</expires>"))
      web.serve("/feed", index("/a"))
      try await poll(site)
      try await poll(site)
      #expect(try await site.warningCodes().contains("feed_incomplete"))
      web.serve("/feed", index())
      try await poll(site)
      #expect(try await !site.warningCodes().contains("feed_incomplete"))
    }
  }

  @Test func `words between a less-than and a greater-than sign are no tag`() {
    let html = "<p class=a>Visibility <one mile. Leave now. Gusts >60.<br/>Go</p>"
    #expect(Markup.plain(html, limit: 100) == "Visibility <one mile. Leave now. Gusts >60.\nGo")
  }

  @Test func `no link or redirect leads to another private host, and a broken link stops no other`() async throws {
    try await withFeed { site, web in
      let phone = try await site.register(1, at: campus)
      let otherHost = try await Website()
      let privateLink = otherHost.url + "/x"
      otherHost.serve("/x", site.cap("X"))
      web.pages.change { pages in
        pages["/away"] = { _ in Response(302, headers: ["location": privateLink]) }
      }
      web.serve("/a", site.cap("A"))
      web.serve("/feed", index(privateLink, "/away", "/b", "/a"))

      try await poll(site)
      let status = try await site.ok("GET /v1/status")
      #expect(status["feeds.0.error"].text.contains("404"))

      web.serve("/b", site.cap("B"))
      try await poll(site)
      let report = try await site.ok("POST /v1/ingest", raw: index(privateLink).bytes)
      #expect(report["items.0.reason"].text.contains("private"))
      #expect(site.heard(by: phone).count == 2)
      #expect(otherHost.visits.value.isEmpty)
    }
  }

  @Test func `only the internet at large is public`() {
    let privateAddresses = [
      "10.1.2.3", "172.31.0.1", "100.64.0.1", "169.254.1.1", "::1", "fe80::1", "fd00::1", "::ffff:192.168.0.1",
      "0.0.0.0",
    ]
    let publicAddresses = ["192.0.2.1", "172.32.0.1", "2001:db8::1"]

    for address in privateAddresses {
      #expect(IPAddress(address)?.isPublic == false, "\(address)")
    }
    for address in publicAddresses {
      #expect(IPAddress(address)?.isPublic == true, "\(address)")
    }
  }

  @Test func `a failing feed shows in the status, and is left alone for as long as it asks`() async throws {
    try await withFeed { site, web in
      web.pages.change { pages in
        pages["/feed"] = { _ in Response(503, headers: ["retry-after": "1000"]) }
      }

      makeFeedDue(at: site)
      let pollStart = site.clock.now
      try await waitForFeed(toBe: "failing", at: site)
      let failing = try await site.ok("GET /v1/status")
      let nextPoll = try Instant(milliseconds: Int64(site.count("SELECT due_at FROM feeds")))
      #expect(failing["state"] == "degraded")
      #expect(failing["feeds.0.error"].text.contains("503"))
      #expect(nextPoll.seconds(since: pollStart) > 900)

      web.serve("/feed", "<rss></rss>")
      // With the interval that `poll` adds, this makes up the pause that the feed asked for.
      site.clock.jump(by: 400)
      try await poll(site)
      let recovered = try await site.ok("GET /v1/status")
      #expect(recovered["feeds.0.error"] == .null)
    }
  }

  @Test func `rules choose events, set priorities, and add the town's residents`() async throws {
    let filters = "min_severity: moderate, events: [flood], region: \(east(2500).circle(1000))"
    try await withFeed(.sqlite, "\(filters), priorities: {severe: 3}, audience: {topics: [town]}") { site, web in
      let inside = try await site.register(1, at: campus, "topics: [town]")
      let resident = try await site.register(2, "topics: [town]")
      let messages = [
        site.cap("A"),
        site.cap("B", info: "<severity>Minor</severity>"),
        site.cap("C", info: "<event>Wind</event>"),
        site.cap("D", area: "<circle>\(campus.lat),\(campus.lon) 1</circle>"),
      ]
      let entries = messages.map { "<entry><content>\($0)</content></entry>" }
      web.serve("/feed", "<feed>\(entries.joined())</feed>")

      try await poll(site)

      #expect(site.heard(by: inside, "tocsin.priority") == [3])
      #expect(site.heard(by: resident, "tocsin.priority") == [3])
      let ignored = try await site.ok("GET /v1/events?state=ignored")
      let reasons = ignored["items.*.reason"].description
      #expect(reasons.contains("severity"))
      #expect(reasons.contains("Wind"))
      #expect(reasons.contains("region"))
    }
  }

  @Test(arguments: dialects)
  func `a held alert is neither sent nor shown until a person approves it`(dialect: Dialect) async throws {
    try await withFeed(dialect, "hold: true") { site, web in
      let phone = try await site.register(1, at: campus)
      let messages = [site.cap("A"), site.cap("B", minute: 1, follows: "A", info: "<severity>Extreme</severity>")]

      for message in messages {
        web.serve("/feed", message)
        try await poll(site)
      }
      try await site.register(2, at: campus)
      let held = try await site.ok("GET /v1/alerts?held=true")
      let feedBefore = try await site.ok("GET /v1/feed")
      #expect(held["items.*.state"] == ["held"])
      #expect(site.pushes.isEmpty)
      #expect(feedBefore.items.isEmpty)

      let id = held["items.0.id"].text
      for _ in 0..<2 {
        try await site.ok("POST /v1/alerts/\(id)/approve")
      }
      let outcome = try await site.finish(id)
      let feedAfter = try await site.ok("GET /v1/feed")
      #expect(outcome == "accepted 2")
      #expect(site.heard(by: phone, "tocsin.priority") == [5])
      #expect(feedAfter.items.count == 1)
    }
  }

  @Test(arguments: dialects)
  func `news makes a list, and an alert only for a fresh keyword`(dialect: Dialect) async throws {
    let rules = "news: [{keywords: [gas leak, fire], area: \(campus.circle(900)), priority: 3}]"
    try await withFeed(dialect, rules) { site, web in
      /// An RSS item that is `age` seconds old. Its link is unsafe to show.
      func story(_ title: String, age: Double) -> String {
        "<item><title>\(title)</title><link>javascript:\(age)</link><pubDate>\(site.clock.now - age)</pubDate></item>"
      }
      let phone = try await site.register(1, at: campus)
      let stories = [
        story("Gas  leak at the &lt;b&gt;library&lt;/b&gt;", age: 0),
        story("Fireworks tonight", age: 60),
        story("Fire last year", age: 9e6),
      ]

      for count in 2...3 {
        web.serve("/feed", "<rss><channel>\(stories.prefix(count).joined())</channel></rss>")
        try await poll(site)
      }

      let news = try await site.ok("GET /v1/news", as: nil)
      #expect(news["items.*.title"] == ["Gas leak at the library", "Fireworks tonight", "Fire last year"])
      #expect(news["items.0.url"] == .null)
      #expect(site.heard(by: phone) == ["Gas leak at the library"])
    }
  }
}
