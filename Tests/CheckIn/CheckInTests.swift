/// An alert can ask its recipients whether they are safe.
@Suite struct CheckInTests {
  /// The silent are reminded after ten minutes. This is just past that, in seconds.
  private let reminderTime = 601.0

  @Test(arguments: dialects)
  func `the newest answer stands, contacts hear it, and the silent are reminded once`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let ana = try await site.person("Ana")
      let ben = try await site.person("Ben")
      let anasPhone = try await site.register(1, as: ana.session)
      let anasTablet = try await site.register(2, as: ana.session)
      let bensPhone = try await site.register(3, as: ben.session)
      let visitor = try await site.register(4)
      try await site.ok("POST /v1/contacts", "{person: BEN@example.org}", as: ana.session)
      let author = try await site.key("roles: [publisher]")
      let otherPublisher = try await site.key("roles: [publisher]")

      // Only those whom the alert reached take part.
      let id = try await site.ok("POST /v1/alerts", raw: site.draft(4, "check_in: true"), as: author).id
      try await site.finish(id)
      let checkIns = "/v1/alerts/\(id)/check-ins"
      let outsider = try await site.register(5, "topics: []")
      let outsidersAnswer = try await site.call("POST \(checkIns)", "{status: safe}", as: outsider.secret)
      let outsidersList = try await site.call("GET /v1/alerts/\(id)/safe", as: outsider.secret)
      #expect(site.heard(by: anasPhone) == ["Leave now.\nAre you safe?"])
      #expect(outsidersAnswer.refuses(404))
      #expect(outsidersList.refuses(404))

      // Ana is listed as safe until she asks for help from another device.
      let searchSafe = "GET /v1/alerts/\(id)/safe?search=AN"
      try await site.locate(anasPhone, at: campus)
      try await site.ok("POST \(checkIns)", "{status: safe, listed: true}", as: anasPhone.secret)
      try await site.ok("POST \(checkIns)", "{status: safe, name: '=Joan'}", as: visitor.secret)
      let safeAtFirst = try await site.ok(searchSafe, as: bensPhone.secret)
      #expect(safeAtFirst["items.*.name"] == ["Ana"])
      try await site.ok("POST \(checkIns)", "{status: help}", as: anasTablet.secret)
      let safeLater = try await site.ok(searchSafe, as: bensPhone.secret)
      #expect(safeLater.items.isEmpty)

      // An admin sees the roll with positions, the alert's author without, and another publisher not at all.
      let roll = try await site.ok("GET \(checkIns)")
      let expectedCounts = try expectedAnswer("{safe: 1, help: 1, silent: 1}")
      #expect(roll["counts"] == expectedCounts)
      #expect(roll["items.0.location.lat"] == campus.lat.json)
      let authorsRoll = try await site.ok("GET \(checkIns)", as: author)
      for answer in authorsRoll.items {
        #expect(answer.at("location") == .null)
      }
      let otherPublishersRoll = try await site.call("GET \(checkIns)", as: otherPublisher)
      #expect(otherPublishersRoll.refuses(403))
      let silent = try await site.ok("GET \(checkIns)?status=silent")
      #expect(silent["items.*.name"] == ["Ben"])

      // The roll is exported as a table, without formulas, and as a map.
      let table = try await site.ok("GET \(checkIns)/export").body.text
      let map = try await site.ok("GET \(checkIns)/export?format=geojson")
      #expect(table.contains(/40.3325,-3.766,true,,,\s+'=Joan/))
      #expect(map["features.0.geometry.coordinates"] == [campus.lon, campus.lat].json)

      // Ben is Ana's contact, so he hears both of her answers.
      try await site.settle()
      let bensTitles = site.heard(by: bensPhone, "aps.alert.title")
      #expect(bensTitles.contains("Ana is safe"))
      #expect(bensTitles.contains("Ana needs help"))

      // Ben alone has not answered.
      for _ in 0..<2 {
        try await site.pass(reminderTime)
      }
      func timesAsked(_ phone: Phone) -> Int {
        site.heard(by: phone, "tocsin.id").count { $0.text == id }
      }
      #expect(timesAsked(anasPhone) == 1)
      #expect(timesAsked(anasTablet) == 1)
      #expect(timesAsked(bensPhone) == 2)
      #expect(timesAsked(visitor) == 1)
    }
  }

  @Test(arguments: dialects)
  func `a person has one answer and keeps their best position, and a forgotten request opens again`(dialect: Dialect)
    async throws
  {
    // A taken request counts as forgotten after half an hour.
    let forgottenAfter = 1800.0
    try await withSite(dialect) { site in
      let ana = try await site.person("Ana")
      let phone = try await site.register(1, at: campus)
      let id = try await site.publish(4, "check_in: true")
      try await site.finish(id)
      let checkIns = "/v1/alerts/\(id)/check-ins"

      try await site.ok("POST \(checkIns)", "{status: safe, listed: true, name: Álvaro}", as: phone.secret)
      let found = try await site.ok("GET /v1/alerts/\(id)/safe?search=alv", as: phone.secret)
      #expect(found.items.count == 1)

      try await site.ok("PUT /v1/devices/\(phone.id)/person", "{session: \(ana.session)}", as: phone.secret)
      try await site.pass(1)
      for location in ["location: {lat: 1, lon: 2}", "location: {lat: 0, lon: 0}", ""] {
        try await site.ok("POST \(checkIns)", "{status: help, \(location)}", as: ana.session)
      }
      let roll = try await site.ok("GET \(checkIns)")
      let request = try await site.ok("GET /v1/help-requests")["items.0"]
      #expect(roll["items.*.status"] == ["help"])
      #expect(request.at("location.lat").double == 1)

      func statesOnAskingAgain(after seconds: Double) async throws -> JSON {
        try await site.pass(seconds)
        try await site.ok("POST /v1/help-requests", as: phone.secret)
        return try await site.ok("GET /v1/help-requests")["items.*.state"]
      }
      try await site.ok("PATCH /v1/help-requests/\(request.at("id").text)", "{state: taken}")
      let soon = try await statesOnAskingAgain(after: 60)
      let muchLater = try await statesOnAskingAgain(after: forgottenAfter + 1)
      #expect(soon == ["taken"])
      #expect(muchLater == ["open"])
    }
  }

  @Test func `the reminder waits for an update that is still on its way`() async throws {
    try await withSite { site in
      let phone = try await site.register(1)
      let id = try await site.publish(4, "check_in: true")
      try await site.finish(id)
      try await site.ok("POST /v1/alerts/\(id)/check-ins", "{status: safe}", as: phone.secret)
      await site.mock.stop()

      try await site.ok("POST /v1/alerts/\(id)/updates", "{body: Go further.}")
      site.clock.jump(by: reminderTime)
      try await until { try site.count("SELECT COUNT(*) FROM timers WHERE due_at <= \(site.clock.now)") == 0 }

      let alert = try await site.alert(id)
      #expect(alert["revision"] == 2)
      #expect(alert["counts.pending"] == 1)
    }
  }
}
