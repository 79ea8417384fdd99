/// An alert as the story of an incident: its revisions, its ending and its expiry.
@Suite struct StoryTests {
  private let lockdown = """
    title: 'Lockdown: Library', body: Stay hidden., translations: {es: {title: 'Confinamiento: Biblioteca', body: Escóndase.}}
    """

  @Test(arguments: dialects)
  func `an all-clear erases nothing, and bears the name of whoever gave it`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let phone = try await site.register(1)
      let first = try await site.staff("First")
      let second = try await site.staff("Second")
      let id = try await site.ok(
        "POST /v1/alerts", raw: site.draft(5, lockdown + ", check_in: true"), as: first.session
      ).id
      try await site.finish(id)
      try await site.ok("POST /v1/alerts/\(id)/cancel", "{title: All clear, body: It is over.}", as: second.session)
      try await site.finish(id)

      for search in ["library", "ESCONDASE", "over", "first", "second"] {
        #expect(try await site.ok("GET /v1/alerts?search=\(search)")["items.*.first.title"] == ["Lockdown: Library"])
      }
      #expect(try await site.ok("GET /v1/alerts?search=flood").items.isEmpty)
      let revisions = try await site.ok("GET /v1/alerts/\(id)/revisions")
      #expect(revisions["items.*.author"] == ["First", "Second"])
      #expect(revisions["items.*.step"] == ["first", "end"])
      #expect(revisions["items.*.counts.accepted"] == [1, 1])
      #expect(try await site.list(of: phone)["items.*.author"] == ["Second"])
      #expect(try await site.ok("GET /v1/roll-calls")["items.*.title"] == ["Lockdown: Library"])
      #expect(try await site.ok("GET /v1/alerts/export").body.text.contains("Lockdown: Library,Stay hidden.,First"))
    }
  }

  @Test func `a program that corrects its own alert keeps the author that it gave`() async throws {
    try await withSite { site in
      let id = try await site.publish(3, "author: Fire panel")
      #expect(try await site.ok("POST /v1/alerts/\(id)/updates", "{body: Again}")["author"] == "Fire panel")
      let other = try await site.key("roles: [publisher]")
      #expect(try await site.ok("POST /v1/alerts/\(id)/updates", "{body: No}", as: other)["author"] == "Office")
    }
  }

  @Test(arguments: dialects) func `a retraction names the alert in each language, once`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let phones = try await [site.register(1), site.register(2, "language: es-MX"), site.register(3, "language: ca")]
      let id = try await site.publish(5, lockdown)
      try await site.finish(id)
      #expect(try await site.call("POST /v1/alerts/\(id)/cancel", "{retract: true, body: Oops}").refuses(400, "alone"))
      for _ in 0..<2 {
        #expect(try await site.ok("POST /v1/alerts/\(id)/cancel", "{retract: true}")["kind"] == "retraction")
        try await site.finish(id)
      }

      let titles = phones.map { site.heard(by: $0, "aps.alert.title").dropFirst().map(\.text) }
      #expect(titles[0] == ["Sent by mistake: Lockdown: Library"])
      #expect(titles[1] == ["Enviada por error: Confinamiento: Biblioteca"])
      #expect(titles[2] == ["Enviada per error: Lockdown: Library"])
      #expect(try await site.audited("alert.retract").count == 1)
      let cap = try await site.ok("GET /cap/\(id)").body.text
      #expect(cap.contains("<msgType>Cancel<"))
      #expect(!cap.contains("AllClear"))
    }
  }

  @Test func `the words for an all-clear say that another emergency still applies`() async throws {
    try await withSite { site in
      let id = try await site.publish(5, lockdown)
      try await site.publish(5, "drill: true")
      #expect(
        try await site.ok("GET /v1/alerts/\(id)/endings")["all_clear.body"] == "The alert “Lockdown: Library” is over.")
      try await site.publish(4, "title: Flood")
      let words = try await site.ok("GET /v1/alerts/\(id)/endings")["all_clear"]
      #expect(words.at("body").text.hasSuffix("still applies."))
      #expect(words.at("translations.es.title") == "Fin de la alerta: Confinamiento: Biblioteca")
    }
  }

  @Test func `an alert that is written in Spanish ends in Spanish`() async throws {
    try await withSite { site in
      let id = try await site.publish(5, "title: Incendio, translations: {en: {title: Fire, body: Leave.}}")
      let words = try await site.ok("GET /v1/alerts/\(id)/endings")["all_clear"]
      #expect(words.at("title") == "Fin de la alerta: Incendio")
      #expect(words.at("translations.en.title") == "All clear: Fire")
    }
  }

  @Test(arguments: dialects)
  func `its writer is warned before an emergency expires, and again after extending it`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let officer = try await site.staff("Officer")
      let phone = try await site.register(1, as: officer.session)
      let audience = "audience: {topics: [staff]}"
      let id = try await site.ok(
        "POST /v1/alerts", raw: site.draft(5, "title: Lockdown, \(audience)"), as: officer.session
      ).id
      try await site.ok("POST /v1/alerts", raw: site.draft(3, "ttl: 3600, \(audience)"), as: officer.session)
      try await site.pass(49 * 60)
      #expect(site.heard(by: phone).isEmpty)
      try await site.pass(90)
      #expect(site.heard(by: phone) == ["“Lockdown” expires in 10 min. Extend it, or send the all-clear."])

      try await site.ok("POST /v1/alerts/\(id)/updates", "{ttl: 3600, notify: false}")
      try await site.pass(49 * 60)
      #expect(site.heard(by: phone).count == 1)
      try await site.pass(12 * 60)
      #expect(site.heard(by: phone).last?.text.contains("has expired with no all-clear") == true)
      #expect(try await site.ok("GET /v1/alerts/current")["items.*.id"] == [id].json)

      try await site.ok("POST /v1/alerts/\(id)/cancel", "{body: It is over.}")
      #expect(try await site.ok("GET /v1/alerts/current").items.isEmpty)
    }
  }

  @Test func `a flood of pushes to single phones hides no incident`() async throws {
    try await withSite { site in
      let phone = try await site.register(1)
      let routine = try await site.publish(2)
      let emergency = try await site.publish(5)
      try await site.publish(5, "audience: {devices: ['\(phone.id)']}")
      #expect(try await site.ok("GET /v1/alerts/current")["items.*.id"] == [emergency, routine].json)
    }
  }

  @Test func `a held alert says how many approvers can be told`() async throws {
    try await withSite(.sqlite, "{approval_from: 5}") { site in
      let writer = try await site.staff("Writer")
      let other = try await site.staff("Other")
      try await site.register(1, as: writer.session)
      #expect(
        try await site.ok("POST /v1/alerts?dry_run=true", raw: site.draft(5), as: writer.session)["approvers"] == 0)
      try await site.register(2, as: other.session)
      let id = try await site.ok("POST /v1/alerts", raw: site.draft(5), as: writer.session).id
      #expect(try await site.alert(id)["approvers"] == 1)
    }
  }

  @Test(arguments: dialects)
  func `stale adds those whose fix is over an hour old, and unlocated does not`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      try await site.register(1, at: campus)
      try await site.register(2)
      try await site.locate(site.register(3), at: east(5000), age: 3700)
      try await site.locate(site.register(4), at: east(5000), age: 3500)
      let area = "area: \(campus.circle(100))"
      let narrow = try await site.dryRun(area)
      #expect([narrow["recipients"], narrow["unlocated"], narrow["stale"]] == [1, 1, 1])
      #expect(try await site.dryRun("\(area), unlocated: true")["recipients"] == 2)
      try await site.send(5, "audience: {\(area), stale: true}", expecting: "accepted 3")
      #expect(!site.accepted.tokens.contains(token(4)))

      try await site.ok("PUT /v1/zones/SITE/MAIN", campus.circle(1000))
      let scoped = try await site.key("roles: [publisher], scope: {zones: ['SITE:MAIN']}")
      let draft = try site.draft(5, "audience: {zones: ['SITE:MAIN'], stale: true}")
      #expect(try await site.call("POST /v1/alerts", raw: draft, as: scoped).refuses(403, "scope"))
    }
  }

  @Test(arguments: dialects) func `the starter set comes once, and each of it can be sent`(dialect: Dialect)
    async throws
  {
    try await withCampus(dialect) { campus in
      let site = campus.site
      let starters = try await site.ok("GET /v1/templates").items
      #expect(starters.count == 6)
      for starter in starters {
        let body: JSON = ["name": starter.at("name").text + " 2", "alert": starter.at("alert")]
        try await site.ok("PUT /v1/templates/\(starter.at("id").text)", raw: body.bytes)
        #expect(starter.at("alert.translations.ca.title").text.contains("{place}"))
      }
      try await site.restart()
      #expect(try await site.ok("GET /v1/templates").items.count == 6)
      #expect(try await site.ok("POST /v1/templates/starters").items.count == 6)
      let renamed = "{name: Lockdown, alert: {priority: 1, body: x}}"
      #expect(try await site.call("PUT /v1/templates/\(starters[0].at("id").text)", renamed).refuses(409, "that name"))
    }
  }
}
