/// The ways in which a patient could seem to be inside while they are not.
@Suite struct BadDayTests {
  @Test(arguments: dialects)
  func `hours of tower fixes are uncertain, and a good fix at home is an all-clear`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let family = try await Family(site)
      try await family.send(0)
      for metres in [600.0, 1500] {
        try await site.pass(9 * CareTime.minute)
        try await family.send(metres, accuracy: 1500)
      }
      #expect(try await family.state() == "inside")

      try await site.pass(2 * CareTime.minute + 1)
      #expect(try await family.state() == "uncertain")
      #expect(family.lastWords().contains("1.4 km east of Home"))
      #expect(family.lastWords().contains("give or take 1.5 km"))

      try await family.send(0, accuracy: 1500)
      #expect(try await family.state() == "uncertain")
      try await site.pass(60)
      try await family.send(0)
      #expect(try await family.state() == "inside")
      #expect(family.told() == ["uncertain 3", "all_clear 3"])
    }
  }

  @Test(arguments: dialects)
  func `a caretaker whose push was refused is not ready until one is accepted`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let family = try await Family(site)
      func sendTest() async throws -> Reply {
        let id = try await site.ok("POST /v1/test-alerts", as: family.caretaker.session).id
        try await site.settle()
        let stranger = try await site.person("Stranger\(id)")
        #expect(try await site.call("GET /v1/test-alerts/\(id)", as: stranger.session).status == 404)
        return try await site.ok("GET /v1/test-alerts/\(id)", as: family.caretaker.session)
      }

      await site.mock.change { $0.behaviour.tokens[family.phone.token] = "BadPath" }
      #expect(try await sendTest()["refusal"] == "BadPath")
      #expect(try await family.call("GET", "readiness")["caretakers.0.ways"] == [])
      #expect(try await site.warningCodes().contains("no_caretaker_reachable"))

      await site.mock.change { $0.behaviour.tokens = [:] }
      #expect(try await sendTest()["accepted"] == 1)
      #expect(try await family.call("GET", "readiness")["caretakers.0.ways"] == ["push"])
    }
  }

  @Test func `one tower fix after a night's sleep wakes nobody`() async throws {
    try await withSite { site in
      let family = try await Family(site)
      try await family.send(0, ago: 8 * CareTime.hour)
      try await family.send(900, accuracy: 1500)
      try await site.pass(CareTime.hour)
      #expect(family.told().isEmpty)
    }
  }

  @Test(arguments: dialects)
  func `a lone jump is in the history, and alarms when its wait ends, also after a restart`(dialect: Dialect)
    async throws
  {
    try await withSite(dialect) { site in
      let family = try await Family(site)
      try await family.send(0, ago: 60)
      try await family.send(6000)
      #expect(try await family.call("GET", "locations")["items"].array?.count == 2)
      #expect(try await family.overview()["trouble"] == "checking")

      try await site.restart()
      #expect(family.told().isEmpty)
      try await site.pass(121)
      #expect(family.told() == ["zone_exit 4"])
      #expect(family.lastWords().hasPrefix("Tomás has left Home: Seen 5.9 km east of Home at "))
    }
  }

  @Test(arguments: [(3600.0, "behind"), (1024 * 7 * 86400, "behind"), (-7200, "ahead")] as [(Double, String)])
  func `a phone with a wrong clock is still watched, and the clock is named`(lag: Double, fault: String) async throws {
    try await withSite { site in
      let family = try await Family(site)
      try await family.send(0)
      for metres in [400.0, 450, 500, 550] {
        try await site.pass(2 * CareTime.minute)
        if metres < 550 { try await family.send(metres, ago: lag) }
      }
      let fixTime = try #require(Instant(lenient: try await family.overview()["fix.time"].text))
      #expect(site.clock.now.seconds(since: fixTime) < 10 * CareTime.minute)
      #expect(Set(family.told()) == ["wrong_clock 2", "zone_exit 4"])
      #expect(try await family.call("GET", "readiness")["trackers.0.clock"].text == fault)

      // The clock is put right.
      try await family.send(0)
      #expect(try await family.state() == "inside")
      #expect(try await family.call("GET", "readiness")["trackers.0.clock"] == .null)
    }
  }

  @Test func `a fast clock keeps the order and the spacing of a batch`() async throws {
    try await withSite { site in
      let family = try await Family(site)
      try await family.sendBatch((600, -7200), (0, -6600), (300, -6900))
      #expect(try await family.state() == "outside")
    }
  }

  @Test func `a backlog from home after a live fix ends no alarm`() async throws {
    try await withSite { site in
      let family = try await Family(site)
      try await family.send(0, ago: 3 * CareTime.hour)
      try await family.send(900)
      for hoursAgo in [2.8, 2.4, 2, 1.6, 1.2] { try await family.send(hoursAgo, ago: hoursAgo * CareTime.hour) }
      #expect(try await family.state() == "outside")
      #expect(family.told().allSatisfy { $0.hasPrefix("zone_exit") })
    }
  }

  @Test(arguments: dialects)
  func `a tracker that lies at home ends no alarm, and hides no silence`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let family = try await Family(site)
      let watch = try await family.addTracker()
      try await family.send(0, ago: 600, from: watch)
      try await family.send(0, ago: 30)
      try await family.send(900, ago: 60, from: watch)
      try await family.act("take")
      try await family.send(0)
      let overview = try await family.overview()
      #expect(overview["state"] == "outside")
      #expect(overview["fix.lon"].double == east(900).lon)

      try await family.send(0, from: watch)
      #expect(family.told().sorted() == ["all_clear 3", "zone_enter 2", "zone_exit 4"])

      for _ in 0..<2 {
        try await site.pass(6.5 * CareTime.hour)
        try await family.send(0)
      }
      #expect(try await family.state() == "silent")
      try await family.call("DELETE", "trackers/\(watch.id)")
      #expect(try await family.state() == "inside")
    }
  }

  @Test func `after a low battery the short limit of silence applies at home too`() async throws {
    try await withSite { site in
      let family = try await Family(site)
      try await family.send(0, "&batt=4")
      try await site.pass(76 * CareTime.minute)
      #expect(family.told() == ["battery_low 3", "silence 3"])
      #expect(family.lastWords().contains("The battery was low"))
    }
  }

  @Test func `pings and heartbeats are signs of life for three days`() async throws {
    try await withSite { site in
      let family = try await Family(site)
      let ping = "{_type: location, \(campus.fields), acc: 10, tst: \(site.clock.now.seconds), t: p}"
      let login = "Basic " + "x:\(family.tracker.secret)".bytes.base64
      for hours in stride(from: 0, through: 80, by: 10) {
        if hours.isMultiple(of: 20) {
          try await site.call("POST /track/owntracks", ping, as: nil, headers: ["authorization": login])
        } else {
          try await site.ok("GET /track/osmand?id=\(family.tracker.secret)&batt=80", as: nil)
        }
        #expect(family.told().isEmpty, "after \(hours) hours")
        try await site.pass(10 * CareTime.hour)
      }
      #expect(family.told() == ["silence 3"])
    }
  }

  @Test(arguments: dialects)
  func `an outage of the server is not blamed on the phone`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let family = try await Family(site)
      try await family.send(0)
      try await site.stop()
      site.clock.jump(by: 13 * CareTime.hour)
      try await site.start()
      try await site.pass(15 * CareTime.minute)
      #expect(family.told().isEmpty)

      try await site.pass(6 * CareTime.minute)
      #expect(family.told() == ["silence 3"])
      #expect(family.lastWords().contains("The server was down from"))
    }
  }

  @Test(arguments: dialects)
  func `an absence inside one batch is told once, with no repeat and no all-clear`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let family = try await Family(site)
      try await family.send(0, ago: 3700)
      try await family.sendBatch((400, 3300), (1500, 1800), (600, 900), (10, 60))
      try await site.pass(CareTime.nextRepeat)
      #expect(family.told().sorted() == ["zone_enter 2", "zone_exit 3"])
      #expect(site.heard(by: family.phone).contains { $0.text.contains("1.4 km east of Home") })
      #expect(try await family.overview()["open_alerts"] == [])
    }
  }

  @Test func `a night zone that ends forgets nobody who is lost, and one that starts finds them outside`() async throws
  {
    try await withSite { site in
      let family = try await Family(site)
      let zone = try await family.call("GET", "safe-zones")["items.0.id"].text
      try await family.call("PATCH", "safe-zones/\(zone)", "{hours: {from: '22:00', to: '07:00'}}")
      try await family.send(0)
      try await family.jump(toHour: 21.5)
      try await family.send(900)
      #expect(!family.told().contains("zone_exit 4"))

      try await site.pass(0.6 * CareTime.hour)
      #expect(family.told().last == "zone_exit 4")
      try await family.act("take")

      try await family.jump(toHour: 8)
      try await family.send(950)
      #expect(try await family.state() == "outside")
      try await family.walk(0, every: 600)
      #expect(try await family.overview()["incidents"] == [])
    }
  }

  @Test(arguments: ["Unregistered", "InternalServerError"])
  func `an alarm whose push does not get through is mailed before its first repeat`(answer: String) async throws {
    try await withSite(started: false) { site in
      let mailbox = try await site.startWithMailbox()
      let family = try await Family(site)
      await site.mock.change { $0.behaviour.answer = answer }
      try await site.locate(family.tracker, at: east(400))
      site.clock.jump(by: 31)
      try await mailbox.letter(to: family.caretaker, about: "outside the safe zones")
      #expect(try site.count("SELECT MAX(number) FROM revisions") == 1)
    }
  }

  @Test(arguments: dialects)
  func `taking protection away is told aloud, and a removed tracker leaves its incident open`(dialect: Dialect)
    async throws
  {
    try await withSite(dialect) { site in
      let family = try await Family(site)
      let nurse = try await family.invite("Nuria")
      try await family.send(900)
      try await family.act("take")

      try await family.call("DELETE", "devices/\(family.tracker.id)")
      try await site.settle()
      #expect(family.lastWords(on: nurse.phone).contains("A tracker has been removed"))
      #expect(try await family.state() == "outside")

      try await family.call("DELETE", "safe-zones/\(family.call("GET", "safe-zones")["items.0.id"].text)")
      try await site.settle()
      #expect(family.lastWords(on: nurse.phone).contains("Ana has deleted the safe zone Home"))
      #expect(family.told(nurse.phone).suffix(2) == ["care_setup 3", "care_setup 3"])

      try await site.ok("DELETE /v1/care-links/\(nurse.link)", as: family.caretaker.session)
      try await site.settle()
      #expect(site.heard(by: nurse.phone, "tocsin.priority").last == 3)
      #expect(family.lastWords(on: nurse.phone).contains("Nuria no longer gets alerts"))
    }
  }

  @Test func `the outside monitor hears of a ready server, and one that fails is a warning`() async throws {
    try await withSite(started: false) { site in
      let monitor = try await Website()
      try site.set("{heartbeat: {url: '\(monitor.url)/secret-ping', interval: 60}}")
      try await site.start()
      try await until { try await site.warningCodes().contains("heartbeat_failing") }
      #expect(try await !site.ok("GET /v1/status").body.text.contains("secret-ping"))

      monitor.serve("/secret-ping", "OK")
      try await until(hurrying: site.clock) { try await !site.warningCodes().contains("heartbeat_failing") }
      #expect(monitor.visits(to: "/secret-ping").count >= 2)
    }
  }

  @Test func `hours of tower fixes around home, or a day of pings, are not green`() async throws {
    try await withSite { site in
      let family = try await Family(site)
      try await family.send(0, ago: 2 * CareTime.hour)
      #expect(try await family.overview()["trouble"] == .null)
      try await family.send(60, accuracy: 2000)
      #expect(try await family.overview()["trouble"] == "old_position")

      try await site.pass(CareTime.minute)
      try await family.send(0)
      for _ in 0..<3 {
        #expect(try await family.overview()["trouble"] == .null)
        try await site.pass(5 * CareTime.hour)
        try await site.ok("GET /track/osmand?id=\(family.tracker.secret)&batt=70", as: nil)
      }
      #expect(try await family.overview()["trouble"] == "old_position")
    }
  }

  @Test func `a tower fix does not send searchers to the house`() async throws {
    try await withSite { site in
      let family = try await Family(site)
      try await family.walk(0, 800)
      let link = try await family.call("POST", "searches", "{}")["url"].text
      try await site.pass(CareTime.minute)
      try await family.send(0, accuracy: 3000)
      let path = link.suffix(from: try #require(link.firstRange(of: "/search/")).lowerBound)
      let seen = try await site.call("GET \(path)", as: nil, headers: ["accept": "application/json"])
      #expect(seen["fix.accuracy"].double == 5)
    }
  }

  @Test func `after a false alarm, a tracker that lies at home does not speak for the other`() async throws {
    try await withSite { site in
      let family = try await Family(site)
      try await family.send(0, from: family.addTracker())
      try await family.walk(0, 800)
      try await family.act("false-alarm")
      #expect(try await family.state() == "unknown")
    }
  }
}
