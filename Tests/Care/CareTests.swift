@Suite struct CareTests {
  @Test(arguments: dialects) func `an unanswered exit repeats, rises to 5 and is emailed, until someone acknowledges`(
    dialect: Dialect
  ) async throws {
    try await withSite(dialect, started: false) { site in
      let mailbox = try await site.addMailbox()
      try await site.start()
      let family = try await Family(site)
      let nurse = try await family.invite("Nuria", "language: ca")
      try await family.walk(0, 300)
      try await site.restart()
      for _ in 0..<3 { try await site.pass(181) }
      #expect(family.told() == ["zone_exit 4", "zone_exit 4", "zone_exit 4", "zone_exit 5"])
      #expect(site.heard(by: nurse.phone, "aps.alert.title").last == "Tomás ha sortit de: Home")
      let link = "https://alerts.example.org/console#/care/\(family.patient)"
      #expect(
        try await mailbox.letter(to: nurse.user, about: "Tomás has left Home").contains(link)
          && site.heard(by: family.phone, "url").last?.text == link)
      let exit = try await family.call("GET", "care")["open_alerts.0"].text
      try await site.ok("POST /v1/alerts/\(exit)/ack", as: nurse.phone.secret)
      try await site.pass(181)
      #expect(
        site.heard(by: family.phone).last == "Nuria acknowledged the alert about Tomás."
          && family.told(nurse.phone).count == 4)
    }
  }

  @Test(arguments: dialects) func `coming back ends the repeats, and no publisher or admin sees any of it`(
    dialect: Dialect
  ) async throws {
    try await withSite(dialect) { site in
      let family = try await Family(site)
      try await family.walk(0, 300, 0)
      try await site.pass(400)
      #expect(family.told() == ["zone_exit 4", "zone_enter 2"] && site.pushes.last?.headers["apns-expiration"] != "0")
      let exit = site.heard(by: family.phone, "tocsin.id")[0].text
      for route in [
        "GET /v1/alerts/\(exit)/deliveries", "POST /v1/alerts/\(exit)/cancel", "GET /cap/\(exit)",
        "GET /v1/alerts/\(exit)/area",
      ] {
        #expect(try await site.call(route).refuses(404))
      }
      for route in ["GET /v1/alerts", "GET /v1/audit", "GET /v1/people"] {
        #expect(try await !site.ok(route).body.text.contains("Tomás"))
      }
    }
  }

  @Test(arguments: dialects) func `when a link ends, access and repeats end at once and the others are told`(
    dialect: Dialect
  ) async throws {
    try await withSite(dialect) { site in
      let family = try await Family(site)
      let nurse = try await family.invite("Nuria")
      try await family.walk(0, 300)
      try await site.ok("DELETE /v1/care-links/\(nurse.link)", as: nurse.user.session)
      try await site.pass(181)
      #expect(family.told(nurse.phone) == ["zone_exit 4"] && family.told().count == 2)
      #expect(site.heard(by: family.phone).contains("Nuria no longer gets alerts about Tomás."))
      #expect(try await site.list(of: nurse.phone).items + site.inbox(of: nurse.user).items == [])
      try await site.ok("DELETE /v1/sessions/current", as: family.caretaker.session)
      #expect(try await site.ok("GET /v1/devices/\(family.tracker.id)")["person"].text == family.patient)
    }
  }

  @Test(arguments: dialects) func `history is kept only while there is a link, and codes cannot be guessed at leisure`(
    dialect: Dialect
  ) async throws {
    try await withSite(dialect) { site in
      let (ben, ana) = (try await site.person("Ben"), try await site.person("Ana"))
      let phone = try await site.register(1, at: campus)
      try await site.ok("PUT /v1/devices/\(phone.id)/person", "{session: \(ben.session)}", as: phone.secret)
      try await site.locate(phone, at: campus)
      func pair(_ code: String) async throws -> Reply {
        try await site.call("POST /v1/care-links", "{code: '\(code)'}", as: ana.session)
      }
      func code() async throws -> String {
        try await site.ok("POST /v1/people/me/pairing-codes", as: ben.session)["code"].text
      }
      let stale = try await code()
      site.clock.jump(by: 901)
      #expect(try await pair(stale).refuses(400))
      #expect(try site.count("SELECT COUNT(*) FROM history") == 0)
      let link = try await pair(code()).id
      #expect(try await site.ok("GET /v1/care-links", as: ben.session)["items.*.caretaker_name"] == ["Ana"])
      for (metres, age) in [(0.0, 9000.0), (20, 8000), (20, 5000), (90, 10), (300, 2000)] {
        try await site.locate(phone, at: east(metres), age: age)
      }
      let kept = try await site.ok("GET /v1/people/\(ben.id)/locations", as: ana.session).items
      #expect(kept.map { $0.at("lon").double } == [90, 300, 20, 0].map { east($0).lon })
      try await site.settle()
      #expect(try await site.ok("POST /v1/people/\(ben.id)/refresh", as: ana.session)["devices"] == 1)
      try await site.settle()
      #expect(site.pushes.last?.headers["apns-push-type"] == "background")
      try await site.ok("DELETE /v1/care-links/\(link)", as: ben.session)
      #expect(try site.count("SELECT COUNT(*) FROM history") == 0)
      for _ in 0..<10 { _ = try await pair("WRONG234") }
      #expect(try await pair(code()).refuses(429))
    }
  }

  @Test(arguments: dialects)
  func `silence is told after 12 hours inside and 75 minutes outside, and vague fixes do not end it`(dialect: Dialect)
    async throws
  {
    try await withSite(dialect) { site in
      let family = try await Family(site)
      try await family.walk(0)
      try await site.pass(11.9 * 3600)
      try await site.locate(family.tracker, at: campus, accuracy: 3000)
      #expect(family.told().isEmpty)
      for _ in 0..<2 { try await site.pass(3600) }
      #expect(try await family.call("GET", "care")["state"] == "silent" && family.told() == ["silence 3"])
      try await family.walk(300)
      try await site.ok(
        "POST /v1/alerts/\(family.call("GET", "care")["open_alerts.0"].text)/ack", as: family.caretaker.session)
      try await site.pass(74 * 60)
      #expect(family.told().count == 2)
      try await site.pass(120)
      #expect(family.told() == ["silence 3", "zone_exit 4", "silence 4"])
    }
  }

  @Test(arguments: dialects) func `low battery, days at home, a disaster area and SOS are each told once`(
    dialect: Dialect
  ) async throws {
    try await withSite(dialect) { site in
      let family = try await Family(site)
      for level in [40, 15, 17, 14, 80, 9] {
        try await site.ok(
          "POST /v1/devices/\(family.tracker.id)/locations", "{\(campus.fields), battery: \(level)}",
          as: family.tracker.secret)
      }
      try await family.call("POST", "bookmarks", "{name: Home, \(campus.fields)}")
      try await family.call("PATCH", "care", "{home_days: 1}")
      try await family.walk(0, 0, 0, 0, 0, every: 10 * 3600)
      try await site.publish(5, "drill: true, audience: {area: \(campus.circle(30))}")
      try await site.publish(5, "audience: {area: \(campus.circle(30))}")
      try await site.publish(4, "audience: {area: \(east(90).circle(30))}")
      try await family.walk(0, 90, 0, 90)
      for _ in 0..<2 { try await site.ok("GET /track/osmand?id=\(family.tracker.secret)&alarm=sos", as: nil) }
      try await site.ok("POST /v1/sos", as: family.tracker.secret)
      try await site.settle()
      #expect(
        family.told() == [
          "battery_low 3", "battery_low 3", "homebound 3", "in_disaster_area 5", "in_disaster_area 4", "sos 5",
        ])
      #expect(try await site.call("POST /v1/sos", as: family.phone.secret).refuses(409, "emergency number"))
    }
  }

  @Test func `a caretaker with no working device is told by email`() async throws {
    try await withSite(started: false) { site in
      let mailbox = try await site.addMailbox()
      try await site.start()
      let family = try await Family(site)
      await site.mock.change { $0.behaviour.answer = "Unregistered" }
      #expect(try await site.ok("POST /v1/test-alerts", as: family.caretaker.session)["devices"] == 1)
      try await site.settle()
      try await site.pass(3601)
      try await mailbox.letter(to: family.caretaker, about: "cannot reach")
      try await family.walk(300)
      try await mailbox.letter(to: family.caretaker, about: "outside the safe zones")
    }
  }

  @Test func `a zone with hours counts on the person's own clock`() async throws {
    try await withSite { site in
      let family = try await Family(site, "time_zone: Asia/Tokyo")
      let tokyo = try #require(NamedTimeZone(named: "Asia/Tokyo"))
      site.clock.jump(
        by: (tokyo.start(of: tokyo.local(site.clock.now).day + 1) + 23 * 3600).seconds(since: site.clock.now))
      let zone = try await family.call(
        "POST", "safe-zones", "{name: club, area: \(east(600).circle(100)), hours: {from: '20:00', to: '01:00'}}")
      #expect(try await family.call("GET", "safe-zones")["items.*.name"] == ["club", "Home"])
      try await family.walk(600, 600, every: 3000)
      #expect(!family.told().contains("zone_exit 4"))
      try await family.walk(600, every: 1800)
      #expect(family.told().last == "zone_exit 4")
      #expect(try await family.call("PATCH", "safe-zones/\(zone.id)", "{hours: null}")["hours"] == .null)
      try await family.walk(600)
      #expect(try await family.call("GET", "care")["open_alerts"] == [])
    }
  }

  @Test(arguments: dialects) func `a report ranks places, frequent spots and alerts`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let family = try await Family(site, "time_zone: America/Lima")
      let lima = try #require(NamedTimeZone(named: "America/Lima"))
      let day = lima.local(site.clock.now).day + -1
      for (name, metres) in [("Bakery", 500.0), ("Home", 0)] {
        try await family.call("POST", "bookmarks", "{name: \(name), \(east(metres).fields)}")
      }
      let hours: [(Double, Double)] = [
        (-2, 0), (8, 0), (9, 500), (10, 900), (11, 0), (12, 900), (13, 0), (14, 900), (15, 0), (16, 900), (17, 0),
        (25, 0),
      ]
      let fixes = hours.map { "{\(east($1).fields), time: '\(lima.start(of: day) + $0 * 3600)'}" }
      site.clock.jump(by: 3600)
      try await site.ok(
        "POST /v1/devices/\(family.tracker.id)/locations", "[\(fixes.joined(separator: ","))]",
        as: family.tracker.secret)
      let report = try await family.call("GET", "report?date=\(day)")
      #expect(
        report["bookmarks.*.name"] == ["Home", "Bakery"] && report["bookmarks.*.seconds"] == [19 * 3600, 3600].json)
      #expect(report["spots.*.visits"] == [4] && report["alerts"] == [])
      #expect(try await family.call("GET", "report?period=month")["alerts.*.count"] == [4, 4])
    }
  }

  @Test func `addresses resolve both ways, an unknown one is refused, and home has a way there`() async throws {
    let web = try await Website()
    web.serve("/search", #"[{"lat": "40.3325", "lon": "-3.766", "display_name": "Campus"}]"#)
    web.serve("/reverse", #"{"display_name": "Market Square"}"#)
    try await withSite(.sqlite, "{geocoder_url: '\(web.url)'}") { site in
      let family = try await Family(site)
      #expect(
        try await family.call("POST", "bookmarks", "{name: Market, \(east(900).fields)}")["address"] == "Market Square")
      try await family.call("POST", "bookmarks", "{name: Flat, address: Main Street 1, home: true}")
      #expect(
        try await family.call("POST", "safe-zones", "{name: Street, area: {address: Main Street 1, radius: 300}}")[
          "area.lat"
        ].double == campus.lat)
      try await family.walk(250)
      let home = try await family.call("GET", "bookmarks")["items.0"]
      #expect(home.at("home") == true && home.at("distance").int == 250 && home.at("bearing").int == 270)
      #expect(home.at("directions_url").text.hasSuffix("walking&destination=40.3325,-3.766"))
      web.serve("/search", "[]")
      #expect(
        try await site.call(
          "POST /v1/people/\(family.patient)/bookmarks", "{name: X, address: Nowhere}", as: family.caretaker.session
        ).refuses(400, "not found"))
    }
  }
}
