@Suite struct OutletTests {
  private static let secret = Bytes(repeating: 7, count: 24)

  private func hooks(_ receiver: Website, _ fields: String = "") -> String {
    "{webhooks: [{name: test, url: '\(receiver.url)/hook', secret: 'whsec_\(Self.secret.base64)', \(fields)}]}"
  }

  private func events(at receiver: Website) throws -> [JSON] {
    try receiver.visits.value.map { try JSON(parsing: $0.body) }
  }

  @Test(arguments: dialects) func `a webhook is signed, and retried under its id across a restart`(dialect: Dialect)
    async throws
  {
    let receiver = try await Website()
    try await withSite(dialect, hooks(receiver)) { site in
      let phone = try await site.register(1)
      let id = try await site.publish(4)
      try await until { try await site.ok("GET /v1/status")["webhooks"].array?.first?.at("state") == "failing" }
      try await site.restart()
      receiver.pages.change { $0["/hook"] = { _ in Response(204) } }
      try await site.settleOutgoing(hurrying: true)
      #expect(
        receiver.visits.value.count >= 2 && Set(receiver.visits.value.map { $0.headers["webhook-id"] }).count == 1)
      let last = try #require(receiver.visits.value.last)
      let signed = [last.headers["webhook-id"] ?? "", last.headers["webhook-timestamp"] ?? "", last.body.text].joined(
        separator: ".")
      let check =
        "import base64, hmac, sys; print('v1,' + base64.b64encode(hmac.digest(b'\\7' * 24, sys.argv[1].encode(), 'sha256')).decode())"
      #expect(try await Program.run("python3", "-c", check, signed).output.trimmed == last.headers["webhook-signature"])

      receiver.visits.change { $0 = [] }
      try await site.ok("POST /v1/alerts/\(id)/ack", as: phone.secret)
      await site.mock.change { $0.behaviour.answer = "Unregistered" }
      site.clock.jump(by: 1)
      try await site.ok("POST /v1/alerts/\(id)/cancel", "{body: All is well.}")
      try await site.settleOutgoing(hurrying: true)
      try await until { receiver.visits.value.count >= 4 }
      #expect(
        try events(at: receiver).map { $0.at("type").text }.sorted() == [
          "alert.acknowledged", "alert.cancelled", "alert.sent", "device.dead",
        ])
    }
  }

  @Test(arguments: dialects) func `a receiver that was down hears each alert's events in order`(dialect: Dialect)
    async throws
  {
    let receiver = try await Website()
    try await withSite(dialect, hooks(receiver)) { site in
      let phone = try await site.register(1)
      let id = try await site.publish(5, "body: Evacuate")
      try await until(hurrying: site.clock) { try site.count("SELECT MAX(tries) FROM outgoing") >= 3 }
      #expect(try await site.warningCodes().contains("webhook_failing"))
      try await site.ok("POST /v1/alerts/\(id)/ack", as: phone.secret)
      try await site.ok("POST /v1/alerts/\(id)/cancel", "{body: All clear}")
      let taken = Shared<[String]>([])
      receiver.pages.change { pages in
        pages["/hook"] = { visit in
          let event = (try? JSON(parsing: visit.body)) ?? .null
          taken.change { $0.append("\(event.at("type").text) \(event.at("data.alert.body").text)") }
          return Response(204)
        }
      }
      try await site.settleOutgoing(hurrying: true)
      #expect(
        taken.value == [
          "alert.sent Evacuate", "alert.acknowledged Evacuate", "alert.cancelled Evacuate", "alert.sent All clear",
        ])
    }
  }

  @Test func `an event that a receiver refuses does not keep the all-clear from it, and is shown`() async throws {
    let receiver = try await Website()
    receiver.pages.change { $0["/hook"] = { Response($0.body.text.contains("alert.cancelled") ? 422 : 204) } }
    try await withSite(.sqlite, hooks(receiver)) { site in
      try await site.ok("POST /v1/alerts/\(site.publish(5))/cancel", "{body: All clear}")
      try await site.settleOutgoing()
      try await until { try events(at: receiver).last?.at("data.alert.body") == "All clear" }
      #expect(try await site.warningCodes().contains("webhook_undelivered"))
    }
  }

  @Test(arguments: [false, true]) func `a webhook reads the alerts of care only if it is set to`(isSet: Bool)
    async throws
  {
    let receiver = try await Website()
    receiver.pages.change { $0["/hook"] = { _ in Response(204) } }
    try await withSite(.sqlite, hooks(receiver, "personal: \(isSet), min_priority: 5")) { site in
      try await site.ok("POST /v1/sos", as: Family(site).tracker.secret)
      try await site.send(4)
      try await site.settleOutgoing(hurrying: true)
      try await until { try events(at: receiver).contains { $0.at("type") == "help.requested" } }
      #expect(try events(at: receiver).allSatisfy { $0.description.contains("Tomás") == isSet })
    }
  }

  @Test(arguments: dialects) func `email goes once to each verified address, also as a step of escalation`(
    dialect: Dialect
  ) async throws {
    try await withSite(dialect) { site in
      #expect(try await site.call("POST /v1/alerts", raw: site.draft(3, "email: true")).refuses(400, "smtp"))
      let mailbox = try await site.addMailbox()
      try await site.restart()
      let (ana, ben, eva) = try await (site.person("Ana"), site.person("Ben"), site.person("Eva"))
      _ = try Session(site.database).transaction { try $0.run("UPDATE people SET is_verified = 1 WHERE name <> 'Eva'") }
      for (number, user) in [ana, ana, eva].enumerated() { try await site.register(number + 1, as: user.session) }
      func readers(of subject: String) async throws -> [String] {
        try await site.settleOutgoing()
        try await mailbox.letter(to: subject == "Gas" ? ben : ana, about: subject)
        return mailbox.letters.filter { $0.at("subject").text == subject }.flatMap { $0.at("to").array ?? [] }.map(
          \.text)
      }
      let flood = try await site.publish(4, "title: Flood, email: true")
      #expect(try await readers(of: "Flood") == [ana.email])
      try await site.ok("POST /v1/alerts/\(flood)/cancel", "{title: Dry, body: All is well.}")
      #expect(try await readers(of: "Dry") == [ana.email])

      let gas = try await site.publish(
        4,
        "title: Gas, audience: {people: [\(ana.id), \(ben.id)]}, repeat: {interval: 600, limit: 3, until: each, email_after: 0}"
      )
      try await site.settle()
      try await site.ok("POST /v1/alerts/\(gas)/ack", as: ana.session)
      for _ in 0..<2 { try await site.pass(601) }
      #expect(try await readers(of: "Gas") == [ben.email])
    }
  }
}
