import Glibc

/// Alerts that go out by email.
@Suite struct AlertMailTests {
  /// Runs `body` with people whose addresses are verified, and who have no device.
  private func withReaders(
    _ names: [String], on dialect: Dialect = .sqlite, _ body: (Site, Mailbox, [User]) async throws -> Void
  ) async throws {
    try await withSite(dialect, "{drain_seconds: 60, smtp: {connections: 1}}", started: false) { site in
      let mailbox = try await site.startWithMailbox()
      var people: [User] = []
      for name in names {
        people.append(try await site.person(name))
      }
      try site.verifyAddresses()
      // The link to verify an address that is put off would wait all day.
      _ = try Session(site.database).transaction { try $0.run("DELETE FROM outgoing WHERE address LIKE 'full@%'") }
      try await site.settleOutgoing()
      try await body(site, mailbox, people)
    }
  }

  private func audience(_ people: [User]) -> String {
    "audience: {people: \(people.map(\.id).json)}"
  }

  /// Waits until each of `people` has `expected` as their letters, and no other is pending.
  private func expectLetters(
    _ expected: [String], to people: [User], at site: Site, in mailbox: Mailbox,
    sourceLocation: SourceLocation = #_sourceLocation
  ) async throws {
    try await site.settleOutgoing()
    for person in people {
      try await until(sourceLocation: sourceLocation) { mailbox.texts(to: person).count >= expected.count }
    }
    for person in people {
      #expect(mailbox.texts(to: person) == expected, sourceLocation: sourceLocation)
    }
  }

  @Test func `named people are written to in whatever order they are named`() async throws {
    try await withReaders(["Ana", "Ben"]) { site, mailbox, people in
      let ana = people[0]
      let ben = people[1]

      try await site.publish(4, "email: true, \(audience([ben, ana, ben]))")

      try await expectLetters(["Leave now."], to: people, at: site, in: mailbox)
    }
  }

  @Test(arguments: dialects, [true, false])
  func `an update takes the place of the letters that have not left`(dialect: Dialect, notifies: Bool) async throws {
    try await withReaders(["Ana", "Ben", "Eva"], on: dialect) { site, mailbox, people in
      func hasLetter(_ person: User) -> Bool { !mailbox.texts(to: person).isEmpty }
      try mailbox.hold()
      let id = try await site.publish(4, "body: Stay inside., email: true, \(audience(people))")
      try await until { people.contains(where: hasLetter) }
      let firstReader = try #require(people.first(where: hasLetter))
      let otherReaders = people.filter { $0.id != firstReader.id }

      try await site.ok("POST /v1/alerts/\(id)/updates", "{body: Leave now., priority: 5, notify: \(notifies)}")
      mailbox.release()

      let firstLetters = notifies ? ["Stay inside.", "Leave now."] : ["Stay inside."]
      try await expectLetters(firstLetters, to: [firstReader], at: site, in: mailbox)
      try await expectLetters(["Leave now."], to: otherReaders, at: site, in: mailbox)
    }
  }

  @Test(arguments: dialects)
  func `someone with no verified address is counted as failed`(dialect: Dialect) async throws {
    try await withReaders(["Ana"], on: dialect) { site, _, people in
      let unverified = try await site.person("Ben")

      let id = try await site.publish(4, "email: true, \(audience(people + [unverified]))")
      try await site.settleOutgoing()

      let letters = try await site.alert(id)["channels.email"]
      let warnings = try await site.warningCodes()
      #expect(letters.at("targeted") == 2)
      #expect(letters.at("accepted") == 1)
      #expect(letters.at("failed") == 1)
      #expect(warnings.contains("email_undelivered"))
    }
  }

  @Test(arguments: dialects)
  func `email goes once to each verified address, also as a step of escalation`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let withoutMailServer = try await site.call("POST /v1/alerts", raw: site.draft(3, "email: true"))
      #expect(withoutMailServer.refuses(400, "smtp"))

      // Ana has two phones, Ben has none, and Eva has not verified her address.
      let mailbox = try await site.addMailbox()
      try await site.restart()
      let ana = try await site.person("Ana")
      let ben = try await site.person("Ben")
      let eva = try await site.person("Eva")
      _ = try Session(site.database).transaction { try $0.run("UPDATE people SET is_verified = 1 WHERE name <> 'Eva'") }
      try await site.register(1, as: ana.session)
      try await site.register(2, as: ana.session)
      try await site.register(3, as: eva.session)
      func expectOneLetter(about subject: String, to readers: User...) async throws {
        try await site.settleOutgoing()
        for reader in readers { try await mailbox.letter(to: reader, about: subject) }
        let letters = mailbox.letters.filter { $0.at("subject").text == subject }
        let addresses = letters.flatMap { $0.at("to").array ?? [] }
        #expect(addresses.map(\.text).sorted() == readers.map(\.email), "\(subject)")
      }

      let flood = try await site.publish(4, "title: Flood, email: true")
      try await expectOneLetter(about: "Flood", to: ana, ben)
      try await site.ok("POST /v1/alerts/\(flood)/cancel", "{title: Dry, body: All is well.}")
      try await expectOneLetter(about: "Dry", to: ana, ben)

      let rule = "repeat: {interval: 600, limit: 3, until: each, email_after: 0}"
      let gas = try await site.publish(4, "title: Gas, \(audience([ana, ben])), \(rule)")
      try await site.settle()
      try await site.ok("POST /v1/alerts/\(gas)/ack", as: ana.session)
      for _ in 0..<2 {
        try await site.pass(601)
      }
      try await expectOneLetter(about: "Gas", to: ben)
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
      let ana = people[0]
      let firstPhone = try await site.register(1, as: ana.session)
      let secondPhone = try await site.register(2, as: ana.session)
      let rule = "repeat: {interval: 60, limit: 1}"
      try await site.publish(4, "email: true, audience: {area: \(campus.circle(100))}, \(rule)")
      try await site.pass(61)

      try await site.locate(firstPhone, at: campus)
      try await site.locate(secondPhone, at: campus)

      try await expectLetters(["Leave now."], to: [ana], at: site, in: mailbox)
    }
  }

  @Test func `an address that is put off holds up no other, and is shown until a day after its expiry`() async throws {
    let day = 86400.0
    try await withReaders(["Full", "Ana"]) { site, mailbox, people in
      let ana = people[1]

      try await site.publish(5, "email: true, ttl: 60, \(audience(people))")
      try await mailbox.letter(to: ana, about: "Leave now.")
      try await until { try await site.ok("GET /v1/status")["mail.error"].text.contains("452") }

      site.clock.jump(by: 61)
      try await site.restart()
      try await until { try await site.warningCodes().contains("email_undelivered") }

      site.clock.jump(by: day + 1)
      let warnings = try await site.warningCodes()
      #expect(!warnings.contains("email_undelivered"))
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
      let exitStatus = try await program.wait()
      #expect(exitStatus == 0)

      try await site.start()
      try await expectLetters(["Leave now."], to: people, at: site, in: mailbox)
    }
  }
}
