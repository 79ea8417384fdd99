/// The gateway and the command line against the shipped mocks of Twilio and of a mail server.
@Suite(.heavy) struct MockTelephonyTests {
  private static let first = Campus.firstNumber

  // MARK: Texts

  @Test func `a text is accepted, and the signed report makes it received`() async throws {
    try await withCampus { campus in
      let id = try await campus.publish(to: "s11", "reach: [{by: sms}]")
      try await campus.wait(for: "channels.sms.received", of: id, toBe: 1)
      #expect(campus.twilio.state.texts.items.map(\.to) == [Self.first])
      #expect(campus.twilio.state.texts.items.first?.words.contains("Leave now.") == true)
    }
  }

  @Test func `a reply acknowledges the alert`() async throws {
    try await withCampus { campus in
      let id = try await campus.publish(to: "s11", "reach: [{by: sms}]")
      try await campus.wait(for: "channels.sms.accepted", of: id, toBe: 1)
      let callback = try await campus.twilio.reply("OK", from: Self.first)
      #expect(callback.isAccepted, "\(callback.answer)")
      try await campus.wait(for: "people.acknowledged", of: id, toBe: 1)
    }
  }

  @Test(arguments: [MockTwilio.Refusal.invalidRecipient, .optedOut])
  func `a number that Twilio refuses fails at the first try`(refusal: MockTwilio.Refusal) async throws {
    try await withCampus { campus in
      campus.twilio.change { $0.behaviour.numbers[Self.first] = refusal }
      let id = try await campus.publish(to: "s11", "reach: [{by: sms}]")
      try await campus.wait(for: "channels.sms.failed", of: id, toBe: 1)
      #expect(campus.twilio.state.texts.received == 1)
    }
  }

  @Test func `a text goes again once Twilio is no longer busy`() async throws {
    try await withCampus { campus in
      campus.twilio.change { $0.behaviour.answer = .tooManyRequests }
      let id = try await campus.publish(to: "s11", "reach: [{by: sms}]")
      try await until { campus.twilio.state.texts.received > 0 }
      campus.twilio.change { $0.behaviour.answer = nil }
      try await campus.wait(for: "channels.sms.accepted", of: id, toBe: 1, hurrying: true)
      #expect(campus.twilio.state.texts.accepted == 1)
    }
  }

  @Test func `the dry run counts the segments that Twilio then bills`() async throws {
    try await withCampus { campus in
      let body = String(repeating: "Inundación en el sótano. ", count: 6)
      let fields = "body: '\(body)', reach: [{by: sms}]"
      let draft = try campus.site.draft(5, fields)
      let forecast = try await campus.site.ok("POST /v1/alerts?dry_run=true", raw: draft)
      try await campus.site.publish(5, fields)
      try await until { campus.twilio.state.texts.accepted == 2 }
      let billed = campus.twilio.state.texts.items.compactMap(\.segments).reduce(0, +)
      #expect(forecast["channels.sms.segments"].int == billed)
    }
  }

  // MARK: Calls

  @Test func `key 1 on a call acknowledges the alert`() async throws {
    try await withCampus { campus in
      campus.twilio.change { $0.behaviour.callee = .pressesOne }
      let id = try await campus.publish(to: "s11", "body: 'Leave <now> & wait.', reach: [{by: voice}]")
      try await campus.wait(for: "people.acknowledged", of: id, toBe: 1)
      #expect(campus.twilio.state.calls.items.first?.words.contains("Leave <now> & wait.") == true)
    }
  }

  @Test func `a call that nobody answers is made again`() async throws {
    try await withCampus { campus in
      let id = try await campus.publish(to: "s11", "reach: [{by: voice}]")
      try await campus.wait(for: "channels.voice.accepted", of: id, toBe: 1)
      try await campus.twilio.endCall(to: Self.first, as: .absent)
      try await until(hurrying: campus.site.clock) { campus.twilio.state.calls.accepted == 2 }
      #expect(try await campus.site.alert(id)["people.acknowledged"] == 0)
    }
  }

  // MARK: Letters

  @Test func `a permanent refusal fails a letter, and a temporary one is tried again`() async throws {
    try await withCampus { campus in
      let smtp = campus.smtp
      smtp.change { $0.behaviour.recipients = ["s11@example.org": .permanent, "s12@example.org": .temporary] }
      let id = try await campus.publish(to: "s11, s12", "title: Inundación, email: true")
      try await until { Set(smtp.state.letters.items.map(\.code)) == [451, 550] }
      smtp.change { $0.behaviour.recipients = [:] }
      try await campus.wait(for: "channels.email.pending", of: id, toBe: 0, hurrying: true)
      let taken = smtp.state.letters.items.filter(\.isAccepted)
      #expect(taken.map(\.recipients) == [["s12@example.org"]])
      #expect(taken.first?.subject.contains("Inundación") == true)
      #expect(taken.first?.text.contains("Leave now.") == true)
    }
  }

  // MARK: The command line

  @Test func `send succeeds with no device when a text is accepted, and counts who cannot be reached`() async throws {
    try await withCampus { campus in
      let sending = try await campus.send("--external-people", "s11,s13", "--reach", "sms", "--wait", "80")
      #expect(sending.status == 0, "\(sending.errors)")
      #expect(sending.output.contains("By text: 1 accepted, 1 failed."))
      #expect(sending.output.contains("2 people: 1 reached, 1 unreachable."))
      #expect(!sending.output.contains("still to come"))
    }
  }

  @Test func `send fails when nobody can be reached`() async throws {
    try await withCampus { campus in
      let sending = try await campus.send("--external-people", "s13", "--reach", "sms", "--wait", "80")
      #expect(sending.status == 1)
      #expect(sending.errors.contains("Nobody was reached"))
    }
  }

  @Test func `send does not wait for a late step, and says that it is still to come`() async throws {
    try await withCampus { campus in
      let sending = try await campus.send(
        "--external-people", "s11", "--reach", "sms", "--reach", "voice:1800:acknowledged", "--wait", "0.2")
      #expect(sending.status == 0, "\(sending.errors)")
      #expect(sending.output.contains("still to come"))
      #expect(campus.twilio.state.calls.received == 0)
    }
  }

  @Test func `a dry run of send counts people and segments, and sends nothing`() async throws {
    try await withCampus { campus in
      let counting = try await campus.send("--everyone", "--reach", "email", "--reach", "sms:60:received", "--dry-run")
      #expect(counting.output.contains("It is for 3 people, of whom 1 cannot be reached."))
      #expect(counting.output.contains("By email: up to 2 people."))
      #expect(counting.output.contains("By text: up to 2 people, in 2 segments"))
      #expect(try await campus.site.ok("GET /v1/alerts").items.isEmpty)
    }
  }
}

extension Campus {
  fileprivate func send(_ words: String...) async throws -> Program {
    let server = ["TOCSIN_URL": site.url, "TOCSIN_KEY": Site.admin]
    let program = try Program([Program.tocsin, "send"] + words + ["Leave now."], environment: server)
    try await program.wait()
    return program
  }
}
