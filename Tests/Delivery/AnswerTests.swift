@Suite struct AnswerTests {
  @Test(arguments: dialects) func `each answer gives its outcome and its state of the device`(dialect: Dialect)
    async throws
  {
    try await withSite(dialect) { site in
      let stateAfterReason: KeyValuePairs = [
        "Unregistered": "gone", "ExpiredToken": "gone", "BadDeviceToken": "suspended",
        "DeviceTokenNotForTopic": "suspended", "PayloadTooLarge": "active", "BadPath": "active",
      ]
      let reasons = stateAfterReason.map(\.key)
      var phones: [Phone] = []
      for (number, reason) in reasons.enumerated() {
        phones.append(try await site.register(number))
        await site.mock.change { $0.behaviour.tokens[token(number)] = reason }
      }
      try await site.register(99)
      let id = try await site.publish()
      try await site.finish(id, expecting: "accepted 1, failed 6")
      let failed = try await site.ok("GET /v1/alerts/\(id)/deliveries?outcome=failed")
      #expect(failed["items.*.reason"] == reasons.json)
      #expect(failed["items.*.device"] == phones.map(\.id).json)
      for (phone, expected) in zip(phones, stateAfterReason.map(\.value)) {
        let state = try await site.state(of: phone).text
        #expect(state == expected)
      }
      try await site.register(2)
      let stateAfterRegistering = try await site.state(of: phones[2])
      #expect(stateAfterRegistering == "active")
    }
  }

  @Test(arguments: ["Unregistered", "ExpiredToken"])
  func `a 410 from before the last registration keeps the device`(reason: String) async throws {
    try await withSite { site in
      let kept = try await site.register(1)
      let gone = try await site.register(2)
      let now = site.clock.now
      await site.mock.change { state in
        state.script = { push in
          let since = push.token == kept.token ? now - 60 : now + 1
          return .refuse(reason, since: since)
        }
      }
      try await site.send(expecting: "failed 2")
      let states = try await [site.state(of: kept), site.state(of: gone)]
      #expect(states == ["active", "gone"])
      await site.mock.change { $0.script = nil }
      try await site.ok("PATCH /v1/devices/\(gone.id)", "{token: \(token(3))}", as: gone.secret)
      try await site.send()
      #expect(site.accepted.tokens == [token(1), token(3)])
    }
  }

  @Test func `each device goes to its own environment`() async throws {
    try await withSite(started: false) { site in
      let sandbox = try await site.addMock()
      try site.set("{apps: {campus: {apns: {sandbox: {url: 'https://\(sandbox.address)'}}}}}")
      try await site.start()
      try await site.load(0..<700)
      try await site.load(700..<1400, query: "environment=sandbox")
      try await site.send(expecting: "accepted 1400")
      #expect(site.pushes.tokens == Set((0..<700).map(token)))
      #expect(sandbox.state.pushes.tokens == Set((700..<1400).map(token)))
    }
  }

  @Test func `when nearly every token is unknown the status warns, and no device is suspended`() async throws {
    try await withSite { site in
      try await site.load(0..<3000)
      await site.mock.change { $0.behaviour.answer = "BadDeviceToken" }
      try await site.send(expecting: "failed 3000")
      let warning = try await site.channel().at("warning").text
      #expect(warning.contains("environment"))
      await site.mock.change { $0.behaviour.answer = nil }
      try await site.send(expecting: "accepted 3000")
    }
  }

  @Test func `retries keep the id and the expiry, and end when it comes`() async throws {
    try await withSite { site in
      await site.mock.change { $0.behaviour.answer = "TooManyRequests" }
      try await site.register(1)
      let id = try await site.publish(3, "ttl: 300")
      let alert = try await site.alert(id)
      let expiry = try #require(Instant(rfc3339: alert["expires_at"].text))
      let sendAt = Instant(rfc3339: alert["send_at"].text)
      #expect(sendAt == expiry - 300)
      try await until(hurrying: site.clock) { site.pushes.count >= 3 }
      site.clock.jump(by: 300)
      try await site.finish(id, expecting: "expired 1")
      #expect(Set(site.pushes.map { $0.headers["apns-expiration"] }) == ["\(expiry.seconds)"])
      #expect(Set(site.pushes.map { $0.headers["apns-id"] }).count == 1)
      let reason = try await site.ok("GET /v1/alerts/\(id)/deliveries")["items.0.reason"]
      #expect(reason == "TooManyRequests")
    }
  }

  @Test func `waits grow with jitter, start under five seconds and stay under thirty`() {
    var random = SeededRandom(seed: 1)
    func waits(afterTry tries: Int) -> [Double] {
      (0..<100).map { _ in RetryRule.wait(afterTry: tries, at: .high, using: &random) }
    }

    let first = waits(afterTry: 1)
    let fourth = waits(afterTry: 4)
    let late = waits(afterTry: 200)

    #expect(first.allSatisfy { $0 > 0 })
    #expect(first.allSatisfy { $0 < 4 })
    #expect(fourth.allSatisfy { $0 >= 4 })
    #expect(late.allSatisfy { $0 < 30 })
    #expect(Set(first).count == 100)
  }

  @Test func `fifty thousand devices each get one push, and an emergency overtakes them`() async throws {
    try await withSite(.sqlite, "{apps: {campus: {apns: {connections: 4}}}}") { site in
      await site.mock.change { $0.script = { $0.token.hasSuffix("777") ? .refuse("Unregistered") : nil } }
      let devices = crowd(of: 50_000)
      let unregistered = devices / 1000
      try await site.load(0..<devices)
      let phone = try await site.register(devices)
      // The provider is slow until the emergency is out, so that the fan-out cannot end first.
      await site.mock.change { state in
        state.behaviour.delay = 0.5
        state.behaviour.streams = 100
      }
      let routine = try await site.publish(1)
      try await until { site.mock.state.received > 0 }
      try await site.send(5, "body: Fire, audience: {devices: ['\(phone.id)']}", expecting: "accepted 1")
      await site.mock.change { $0.behaviour.delay = 0 }
      try await site.finish(routine, expecting: "accepted \(devices + 1 - unregistered), failed \(unregistered)")
      #expect(site.pushes.count == devices + 2)
      #expect(site.pushes.tokens.count == devices + 1)
      #expect(site.heard(by: phone) == ["Fire", "Leave now."])
      let failures = try await site.ok("GET /v1/alerts/\(routine)/deliveries?outcome=failed").items.count
      #expect(failures == unregistered)
    }
  }
}
