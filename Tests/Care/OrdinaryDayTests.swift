/// Outings and regular journeys.
@Suite struct OrdinaryDayTests {
  @Test(arguments: dialects)
  func `an outing tells the others, is calm, and alarms when it is overdue`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let family = try await Family(site)
      let nurse = try await family.invite("Nuria")
      try await family.send(0)
      try await family.call("POST", "outings", "{until: '\(site.clock.now + CareTime.hour)', note: Dentist}")
      try await family.walk(900, 0, 900, every: 15 * CareTime.minute)
      let overview = try await family.overview()
      #expect(overview["outing.with"] == "Ana")
      #expect(overview["trouble"] == .null)
      #expect(family.told(nurse.phone) == ["outing 2", "zone_enter 2"])

      try await site.pass(16 * CareTime.minute)
      #expect(family.told().last == "zone_exit 4")
      #expect(family.lastWords().hasPrefix("Tomás is not back: The outing was to end at"))
    }
  }

  @Test func `an outing that ends at home is no alarm, and one that is ended outside is`() async throws {
    try await withSite { site in
      let family = try await Family(site)
      try await family.call("POST", "outings", "{until: '\(site.clock.now + CareTime.hour)'}")
      try await family.walk(900, 0, every: 20 * CareTime.minute)
      try await site.pass(CareTime.hour)
      #expect(family.told() == ["zone_enter 2"])

      try await family.call("POST", "outings", "{until: '\(site.clock.now + CareTime.hour)'}")
      try await family.walk(900, every: 600)
      try await family.call("DELETE", "outings")
      try await site.settle()
      #expect(family.told().last == "zone_exit 4")
    }
  }

  @Test(arguments: [-60.0, 15 * 86400] as [Double])
  func `an outing must end ahead, and within two weeks`(seconds: Double) async throws {
    try await withSite { site in
      let family = try await Family(site)
      let body = "{until: '\(site.clock.now + seconds)'}"
      let reply = try await site.call("POST /v1/people/\(family.patient)/outings", body, as: family.caretaker.session)
      #expect(reply.refuses(400, "up to 14 days"))
    }
  }

  /// The bus leaves from 08:30, and is due by 09:15 at a centre that opens at 09:00. It is 08:35.
  private func familyWithBus(_ site: Site) async throws -> Family {
    let family = try await Family(site)
    try await family.send(0)
    try await family.jump(toHour: 8)
    let centre = "{name: Day centre, area: \(east(3000).circle(100)), hours: {from: '09:00', to: '17:00'}}"
    let zone = try await family.call("POST", "safe-zones", centre).id
    try await family.call("POST", "journeys", "{name: Bus, zone: '\(zone)', hours: {from: '08:30', to: '09:15'}}")
    try await family.send(0)
    try await site.pass(35 * CareTime.minute)
    return family
  }

  private func aloud(to family: Family) -> [String] { family.told().filter { $0 != "silence 3" } }

  @Test(arguments: dialects)
  func `a journey is calm on the way, and protects again from the arrival`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let family = try await familyWithBus(site)
      try await family.walk(800, 2000, every: 300)
      #expect(try await family.overview()["journey.name"] == "Bus")
      try await family.walk(3000, every: 300)
      #expect(aloud(to: family) == ["zone_enter 2"])

      try await family.walk(3400, every: 300)
      #expect(aloud(to: family).last == "zone_exit 4")
    }
  }

  @Test func `a journey that has arrived ends in silence`() async throws {
    try await withSite { site in
      let family = try await familyWithBus(site)
      try await family.walk(800, 3000, every: 600)
      try await site.pass(CareTime.hour)
      #expect(aloud(to: family) == ["zone_enter 2"])
    }
  }

  @Test(arguments: [(900.0, "zone_exit 4"), (0, "not_arrived 3"), (nil, "zone_exit 4")] as [(Double?, String)])
  func `not arriving is told, whether the tracker is outside, at home or mute`(metres: Double?, told: String)
    async throws
  {
    try await withSite { site in
      let family = try await familyWithBus(site)
      try await site.pass(30 * CareTime.minute)
      if let metres { try await family.send(metres) }
      #expect(aloud(to: family).isEmpty)

      try await site.pass(10.5 * CareTime.minute)
      #expect(aloud(to: family) == [told])
      #expect(family.lastWords().hasPrefix("Tomás has not arrived at Day centre: “Bus” was due by 09:15"))
    }
  }

  @Test func `tower fixes amid an outing raise nothing, and an overdue absence in one batch is told`() async throws {
    try await withSite { site in
      let family = try await Family(site)
      try await family.call("POST", "outings", "{until: '\(site.clock.now + CareTime.hour)'}")
      for (metres, accuracy) in [(800.0, 8.0), (0, 500), (800, 8), (0, 8)] {
        try await site.pass(11 * CareTime.minute)
        try await family.send(metres, accuracy: accuracy)
      }
      #expect(family.told() == ["zone_enter 2"])

      try await site.pass(CareTime.hour)
      try await family.sendBatch((800, 3300), (0, 0))
      #expect(family.told().contains("zone_exit 3"))
    }
  }

  @Test func `a tablet that lies at the goal hides no missed journey`() async throws {
    try await withSite { site in
      let family = try await familyWithBus(site)
      try await family.send(3000, from: family.addTracker())
      try await site.pass(41 * CareTime.minute)
      #expect(aloud(to: family) == ["zone_exit 4"])
    }
  }

  @Test func `a quick move from home into the safe neighbourhood is told once it is confirmed`() async throws {
    try await withSite { site in
      let family = try await Family(site)
      try await family.call("POST", "safe-zones", "{name: Town, area: \(campus.circle(1000))}")
      try await family.walk(0, 400, 410, every: 30)
      #expect(family.told() == ["zone_exit 2"])
    }
  }
}
