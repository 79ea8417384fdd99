@Suite struct HelpTests {
  private static let settings = "{web_app: {emergency_number: '112'}}"

  @Test(arguments: dialects) func `a request that can reach nobody says so, and the operator was warned`(
    dialect: Dialect
  )
    async throws
  {
    try await withSite(dialect, Self.settings) { site in
      try await site.ok("PUT /v1/people/\(site.person("Rita").id)/roles", "{roles: [responder]}")
      #expect(try await site.warningCodes() == ["no_responder", "responder_without_device"])
      let findings = try await Checkup(site.configuration).findings
      #expect(findings.contains { "\($0)".contains("would reach no responder") })

      let sender = try await site.register(1, "language: es")
      let answer = try await site.ok("POST /v1/help-requests", as: sender.secret)
      #expect(answer["called"] == 0)
      #expect(answer["message"].text.contains("emergencias 112"))
      try await site.settle()
      #expect(site.heard(by: sender) == [answer["message"]])
      #expect(try await site.ok("GET /v1/status")["state"] == "degraded")
    }
  }

  @Test func `an admin stands in while no responder can be reached, and nobody is their own help`() async throws {
    try await withSite { site in
      let rita = try await site.responder("Rita", phone: 1)
      #expect(try await site.warningCodes() == [])
      #expect(try await site.ok("POST /v1/help-requests", as: rita.phone.secret)["called"] == 0)

      let admin = try await site.responder("Ada", phone: 2)
      try await site.ok("PUT /v1/people/\(admin.user.id)/roles", "{roles: [admin]}")
      #expect(try await site.ok("POST /v1/help-requests", as: rita.phone.secret)["called"] == 1)
      try await site.pass(31)
      #expect(site.heard(by: admin.phone, "tocsin.kind").contains("help"))
    }
  }

  @Test func `responders are emailed once for a request, with or without a phone`() async throws {
    try await withSite(started: false) { site in
      let mailbox = try await site.startWithMailbox()
      let withPhone = try await site.responder("Rita", phone: 1).user
      let without = try await site.person("Ramon")
      try await site.ok("PUT /v1/people/\(without.id)/roles", "{roles: [responder]}")
      #expect(try await site.ok("POST /v1/help-requests", as: site.register(2).secret)["called"] == 2)
      try await site.settle()
      try await site.pass(31)
      try await site.settleOutgoing()
      for responder in [withPhone, without] {
        #expect(try await mailbox.letter(to: responder, about: "Help is needed").contains("/console#/help"))
        #expect(mailbox.texts(to: responder).count == 1)
      }
    }
  }

  @Test(arguments: [(true, "Nobody can be reached"), (false, "No responder has answered")])
  func `a sender hears when the call turns out to bring nobody`(isPhoneDead: Bool, news: String) async throws {
    try await withSite(.sqlite, Self.settings) { site in
      let pager = try await site.responder("Rita", phone: 1).phone
      if isPhoneDead { await site.mock.change { $0.behaviour.tokens[pager.token] = "Unregistered" } }
      site.clock.jump(by: 1)
      let sender = try await site.register(2)
      #expect(try await site.ok("POST /v1/help-requests", as: sender.secret)["called"] == 1)
      try await site.settle()
      for _ in 0..<3 { try await site.pass(61) }
      #expect(site.heard(by: sender, "aps.alert.title") == ["Your request is stored", news.json])
      #expect(site.heard(by: sender).last?.text.contains("emergency number 112") == true)
    }
  }

  @Test(arguments: dialects) func `a patient's request reaches their caretakers, with its words and its position`(
    dialect: Dialect
  ) async throws {
    try await withSite(dialect) { site in
      let family = try await Family(site)
      let body = "{text: I am lost, location: {\(east(30).fields)}}"
      #expect(try await site.ok("POST /v1/help-requests", body, as: family.tracker.secret)["called"] == 1)
      try await site.settle()
      #expect(family.told() == ["sos 5"])
      #expect(site.heard(by: family.phone).last?.text.contains("I am lost") == true)
      #expect(try await family.call("GET", "care")["fix.lon"] == east(30).lon.json)
    }
  }

  @Test func `a responder whose provider is parked does not count as called`() async throws {
    try await withSite { site in
      _ = try await site.responder("Rita", phone: 1)
      await site.mock.change { $0.behaviour.answer = "InvalidProviderToken" }
      try await site.publish()
      try await until { try await site.warningCodes().contains("no_responder") }
      #expect(try await site.ok("POST /v1/help-requests", as: site.register(2).secret)["called"] == 0)
    }
  }

  @Test func `new words on a taken request are pushed to the responders, and the old ones are kept`() async throws {
    try await withSite { site in
      let rita = try await site.responder("Rita", phone: 1)
      let sender = try await site.register(2)
      let id = try await site.ok("POST /v1/help-requests", "{text: Ankle}", as: sender.secret).id
      try await site.ok("PATCH /v1/help-requests/\(id)", "{state: taken}", as: rita.user.session)
      for _ in 0..<2 { try await site.ok("POST /v1/help-requests", "{text: Fire}", as: sender.secret) }
      try await site.settle()
      #expect(site.heard(by: rita.phone, "tocsin.kind").count { $0 == "help_changed" } == 1)
      #expect(try await site.ok("GET /v1/help-requests")["items.0.notes.*.text"] == ["Their text was: Ankle"])
    }
  }

  @Test(arguments: dialects) func `two responders of one name cannot both take a request`(dialect: Dialect) async throws
  {
    try await withSite(dialect) { site in
      let keys = [try await site.key("roles: [responder]"), try await site.key("roles: [responder]")]
      let id = try await site.ok("POST /v1/help-requests", as: site.register(1).secret).id
      for _ in 0..<2 { try await site.ok("PATCH /v1/help-requests/\(id)", "{state: taken}", as: keys[0]) }
      #expect(try await site.call("PATCH /v1/help-requests/\(id)", "{state: taken}", as: keys[1]).refuses(409))
    }
  }
}
