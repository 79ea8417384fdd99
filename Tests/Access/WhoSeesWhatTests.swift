import Glibc

/// The table "Who sees what" of docs/security.md. Each test is named after its row.
@Suite struct WhoSeesWhatTests {
  /// A site that holds something of every kind. Each secret is a word or a number that occurs nowhere else.
  private struct Town {
    static let home = "40.3391"

    let site: Site
    let family: Family
    let ben: User
    let bensPhone: Phone
    let stranger: Phone
    let rollCall: String

    init(_ site: Site) async throws {
      self.site = site
      family = try await Family(site)
      ben = try await site.person("Benedict")
      bensPhone = try await site.register(2, as: ben.session)
      stranger = try await site.register(3, at: campus, "topics: [staff]")
      try await site.locate(bensPhone, at: campus)
      try await family.walk(0)
      try await site.pass(100)
      try await family.report("{lat: \(Self.home), lon: -3.766}")
      try await site.publish(3, "body: for-everyone")
      try await site.publish(3, "body: for-staff, audience: {topics: [staff]}")
      rollCall = try await site.publish(4, "check_in: true, public: false, audience: {area: \(campus.circle(200))}")
      try await site.ok(
        "POST /v1/alerts/\(rollCall)/check-ins", "{status: help, name: Caller, location: {lat: 41.2345, lon: 2}}",
        as: stranger.secret)
      try await site.ok(
        "POST /v1/conversations", "{to: \(ben.email), text: private-words}", as: family.caretaker.session)
      try await site.ok("POST /v1/runs/live", "{name: private-run}", as: ben.session)
      try await site.ok(
        "POST /v1/hazards", "{text: fallen-tree, location: {\(campus.fields)}}", as: family.caretaker.session)
      try await site.settle()
    }

    /// The secrets in the answers of every route that reads, with every id that could fit into its path.
    func secrets(seenBy credential: String?) async throws -> Set<String> {
      let alerts = try await site.ok("GET /v1/alerts").items.map { $0.at("id").text }
      let exit = try await family.overview()["open_alerts.0"].text
      let ids =
        alerts + [exit, family.patient, family.caretaker.id, ben.id, bensPhone.id, stranger.id, family.tracker.id]
      var paths = ["/v1/alerts/\(rollCall)/check-ins?status=silent"]
      for route in try #require(site.gateway).routes where route.method == "GET" && !route.path.hasPrefix("/assets") {
        paths += route.path.contains("{id}") ? ids.map { route.path.replacing("{id}", with: $0) } : [route.path]
      }
      var text = ""
      // The stream never ends, and carries what `/v1/feed` does.
      for path in paths where !path.contains("{") && !["/openapi.json", "/reference", "/v1/stream"].contains(path) {
        text += try await site.call("GET \(path)", as: credential, headers: ["x-forwarded-for": "192.0.2.1"]).body.text
      }
      let secrets = [
        "for-everyone": "public alert", "for-staff": "topic alert", "private-words": "message", "private-run": "run",
        Self.home: "patient's position", "Tomás": "patient", "41.2345": "caller's position", "Benedict": "Ben's name",
        "fallen-tree": "hazard", stranger.token: "token",
      ]
      return Set(secrets.filter { secret, _ in text.withCString { strstr($0, secret) != nil } }.values)
    }
  }

  private func withTown(_ body: (Town) async throws -> Void) async throws {
    try await withSite(.sqlite, "{rate_limits: {exempt: [127.0.0.1]}}") { site in try await body(Town(site)) }
  }

  @Test func `row: Anyone`() async throws {
    try await withTown { town throws in #expect(try await town.secrets(seenBy: nil) == ["public alert"]) }
  }

  @Test func `row: A device`() async throws {
    try await withTown { town throws in
      #expect(try await town.secrets(seenBy: town.stranger.secret) == ["public alert", "topic alert"])
    }
  }

  @Test func `row: A person`() async throws {
    try await withTown { town throws in
      #expect(try await town.secrets(seenBy: town.ben.session) == ["public alert", "message", "run", "Ben's name"])
    }
  }

  @Test func `row: A caretaker`() async throws {
    try await withTown { town throws in
      let seen = try await town.secrets(seenBy: town.family.caretaker.session)
      #expect(seen == ["public alert", "patient", "patient's position", "message", "Ben's name", "hazard"])
    }
  }

  @Test func `row: A responder`() async throws {
    try await withTown { town throws in
      let seen = try await town.secrets(seenBy: town.site.key("roles: [responder]"))
      #expect(seen == ["public alert", "caller's position", "Ben's name"])
      #expect(try await town.site.audited("alert.read_silent").count == 1)
    }
  }

  @Test func `row: A publisher`() async throws {
    try await withTown { town throws in
      let key = try await town.site.key("roles: [publisher]")
      #expect(try await town.secrets(seenBy: key) == ["public alert", "topic alert", "hazard", "Ben's name"])

      let fields = "check_in: true, audience: {area: \(campus.circle(200))}"
      let own = try await town.site.ok("POST /v1/alerts", raw: town.site.draft(0, fields), as: key).id
      #expect(
        try await town.site.call("GET /v1/alerts/\(own)/check-ins?status=silent", as: key).refuses(403, "responder"))
    }
  }

  @Test func `row: Someone with a scope`() async throws {
    try await withTown { town throws in
      let key = try await town.site.key("roles: [publisher], scope: {topics: [other]}")
      #expect(try await town.secrets(seenBy: key) == ["public alert"])
    }
  }

  @Test func `row: An admin`() async throws {
    try await withTown { town throws in
      let seen = try await town.secrets(seenBy: Site.admin)
      #expect(seen == ["public alert", "topic alert", "hazard", "caller's position", "Ben's name", "token"])
    }
  }

  @Test func `row: A contact`() async throws {
    try await withTown { town throws in
      let site = town.site
      try await site.ok("POST /v1/contacts", "{person: \(town.family.caretaker.email)}", as: town.ben.session)
      let answer = "{status: safe, location: {lat: 42.5678, lon: 2}}"
      try await site.ok("POST /v1/alerts/\(town.rollCall)/check-ins", answer, as: town.ben.session)
      try await site.settle()
      let inbox = try await site.inbox(of: town.family.caretaker).body.text
      #expect(inbox.contains("Benedict is safe"))
      #expect(!inbox.contains("42.5678"))
    }
  }

  @Test func `row: APNs and FCM`() async throws {
    try await withTown { town in
      #expect(town.site.heard(by: town.bensPhone).contains("private-words"))
      #expect(!town.site.accepted.contains { $0.payload.description.contains(Town.home) })
    }
  }

  @Test func `row: A webhook`() async throws {
    let receiver = try await Website()
    receiver.pages.change { pages in
      pages["/all"] = { _ in Response(204) }
      pages["/personal"] = { _ in Response(204) }
    }
    let secret = "secret: 'whsec_\(Bytes.random(24).base64)'"
    let hooks =
      "{name: a, url: '\(receiver.url)/all', \(secret)}, {name: b, url: '\(receiver.url)/personal', \(secret), personal: true}"
    try await withSite(.sqlite, "{webhooks: [\(hooks)]}") { site in
      _ = try await Town(site)
      try await site.settleOutgoing()
      func heard(at path: String) -> [String] {
        ["for-staff", "Tomás", "private-words"].filter { word in
          receiver.visits(to: path).contains { $0.body.text.contains(word) }
        }
      }
      #expect(heard(at: "/all") == ["for-staff"])
      #expect(heard(at: "/personal") == ["for-staff", "Tomás"])
    }
  }

  @Test func `row: The mail server`() async throws {
    try await withSite(started: false) { site in
      let mailbox = try await site.startWithMailbox()
      let family = try await Family(site)
      let ben = try await site.person("Ben")
      try site.verifyAddresses()
      try await site.ok(
        "POST /v1/conversations", "{to: \(ben.email), text: private-words}", as: family.caretaker.session)
      try await family.pressSOS()
      try await site.settleOutgoing()
      #expect(mailbox.texts(to: family.caretaker).count == 1)
      #expect(mailbox.texts(to: ben) == [])
    }
  }

  @Test func `row: Twilio, Kannel and the carriers`() async throws {
    try await withCampus { campus in
      let family = try await Family(campus.site)
      try await campus.verify("+12025550120", of: family.caretaker)
      let ben = try await campus.site.person("Ben")
      try campus.site.verifyAddresses()
      try await campus.site.ok("POST /v1/conversations", "{to: ana@example.org, text: private-words}", as: ben.session)
      try await family.walk(0, 400)
      try await campus.pass(61)

      let forms = campus.twilio.state.texts.items.map(\.form.description)
      #expect(forms.map { $0.contains("Tomás") } == [true])
      #expect(!forms.joined().contains("private-words"))
    }
  }

  @Test func `row: The tile server, the geocoder`() async throws {
    let geocoder = try await Website()
    geocoder.serve("/search", #"[{"lat": "40.1", "lon": "-3.1"}]"#)
    let settings = "{geocoder_url: '\(geocoder.url)', map: {tiles: 'https://tiles.example.org/{z}/{x}/{y}.png'}}"
    try await withSite(.sqlite, settings) { site in
      let family = try await Family(site)
      try await family.walk(0, 400)
      try await family.call("POST", "bookmarks", "{name: Bakery, address: 1 High Street}")
      try await until { !geocoder.visits.value.isEmpty }
      #expect(geocoder.visits.value.map(\.path) == ["/search"])
      // A tile's request tells which site it comes from, and not which page.
      #expect(try await site.ok("GET /console", as: nil).headers["referrer-policy"] == "strict-origin")
    }
  }

  @Test func `what could locate someone is audited, and a plain count is not`() async throws {
    try await withSite { site in
      let phone = try await site.register(1, at: campus)
      let known = try await site.ok("PUT /v1/external-people/7", "{name: Known}").id
      let area = "area: \(campus.circle(30))"
      try await site.ok("PATCH /v1/devices/\(phone.id)", "{language: es}", as: phone.secret)
      _ = try await site.dryRun(area)
      #expect(try await site.ok("GET /v1/audit").items == [])

      try await site.ok("PATCH /v1/devices/\(phone.id)", "{topics: [probe]}")
      _ = try await site.dryRun("topics: [probe], \(area)")
      try await site.ok("PUT /v1/devices/\(phone.id)/person", "{person: '\(known)'}")
      try await site.ok("DELETE /v1/devices/\(phone.id)/person")
      try await site.register(1, as: Site.admin)
      let log = try await site.ok("GET /v1/audit")
      #expect(
        log["items.*.action"] == ["device.register", "device.untie", "device.tie", "alert.count", "device.change"])
      #expect(log["items.4.detail.topics"] == ["probe"])
    }
  }
}
