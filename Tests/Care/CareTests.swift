/// What caretakers are told about a patient, and how often.
@Suite struct CareTests {
  @Test(arguments: dialects)
  func `an unanswered exit repeats, rises to 5 and is emailed, until someone acknowledges`(dialect: Dialect)
    async throws
  {
    try await withSite(dialect, started: false) { site in
      let mailbox = try await site.startWithMailbox()
      let family = try await Family(site)
      let nurse = try await family.invite("Nuria", "language: ca")

      try await family.walk(0, 300)
      try await site.restart()
      for _ in 0..<3 {
        try await site.pass(CareTime.nextRepeat)
      }
      let letter = try await mailbox.letter(to: nurse.user, about: "Tomás has left Home")
      let link = "https://alerts.example.org/console#/care/\(family.patient)"
      #expect(family.told() == ["zone_exit 4", "zone_exit 4", "zone_exit 4", "zone_exit 5"])
      #expect(site.heard(by: nurse.phone, "aps.alert.title").last == "Tomás ha sortit de: Home")
      #expect(letter.contains(link))
      #expect(site.heard(by: family.phone, "url").last?.text == link)

      let exit = try await family.overview()["open_alerts.0"].text
      try await site.ok("POST /v1/alerts/\(exit)/ack", as: nurse.phone.secret)
      try await site.pass(CareTime.nextRepeat)
      #expect(site.heard(by: family.phone).last == "Nuria acknowledged the alert about Tomás.")
      #expect(family.told(nurse.phone).count == 4)
    }
  }

  @Test(arguments: dialects)
  func `coming back ends the repeats, and no publisher or admin sees any of it`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let family = try await Family(site)

      try await family.walk(0, 300, 0)
      try await site.pass(400)
      #expect(family.told().sorted() == ["all_clear 3", "zone_enter 2", "zone_exit 4"])
      #expect(site.pushes.last?.headers["apns-expiration"] != "0")

      let exit = try #require(site.heard(by: family.phone, "tocsin.id").first).text
      let routesOfExit = [
        "GET /v1/alerts/\(exit)/deliveries",
        "POST /v1/alerts/\(exit)/cancel",
        "GET /cap/\(exit)",
        "GET /v1/alerts/\(exit)/area",
      ]
      for route in routesOfExit {
        let reply = try await site.call(route)
        #expect(reply.refuses(404), "\(route)")
      }
      for route in ["GET /v1/alerts", "GET /v1/audit", "GET /v1/people"] {
        let list = try await site.ok(route)
        #expect(!list.body.text.contains("Tomás"), "\(route)")
      }
    }
  }

  @Test(arguments: dialects)
  func `silence is told after 12 hours inside and 75 minutes outside, and vague fixes do not end it`(dialect: Dialect)
    async throws
  {
    try await withSite(dialect) { site in
      let family = try await Family(site)

      try await family.walk(0)
      try await site.pass(11.9 * CareTime.hour)
      try await site.locate(family.tracker, at: campus, accuracy: 3000)
      #expect(family.told().isEmpty)

      for _ in 0..<2 {
        try await site.pass(CareTime.hour)
      }
      let overview = try await family.overview()
      #expect(overview["state"] == "silent")
      #expect(family.told() == ["silence 3"])

      try await family.walk(300)
      try await family.call("POST", "outings", "{until: '\(site.clock.now + 3 * CareTime.hour)'}")
      try await site.pass(73 * CareTime.minute)
      #expect(family.told().count == 3)

      try await site.pass(3 * CareTime.minute)
      #expect(family.told() == ["silence 3", "zone_exit 4", "all_clear 3", "silence 4"])
    }
  }

  @Test(arguments: dialects)
  func `low battery, days at home, a disaster area and SOS are each told once`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let family = try await Family(site)

      // The battery runs low, is charged, and runs low and is charged again.
      for level in [40, 15, 17, 14, 80, 9, 90] {
        try await family.report("{\(campus.fields), battery: \(level)}")
      }

      // The patient stays at home for two days.
      try await family.call("POST", "bookmarks", "{name: Home, \(campus.fields)}")
      try await family.call("PATCH", "care", "{home_days: 1}")
      try await family.walk(0, 0, 0, 0, 0, every: 10 * CareTime.hour)

      // The patient walks to and fro between the areas of two alerts. A drill does not count.
      try await site.publish(5, "drill: true, audience: {area: \(campus.circle(30))}")
      try await site.publish(5, "audience: {area: \(campus.circle(30))}")
      try await site.publish(4, "audience: {area: \(east(90).circle(30))}")
      try await family.walk(0, 90, 0, 90)

      // The patient calls for help three times in a row.
      for _ in 0..<2 {
        try await site.ok("GET /track/osmand?id=\(family.tracker.secret)&alarm=sos", as: nil)
      }
      try await family.pressSOS()
      try await site.settle()

      let expected = [
        "battery_low 3", "battery_low 3", "homebound 3", "in_disaster_area 5", "in_disaster_area 4", "sos 5",
      ]
      #expect(family.told() == expected)

      let fromSomeoneNotInCare = try await site.call("POST /v1/sos", as: family.phone.secret)
      #expect(fromSomeoneNotInCare.refuses(409, "emergency number"))
    }
  }

  @Test func `a caretaker with no working device is told by email`() async throws {
    try await withSite(started: false) { site in
      let mailbox = try await site.startWithMailbox()
      let family = try await Family(site)
      await site.mock.change { $0.behaviour.answer = "Unregistered" }

      let testAlert = try await site.ok("POST /v1/test-alerts", as: family.caretaker.session)
      #expect(testAlert["devices"] == 1)
      try await site.settle()
      try await site.pass(CareTime.hour + 1)
      try await mailbox.letter(to: family.caretaker, about: "cannot reach")

      try await family.walk(300)
      try await mailbox.letter(to: family.caretaker, about: "outside the safe zones")
    }
  }

  @Test func `a zone with hours counts on the person's own clock`() async throws {
    try await withSite { site in
      let family = try await Family(site, "time_zone: Asia/Tokyo")
      let tokyo = try #require(NamedTimeZone(named: "Asia/Tokyo"))
      let tomorrow = tokyo.local(site.clock.now).day + 1
      let elevenAtNight = tokyo.start(of: tomorrow) + 23 * CareTime.hour
      site.clock.jump(by: elevenAtNight.seconds(since: site.clock.now))

      let club = try await family.call(
        "POST", "safe-zones", "{name: club, area: \(east(600).circle(100)), hours: {from: '20:00', to: '01:00'}}")
      let zones = try await family.call("GET", "safe-zones")
      #expect(zones["items.*.name"] == ["club", "Home"])

      // The patient is at the club at 23:50 and 00:40, and still there at 01:10.
      try await family.walk(600, 600, every: 50 * CareTime.minute)
      #expect(!family.told().contains("zone_exit 4"))
      try await family.walk(600, every: 30 * CareTime.minute)
      #expect(family.told().last == "zone_exit 4")

      let alwaysOpen = try await family.call("PATCH", "safe-zones/\(club.id)", "{hours: null}")
      #expect(alwaysOpen["hours"] == .null)
      try await family.walk(600)
      let overview = try await family.overview()
      #expect(overview["open_alerts"] == [])
    }
  }
}
