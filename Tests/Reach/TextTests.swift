@Suite struct TextTests {
  private let first = Campus.firstNumber
  private let second = Campus.secondNumber
  private let byText = "reach: [{by: sms}]"

  // MARK: Pace and cost

  @Test(arguments: dialects)
  func `the pace holds, a small urgent alert goes before a town's, and a cancel catches the rest`(dialect: Dialect)
    async throws
  {
    try await withCampus(dialect, "{sms: {per_second: 0.01}}") { campus in
      let site = campus.site
      try await site.importPeople(residents(30), source: "town")
      let town = try await site.publish(5, "body: Town., \(byText)")
      try await until { campus.twilio.state.texts.accepted == 1 }
      try await campus.publish(2, to: "n29", "body: Routine., \(byText)")
      try await campus.publish(4, to: "n29", "body: Family., \(byText)")

      for sent in 2...3 {
        try await site.pass(101)
        try await until { campus.twilio.state.texts.accepted == sent }
      }
      try await site.ok("POST /v1/alerts/\(town)/cancel", "{}")
      try await campus.pass(101)

      #expect(campus.twilio.state.texts.items.map(\.words) == ["Town.", "Family.", "Town.", "Routine."])
      #expect(try await site.alert(town)["channels.sms.cancelled"] == 30)
    }
  }

  @Test(arguments: dialects)
  func `the daily limit fails routine texts and those to typed numbers, and never an urgent one to a roster`(
    dialect: Dialect
  ) async throws {
    try await withCampus(dialect, "{sms: {daily_limit: 2}}") { campus in
      let site = campus.site
      // The day must not end in the middle of this test.
      try await site.pass(Double(86400 - site.clock.now.seconds % 86400))
      let ana = try await site.person("Ana")
      try await campus.verify("+12025550120", of: ana)
      let forecast = try await site.ok("POST /v1/alerts?dry_run=true", raw: site.draft(3, byText))["channels.sms"]
      #expect([forecast.at("recipients"), forecast.at("over_limit")] == [3, 2])

      let routine = try await campus.publish(3, to: "s11, s12", byText)
      try await campus.pass()
      let urgent = try await site.publish(4, byText)
      try await campus.pass()

      #expect(try await site.recipient("s12", of: routine).at("attempts.*.reason") == ["The `daily_limit` is used up."])
      #expect(try await site.recipient("Ana", of: urgent).at("status") == "unreachable")
      #expect(try await site.alert(urgent)["channels.sms.accepted"] == 2)
      #expect(try await site.warningCodes().contains("sms_limit_reached"))

      try await campus.pass(86400)
      let nextDay = try await campus.publish(3, to: "s12", byText)
      try await campus.wait(for: "channels.sms.accepted", of: nextDay, toBe: 1)
    }
  }

  @Test func `a text that is too long is cut, and links to the whole`() async throws {
    try await withCampus { campus in
      let body = String(repeating: "Inundación. ", count: 200) + "Fin."
      try await campus.publish(to: "s12", "body: \(body), check_in: true, \(byText)")
      try await campus.pass()

      let text = try #require(campus.twilio.state.texts.items.first)
      #expect(text.segments == 10)
      #expect(text.words.hasSuffix("AYUDA."))
      let path = try #require(text.words.firstMatch(of: /\/answer\/\w+/)?.0)
      #expect(try await campus.site.ok("GET \(path)", as: nil).body.text.contains("Fin."))
    }
  }

  @Test func `a text that the carrier could not deliver leaves its reader unreachable`() async throws {
    try await withCampus { campus in
      campus.twilio.change { $0.behaviour.report = .undelivered }
      let id = try await campus.publish(to: "s11", byText)
      try await campus.wait(for: "people.unreachable", of: id, toBe: 1)
      #expect(try await campus.site.warningCodes().contains("sms_undelivered"))
    }
  }

  // MARK: Numbers that people type

  @Test func `a typed number gets alerts only after its code, and only while it stays the same`() async throws {
    try await withCampus { campus in
      let site = campus.site
      let ana = try await site.person("Ana", "phone: '(202) 555-0120'")
      let number = "+12025550120"
      func isTexted() async throws -> Bool {
        let id = try await site.publish(5, "audience: {people: ['\(ana.id)']}, \(byText)")
        try await campus.pass()
        return try await site.alert(id)["channels.sms.accepted"] == 1
      }
      #expect(try await !isTexted())
      try await site.ok("POST /v1/people/me/phone-verifications", as: ana.session)
      try await campus.pass()
      let guess = try await site.call(
        "POST /v1/people/me/phone-verifications/confirm", "{code: '1234567'}", as: ana.session)
      #expect(guess.refuses(400, "wrong"))

      try await campus.verify(number, of: ana)
      #expect(try await isTexted())
      try await site.ok("PATCH /v1/people/me", "{phone: '+12025550121'}", as: ana.session)
      #expect(try await !isTexted())
    }
  }

  @Test func `a code is not sent abroad, to a premium number or without end`() async throws {
    try await withCampus { campus in
      let ana = try await campus.site.person("Ana")
      func askForCode(to number: String) async throws -> Reply {
        try await campus.site.ok("PATCH /v1/people/me", "{phone: '\(number)'}", as: ana.session)
        return try await campus.site.call("POST /v1/people/me/phone-verifications", as: ana.session)
      }
      #expect(try await askForCode(to: "+447911123456").refuses(400, "allowed_countries"))
      // Jamaica shares the code +1.
      #expect(try await askForCode(to: "+18762101234").refuses(400, "allowed_countries"))
      #expect(try await askForCode(to: "+19002345678").refuses(400, "premium"))
      for last in 0..<5 { #expect(try await askForCode(to: "+1202555013\(last)").status == 202) }
      #expect(try await askForCode(to: "+12025550139").refuses(429))
    }
  }

  // MARK: Replies

  @Test(arguments: dialects)
  func `a reply checks in or calls for help, and its sender hears who is coming`(dialect: Dialect) async throws {
    try await withCampus(dialect) { campus in
      let site = campus.site
      let responder = try await site.responder("Rita", phone: 1)
      let id = try await campus.publish(to: "s11, s12, s13", "check_in: true, \(byText)")
      try await campus.pass()

      try await campus.twilio.reply("I'm safe", from: first)
      try await campus.twilio.reply("Ayuda, estoy en el sótano", from: second)
      try await campus.pass()

      let counts = try await site.ok("GET /v1/alerts/\(id)/check-ins")["counts"]
      #expect(["safe", "help", "silent"].map(counts.at) == [1, 1, 1])
      let request = try #require(try await site.ok("GET /v1/help-requests").items.first)
      #expect([request.at("name"), request.at("text")] == ["Student 12", "Ayuda, estoy en el sótano"])
      #expect(campus.texts(to: second).count == 2)

      try await site.ok(
        "PATCH /v1/help-requests/\(request.at("id").text)", "{state: taken}", as: responder.user.session)
      try await campus.pass()
      #expect(campus.texts(to: second).last?.contains("Rita") == true)
    }
  }

  @Test func `a call for help that reaches nobody, or comes from an unknown number, is told so`() async throws {
    try await withCampus(.sqlite, "{web_app: {emergency_number: '911'}}") { campus in
      for number in [first, "+12025550199"] {
        try await campus.twilio.reply("SOS", from: number)
        try await campus.pass()
        #expect(campus.texts(to: number).map { $0.contains("nobody is coming") && $0.contains("911") } == [true])
      }
    }
  }

  @Test func `what is not understood is answered, but not without end`() async throws {
    try await withCampus { campus in
      for _ in 0..<5 { try await campus.twilio.reply("I am driving right now", from: first) }
      try await campus.pass()
      #expect(campus.texts(to: first).map { $0.contains("Nobody reads") } == [true, true, true])
    }
  }

  @Test func `one word from a shared number marks nobody as safe`() async throws {
    try await withCampus { campus in
      try await campus.site.importPeople("id,name,phone\ns13,Student 13,\(first)")
      let id = try await campus.publish(to: "s11, s13", "check_in: true, \(byText)")
      try await campus.pass()

      try await campus.twilio.reply("SAFE", from: first)
      try await campus.pass()

      #expect(try await campus.site.ok("GET /v1/alerts/\(id)/check-ins")["counts.silent"] == 2)
      #expect(campus.texts(to: first).last?.contains("share this number") == true)
    }
  }

  @Test func `STOP outlasts a removal and a return, stops no call, and START ends it`() async throws {
    try await withCampus { campus in
      let site = campus.site
      try await campus.twilio.reply("Stop", from: first)
      try await site.importPeople("id,name\ns13,Student 13", "sync=true&force=true")
      try await site.importPeople(Campus.roster)

      let id = try await campus.publish(to: "s11", "reach: [{by: sms}, {by: voice}]")
      try await campus.pass()
      #expect(
        try await site.recipient("s11", of: id).at("attempts.*.reason") == ["The number has replied STOP.", .null])
      #expect(campus.twilio.state.texts.received == 0)

      try await campus.twilio.reply("START", from: first)
      try await campus.publish(to: "s11", byText)
      try await campus.pass()
      #expect(campus.texts(to: first).count == 1)
    }
  }

  @Test func `a request without Twilio's signature changes nothing`() async throws {
    try await withCampus { campus in
      let form = formEncoded([("From", first), ("Body", "STOP")]).bytes
      let forged = Bytes.random(20).base64
      for headers: Headers in [[:], ["x-twilio-signature": forged]] {
        let reply = try await campus.site.call("POST /hooks/twilio/sms", raw: form, as: nil, headers: headers)
        #expect(reply.refuses(401))
      }
      #expect(try await campus.site.listed("s11")["texts_stopped"] == false)
    }
  }

  // MARK: Calls

  @Test func `a call speaks the person's language, and is given up after three tries`() async throws {
    try await withCampus { campus in
      campus.twilio.change { $0.behaviour.callee = .absent }
      let id = try await campus.publish(to: "s12", "translations: {es: {body: Salga ya.}}, reach: [{by: voice}]")
      try await campus.wait(for: "channels.voice.failed", of: id, toBe: 1, hurrying: true)

      let calls = campus.twilio.state.calls.items
      #expect(calls.count == 3)
      #expect(calls.first?.form["Twiml"]?.contains(#"language="es-ES">Salga ya."#) == true)
      #expect(try await campus.site.recipient("s12", of: id).at("status") == "unreachable")
    }
  }

  @Test func `a long alert fits into a call's script`() async throws {
    try await withCampus { campus in
      let id = try await campus.publish(
        to: "s11", "body: '\(String(repeating: "<&> ", count: 4000))', reach: [{by: voice}]")
      try await campus.wait(for: "channels.voice.accepted", of: id, toBe: 1)
      #expect(campus.calls(to: first).first?.contains("Press 1") == true)
    }
  }

  // MARK: Links

  @Test(arguments: dialects)
  func `a letter's link answers only by its button, and shows the alert as it stands`(dialect: Dialect) async throws {
    try await withCampus(dialect) { campus in
      let site = campus.site
      let id = try await campus.publish(to: "s11", "body: '<b>Leave</b>', check_in: true, email: true")
      try await campus.pass()
      let letter = try #require(campus.smtp.state.letters.items.first)
      let path = try #require(letter.text.firstMatch(of: /\/answer\/\w+/)?.0)

      #expect(try await site.ok("GET \(path)", as: nil).body.text.contains("&#60;b&#62;Leave"))
      #expect(try await site.alert(id)["people.acknowledged"] == 0)
      #expect(try await site.call("POST /answer/\(id)", raw: "answer=safe".bytes, as: nil).status == 404)

      try await site.ok("POST \(path)", raw: "answer=safe".bytes, as: nil)
      #expect(try await site.ok("GET /v1/alerts/\(id)/check-ins")["counts.safe"] == 1)
      #expect(try await site.alert(id)["people.acknowledged"] == 1)

      try await site.ok("POST /v1/alerts/\(id)/cancel", "{body: It is over.}")
      #expect(try await site.ok("GET \(path)", as: nil).body.text.contains("It is over."))
    }
  }

  @Test func `the check tries the mail server and Twilio, and names a wrong token`() async throws {
    try await withCampus { campus in
      try campus.site.set("{voice: {twilio: {auth_token: wrong}}}")
      let findings = try await Checkup(campus.site.configuration).findings
      #expect(findings.contains(.good("The mail server takes the credential.")))
      #expect(findings.contains(.good("Twilio, for texts, takes the credential.")))
      #expect(findings.contains { "\($0)".contains("for calls, cannot be used: Twilio answers 401") })
    }
  }
}
