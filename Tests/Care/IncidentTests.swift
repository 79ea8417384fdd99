/// An incident from its alarm until the patient is found.
@Suite struct IncidentTests {
  @Test(arguments: dialects)
  func `news goes on after an acknowledgement, and the return is heard`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let family = try await Family(site)
      try await family.walk(0, 300, every: 120)
      try await family.act("take")
      try await family.walk(790, every: 300)
      #expect(family.told() == ["zone_exit 4"])

      try await family.walk(810, every: 300)
      #expect(family.lastWords().hasPrefix("Tomás is still outside: Seen 710 m east of Home"))
      try await site.pass(21 * CareTime.minute)
      try await family.walk(820, 0, every: 300)
      #expect(family.told().prefix(4) == ["zone_exit 4", "still_outside 3", "silence 4", "still_outside 3"])
      #expect(family.told().dropFirst(4).sorted() == ["all_clear 3", "zone_enter 2"])

      let incident = try await family.call("GET", "incidents")["items.0"]
      let record = try await family.call("GET", "incidents/\(incident.at("id").text)")
      #expect(incident.at("outcome") == "returned")
      #expect(record["log.*.event"] == ["alarm", "on_it", "moved", "silent", "moved", "returned"])
      #expect(record["trail"].array?.count == 5)
    }
  }

  @Test func `a repeat says where the patient is by then`() async throws {
    try await withSite { site in
      let family = try await Family(site, "language: es")
      try await family.walk(0, 300, 500, every: 100)
      try await site.pass(90)
      #expect(family.lastWords().contains("400 m"))
    }
  }

  @Test(arguments: dialects)
  func `the alarm sounds again when the last one on it hands it back`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let family = try await Family(site)
      let nurse = try await family.invite("Nuria")
      try await family.send(900)
      try await family.act("take")
      let both = try await family.act("take", as: nurse.user)
      #expect(both["on_it.*.name"] == ["Ana", "Nuria"])

      try await family.act("hand-back", "{note: My car broke down}")
      #expect(family.told(nurse.phone) == ["zone_exit 4", "acknowledged 3", "handed_back 3"])
      let abandoned = try await family.act("hand-back", as: nurse.user)
      #expect(abandoned["answered"] == false)
      #expect(family.lastWords().hasPrefix("Nobody is helping Tomás"))
      try await site.pass(CareTime.nextRepeat)
      #expect(family.told() == ["zone_exit 4", "zone_exit 4", "zone_exit 4"])
    }
  }

  @Test func `an incident goes back to the others when whoever is on it is unlinked`() async throws {
    try await withSite { site in
      let family = try await Family(site)
      let nurse = try await family.invite("Nuria")
      try await family.send(900)
      try await family.act("take", as: nurse.user)
      let search = try await site.ok("POST /v1/people/\(family.patient)/searches", as: nurse.user.session)
      #expect(try await family.call("GET", "searches")["items.0.url"] == .null)

      try await site.ok("DELETE /v1/care-links/\(nurse.link)", as: nurse.user.session)
      try await site.settle()
      #expect(family.told().last == "zone_exit 4")
      #expect(try await site.call("GET \(Self.path(of: search))", as: nil).status == 404)
    }
  }

  @Test(arguments: dialects)
  func `being found ends the alarm, and leaves an hour for the way home`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let family = try await Family(site)
      let nurse = try await family.invite("Nuria")
      try await family.send(900)
      let closed = try await family.act("found", "{note: At the bakery}")
      #expect(closed["outcome"] == "found")
      #expect(family.lastWords(on: nurse.phone).hasSuffix("The alarm is over. “At the bakery”"))

      let again = try await site.call(
        "POST /v1/people/\(family.patient)/incidents/\(closed.id)/found", as: nurse.user.session)
      #expect(again.refuses(409, "closed already"))
      try await family.walk(800, 700, every: 29 * CareTime.minute)
      #expect(family.told() == ["zone_exit 4", "all_clear 3"])
      try await site.pass(3 * CareTime.minute)
      #expect(family.lastWords().hasPrefix("Tomás is not back"))
    }
  }

  @Test func `after being found and brought home, the next exit alarms at once`() async throws {
    try await withSite { site in
      let family = try await Family(site)
      try await family.send(900)
      try await family.act("found")
      try await family.walk(0, 400, every: 300)
      #expect(family.told().last == "zone_exit 4")
    }
  }

  @Test func `a false alarm stays closed until a new fix says otherwise`() async throws {
    try await withSite { site in
      let family = try await Family(site)
      try await family.send(900)
      try await family.act("false-alarm")
      try await site.pass(20 * CareTime.minute)
      #expect(try await family.state() == "unknown")
      #expect(family.told() == ["zone_exit 4", "all_clear 3"])

      try await family.send(900)
      #expect(family.told().last == "zone_exit 4")
    }
  }

  @Test func `an SOS is trouble until someone closes it, however much follows`() async throws {
    try await withSite { site in
      let family = try await Family(site)
      try await family.send(0)
      try await family.pressSOS()
      for _ in 0..<55 { try await site.publish(1) }
      try await site.pass(30 * CareTime.hour)
      try await family.send(0)
      let overview = try await family.overview()
      #expect(overview["state"] == "inside")
      #expect(overview["trouble"] == "sos")
      #expect(overview["incidents.0.alarm.title"] == "SOS from Tomás")

      try await family.act("found")
      #expect(try await family.overview()["trouble"] == .null)
    }
  }

  @Test func `a Traccar server brings a watch's positions, falls and strap`() async throws {
    try await withSite { site in
      let family = try await Family(site)
      func forward(_ metres: Double, _ attributes: String, isValid: Bool = true, secret: String? = nil) async throws
        -> Reply
      {
        let point = east(metres)
        let position = """
          {latitude: \(point.lat), longitude: \(point.lon), fixTime: '\(site.clock.now)', valid: \(isValid), speed: 2,
            accuracy: 0, attributes: {\(attributes)}}
          """
        let device = "{uniqueId: '8800000015', attributes: {tocsinSecret: '\(secret ?? family.tracker.secret)'}}"
        let reply = try await site.call("POST /track/traccar", "{position: \(position), device: \(device)}", as: nil)
        try await site.pass(5)
        return reply
      }
      #expect(try await forward(0, "alarm: sos", secret: "wrong").status == 401)
      _ = try await forward(0, "batteryLevel: 64")
      _ = try await forward(900, "alarm: fallDown", isValid: false)
      _ = try await forward(900, "alarm: 'fallDown,removing,lowspeed'", isValid: false)
      _ = try await forward(10, "alarm: sos")

      let overview = try await family.overview()
      #expect(family.told() == ["fall 5", "strap_removed 4", "sos 5"])
      #expect(overview["state"] == "inside")
      #expect(overview["fix.speed"].double == 1.03)
      #expect(try await family.call("GET", "readiness")["trackers.0.battery"] == 64)
    }
  }

  @Test(arguments: dialects)
  func `row: A search link`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let family = try await Family(site)
      let photo = Bytes([0xFF, 0xD8, 0xFF, 0xE0] + Bytes(repeating: 0, count: 20))
      try await family.call(
        "PATCH", "description",
        "{text: 'Tall, <b>grey</b> coat', phone: '600 000 001', contact_phone: '600 000 002', photo: '\(photo.base64)'}"
      )
      try await family.send(0, ago: 600)
      try await family.send(900, "&batt=55")
      let path = Self.path(of: try await family.call("POST", "searches"))

      let facts = try await site.call("GET \(path)", as: nil, headers: ["accept": "application/json"])
      let page = try await site.ok("GET \(path)", as: nil)
      #expect(facts["name"] == "Tomás")
      #expect(facts["fix"].members?.map(\.name).sorted() == ["accuracy", "lat", "lon", "time"])
      #expect(page.body.text.contains("grey"))
      #expect(!page.body.text.contains("<b>"))
      #expect(page.body.text.contains("600 000 002"))
      #expect(!page.body.text.contains("600 000 001"))
      #expect(!page.body.text.contains("Home"))
      #expect(page.headers["cache-control"] == "no-store")
      #expect(try await site.ok("GET \(path)/photo", as: nil).body == photo)

      try await family.act("found")
      #expect(try await site.call("GET \(path)", as: nil).body.text.contains("This search has ended"))
      #expect(try await site.call("GET \(path)/photo", as: nil).status == 404)

      let second = Self.path(of: try await family.call("POST", "searches", "{until: '\(site.clock.now + 600)'}"))
      try await site.pass(601)
      #expect(try await site.call("GET \(second)", as: nil).status == 404)
    }
  }

  private static func path(of search: Reply) -> String {
    "/search/" + (search["url"].text.split(separator: "/").last ?? "")
  }

  @Test func `pressing SOS again and again puts off neither the text nor the call`() async throws {
    try await withCampus { campus in
      let family = try await Family(campus.site)
      let number = "+12025550121"
      try await campus.verify(number, of: family.caretaker)
      for _ in 0..<5 {
        try await family.pressSOS()
        try await campus.pass(50)
      }
      #expect(campus.texts(to: number).count { $0.contains("SOS") } == 1)
      #expect(campus.calls(to: number).count == 1)
    }
  }

  @Test func `a former caretaker gets no all-clear`() async throws {
    try await withSite { site in
      let family = try await Family(site)
      let nurse = try await family.invite("Nuria")
      try await family.send(900)
      try await site.ok("DELETE /v1/care-links/\(nurse.link)", as: family.caretaker.session)
      try await family.walk(0)
      #expect(family.told(nurse.phone) == ["zone_exit 4"])
      #expect(try await site.inbox(of: nurse.user)["items.*.kind"] == ["care_link"])
    }
  }

  @Test func `someone who is found and never gets home raises an alarm without a new fix`() async throws {
    try await withSite { site in
      let family = try await Family(site)
      try await family.send(900)
      try await family.act("found")
      try await site.pass(61 * CareTime.minute)
      #expect(family.told() == ["zone_exit 4", "all_clear 3", "zone_exit 4"])
    }
  }

  @Test func `another tracker's return does not speak for one that was removed while away`() async throws {
    try await withSite { site in
      let family = try await Family(site)
      let watch = try await family.addTracker()
      try await family.send(900, from: watch)
      try await family.call("DELETE", "devices/\(watch.id)")
      try await family.walk(0, 300, 0)
      #expect(try await family.overview()["trouble"] == "missing")
    }
  }
}
