@Suite struct CheckInTests {
  @Test(arguments: dialects) func `the newest answer stands, contacts hear it, and the silent are reminded once`(
    dialect: Dialect
  ) async throws {
    try await withSite(dialect) { site in
      let (ana, ben) = try await (site.person("Ana"), site.person("Ben"))
      let (phone, tablet, bens) = try await (
        site.register(1, as: ana.session), site.register(2, as: ana.session), site.register(3, as: ben.session)
      )
      let visitor = try await site.register(4)
      try await site.ok("POST /v1/contacts", "{person: BEN@example.org}", as: ana.session)
      let (author, other) = try await (site.key("roles: [publisher]"), site.key("roles: [publisher]"))
      let id = try await site.ok("POST /v1/alerts", raw: site.draft(4, "check_in: true"), as: author).id
      try await site.finish(id)
      let (path, outsider) = ("/v1/alerts/\(id)/check-ins", try await site.register(5, "topics: []"))
      #expect(site.heard(by: phone) == ["Leave now.\nAre you safe?"])
      #expect(try await site.call("POST \(path)", "{status: safe}", as: outsider.secret).refuses(404))
      #expect(try await site.call("GET /v1/alerts/\(id)/safe", as: outsider.secret).refuses(404))

      try await site.locate(phone, at: campus)
      try await site.ok("POST \(path)", "{status: safe, listed: true}", as: phone.secret)
      try await site.ok("POST \(path)", "{status: safe, name: '=Joan'}", as: visitor.secret)
      func safe() async throws -> [JSON] {
        try await site.ok("GET /v1/alerts/\(id)/safe?search=AN", as: bens.secret).items.map { $0.at("name") }
      }
      #expect(try await safe() == ["Ana"])
      try await site.ok("POST \(path)", "{status: help}", as: tablet.secret)
      #expect(try await safe() == [])
      let roll = try await site.ok("GET \(path)")
      #expect(
        try roll["counts"] == json("{safe: 1, help: 1, silent: 1}")
          && roll.items[0].at("location.lat") == campus.lat.json)
      #expect(try await site.ok("GET \(path)", as: author).items.allSatisfy { $0.at("location") == .null })
      #expect(try await site.call("GET \(path)", as: other).refuses(403))
      #expect(try await site.ok("GET \(path)?status=silent").items.map { $0.at("name") } == ["Ben"])
      #expect(try await site.ok("GET \(path)/export").body.text.contains(/40.3325,-3.766\s+'=Joan/))
      #expect(
        try await site.ok("GET \(path)/export?format=geojson")["features"].array?.first?.at("geometry.coordinates")
          == [campus.lon, campus.lat].json)

      try await site.settle()
      #expect(
        Set(site.heard(by: bens, "aps.alert.title").map(\.text)).isSuperset(of: ["Ana is safe", "Ana needs help"]))
      for _ in 0..<2 { try await site.pass(601) }
      #expect(
        [phone, tablet, bens, visitor].map { site.heard(by: $0, "tocsin.id").count { $0.text == id } } == [1, 1, 2, 1])
    }
  }

  @Test(arguments: dialects) func `a burst of requests is one push in 30 s, until each is taken`(dialect: Dialect)
    async throws
  {
    try await withSite(dialect) { site in
      let rita = try await site.person("Rita")
      try await site.ok("PUT /v1/people/\(rita.id)/roles", "{roles: [responder]}")
      let pager = try await site.register(100, as: rita.session)
      var senders: [Phone] = []
      for number in 1...5 {
        senders.append(try await site.register(number))
        for status in [201, 200] {
          #expect(try await site.call("POST /v1/help-requests", as: senders.last?.secret).status == status)
        }
        try await site.settle()
      }
      try await site.pass(31)
      #expect(site.heard(by: pager, "count") == [1, 5] && site.heard(by: pager, "tocsin.priority") == [5, 5])
      let paths = try await site.ok("GET /v1/help-requests", as: rita.session).items.map {
        "PATCH /v1/help-requests/\($0.at("id").text)"
      }
      for path in paths { try await site.ok(path, "{state: taken}", as: rita.session) }
      #expect(try await site.call(paths[0], "{state: taken}").refuses(409, "Rita"))
      try await site.pass(31)
      try await site.ok(paths[0], "{state: closed, note: Found well.}", as: rita.session)
      try await site.settle()
      #expect(site.heard(by: pager).count == 2)
      #expect(
        site.heard(by: senders[0], "aps.alert.title") == [
          "Your request is stored", "Someone is on it", "Your request is closed",
        ])
      #expect(try await site.list(of: senders[0]).items.count == 3)
      #expect(try await site.ok("GET /v1/help-requests/export").body.text.contains("Found well."))
    }
  }

  @Test(arguments: dialects)
  func `a person has one answer and keeps their best position, and a forgotten request opens again`(dialect: Dialect)
    async throws
  {
    try await withSite(dialect) { site in
      let (ana, phone) = try await (site.person("Ana"), site.register(1, at: campus))
      let id = try await site.publish(4, "check_in: true")
      try await site.finish(id)
      let path = "/v1/alerts/\(id)/check-ins"
      try await site.ok("POST \(path)", "{status: safe, listed: true, name: Álvaro}", as: phone.secret)
      #expect(try await site.ok("GET /v1/alerts/\(id)/safe?search=alv", as: phone.secret).items.count == 1)
      try await site.ok("PUT /v1/devices/\(phone.id)/person", "{session: \(ana.session)}", as: phone.secret)
      try await site.pass(1)
      for place in ["location: {lat: 1, lon: 2}", "location: {lat: 0, lon: 0}", ""] {
        try await site.ok("POST \(path)", "{status: help, \(place)}", as: ana.session)
      }
      #expect(try await site.ok("GET \(path)")["items.*.status"] == ["help"].json)
      let request = try await site.ok("GET /v1/help-requests").items[0]
      #expect(request.at("location.lat").double == 1)
      try await site.ok("PATCH /v1/help-requests/\(request.at("id").text)", "{state: taken}")
      for (wait, state) in [(60.0, "taken"), (1801, "open")] {
        try await site.pass(wait)
        try await site.ok("POST /v1/help-requests", as: phone.secret)
        #expect(try await site.ok("GET /v1/help-requests")["items.*.state"] == [state].json)
      }
    }
  }

  @Test func `the reminder waits for an update that is still on its way`() async throws {
    try await withSite { site in
      let phone = try await site.register(1)
      let id = try await site.publish(4, "check_in: true")
      try await site.finish(id)
      try await site.ok("POST /v1/alerts/\(id)/check-ins", "{status: safe}", as: phone.secret)
      await site.mock.stop()
      try await site.ok("POST /v1/alerts/\(id)/updates", "{body: Go further.}")
      site.clock.jump(by: 601)
      try await until { try site.count("SELECT COUNT(*) FROM timers WHERE due_at <= \(site.clock.now)") == 0 }
      let alert = try await site.alert(id)
      #expect(alert["revision"] == 2 && alert["counts.pending"] == 1)
    }
  }

  @Test(arguments: dialects) func `messages are for their two participants, who can delete and block`(dialect: Dialect)
    async throws
  {
    try await withSite(dialect) { site in
      let (ana, ben, eva) = try await (site.person("Ana"), site.person("Ben", "username: benny"), site.person("Eva"))
      let (phone, gif) = (try await site.register(1, as: ben.session), "GIF89a<script>".bytes)
      #expect(
        try await site.call(
          "POST /v1/conversations", "{to: benny, attachment: '\("<html>".bytes.base64)'}", as: ana.session
        ).refuses(400, "attachment"))
      let id = try await site.ok(
        "POST /v1/conversations", "{to: Benny, subject: Keys, text: Hello, attachment: '\(gif.base64)'}",
        as: ana.session
      ).id
      try await site.settle()
      #expect(site.heard(by: phone) == ["Hello"] && site.heard(by: phone, "tocsin.priority") == [2])
      let (path, message) = (
        "/v1/conversations/\(id)",
        try await site.ok("GET /v1/conversations/\(id)/messages", as: ben.session).items[0].at("id").text
      )
      let file = try await site.call(
        "GET /v1/messages/\(message)/attachment", as: ben.session, headers: ["range": "bytes=0-2"])
      #expect(
        file.body.text == "GIF" && file.headers["content-type"] == "image/gif"
          && file.headers["content-security-policy"] == "sandbox")
      for route in ["GET /v1/messages/\(message)/attachment", "GET \(path)/messages", "DELETE \(path)"] {
        #expect(try await site.call(route, as: eva.session).refuses(404))
      }
      func unread() async throws -> [JSON] {
        try await site.ok("GET /v1/conversations", as: ben.session).items.map { $0.at("unread") }
      }
      #expect(try await unread() == [1])
      try await site.ok("PUT \(path)/read-marker", "{message: '\(message)'}", as: ben.session)
      #expect(try await unread() == [0])
      try await site.ok("DELETE \(path)", as: ben.session)
      #expect(try await unread() == [])
      try await site.ok("POST \(path)/messages", "{text: Again}", as: ana.session)
      #expect(try await site.ok("GET \(path)/messages", as: ben.session).items.count == 1)
      try await site.ok("POST /v1/blocks", "{person: '\(ana.id)'}", as: ben.session)
      #expect(try await site.call("POST \(path)/messages", "{text: More}", as: ana.session).refuses(400, "nobody"))
      #expect(try await site.ok("GET /v1/people/me/export", as: ana.session).body.text.contains("Again"))
      try await site.ok("DELETE \(path)", as: ana.session)
      try await site.ok("DELETE /v1/people/\(ana.id)")
      #expect(
        try site.count("SELECT (SELECT COUNT(*) FROM revisions WHERE content LIKE '%Hello%') + COUNT(*) FROM messages")
          == 0)
    }
  }
}
