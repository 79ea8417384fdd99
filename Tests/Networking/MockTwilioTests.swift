/// The mock of Twilio by itself, with no gateway.
@Suite struct MockTwilioTests {
  private static let telephone = "+12025550112"
  private static let text = ["To": telephone, "From": MockTwilio.number, "Body": "Leave now."]
  private static let call = ["To": telephone, "From": MockTwilio.number, "Twiml": script("Leave now.")]

  private static func script(_ speech: String, action: String = "http://127.0.0.1/key") -> String {
    "<Response><Gather action=\"\(action)\"><Say>\(speech)</Say></Gather></Response>"
  }

  private func withTwilio(_ body: (MockTwilio) async throws -> Void) async throws {
    let twilio = try await MockTwilio()
    do {
      try await body(twilio)
    } catch {
      await twilio.stop()
      throw error
    }
    await twilio.stop()
  }

  @discardableResult private func post(
    _ form: [String: String], to resource: String = "Messages", at twilio: MockTwilio,
    token: String = MockTwilio.authToken
  ) async throws -> Reply {
    var fetch = Fetch("http://\(twilio.address)/2010-04-01/Accounts/\(MockTwilio.accountSID)/\(resource).json")
    fetch.method = "POST"
    fetch.body = formEncoded(form.map { ($0.key, $0.value) }).bytes
    fetch.headers.add("authorization", "Basic " + "\(MockTwilio.accountSID):\(token)".bytes.base64)
    let answer = try await fetch.send()
    return Reply(status: answer.status, headers: answer.headers, body: answer.body)
  }

  @Test func `its signature is that of the example in Twilio's own client`() {
    let form = [
      "CallSid": "CA1234567890ABCDE", "Caller": "+14158675309", "Digits": "1234", "From": "+14158675309",
      "To": "+18005551212",
    ]
    let signature = MockTwilio.signature(url: "https://mycompany.com/myapp.php?foo=1&bar=2", form: form, token: "12345")
    #expect(signature == "RSOYDt4T1cUTdK1PDd93/VVr8B8=")
  }

  @Test func `a wrong token is refused before the form is read`() async throws {
    try await withTwilio { twilio in
      let reply = try await post(Self.text, at: twilio, token: "another")
      #expect(reply.status == 401)
      #expect(reply["code"] == 20003)
      #expect(twilio.state.texts.received == 0)
    }
  }

  @Test func `each fault of a text gets Twilio's code`() async throws {
    let faults = [
      21604: ["To": ""],
      21211: ["To": "202 555 0112"],
      21603: ["From": ""],
      21212: ["From": "The safety office"],
      21266: ["To": MockTwilio.number],
      21602: ["Body": ""],
      21617: ["Body": String(repeating: "x", count: 1601)],
      21624: ["ValidityPeriod": "36001"],
      21609: ["StatusCallback": "/hooks/status"],
    ]
    try await withTwilio { twilio in
      for (code, change) in faults {
        let reply = try await post(Self.text.merging(change) { $1 }, at: twilio)
        #expect(reply["code"].int == code)
      }
      #expect(twilio.state.texts.accepted == 0)
    }
  }

  @Test func `each fault of a call gets Twilio's code`() async throws {
    let faults = [
      21201: ["To": ""],
      21213: ["From": ""],
      21205: ["Twiml": ""],
      32018: ["Twiml": Self.script(String(repeating: "x", count: 4000))],
      12100: ["Twiml": Self.script("Leave & wait.")],
      11100: ["Twiml": Self.script("Leave.", action: "/key")],
    ]
    try await withTwilio { twilio in
      for (code, change) in faults {
        let reply = try await post(Self.call.merging(change) { $1 }, to: "Calls", at: twilio)
        #expect(reply["code"].int == code)
      }
      #expect(twilio.state.ringing.isEmpty)
    }
  }

  @Test(arguments: [("a", 160, 1), ("a", 161, 2), ("a", 307, 3), ("€", 81, 2), ("á", 70, 1), ("á", 135, 3)])
  func `a text is counted in the segments of its alphabet`(character: String, length: Int, segments: Int) async throws {
    try await withTwilio { twilio in
      var form = Self.text
      form["Body"] = String(repeating: character, count: length)
      let reply = try await post(form, at: twilio)
      #expect(reply["num_segments"].text == String(segments))
    }
  }

  @Test func `a callback to a host that is not loopback is recorded and not sent`() async throws {
    try await withTwilio { twilio in
      var form = Self.text
      form["StatusCallback"] = "https://alerts.invalid/status"
      try await post(form, at: twilio)
      try await until { twilio.state.callbacks.received > 0 }
      #expect(twilio.state.callbacks.items.first?.answer.contains("only on loopback") == true)
    }
  }

  @Test func `STOP makes it refuse texts to that number until START`() async throws {
    let closedPort = try Wire(listens: false)
    try await withTwilio { twilio in
      twilio.change { $0.replyURL = "http://\(closedPort.address)/replies" }
      try await twilio.reply(" stop ", from: Self.telephone)
      #expect(try await post(Self.text, at: twilio)["code"] == 21610)
      try await twilio.reply("START", from: Self.telephone)
      #expect(try await post(Self.text, at: twilio).status == 201)
    }
  }
}
