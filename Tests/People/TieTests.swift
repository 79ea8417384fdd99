@Suite struct TieTests {
  @Test(arguments: dialects) func `the next user of a phone gets nothing that was meant for the last`(dialect: Dialect)
    async throws
  {
    try await withSite(dialect) { site in
      let (ana, ben) = (try await site.person("Ana"), try await site.person("Ben"))
      let (phone, hers) = (try await site.register(1, as: ana.session), "audience: {people: ['\(ana.id)']}")
      try await site.send(3, "body: Public")
      let seen = try await site.publish(3, "body: Seen, \(hers)")
      try await site.finish(seen)
      await site.mock.change { $0.behaviour.answer = "TooManyRequests" }
      let waiting = try await site.publish(3, "body: Waiting, \(hers)")
      try await until { try await site.ok("GET /v1/alerts/\(waiting)/deliveries")["items.0.reason"] != .null }
      try await site.ok("PUT /v1/devices/\(phone.id)/person", "{session: \(ben.session)}", as: phone.secret)
      // A retry that was claimed just before the new tie must still meet the refusal.
      try await site.finish(waiting, hurrying: true)
      await site.mock.change { $0.behaviour.answer = nil }
      try await site.ok("POST /v1/alerts/\(seen)/updates", "{body: Update}")
      try await site.pass(30)
      #expect(site.heard(by: phone) == ["Public", "Seen"])
      #expect(
        try await [site.list(of: phone), site.inbox(of: ben)].map { $0["items.*.body"] } == [["Public"], ["Public"]])
      #expect(try await site.inbox(of: ana)["items.*.body"] == ["Waiting", "Update"])
    }
  }

  @Test(arguments: dialects) func `signing out unties, and a session that expires does not`(dialect: Dialect)
    async throws
  {
    try await withSite(dialect, "{accounts: {session_days: 1}}") { site in
      let ana = try await site.person("Ana")
      let second = try await site.signIn(ana.email)["token"].text
      for (number, session) in [ana.session, second].enumerated() { try await site.register(number, as: session) }
      try await site.ok("DELETE /v1/sessions/current", as: second)
      site.clock.jump(by: 86401)
      try await site.restart()
      try await until { try site.count("SELECT COUNT(*) FROM sessions") == 0 }
      #expect(try await site.call("POST /v1/devices", "{platform: tracker}", as: ana.session).refuses(401))
      try await site.send(3, "audience: {people: ['\(ana.id)']}")
      #expect(site.pushes.map(\.token) == [token(0)])
    }
  }

  @Test(arguments: dialects) func `one list with one marker covers all of a person's devices`(dialect: Dialect)
    async throws
  {
    try await withSite(dialect) { site in
      let ana = try await site.person("Ana")
      var ids = [try await site.publish(3, "audience: {people: ['\(ana.id)']}")]
      for (number, topic) in ["a", "b"].enumerated() {
        try await site.register(number, "topics: [\(topic)]", as: ana.session)
      }
      for topics in ["a", "b", "a, b"] { ids.append(try await site.publish(3, "audience: {topics: [\(topics)]}")) }
      for id in [ids[1], ids[0]] {
        try await site.ok("PUT /v1/people/me/read-marker", "{alert: '\(id)'}", as: ana.session)
      }
      let first = try await site.ok("GET /v1/people/me/alerts?limit=3", as: ana.session)
      let rest = try await site.ok("GET /v1/people/me/alerts?cursor=\(first["next"].text)", as: ana.session)
      #expect((first.items + rest.items).map { $0.at("id").text } == ids.reversed())
      #expect(first["items.*.read"] == [false, false, true] && first["unread"] == 2)
      for _ in 0..<2 { try await site.ok("POST /v1/alerts/\(ids[3])/ack", as: ana.session) }
      #expect(try await site.alert(ids[3])["counts.acknowledged"] == 1)
    }
  }

  @Test(arguments: dialects) func `a backend ties devices to its own people, and to nobody else`(dialect: Dialect)
    async throws
  {
    try await withSite(dialect) { site in
      let made = try await site.ok("PUT /v1/external-people/user%2F7", "{name: Ana}")
      let again = try await site.ok("PUT /v1/external-people/user%2F7", "{name: Ana B}")
      #expect(made.status == 201 && again.id == made.id && again["external_id"] == "user/7")
      let (ben, loose) = (try await site.person("Ben"), try await site.register(2))
      try await site.register(1, "person: '\(made.id)'", as: Site.admin)
      #expect(try await site.call("PUT /v1/devices/\(loose.id)/person", "{person: '\(ben.id)'}").refuses(403))
      try await site.ok("PUT /v1/devices/\(loose.id)/person", "{person: '\(made.id)'}")
      #expect(try await site.send(3, "audience: {people: ['\(made.id)']}") == "accepted 2")
    }
  }

  @Test(arguments: dialects) func `only an admin puts a device in a restricted topic, and it then stays`(
    dialect: Dialect
  ) async throws {
    try await withSite(dialect) { site in
      try await site.ok("PUT /v1/topics/guards", "{restricted: true}")
      #expect(
        try await site.call("POST /v1/devices", "{platform: apns, token: \(token(1)), topics: [guards]}", as: nil)
          .refuses(403, "guards"))
      let phone = try await site.register(1)
      let path = "PATCH /v1/devices/\(phone.id)"
      #expect(try await site.call(path, "{topics: [guards]}", as: phone.secret).refuses(403))
      try await site.ok(path, "{topics: [guards]}")
      #expect(try await site.ok(path, "{topics: [news]}", as: phone.secret)["topics"] == ["guards", "news"])
      #expect(try await site.ok("GET /v1/topics")["items.*.restricted"] == [true, false])
      #expect(try await site.ok(path, "{topics: []}")["topics"] == [])
    }
  }

  @Test(arguments: dialects) func `an export has a person's data, and deleting leaves none`(dialect: Dialect)
    async throws
  {
    try await withSite(dialect) { site in
      let family = try await Family(site)
      try await family.call("POST", "bookmarks", "{name: Bakery, \(campus.fields)}")
      try await family.walk(0, 300)
      let (own, his) = (
        try await site.ok("GET /v1/people/me/export", as: family.caretaker.session),
        try await family.call("GET", "export")
      )
      #expect(
        own["alerts.*.kind"] == ["zone_exit"] && own["devices.*.id"] == [family.phone.id].json
          && !own.body.text.contains("scrypt"))
      #expect(
        ["history", "safe_zones", "bookmarks", "devices.0.positions"].map { his[$0].array?.count } == [2, 1, 1, 1])
      try await site.ok("DELETE /v1/people/me", as: family.caretaker.session)
      for table: SQL in [
        "people", "sessions", "devices", "positions", "history", "safe_zones", "bookmarks",
        "revisions WHERE content <> '{}'",
      ] {
        #expect(try site.count("SELECT COUNT(*) FROM \(table)") == 0, "\(table)")
      }
    }
  }
}
