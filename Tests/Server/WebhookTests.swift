@Suite struct WebhookTests {
  private let secret = Bytes(repeating: 7, count: 24)

  /// The settings of one webhook to `/hook` of the receiver, which answers 404 until a test says otherwise.
  private func webhook(to receiver: Website, _ fields: String = "") -> String {
    "{webhooks: [{name: test, url: '\(receiver.url)/hook', secret: 'whsec_\(secret.base64)', \(fields)}]}"
  }

  private func acceptEvents(at receiver: Website) {
    receiver.pages.change { pages in
      pages["/hook"] = { _ in Response(204) }
    }
  }

  private func events(at receiver: Website) throws -> [JSON] {
    try receiver.visits.value.map { try JSON(parsing: $0.body) }
  }

  /// The signature that a visit should have, as Python computes it.
  private func expectedSignature(of visit: Website.Visit) async throws -> String {
    let id = try #require(visit.headers["webhook-id"])
    let timestamp = try #require(visit.headers["webhook-timestamp"])
    let script = """
      import base64, hmac, sys
      digest = hmac.digest(bytes.fromhex(sys.argv[1]), sys.argv[2].encode(), 'sha256')
      print('v1,' + base64.b64encode(digest).decode())
      """
    let python = try await Program.run("python3", "-c", script, secret.hex, "\(id).\(timestamp).\(visit.body.text)")
    return python.output.trimmed
  }

  @Test(arguments: dialects)
  func `a webhook is signed, and retried under its id across a restart`(dialect: Dialect) async throws {
    let receiver = try await Website()
    try await withSite(dialect, webhook(to: receiver)) { site in
      let phone = try await site.register(1)
      let id = try await site.publish(4)
      try await until { try await site.ok("GET /v1/status")["webhooks.0.state"] == "failing" }

      try await site.restart()
      acceptEvents(at: receiver)
      try await site.settleOutgoing(hurrying: true)
      let visits = receiver.visits.value
      let eventIDs = Set(visits.map { $0.headers["webhook-id"] })
      #expect(visits.count >= 2)
      #expect(eventIDs.count == 1)
      let lastVisit = try #require(visits.last)
      let signature = try await expectedSignature(of: lastVisit)
      #expect(lastVisit.headers["webhook-signature"] == signature)

      // An acknowledgement, a cancel, its all-clear and the death of a token are an event each.
      receiver.visits.change { $0 = [] }
      try await site.ok("POST /v1/alerts/\(id)/ack", as: phone.secret)
      await site.mock.change { $0.behaviour.answer = "Unregistered" }
      site.clock.jump(by: 1)
      try await site.ok("POST /v1/alerts/\(id)/cancel", "{body: All is well.}")
      try await site.settleOutgoing(hurrying: true)
      try await until { receiver.visits.value.count >= 4 }
      let types = try events(at: receiver).map { $0.at("type").text }
      #expect(types.sorted() == ["alert.acknowledged", "alert.cancelled", "alert.sent", "device.dead"])
    }
  }

  @Test(arguments: dialects)
  func `a receiver that was down hears each alert's events in order`(dialect: Dialect) async throws {
    let receiver = try await Website()
    try await withSite(dialect, webhook(to: receiver)) { site in
      let phone = try await site.register(1)
      let id = try await site.publish(5, "body: Evacuate")
      try await until(hurrying: site.clock) { try site.count("SELECT MAX(tries) FROM outgoing") >= 3 }
      let warnings = try await site.warningCodes()
      #expect(warnings.contains("webhook_failing"))
      try await site.ok("POST /v1/alerts/\(id)/ack", as: phone.secret)
      try await site.ok("POST /v1/alerts/\(id)/cancel", "{body: All clear}")

      let accepted = Shared<[String]>([])
      receiver.pages.change { pages in
        pages["/hook"] = { visit in
          let event = (try? JSON(parsing: visit.body)) ?? .null
          accepted.change { $0.append("\(event.at("type").text) \(event.at("data.alert.body").text)") }
          return Response(204)
        }
      }
      try await site.settleOutgoing(hurrying: true)

      let expected = [
        "alert.sent Evacuate", "alert.acknowledged Evacuate", "alert.cancelled Evacuate", "alert.sent All clear",
      ]
      #expect(accepted.value == expected)
    }
  }

  @Test func `a queue that cannot be worked off is shown, and its events go once it can`() async throws {
    let receiver = try await Website()
    acceptEvents(at: receiver)
    try await withSite(.sqlite, webhook(to: receiver)) { site in
      try Session(site.database).transaction { sql in
        _ = try sql.run("CREATE TRIGGER jam BEFORE UPDATE ON outgoing BEGIN SELECT RAISE(ABORT, 'jammed'); END")
      }
      try await site.publish()
      try await until { try await site.warningCodes().contains("upkeep_failing") }
      #expect(receiver.visits.value.isEmpty)

      try Session(site.database).transaction { _ = try $0.run("DROP TRIGGER jam") }
      try await site.settleOutgoing()
      #expect(receiver.visits.value.count == 1)
      #expect(try await !site.warningCodes().contains("upkeep_failing"))
    }
  }

  @Test func `an event that a receiver refuses does not keep the all-clear from it, and is shown`() async throws {
    let receiver = try await Website()
    receiver.pages.change { pages in
      pages["/hook"] = { visit in
        let isCancel = visit.body.text.contains("alert.cancelled")
        return Response(isCancel ? 422 : 204)
      }
    }
    try await withSite(.sqlite, webhook(to: receiver)) { site in
      let id = try await site.publish(5)

      try await site.ok("POST /v1/alerts/\(id)/cancel", "{body: All clear}")
      try await site.settleOutgoing()

      try await until { try events(at: receiver).last?.at("data.alert.body") == "All clear" }
      let warnings = try await site.warningCodes()
      #expect(warnings.contains("webhook_undelivered"))
    }
  }

  @Test(arguments: [false, true])
  func `a webhook reads the alerts of care only if it is set to`(isPersonal: Bool) async throws {
    let receiver = try await Website()
    acceptEvents(at: receiver)
    try await withSite(.sqlite, webhook(to: receiver, "personal: \(isPersonal), min_priority: 5")) { site in
      let family = try await Family(site)

      try await site.ok("POST /v1/sos", as: family.tracker.secret)
      try await site.send(4)
      try await site.settleOutgoing(hurrying: true)

      try await until { try events(at: receiver).contains { $0.at("type") == "help.requested" } }
      for event in try events(at: receiver) {
        let namesPatient = event.description.contains("Tomás")
        #expect(namesPatient == isPersonal, "\(event)")
      }
    }
  }
}
