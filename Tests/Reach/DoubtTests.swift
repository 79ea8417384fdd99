/// Cases in which an alert could pass for heard when it was not.
@Suite struct DoubtTests {
  private let first = Campus.firstNumber
  private let second = Campus.secondNumber
  private let textThenCall = "reach: [{by: sms}, {by: voice, after: 60, unless: acknowledged}]"

  @Test(arguments: dialects)
  func `an acknowledgement from before an update spares only those whom the update has reached`(dialect: Dialect)
    async throws
  {
    try await withCampus(dialect) { campus in
      let site = campus.site
      let id = try await campus.publish(to: "s11, s12", "body: Stay inside., \(textThenCall)")
      try await campus.pass()
      for number in [first, second] { try await campus.twilio.reply("OK", from: number) }
      try await campus.pass(5)

      campus.twilio.change { $0.behaviour.numbers = [first: .notMobile] }
      try await site.ok("POST /v1/alerts/\(id)/updates", "{body: Leave now.}")
      try await campus.pass()
      try await campus.pass(61)

      #expect(campus.twilio.state.calls.items.map(\.to) == [first])
      #expect(try await site.alert(id)["people.acknowledged"] == 0)
      let reader = try await site.recipient("s12", of: id)
      #expect([reader.at("acknowledged"), reader.at("acknowledged_latest")] == [true, false])

      try await campus.twilio.reply("OK", from: second)
      let waiting = try await site.ok("GET /v1/alerts/\(id)/recipients?status=unacknowledged")
      #expect(waiting["items.*.name"] == ["Student 11"])
      #expect(try await site.alert(id)["counts.acknowledged"] == 2)
    }
  }

  @Test(arguments: dialects)
  func `texts and calls of which no report comes back are unconfirmed, and raise a warning`(dialect: Dialect)
    async throws
  {
    try await withCampus(dialect) { campus in
      let site = campus.site
      campus.twilio.change { $0.behaviour.report = .nothing }
      let id = try await campus.publish(to: "s11, s12", "reach: [{by: sms}, {by: voice}]")
      try await campus.pass()
      #expect(try await site.alert(id)["people.unconfirmed"] == 2)
      #expect(try await !site.warningCodes().contains("sms_unreported"))

      try await campus.pass(601)
      #expect(try await Set(site.warningCodes()).isSuperset(of: ["sms_unreported", "voice_unreported"]))

      try await campus.twilio.reply("OK", from: first)
      #expect(try await site.alert(id)["people.unconfirmed"] == 1)
      #expect(try await !site.warningCodes().contains("sms_unreported"))
    }
  }

  @Test func `a dry run does not count on a step that would come after the expiry`() async throws {
    try await withCampus { campus in
      try await campus.site.importPeople("id,name,phone\ns13,Student 13,+12025550113")
      let fields = "ttl: 60, reach: [{by: email}, {by: voice, after: 120}], audience: {external_people: [s13]}"
      let forecast = try await campus.site.ok("POST /v1/alerts?dry_run=true", raw: campus.site.draft(5, fields))
      #expect([forecast["people.unreachable"], forecast["channels.voice.recipients"]] == [1, 0])
    }
  }

  @Test func `OK answers the alert that asked for it, and not a routine text that has come since`() async throws {
    try await withCampus { campus in
      let emergency = try await campus.publish(to: "s11", textThenCall)
      try await campus.pass()
      try await campus.publish(1, to: "s11", "reach: [{by: sms}]")
      try await campus.pass()

      try await campus.twilio.reply("OK", from: first)

      #expect(try await campus.site.recipient("s11", of: emergency).at("acknowledged") == true)
    }
  }

  @Test func `someone who needs no help is marked as safe, and calls no responder`() async throws {
    try await withCampus { campus in
      let id = try await campus.publish(to: "s11, s12", "check_in: true, reach: [{by: sms}]")
      try await campus.pass()

      try await campus.twilio.reply("I am safe, no help needed", from: first)
      try await campus.twilio.reply("No, necesito ayuda", from: second)

      let counts = try await campus.site.ok("GET /v1/alerts/\(id)/check-ins")["counts"]
      #expect(["safe", "help"].map(counts.at) == [1, 1])
    }
  }

  @Test func `a number that is verified during an alarm gets its text, which links to the map`() async throws {
    try await withCampus { campus in
      let family = try await Family(campus.site)
      let other = try await campus.site.person("Ben")
      let invitation = try await family.call("POST", "pairing-codes")["code"].text
      try await campus.site.ok("POST /v1/care-links", "{code: '\(invitation)'}", as: other.session)
      try await family.walk(0, 500)
      try await campus.pass()

      try await campus.verify("+12025550121", of: other)
      try await campus.pass(61)

      #expect(campus.texts(to: "+12025550121").map { $0.contains("/console#/care/\(family.patient)") } == [true])
    }
  }

  @Test func `a test alert also texts and calls, and a family sees when the daily limit stops that`() async throws {
    try await withCampus(.sqlite, "{sms: {daily_limit: 2}}") { campus in
      let site = campus.site
      // The day must not end in the middle of this test.
      try await site.pass(Double(86400 - site.clock.now.seconds % 86400))
      let family = try await Family(site)
      let number = "+12025550120"
      try await campus.verify(number, of: family.caretaker)
      #expect(try await family.overview()["over_limit"] == [])

      let test = try await site.ok("POST /v1/test-alerts", as: family.caretaker.session)
      try await campus.pass()

      #expect(test["ways"] == ["sms", "voice"])
      #expect([campus.texts(to: number).count, campus.calls(to: number).count] == [1, 1])
      #expect(try await family.overview()["over_limit"] == ["sms"])
    }
  }

  // MARK: Rosters

  @Test(arguments: dialects)
  func `a file whose cells are blank does not take everyone's number unless it is forced`(dialect: Dialect) async throws
  {
    try await withSite(dialect) { site in
      try await site.importPeople(residents(30))
      let blank = residents(30).replacing(/\+346\d+/, with: "")

      #expect(try await site.importPeople(blank).refuses(409, "30 of the 30"))
      #expect(try await site.listed("n1")["phone"] == "+34600100001")

      let oneBlank = residents(30).replacing("+34600100001", with: "")
      #expect(try await site.importPeople(oneBlank)["notes"].description.contains("lose their number: 1"))
      #expect(try await site.importPeople(blank, "force=true")["updated"] == 29)
    }
  }

  @Test func `topics that differ only in case or accents are pointed out`() async throws {
    try await withSite { site in
      try await site.register(1, "topics: [norte]")
      let table = "id,name,email,topics\n1,A,,dorm\n2,B,,Dorm\n3,C,,Norte\n4,D,,staff"
      let notes = try await site.importPeople(table, "dry_run=true")["notes"].description
      #expect(["dorm", "Dorm", "norte", "Norte", "staff"].map(notes.contains) == [true, true, true, true, false])
    }
  }

  @Test func `a topic whose accent was saved apart from its letter is the one that a publisher types`() async throws {
    try await withSite { site in
      try await site.importPeople("id,name,topics\n1,A,so\u{301}tano")
      let draft = try site.draft(3, "audience: {topics: [s\u{F3}tano]}")
      #expect(try await site.ok("POST /v1/alerts?dry_run=true", raw: draft)["people.targeted"] == 1)
    }
  }

  @Test func `a column of numbers that is not read is pointed out, and so is the way to name one`() async throws {
    try await withSite { site in
      let known = try await site.importPeople("Nº Matrícula,Name,University Email,Mobile Phone Number\n1,A,,")
      #expect(known["ignored_columns"] == [])
      let unknown = try await site.importPeople("id,name,email,Contact phone (day)\n1,A,,")
      #expect(unknown["notes"].description.contains("Contact phone (day)"))
      #expect(try await site.importPeople("DNI,name\n1,A").refuses(400, "`columns`"))
    }
  }
}
