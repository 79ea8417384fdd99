/// What marks the start, the rise and the end of an official event.
@Suite struct EventLifeTests {
  private let emergency = CAP.pair("parameter", "tornadoDamageThreat", "CATASTROPHIC")

  @Test func `what may come is quieter than what is here, and a top damage tag is an emergency`() async throws {
    let priorities = [
      "<severity>Extreme</severity><certainty>Observed</certainty>": 5,
      "<severity>Extreme</severity><urgency>Future</urgency>": 4,
      "<severity>Extreme</severity><certainty>Possible</certainty>": 4,
      "<severity>Moderate</severity><certainty>Unlikely</certainty>": 3,
      CAP.pair("parameter", "flashFloodDamageThreat", "CONSIDERABLE"): 4,
      CAP.pair("parameter", "flashFloodDamageThreat", "CATASTROPHIC"): 5,
      CAP.pair("parameter", "thunderstormDamageThreat", "DESTRUCTIVE"): 5,
    ]
    try await withSite { site in
      for (info, priority) in priorities {
        let verdict = try await site.verdict(on: site.cap("1", info: info))
        #expect(verdict["priority"] == priority.json, "\(info)")
      }
    }
  }

  @Test func `a feed's own priorities win, and an emergency passes its least severity`() async throws {
    let rules = "min_severity: extreme, priorities: {severe: 3}"
    try await withSite(.sqlite, "{feeds: [{name: own, url: 'http://127.0.0.1:1/', \(rules)}]}") { site in
      let reply = try await site.ok("POST /v1/ingest?dry_run=true&feed=own", raw: site.cap("1", info: emergency).bytes)

      #expect(reply["items.0.action"] == "send")
      #expect(reply["items.0.priority"] == 3)
    }
  }

  @Test(arguments: dialects)
  func `a warning of priority 5 that becomes an emergency is pushed again, once`(dialect: Dialect) async throws {
    let extreme = "<severity>Extreme</severity>"
    try await withSite(dialect) { site in
      let phone = try await site.register(1, at: campus)
      try await site.ingest(site.cap("1", info: extreme))
      try await site.ingest(site.cap("2", minute: 1, follows: "1", info: extreme + emergency))
      try await site.ingest(site.cap("3", minute: 2, follows: "2", info: extreme + emergency))

      #expect(site.heard(by: phone, "tocsin.priority") == [5, 5])
    }
  }

  @Test func `a title tells an end only where it can mean nothing else`() async throws {
    let ends = [
      "Tornado warning - ended", "SNOWFALL WARNING ENDED, Ottawa", "Alerte de tornade - terminée", "Entwarnung: Rauch",
    ]
    let warnings = [
      "Boil water notice - extended", "Evening classes - cancelled", "Tornado watch ended, tornado warning in effect",
      "Keine Entwarnung: Rauch", "EVACUATE NOW. Shelter in place - ended", "Boil water. Water outage - ended",
      "Flood warning replaces flood watch - ended", "Ceasefire has ended: take shelter",
    ]
    try await withSite { site in
      for title in ends + warnings {
        let verdict = try await site.verdict(on: site.cap("1", info: "<headline>\(title)</headline>"))
        #expect(verdict["action"] == (ends.contains(title) ? "ignore" : "send"), "\(title)")
      }
    }
  }

  @Test func `an entry that is retitled as ended gives the all-clear`() async throws {
    try await withSite { site in
      func feed(_ title: String, age: Double) -> String {
        let place = "<polygon>40 -4 41 -4 41 -3 40 -3 40 -4</polygon>"
        return
          "<feed><entry><id>1</id><title>\(title)</title><updated>\(site.clock.now - age)</updated>\(place)</entry></feed>"
      }
      let phone = try await site.register(1, at: campus)
      try await site.ingest(feed("Tornado warning", age: 600))
      try await site.ingest(feed("Tornado warning - ended", age: 60))

      #expect(site.heard(by: phone, "tocsin.kind") == ["disaster", "all_clear"])
    }
  }

  @Test(arguments: dialects)
  func `a reissued incident is one alert, and its other places and hazards are not`(dialect: Dialect) async throws {
    let incident = "<incidents>80001</incidents>"
    try await withSite(dialect) { site in
      let near = try await site.register(1, at: campus)
      let far = try await site.register(2, at: CAP.farSpot)
      try await site.ingest(site.cap("1", head: incident))
      try await site.ingest(site.cap("2", minute: 1, head: incident, area: CAP.far))
      try await site.ingest(site.cap("3", minute: 2, head: incident))
      try await site.ingest(site.cap("4", minute: 3, head: incident, info: "<event>Gas leak</event>"))
      try await site.ingest(site.cap("5", minute: 4, head: incident + "<msgType>Cancel</msgType>", area: CAP.far))

      #expect(site.heard(by: near, "tocsin.kind") == ["disaster", "disaster"])
      #expect(site.heard(by: far, "tocsin.kind") == ["disaster", "all_clear"])
    }
  }

  @Test func `an earthquake is as old as its shaking, whenever it was revised`() async throws {
    try await withSite { site in
      func entry(_ time: String) -> String {
        let facts = "<updated>\(site.clock.now - 60)</updated><point>\(campus.lat) \(campus.lon)</point>"
        return "<feed><entry><id>1</id>\(time)<title>Magnitude 6.0 earthquake</title>\(facts)</entry></feed>"
      }
      let earlier = Instant(milliseconds: site.clock.now.seconds * 1000) - 5 * 3600
      for time in ["<published>\(earlier)</published>", "<date>\(earlier)</date>", "<summary>At \(earlier)</summary>"] {
        let verdict = try await site.verdict(on: entry(time))
        #expect(verdict["action"] == "ignore", "\(time)")
      }
      #expect(try await site.verdict(on: entry(""))["action"] == "send")
    }
  }

  @Test func `the cancels of the National Weather Service are followed where it lists them`() async throws {
    let web = try await Website()
    web.serve("/alerts/active/area/MN", "<feed></feed>")
    web.serve("/alerts", "<feed></feed>")
    let settings = "{feeds: [{name: nws, url: '\(web.url)/alerts/active/area/MN?severity=Severe', interval: 600}]}"
    try await withSite(.sqlite, settings) { site in
      let phone = try await site.register(1, at: campus)
      try await until { try await site.ok("GET /v1/status")["feeds.*.state"] == ["ok", "ok"] }
      web.serve("/alerts/active/area/MN", site.cap("1"))
      site.clock.jump(by: 601)
      try await until { site.heard(by: phone).count == 1 }
      web.serve("/alerts", site.cap("2", minute: 1, follows: "1", head: "<msgType>Cancel</msgType>"))
      try await until {
        site.clock.jump(by: 1)
        return site.heard(by: phone).count == 2
      }

      #expect(site.heard(by: phone, "tocsin.kind") == ["disaster", "all_clear"])
      #expect(web.visits(to: "/alerts").first?.target == "/alerts?area=MN&message_type=cancel")
    }
  }

  @Test(arguments: [
    "1e999", "NaN", "-Infinity", "1" + String(repeating: "0", count: 30), #""a\u0000b""#, #"{"\u0000": "\ud800"}"#,
    "\"a\0b\"",
  ])
  func `one odd value of JSON costs no entry`(value: String) async throws {
    try await withSite { site in
      let facts = #""id": "1", "messageType": "Alert", "event": "Flood 🌊 \ud83c\udf0a", "odd": \#(value)"#
      let feed = #"{"features": [{"properties": {\#(facts)}, "geometry": \#(CAP.square(around: campus))}]}"#
      let phone = try await site.register(1, at: campus)
      try await site.ingest(feed)

      #expect(site.heard(by: phone, "aps.alert.title") == ["Flood 🌊 🌊"])
    }
  }
}
