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
      try await site.ok("POST /v1/sos", as: family.tracker.secret)
    }
  }
}
