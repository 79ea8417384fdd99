/// A device can be tied to a person, and then gets that person's alerts.
@Suite struct TieTests {
  @Test(arguments: dialects)
  func `the next user of a phone gets nothing that was meant for the last`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let ana = try await site.person("Ana")
      let ben = try await site.person("Ben")
      let phone = try await site.register(1, as: ana.session)
      let toAna = "audience: {people: ['\(ana.id)']}"
      try await site.send(3, "body: Public")
      let seen = try await site.publish(3, "body: Seen, \(toAna)")
      try await site.finish(seen)
      await site.mock.change { $0.behaviour.answer = "TooManyRequests" }
      let waiting = try await site.publish(3, "body: Waiting, \(toAna)")
      try await until { try await site.ok("GET /v1/alerts/\(waiting)/deliveries")["items.0.reason"] != .null }

      try await site.ok("PUT /v1/devices/\(phone.id)/person", "{session: \(ben.session)}", as: phone.secret)
      // A retry that was claimed just before the new tie must still meet the refusal.
      try await site.finish(waiting, hurrying: true)
      await site.mock.change { $0.behaviour.answer = nil }
      try await site.ok("POST /v1/alerts/\(seen)/updates", "{body: Update}")
      try await site.pass(30)

      let phonesList = try await site.list(of: phone)
      let bensInbox = try await site.inbox(of: ben)
      let anasInbox = try await site.inbox(of: ana)
      #expect(site.heard(by: phone) == ["Public", "Seen"])
      #expect(phonesList["items.*.body"] == ["Public"])
      #expect(bensInbox["items.*.body"] == ["Public"])
      #expect(anasInbox["items.*.body"] == ["Waiting", "Update"])
    }
  }

  @Test(arguments: dialects)
  func `signing out unties, and a session that expires does not`(dialect: Dialect) async throws {
    let day = 86400.0
    try await withSite(dialect, "{accounts: {session_days: 1}}") { site in
      let ana = try await site.person("Ana")
      let secondSession = try await site.signIn(ana.email)["token"].text
      let phoneOfFirstSession = try await site.register(0, as: ana.session)
      try await site.register(1, as: secondSession)

      try await site.ok("DELETE /v1/sessions/current", as: secondSession)
      site.clock.jump(by: day + 1)
      try await site.restart()
      try await until { try site.count("SELECT COUNT(*) FROM sessions") == 0 }
      let withExpiredSession = try await site.call("POST /v1/devices", "{platform: tracker}", as: ana.session)
      #expect(withExpiredSession.refuses(401))

      try await site.send(3, "audience: {people: ['\(ana.id)']}")
      #expect(site.pushes.map(\.token) == [phoneOfFirstSession.token])
    }
  }

  @Test(arguments: dialects)
  func `one list with one marker covers all of a person's devices`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let ana = try await site.person("Ana")
      let toAna = try await site.publish(3, "audience: {people: ['\(ana.id)']}")
      try await site.register(0, "topics: [a]", as: ana.session)
      try await site.register(1, "topics: [b]", as: ana.session)
      let toFirstDevice = try await site.publish(3, "audience: {topics: [a]}")
      let toSecondDevice = try await site.publish(3, "audience: {topics: [b]}")
      let toBothDevices = try await site.publish(3, "audience: {topics: [a, b]}")

      // The marker never moves back to an older alert.
      for id in [toFirstDevice, toAna] {
        try await site.ok("PUT /v1/people/me/read-marker", "{alert: '\(id)'}", as: ana.session)
      }
      let firstPage = try await site.ok("GET /v1/people/me/alerts?limit=3", as: ana.session)
      let secondPage = try await site.ok("GET /v1/people/me/alerts?cursor=\(firstPage["next"].text)", as: ana.session)
      let listed = (firstPage.items + secondPage.items).map { $0.at("id").text }
      #expect(listed == [toBothDevices, toSecondDevice, toFirstDevice, toAna])
      #expect(firstPage["items.*.read"] == [false, false, true])
      #expect(firstPage["unread"] == 2)

      for _ in 0..<2 {
        try await site.ok("POST /v1/alerts/\(toBothDevices)/ack", as: ana.session)
      }
      let alert = try await site.alert(toBothDevices)
      #expect(alert["counts.acknowledged"] == 1)
    }
  }

  @Test(arguments: dialects)
  func `a backend ties devices to its own people, and to nobody else`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let ana = try await site.ok("PUT /v1/external-people/user%2F7", "{name: Ana}")
      let renamed = try await site.ok("PUT /v1/external-people/user%2F7", "{name: Ana B}")
      #expect(ana.status == 201)
      #expect(renamed.id == ana.id)
      #expect(renamed["external_id"] == "user/7")

      let ben = try await site.person("Ben")
      let untied = try await site.register(2)
      try await site.register(1, "person: '\(ana.id)'", as: Site.admin)
      let toAccountHolder = try await site.call("PUT /v1/devices/\(untied.id)/person", "{person: '\(ben.id)'}")
      #expect(toAccountHolder.refuses(403))

      try await site.ok("PUT /v1/devices/\(untied.id)/person", "{person: '\(ana.id)'}")
      let outcome = try await site.send(3, "audience: {people: ['\(ana.id)']}")
      #expect(outcome == "accepted 2")
    }
  }
}
