/// The ways out to screens, websites and chats.
@Suite struct OutwardTests {
  /// A reader of `/v1/stream`.
  private struct Listener {
    let text = Shared("")
    let hasEnded = Shared(false)
    private let wire: Wire

    init(to site: Site, query: String = "") async throws {
      wire = try Wire(to: #require(site.gateway).address)
      // HTTP/1.0 has no chunks.
      wire.send("GET /v1/stream\(query) HTTP/1.0\r\n\r\n".bytes)
      Task { [wire, text, hasEnded] in
        try await blocking {
          while case let piece = wire.receive(), !piece.isEmpty { text.change { $0 += piece.text } }
          hasEnded.change { $0 = true }
        }
      }
      try await until { text.value.contains("retry:") }
    }

    /// Waits for so many events, and returns a member of each that has come.
    func events(_ count: Int, _ path: String) async throws -> [JSON] {
      func lines() -> [Substring] {
        text.value.split(separator: "\n").filter { $0.hasPrefix("data: ") && $0.hasSuffix("}") }
      }
      try await until { lines().count >= count }
      return try lines().map { try JSON(parsing: String($0.dropFirst("data: ".count))).at(path) }
    }
  }

  @Test(arguments: dialects)
  func `a stream has the live alerts, and then every public revision and each end`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      try await site.publish(2, "body: Routine, ttl: 100")
      try await site.publish(5, "body: Fire, translations: {es: {body: Fuego}}")
      let listener = try await Listener(to: site, query: "?language=es")
      #expect(try await listener.events(2, "body") == ["Fuego", "Routine"])

      let widened = try await site.publish(3, "body: Secret, audience: {topics: [staff]}")
      try await site.ok("POST /v1/alerts/\(widened)/updates", "{body: One, audience: {everyone: true}}")
      try await site.ok("POST /v1/alerts/\(widened)/updates", "{body: Two}")
      try await site.ok("POST /v1/alerts/\(widened)/cancel", "{body: Over}")
      #expect(try await listener.events(5, "body").dropFirst(2) == ["One", "Two", "Over"])
      try await site.pass(101)
      #expect(try await listener.events(6, "live") == [true, true, true, true, false, false])
      #expect(!listener.text.value.contains("Secret"))

      try await site.stop()
      try await until { listener.hasEnded.value }
    }
  }

  @Test func `a stream shows nothing that was never approved, and ends when an alert is made private`() async throws {
    try await withSite(.sqlite, "{approval_from: 5}") { site in
      let writer = try await site.staff("Writer")
      let listener = try await Listener(to: site)
      let id = try await site.ok("POST /v1/alerts", raw: site.draft(5, "body: Draft"), as: writer.session).id
      try await site.ok("POST /v1/alerts/\(id)/updates", "{body: Final}", as: writer.session)
      try await site.ok("POST /v1/alerts/\(id)/approve", as: site.staff("Other").session)
      #expect(try await listener.events(1, "body") == ["Final"])

      try await site.ok("POST /v1/alerts/\(id)/updates", "{audience: {topics: [staff]}}")
      try await until { listener.hasEnded.value }
    }
  }

  @Test func `streams that fill every connection keep no publisher out`() async throws {
    try await withSite(.sqlite, "{limits: {connections: 16}}") { site in
      for _ in 0..<20 { _ = try await Listener(to: site) }
      #expect(try await site.call("POST /v1/alerts", raw: site.draft(5)).status == 202)
    }
  }

  @Test func `no public page words an expiry as safety`() async throws {
    try await withSite { site in
      try await site.publish(5, "title: Lockdown, ttl: 600")
      try await site.pass(601)
      for path in ["/", "/screen", "/embed", "/feed.rss"] {
        try await until(hurrying: site.clock) {
          try await site.ok("GET \(path)", as: nil).body.text.contains("No all-clear")
        }
        #expect(try await !site.ok("GET \(path)", as: nil).body.text.contains("No alert is in force"))
      }
      try await site.pass(3600)
      try await until(hurrying: site.clock) {
        try await !site.ok("GET /screen", as: nil).body.text.contains("Lockdown")
      }
    }
  }

  @Test func `an item of the RSS feed is new with each update, and its text stays text`() async throws {
    try await withSite { site in
      func item() async throws -> Element {
        let feed = try await XMLReader.read(site.ok("GET /feed.rss", as: nil).body)
        return try #require(feed.find { $0.name == "item" }.first)
      }
      let id = try await site.publish(4, "title: 'Flood & <fire>', body: '<script>'")
      let first = try await item()
      #expect(first["title"] == "Flood & <fire>")
      #expect(first["description"] == "&#60;script&#62;")
      try await site.ok("POST /v1/alerts/\(id)/updates", "{body: Go up.}")
      #expect(try await item()["guid"] != first["guid"])
    }
  }

  @Test func `outgoing CAP names its area and carries the instruction`() async throws {
    try await withSite { site in
      try await site.ok("PUT /v1/zones/SITE/N?title=North+campus", campus.circle(500))
      let audiences = [
        "area: \(campus.circle(120)), area_name: Library": "Library", "zones: ['SITE:N']": "North campus",
        "area: \(campus.circle(120))": "Within 120 m of 40.332500,-3.766000",
      ]
      for (audience, name) in audiences {
        let cap = try await site.ok("GET /cap/\(site.publish(5, "audience: {\(audience)}"))").body.text
        #expect(cap.contains("<areaDesc>\(name)</areaDesc>"))
        #expect(cap.contains("<instruction>Leave now.</instruction>"))
      }
    }
  }

  @Test func `webhooks speak Slack, Teams and CAP, and hear only their topics`() async throws {
    let receiver = try await Website()
    receiver.pages.change { pages in
      for path in ["/slack", "/teams", "/cap"] { pages[path] = { _ in Response(200) } }
    }
    let hooks = """
      {webhooks: [{name: a, url: '\(receiver.url)/slack', format: slack, topics: [staff], min_priority: 5},
        {name: b, url: '\(receiver.url)/teams', format: teams, language: es},
        {name: c, url: '\(receiver.url)/cap', format: cap, topics: [staff]}]}
      """
    try await withSite(.sqlite, hooks) { site in
      try await site.publish(5, "audience: {topics: [students]}")
      try await site.settleOutgoing()
      let words = "title: Fire, body: '<!channel> & run', translations: {es: {title: Fuego, body: '[Corra](x)'}}"
      let id = try await site.publish(5, "\(words), audience: {topics: [staff]}")
      try await site.ok("POST /v1/alerts/\(id)/updates", "{ttl: 7200, notify: false}")
      try await site.settleOutgoing()
      try await site.ok("POST /v1/alerts/\(id)/cancel", "{title: Over, body: Come back.}")
      try await site.settleOutgoing()
      try await until { receiver.visits.value.count >= 8 }

      let slack = try receiver.visits(to: "/slack").map { try JSON(parsing: $0.body).at("text").text }
      #expect(
        slack.map { $0.split(separator: "\n").prefix(2).joined(separator: "|") } == [
          "Fire|&lt;!channel&gt; &amp; run", "Over|Come back.",
        ])
      let card = try JSON(parsing: receiver.visits(to: "/teams")[1].body).at("attachments.0.content")
      #expect(card.at("body.1.inlines.0.type") == "TextRun")
      #expect(card.at("body.1.inlines.0.text") == "[Corra](x)")
      let messages = try receiver.visits(to: "/cap").map { try XMLReader.read($0.body) }
      #expect(messages.map { $0["msgType"] } == ["Alert", "Update", "Cancel"])
      #expect(messages.allSatisfy { $0["scope"] == "Restricted" })
    }
  }

  @Test func `a chat says the text of an alert with no title once`() async throws {
    let receiver = try await Website()
    receiver.pages.change { $0["/slack"] = { _ in Response(200) } }
    try await withSite(.sqlite, "{webhooks: [{name: a, url: '\(receiver.url)/slack', format: slack}]}") { site in
      try await site.ok("POST /v1/alerts", "{priority: 5, body: Leave now., audience: {everyone: true}}")
      try await until { !receiver.visits.value.isEmpty }
      #expect(receiver.visits.value[0].body.text.ranges(of: "Leave now.").count == 1)
    }
  }

  @Test func `tiles are served from an MBTiles file, and a file of vectors is refused by name`() async throws {
    try await withSite(started: false) { site in
      let image = try File.contents(of: projectRoot + "/Templates/web/shared/icon.png")
      for (name, tile) in ["images": image, "vectors": [0x1F, 0x8B, 8, 0]] {
        try Session(.sqlite(path: "\(site.scratch.path)/\(name).mbtiles")).transaction { sql in
          try sql.run("CREATE TABLE tiles (zoom_level, tile_column, tile_row, tile_data)")
          try sql.run("CREATE TABLE metadata (name, value)")
          try sql.run("INSERT INTO tiles VALUES (11, 327, 1256, \(tile))")
          try sql.run("INSERT INTO metadata VALUES ('attribution', '<a href=\"x\">Town</a> &amp; co')")
        }
      }
      for (file, cause) in ["vectors.mbtiles": "vector tiles", "admin.key": "cannot be read", "none": "cannot be read"]
      {
        try site.set("{map: {mbtiles: \(file)}}")
        let refusal = #expect(throws: Problem.self) { try site.configuration }
        #expect("\(String(describing: refusal))".contains(cause))
      }

      try site.set("{map: {mbtiles: images.mbtiles, tiles: 'https://tiles.example.org/{z}/{x}/{y}.png'}}")
      try await site.start()
      #expect(try await site.ok("GET /tiles/11/327/791", as: nil).body == image)
      for path in ["11/327/1256", "99/0/0", "11/-1/x"] {
        #expect(try await site.call("GET /tiles/\(path)", as: nil).status == 404)
      }
      let page = try await site.ok("GET /console", as: nil).body.text
      #expect(page.contains("Town &#38; co"))
      #expect(!page.contains("tiles.example.org"))
    }
  }

  @Test func `only staff read the titles of topics that the web app does not offer`() async throws {
    try await withSite(.sqlite, "{web_app: {topics: [news]}}") { site in
      for topic in ["news", "guards"] { try await site.ok("PUT /v1/topics/\(topic)/titles", "{ES: Algo}") }
      #expect(try await site.ok("GET /v1/topic-titles", as: nil)["items.*.name"] == ["news"])
      #expect(try await site.ok("GET /v1/topic-titles")["items.*.titles.es"] == ["Algo", "Algo"])
    }
  }
}
