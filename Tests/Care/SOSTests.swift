@Suite struct SOSTests {
  @Test(arguments: dialects) func `presses within ten seconds are one, and a later one starts the repeats again`(
    dialect: Dialect
  ) async throws {
    try await withSite(dialect) { site in
      let family = try await Family(site)
      func press() async throws {
        #expect(try await site.ok("POST /v1/sos", as: family.tracker.secret)["called"] == 1)
        try await site.settle()
      }
      try await press()
      try await press()
      #expect(family.told().count == 1)
      try await site.pass(11)
      try await press()
      #expect(family.told().count == 2)

      for _ in 0..<22 { try await site.pass(181) }
      #expect(family.told().count == 22)
      try await press()
      try await site.pass(181)
      #expect(family.told() == Array(repeating: "sos 5", count: 24))
    }
  }

  @Test func `an SOS that can reach no caretaker says so, and the operator was warned`() async throws {
    try await withSite(.sqlite, "{web_app: {emergency_number: '112'}}") { site in
      let family = try await Family(site)
      #expect(try await !site.warningCodes().contains("no_caretaker_reachable"))
      try await site.ok("DELETE /v1/devices/\(family.phone.id)")
      #expect(try await site.warningCodes().contains("no_caretaker_reachable"))
      let answer = try await site.ok("POST /v1/sos", as: family.tracker.secret)
      #expect(answer["called"] == 0)
      #expect(answer["message"].text.contains("112"))
    }
  }

  @Test func `a press is not merged with one that reached nobody, nor new words with a bare press`() async throws {
    try await withSite { site in
      let family = try await Family(site)
      try await site.ok("DELETE /v1/devices/\(family.phone.id)")
      try await site.ok("POST /v1/sos", as: family.tracker.secret)
      let phone = try await site.register(9, as: family.caretaker.session)
      try await site.ok("POST /v1/sos", as: family.tracker.secret)
      try await site.settle()
      try await site.ok("POST /v1/help-requests", "{text: I fell}", as: family.tracker.secret)
      try await site.settle()
      #expect(site.heard(by: phone).map { $0.text.contains("I fell") } == [false, true])
    }
  }

  @Test(arguments: [true, false]) func `a patient hears when their SOS turns out to reach nobody`(isDead: Bool)
    async throws
  {
    try await withSite { site in
      let family = try await Family(site)
      let own = try await site.register(9, "person: '\(family.patient)'", as: family.caretaker.session)
      if isDead { await site.mock.change { $0.behaviour.tokens[family.phone.token] = "Unregistered" } }
      try await site.ok("POST /v1/sos", as: own.secret)
      try await site.settle()
      try await site.pass(16)
      #expect(site.heard(by: own, "aps.alert.title") == (isDead ? ["Your caretakers were not reached"] : []))
    }
  }

  @Test func `past its rate limit a tracker is answered slowly, loses no fix and can still call for help`() async throws
  {
    try await withSite(.sqlite, "{rate_limits: {per_device: 1}}") { site in
      let family = try await Family(site)
      let route = "GET /track/osmand?id=\(family.tracker.secret)"
      try await site.ok("\(route)&lat=40.1&lon=-3&timestamp=\(site.clock.now.seconds - 7200)", as: nil)
      let start = SystemClock().uptime
      try await site.ok("\(route)&lat=40.2&lon=-3", as: nil)
      #expect(SystemClock().uptime - start >= 4)
      #expect(try await family.call("GET", "locations").items.count == 2)
      try await site.locate(family.tracker, at: campus)
      try await site.ok("POST /v1/sos", as: family.tracker.secret)
    }
  }
}
