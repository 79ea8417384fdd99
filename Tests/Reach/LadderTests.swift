@Suite struct LadderTests {
  private let first = Campus.firstNumber
  private let second = Campus.secondNumber
  private let fullLadder =
    "reach: [{by: sms, after: 60, unless: received}, {by: voice, after: 180, unless: acknowledged}]"

  @Test(arguments: dialects)
  func `a text goes to those without a receipt and a call to those without an answer, across a restart`(
    dialect: Dialect
  )
    async throws
  {
    try await withCampus(dialect) { campus in
      let site = campus.site
      let awake = try await site.register(1, of: "s11")
      try await site.register(2, of: "s12")
      let id = try await campus.publish(to: "s11, s12, s13", fullLadder)
      try await campus.pass()
      try await site.ok("POST /v1/alerts/\(id)/receipt", as: awake.secret)
      try await campus.start()

      try await campus.pass(40)
      #expect(campus.twilio.state.texts.received == 0)
      try await campus.pass(21)
      #expect(campus.twilio.state.texts.items.map(\.to) == [second])

      try await campus.twilio.reply("vale", from: second)
      try await campus.pass(120)
      #expect(campus.twilio.state.calls.items.map(\.to) == [first])
      let people = try await site.alert(id)["people"]
      let counts = ["targeted", "reached", "unreachable", "received", "acknowledged"].map(people.at)
      #expect(counts == [3, 2, 1, 2, 1])
      let attempts = try await site.recipient("13 student", of: id).at("attempts")
      #expect(attempts.at("*.reason").description.contains("no verified number"))
    }
  }

  @Test func `a call in a language that has no voice says the main text`() async throws {
    try await withCampus { campus in
      try await campus.site.importPeople("id,name,phone,language\ns14,Student 14,+12025550114,uk", source: "guests")
      try await campus.publish(to: "s14", "translations: {uk: {body: Виходьте.}}, reach: [{by: voice}]")
      try await campus.pass()
      #expect(campus.calls(to: "+12025550114").first?.contains("Leave now.") == true)
    }
  }

  @Test func `someone whose device proves dead does not wait for the first step, and is pending until then`()
    async throws
  {
    try await withCampus { campus in
      let dead = try await campus.site.register(1, of: "s11")
      await campus.site.mock.change { $0.script = { $0.token == dead.token ? .refuse("Unregistered") : nil } }
      let id = try await campus.publish(to: "s11", "reach: [{by: sms, after: 600}, {by: voice, after: 900}]")
      try await campus.site.finish(id, expecting: "failed 1")
      #expect(try await campus.site.alert(id)["people.unreachable"] == 0)

      try await campus.pass(31)
      #expect(campus.texts(to: first).count == 1)
      #expect(campus.calls(to: first).isEmpty)
      try await campus.pass(600)
      #expect(campus.texts(to: first).count == 1)
    }
  }

  @Test(arguments: dialects)
  func `an update and the all-clear go by each way that a person was told, and a cancel ends the steps`(
    dialect: Dialect
  )
    async throws
  {
    try await withCampus(dialect) { campus in
      let site = campus.site
      try await site.register(1, of: "s11")
      let id = try await campus.publish(to: "s11, s12", "body: Stay inside., \(fullLadder)")
      try await campus.pass()

      try await site.ok("POST /v1/alerts/\(id)/updates", "{body: Leave now.}")
      try await campus.pass()
      try await site.ok("POST /v1/alerts/\(id)/cancel", "{body: It is over.}")
      try await campus.pass(600)

      #expect(
        campus.texts(to: second).map { $0.prefix { $0 != "\n" } } == ["Stay inside.", "Leave now.", "It is over."])
      #expect(campus.texts(to: first).isEmpty)
      #expect(campus.twilio.state.calls.received == 0)
      #expect(try await site.alert(id)["people.reached"] == 2)
    }
  }

  @Test func `an update that narrows the audience stops the texts to those who are out of it and have had none`()
    async throws
  {
    try await withCampus(.sqlite, "{sms: {per_second: 0.01}}") { campus in
      let id = try await campus.site.publish(5, "body: Wrong., reach: [{by: sms}]")
      try await until { campus.texts(to: first).count == 1 }

      try await campus.site.ok("POST /v1/alerts/\(id)/updates", "{body: Right., audience: {external_people: [s13]}}")
      try await campus.pass(101)

      #expect(campus.texts(to: first) == ["Wrong.", "Right."])
      #expect(campus.texts(to: second).isEmpty)
    }
  }

  @Test func `a text that waits for its turn is dropped when its reader answers`() async throws {
    try await withCampus(.sqlite, "{sms: {per_second: 0.01}}") { campus in
      let phone = try await campus.site.register(1, of: "s12")
      let id = try await campus.publish(to: "s11, s12", "reach: [{by: sms, unless: received}]")
      try await campus.site.finish(id)
      try await until { campus.texts(to: first).count == 1 }
      try await campus.site.ok("POST /v1/alerts/\(id)/receipt", as: phone.secret)

      try await campus.pass(101)

      #expect(campus.twilio.state.texts.items.map(\.to) == [first])
      #expect(try await campus.site.alert(id)["channels.sms.targeted"] == 1)
    }
  }

  @Test(arguments: dialects)
  func `a roster of several slices is reached once, by topic and by home`(dialect: Dialect) async throws {
    try await withCampus(dialect, "{smtp: {connections: 8}}") { reach in
      let rows = (0..<900).map { number in
        let home = number % 3 == 0 ? east(5000) : campus
        return
          "n\(number),Resident \(number),r\(number)@example.org,\(number % 2 == 0 ? "even" : "odd"),\(home.lat),\(home.lon)"
      }
      try await reach.site.importPeople((["id,name,email,topics,lat,lon"] + rows).joined(separator: "\n"))

      let id = try await reach.site.publish(5, "email: true, audience: {topics: [even], area: \(campus.circle(100))}")
      try await reach.pass()

      let letters = reach.smtp.state.letters.items
      #expect(letters.count == 300)
      #expect(Set(letters.flatMap(\.recipients)).count == 300)
      #expect(try await reach.site.alert(id)["people.reached"] == 300)
      let publisher = try await reach.site.key("roles: [publisher]")
      #expect(try await reach.site.call("GET /v1/alerts/\(id)/recipients", as: publisher).refuses(403, "admin"))
    }
  }

  @Test(.enabled(if: postgresURL != nil))
  func `two nodes take each step once between them`() async throws {
    try await withCampus(.postgres, "{sms: {per_second: 1000}}") { campus in
      try await withSite(started: false) { other in
        other.settings = campus.site.settings
        try await other.start()
        try await campus.site.importPeople(residents(300), source: "town")

        let id = try await campus.site.publish(5, "reach: [{by: sms}, {by: email}]")
        try await campus.wait(for: "channels.sms.accepted", of: id, toBe: 302)
        try await campus.wait(for: "channels.email.accepted", of: id, toBe: 302)

        #expect(campus.twilio.state.texts.received == 302)
        #expect(campus.smtp.state.letters.received == 302)
      }
    }
  }

  @Test func `a scheduled or held alert takes no step before it starts`() async throws {
    try await withCampus(.sqlite, "{approval_from: 4}") { campus in
      let site = campus.site
      let officer = try await site.staff("Officer")
      let draft = try site.draft(5, "body: Held., reach: [{by: sms}], audience: {external_people: [s11]}")
      let held = try await site.ok("POST /v1/alerts", raw: draft, as: officer.session).id
      try await campus.publish(to: "s11", "body: Later., reach: [{by: sms}], send_at: '\(site.clock.now + 600)'")
      try await campus.pass(500)
      #expect(campus.texts(to: first).isEmpty)

      try await campus.pass(101)
      try await site.ok("POST /v1/alerts/\(held)/approve", as: site.staff("Second").session)
      try await campus.pass()
      #expect(campus.texts(to: first) == ["Later.", "Held."])
    }
  }

  @Test func `a step that the server cannot take, and an id that is nobody's, are refused`() async throws {
    try await withSite { site throws in
      #expect(
        try await site.call("POST /v1/alerts", raw: site.draft(5, "reach: [{by: voice}]")).refuses(400, "`voice`"))
      let stranger = try site.draft(5, "audience: {external_people: [s99]}")
      #expect(try await site.call("POST /v1/alerts", raw: stranger).refuses(400, "s99"))
    }
  }

  @Test func `a scope keeps texts within its topics and its apps`() async throws {
    try await withCampus { campus in
      let site = campus.site
      try await site.importPeople("id,name,topics\ns11,Student 11,north")
      let north = try await site.key("roles: [publisher], scope: {topics: [north]}")
      let backend = try await site.key("roles: [publisher], scope: {apps: [campus]}")
      let named = try site.draft(5, "reach: [{by: sms}], audience: {external_people: [s12]}")
      #expect(try await site.call("POST /v1/alerts", raw: named, as: north).refuses(403))
      #expect(try await site.call("POST /v1/alerts", raw: named, as: backend).refuses(400, "nobody"))

      try await site.ok("POST /v1/alerts", raw: site.draft(5, "reach: [{by: sms}]"), as: backend)
      try await site.ok(
        "POST /v1/alerts", raw: site.draft(5, "reach: [{by: sms}], audience: {topics: [north]}"), as: north)
      try await campus.pass()
      #expect(campus.twilio.state.texts.items.map(\.to) == [first])
    }
  }

  @Test func `a feed's warnings take its ladder from the priority that it names`() async throws {
    let feed = "{name: weather, url: 'http://127.0.0.1:9/', interval: 86400, reach: [{by: sms}], reach_from: 4}"
    try await withCampus(.sqlite, "{feeds: [\(feed)]}") { reach in
      try await reach.site.importPeople("id,name,lat,lon\ns11,Student 11,\(campus.lat),\(campus.lon)")
      for severity in ["Minor", "Extreme"] {
        let document = """
          <alert><identifier>\(severity)</identifier><info><event>\(severity) storm</event><severity>\(severity)</severity>
          <area><circle>\(campus.lat),\(campus.lon) 5</circle></area></info></alert>
          """
        try await reach.site.ok("POST /v1/ingest?feed=weather", raw: document.bytes)
      }
      try await reach.pass()
      #expect(reach.texts(to: first).map { $0.contains("Extreme storm") } == [true])
    }
  }

  // MARK: Receipts

  @Test(arguments: dialects)
  func `a receipt counts once, for its revision, and ends no repeat`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let phone = try await site.register(1)
      let id = try await site.publish(4, "repeat: {interval: 60, limit: 1}")
      try await site.finish(id)
      let stranger = try await site.register(2, "topics: [none]")
      #expect(try await site.call("POST /v1/alerts/\(id)/receipt", as: stranger.secret).refuses(404))

      for _ in 0..<2 { try await site.ok("POST /v1/alerts/\(id)/receipt", as: phone.secret) }
      let counts = try await site.alert(id)["counts"]
      #expect([counts.at("received"), counts.at("acknowledged")] == [1, 0])

      try await site.pass(61)
      try await site.ok("POST /v1/alerts/\(id)/receipt", "{revision: 1}", as: phone.secret)
      #expect(site.heard(by: phone).count == 2)
      #expect(try await site.alert(id)["counts.received"] == 0)
    }
  }

  @Test(arguments: dialects)
  func `the receipts of a crowd are all counted, and a stranger among them is refused`(dialect: Dialect) async throws {
    try await withSite(dialect, "{rate_limits: {exempt: [127.0.0.1]}}") { site in
      var phones: [Phone] = []
      for number in 1...100 { phones.append(try await site.register(number)) }
      let id = try await site.publish(4)
      try await site.finish(id)
      phones.insert(try await site.register(101), at: 50)

      let statuses = try await withThrowingTaskGroup(of: Int.self) { group in
        for phone in phones {
          var receipt = Fetch("\(site.url)/v1/alerts/\(id)/receipt")
          receipt.method = "POST"
          receipt.headers.add("authorization", "Bearer \(phone.secret)")
          group.addTask { [receipt] in try await receipt.send().status }
        }
        return try await group.reduce(into: []) { $0.append($1) }
      }

      #expect(statuses.filter { $0 != 204 } == [404])
      try await until { try await site.alert(id)["counts.received"] == 100 }
    }
  }

  // MARK: Quiet hours

  @Test(arguments: dialects)
  func `quiet hours hold back priorities 0 to 3, and never an urgent alert, a care alert or an all-clear`(
    dialect: Dialect
  )
    async throws
  {
    try await withCampus(dialect) { campus in
      let site = campus.site
      let family = try await Family(site)
      let number = "+12025550120"
      try await campus.verify(number, of: family.caretaker)
      let toAna = "audience: {people: ['\(family.caretaker.id)']}"
      let earlier = try await site.publish(2, "body: Earlier., \(toAna)")
      try await site.finish(earlier)
      let minute = NamedTimeZone.utc.local(site.clock.now).minute
      let hours =
        "{from: '\(TimeOfDay(minute: (minute + 1380) % 1440))', to: '\(TimeOfDay(minute: (minute + 120) % 1440))'}"
      try await site.ok("PATCH /v1/people/me", "{quiet_hours: \(hours)}", as: family.caretaker.session)

      let held = try await site.publish(3, "body: Held., reach: [{by: sms}], \(toAna)")
      try await site.send(4, "body: Urgent., \(toAna)")
      try await site.ok("POST /v1/alerts/\(earlier)/cancel", "{body: Over.}")
      try await family.walk(500, 0)
      try await campus.pass()
      func notices() -> [JSON] {
        let payloads = site.accepted.map(\.payload).filter { ["notice", "all_clear"].contains($0.at("tocsin.kind")) }
        return payloads.map { $0.at("aps.alert.body") }
      }
      #expect(notices() == ["Earlier.", "Urgent.", "Over.", "Tomás is inside Home. The alarm is over."])
      #expect(family.told().contains("zone_enter 2"))
      #expect(!campus.texts(to: number).contains("Held."))
      #expect(try await site.ok("GET /v1/alerts/\(held)/reasons")["items.*.reason"] == ["QuietHours"])
      #expect(try await site.recipient("Ana", of: held).at("attempts.*.reason") == ["QuietHours", "QuietHours"])

      try await campus.pass(7200)
      #expect(notices().last == "Held.")
      #expect(campus.texts(to: number).contains("Held."))
    }
  }

  // MARK: Care

  @Test(arguments: dialects)
  func `a caretaker who sleeps through the pushes is texted and called once, and hears of the return`(dialect: Dialect)
    async throws
  {
    try await withCampus(dialect) { campus in
      let family = try await Family(campus.site)
      let number = "+12025550120"
      try await campus.verify(number, of: family.caretaker)
      try await family.walk(0, 500)

      for _ in 0..<8 { try await campus.pass(61) }
      #expect(campus.texts(to: number).map { $0.contains("has left") } == [true])
      #expect(campus.calls(to: number).count == 1)

      try await family.walk(0)
      try await campus.pass()
      #expect(campus.texts(to: number).last?.contains("Tomás is back") == true)
    }
  }

  @Test func `one caretaker's answer spares the others their call, and a family can choose its ladder`() async throws {
    try await withCampus { campus in
      let family = try await Family(campus.site)
      let other = try await family.invite("Ben")
      try await campus.verify("+12025550120", of: family.caretaker)
      try await campus.verify("+12025550121", of: other.user)
      let ladder = "[{by: sms}, {by: voice, after: 30, unless: acknowledged}]"
      try await family.call("PATCH", "care", "{reach: \(ladder)}")
      try await family.walk(0, 500)
      try await campus.pass()

      try await campus.twilio.reply("OK", from: "+12025550120")
      try await campus.pass(31)

      #expect(campus.twilio.state.calls.received == 0)
      #expect(campus.texts(to: "+12025550121").last?.contains("Ana") == true)
      #expect(try await family.call("PATCH", "care", "{reach: null}")["reach"] == .null)
    }
  }
}
