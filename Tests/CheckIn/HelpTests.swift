/// Who is called when someone asks for help, and what the sender hears.
@Suite struct HelpTests {
  private let withEmergencyNumber = "{web_app: {emergency_number: '112'}}"
  /// Responders are called every 30 seconds. This is just past that.
  private let nextCall = 31.0

  /// Someone with the role responder, and with no device.
  private func responderWithoutPhone(_ name: String, at site: Site) async throws -> User {
    let user = try await site.person(name)
    try await site.ok("PUT /v1/people/\(user.id)/roles", "{roles: [responder]}")
    return user
  }

  @Test func `asking again and again does not put off the reopening of a forgotten request`() async throws {
    try await withSite { site in
      let rita = try await site.responder("Rita", phone: 100)
      let sender = try await site.register(1)
      let id = try await site.ok("POST /v1/help-requests", as: sender.secret).id
      try await site.ok("PATCH /v1/help-requests/\(id)", "{state: taken}", as: rita.user.session)
      for _ in 1...4 {
        try await site.pass(600)
        try await site.ok("POST /v1/help-requests", as: sender.secret)
      }
      #expect(try await site.ok("GET /v1/help-requests")["items.*.state"] == ["open"])
    }
  }

  @Test(arguments: dialects)
  func `a burst of requests is one push in 30 s, until each is taken`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let rita = try await site.responder("Rita", phone: 100)
      var senders: [Phone] = []
      for number in 1...5 {
        senders.append(try await site.register(number))
      }

      for sender in senders {
        let first = try await site.call("POST /v1/help-requests", as: sender.secret)
        let again = try await site.call("POST /v1/help-requests", as: sender.secret)
        #expect(first.status == 201)
        #expect(again.status == 200)
        try await site.settle()
      }
      try await site.pass(nextCall)
      #expect(site.heard(by: rita.phone, "count") == [1, 5])
      #expect(site.heard(by: rita.phone, "tocsin.priority") == [5, 5])

      let requests = try await site.ok("GET /v1/help-requests", as: rita.user.session)
      for request in requests.items {
        try await site.ok("PATCH /v1/help-requests/\(request.at("id").text)", "{state: taken}", as: rita.user.session)
      }
      let changeOldest = "PATCH /v1/help-requests/\(requests["items.0.id"].text)"
      let takenTwice = try await site.call(changeOldest, "{state: taken}")
      #expect(takenTwice.refuses(409, "Rita"))

      try await site.pass(nextCall)
      try await site.ok(changeOldest, "{state: closed, note: Found well.}", as: rita.user.session)
      try await site.settle()
      let expectedNews: [JSON] = ["Your request is stored", "Someone is on it", "Your request is closed"]
      let sendersList = try await site.list(of: senders[0])
      let export = try await site.ok("GET /v1/help-requests/export")
      #expect(site.heard(by: rita.phone).count == 2)
      #expect(site.heard(by: senders[0], "aps.alert.title") == expectedNews)
      #expect(sendersList.items.count == 3)
      #expect(export.body.text.contains("Found well."))
    }
  }

  @Test(arguments: dialects)
  func `a request that can reach nobody says so, and the operator was warned`(dialect: Dialect) async throws {
    try await withSite(dialect, withEmergencyNumber) { site in
      _ = try await responderWithoutPhone("Rita", at: site)
      let warnings = try await site.warningCodes()
      let findings = try await Checkup(site.configuration).findings.map { "\($0)" }.joined(separator: "\n")
      #expect(warnings == ["no_responder", "responder_without_device"])
      #expect(findings.contains("would reach no responder"))

      let sender = try await site.register(1, "language: es")
      let answer = try await site.ok("POST /v1/help-requests", as: sender.secret)
      #expect(answer["called"] == 0)
      #expect(answer["message"].text.contains("emergencias 112"))

      try await site.settle()
      let status = try await site.ok("GET /v1/status")
      #expect(site.heard(by: sender) == [answer["message"]])
      #expect(status["state"] == "degraded")
    }
  }

  @Test func `an admin stands in while no responder can be reached, and nobody is their own help`() async throws {
    try await withSite { site in
      let rita = try await site.responder("Rita", phone: 1)
      let warnings = try await site.warningCodes()
      let whileAlone = try await site.ok("POST /v1/help-requests", as: rita.phone.secret)
      #expect(warnings.isEmpty)
      #expect(whileAlone["called"] == 0)

      let admin = try await site.responder("Ada", phone: 2)
      try await site.ok("PUT /v1/people/\(admin.user.id)/roles", "{roles: [admin]}")
      let withAdmin = try await site.ok("POST /v1/help-requests", as: rita.phone.secret)
      try await site.pass(nextCall)
      #expect(withAdmin["called"] == 1)
      #expect(site.heard(by: admin.phone, "tocsin.kind").contains("help"))
    }
  }

  @Test func `responders are emailed once for a request, with or without a phone`() async throws {
    try await withSite(started: false) { site in
      let mailbox = try await site.startWithMailbox()
      let withPhone = try await site.responder("Rita", phone: 1).user
      let withoutPhone = try await responderWithoutPhone("Ramon", at: site)
      let sender = try await site.register(2)

      let answer = try await site.ok("POST /v1/help-requests", as: sender.secret)
      try await site.settle()
      try await site.pass(nextCall)
      try await site.settleOutgoing()

      #expect(answer["called"] == 2)
      for responder in [withPhone, withoutPhone] {
        let letter = try await mailbox.letter(to: responder, about: "Help is needed")
        #expect(letter.contains("/console#/help"))
        #expect(mailbox.texts(to: responder).count == 1)
      }
    }
  }

  @Test(arguments: [(true, "Nobody can be reached"), (false, "No responder has answered")])
  func `a sender hears when the call turns out to bring nobody`(isPhoneDead: Bool, news: String) async throws {
    try await withSite(.sqlite, withEmergencyNumber) { site in
      let respondersPhone = try await site.responder("Rita", phone: 1).phone
      if isPhoneDead {
        await site.mock.change { $0.behaviour.tokens[respondersPhone.token] = "Unregistered" }
      }
      // A provider's refusal counts only if it is later than the phone's registration.
      site.clock.jump(by: 1)
      let sender = try await site.register(2)

      let answer = try await site.ok("POST /v1/help-requests", as: sender.secret)
      try await site.settle()
      for _ in 0..<3 {
        try await site.pass(61)
      }

      #expect(answer["called"] == 1)
      #expect(site.heard(by: sender, "aps.alert.title") == ["Your request is stored", news.json])
      let advice = try #require(site.heard(by: sender).last)
      #expect(advice.text.contains("emergency number 112"))
    }
  }

  @Test(arguments: dialects)
  func `a patient's request reaches their caretakers, with its words and its position`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let family = try await Family(site)
      let position = east(30)

      let request = "{text: I am lost, location: {\(position.fields)}}"
      let answer = try await site.ok("POST /v1/help-requests", request, as: family.tracker.secret)
      try await site.settle()

      #expect(answer["called"] == 1)
      #expect(family.told() == ["sos 5"])
      let push = try #require(site.heard(by: family.phone).last)
      #expect(push.text.contains("I am lost"))
      let overview = try await family.call("GET", "care")
      #expect(overview["fix.lon"] == position.lon.json)
    }
  }

  @Test func `a responder whose provider is parked does not count as called`() async throws {
    try await withSite { site in
      _ = try await site.responder("Rita", phone: 1)
      await site.mock.change { $0.behaviour.answer = "InvalidProviderToken" }
      try await site.publish()
      try await until { try await site.warningCodes().contains("no_responder") }
      let sender = try await site.register(2)

      let answer = try await site.ok("POST /v1/help-requests", as: sender.secret)

      #expect(answer["called"] == 0)
    }
  }

  @Test func `new words on a taken request are pushed to the responders, and the old ones are kept`() async throws {
    try await withSite { site in
      let rita = try await site.responder("Rita", phone: 1)
      let sender = try await site.register(2)
      let id = try await site.ok("POST /v1/help-requests", "{text: Ankle}", as: sender.secret).id
      try await site.ok("PATCH /v1/help-requests/\(id)", "{state: taken}", as: rita.user.session)

      for _ in 0..<2 {
        try await site.ok("POST /v1/help-requests", "{text: Fire}", as: sender.secret)
      }
      try await site.settle()

      let changesHeard = site.heard(by: rita.phone, "tocsin.kind").count { $0 == "help_changed" }
      let requests = try await site.ok("GET /v1/help-requests")
      #expect(changesHeard == 1)
      #expect(requests["items.0.notes.*.text"] == ["Their text was: Ankle"])
    }
  }

  @Test(arguments: dialects)
  func `two responders of one name cannot both take a request`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let responder = try await site.key("roles: [responder]")
      let namesake = try await site.key("roles: [responder]")
      let sender = try await site.register(1)
      let id = try await site.ok("POST /v1/help-requests", as: sender.secret).id

      for _ in 0..<2 {
        try await site.ok("PATCH /v1/help-requests/\(id)", "{state: taken}", as: responder)
      }
      let byNamesake = try await site.call("PATCH /v1/help-requests/\(id)", "{state: taken}", as: namesake)

      #expect(byNamesake.refuses(409))
    }
  }
}
