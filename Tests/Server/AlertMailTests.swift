import Glibc

@Suite struct AlertMailTests {
  /// Runs `body` with people whose addresses are verified, and who have no device.
  private func withReaders(
    _ names: [String], on dialect: Dialect = .sqlite, _ body: (Site, Mailbox, [User]) async throws -> Void
  ) async throws {
    try await withSite(dialect, "{drain_seconds: 60}", started: false) { site in
      let mailbox = try await site.startWithMailbox()
      var people: [User] = []
      for name in names { people.append(try await site.person(name)) }
      try site.verifyAddresses()
      // The link to verify an address that does not exist would wait all day.
      _ = try Session(site.database).transaction { try $0.run("DELETE FROM outgoing WHERE address LIKE 'nobody@%'") }
      try await site.settleOutgoing()
      try await body(site, mailbox, people)
    }
  }

  private func audience(_ people: [User]) -> String {
    "audience: {people: \(people.map(\.id).json)}"
  }

  /// Waits until each of `people` has `expected` as their letters, and no other is pending.
  private func expectLetters(_ expected: [String], to people: [User], at site: Site, in mailbox: Mailbox) async throws {
    try await site.settleOutgoing()
    try await until { people.allSatisfy { mailbox.texts(to: $0).count >= expected.count } }
    for person in people { #expect(mailbox.texts(to: person) == expected) }
  }

  @Test func `named people are written to in whatever order they are named`() async throws {
    try await withReaders(["Ana", "Ben"]) { site, mailbox, people in
      try await site.publish(4, "email: true, \(audience([people[1], people[0], people[1]]))")
      try await expectLetters(["Leave now."], to: people, at: site, in: mailbox)
    }
  }

  @Test(arguments: dialects, [true, false])
  func `an update takes the place of the letters that have not left`(dialect: Dialect, notifies: Bool) async throws {
    try await withReaders(["Ana", "Ben", "Eva"], on: dialect) { site, mailbox, people in
      try mailbox.hold()
      let id = try await site.publish(4, "body: Stay inside., email: true, \(audience(people))")
      try await until { !mailbox.texts(to: people[0]).isEmpty }
      try await site.ok("POST /v1/alerts/\(id)/updates", "{body: Leave now., priority: 5, notify: \(notifies)}")
      mailbox.release()
      try await expectLetters(["Stay inside.", "Leave now."], to: [people[0]], at: site, in: mailbox)
      try await expectLetters(["Leave now."], to: Array(people[1...]), at: site, in: mailbox)
    }
  }

  @Test(arguments: dialects) func `someone with no verified address is counted as failed`(dialect: Dialect) async throws
  {
    try await withReaders(["Ana"], on: dialect) { site, _, people in
      let id = try await site.publish(4, "email: true, \(audience(people + [site.person("Ben")]))")
      try await site.settleOutgoing()
      let letters = try await site.alert(id)["channels.email"]
      #expect(["targeted", "accepted", "failed"].map(letters.at) == [2, 1, 1])
      #expect(try await site.warningCodes().contains("email_undelivered"))
    }
  }

  @Test func `whoever got the email of an escalation also gets the update`() async throws {
    try await withReaders(["Ana"]) { site, mailbox, people in
      let rule = "repeat: {interval: 60, limit: 1, email_after: 0}"
      let id = try await site.publish(4, "body: Stay inside., \(rule), \(audience(people))")
      try await site.pass(61)
      try await site.settleOutgoing()
      try await site.ok("POST /v1/alerts/\(id)/updates", "{body: Leave now.}")
      try await expectLetters(["Stay inside.", "Leave now."], to: people, at: site, in: mailbox)
    }
  }

  @Test func `someone who walks into a live area gets one letter, however many phones they carry`() async throws {
    try await withReaders(["Ana"]) { site, mailbox, people in
      let phones = [
        try await site.register(1, as: people[0].session), try await site.register(2, as: people[0].session),
      ]
      try await site.publish(
        4, "email: true, audience: {area: \(campus.circle(100))}, repeat: {interval: 60, limit: 1}")
      try await site.pass(61)
      for phone in phones { try await site.locate(phone, at: campus) }
      try await expectLetters(["Leave now."], to: people, at: site, in: mailbox)
    }
  }

  @Test func `an address that is refused holds up no other, and is shown until a day after its expiry`() async throws {
    try await withReaders(["Nobody", "Ana"]) { site, mailbox, people in
      try await site.publish(5, "email: true, ttl: 60, \(audience(people))")
      try await mailbox.letter(to: people[1], about: "Leave now.")
      #expect(try await site.ok("GET /v1/status")["mail.error"].text.contains("550"))
      site.clock.jump(by: 61)
      try await site.restart()
      try await until { try await site.warningCodes().contains("email_undelivered") }
      site.clock.jump(by: 86401)
      #expect(try await !site.warningCodes().contains("email_undelivered"))
    }
  }

  @Test func `SIGTERM waits for a letter that is under way, so that it is not sent twice`() async throws {
    try await withReaders(["Ana"]) { site, mailbox, people in
      try await site.stop()
      try mailbox.hold()
      let program = try await site.spawn()
      try await site.publish(4, "email: true, \(audience(people))")
      try await mailbox.letter(to: people[0], about: "Leave now.")
      program.signal(SIGTERM)
      try await until { (try? await site.call("GET /healthz")) == nil }
      mailbox.release()
      #expect(try await program.wait() == 0)
      try await site.start()
      try await expectLetters(["Leave now."], to: people, at: site, in: mailbox)
    }
  }
}
