/// What staff do with a roll call.
@Suite struct RollCallTests {
  private let question = "check_in: true, reach: [{by: sms}]"

  @Test(arguments: dialects)
  func `the silent are found by name, rung and exported`(dialect: Dialect) async throws {
    try await withCampus(dialect) { campus in
      let site = campus.site
      let author = try await site.staff("Author")
      let draft = try site.draft(5, "check_in: true, audience: {external_people: [s11, s12]}")
      let path = "/v1/alerts/\(try await site.ok("POST /v1/alerts", raw: draft, as: author.session).id)/check-ins"
      try await campus.pass()

      #expect(
        try await site.ok("GET \(path)?status=silent&search=12+student")["items.*.phone"] == [Campus.secondNumber].json)
      #expect(
        try await site.ok("GET \(path)?status=silent", as: author.session)["items.*.phone"] == .array([.null, .null]))
      let lines = try await site.ok("GET \(path)/export?status=silent").body.text.split(whereSeparator: \.isNewline)
      #expect(lines.count == 3)
      #expect(lines[1].hasPrefix("Student 11,silent,") && lines[1].contains("2025550111"))
    }
  }

  @Test(arguments: dialects)
  func `a mark counts as safe and never as the person's own word`(dialect: Dialect) async throws {
    try await withCampus(dialect) { campus in
      let site = campus.site
      let phone = try await site.register(1, of: "s11")
      let id = try await campus.publish(to: "s11", "check_in: true")
      try await campus.pass()
      let mark = "/v1/alerts/\(id)/marks/\(try await site.listed("s11").id)"
      let answers = "GET /v1/alerts/\(id)/check-ins"
      #expect(try await site.call("PUT /v1/alerts/\(id)/marks/\(site.listed("s12").id)").status == 404)

      try await site.ok("PUT \(mark)")
      #expect(try await site.ok(answers)["items.*.marked_by"] == ["admin"])
      #expect(try await site.alert(id)["people.acknowledged"] == 0)
      try await site.ok("DELETE \(mark)")
      #expect(try await site.ok(answers)["counts.silent"] == 1)

      try await site.ok("PUT \(mark)")
      try await site.ok("POST /v1/alerts/\(id)/check-ins", "{status: help}", as: phone.secret)
      #expect(try await site.call("PUT \(mark)").refuses(409, "an answer already"))
      #expect(try await site.call("DELETE \(mark)").status == 404)
      let answer = try await site.ok(answers)["items.0"]
      #expect([answer.at("status"), answer.at("marked_by")] == ["help", .null])
    }
  }

  @Test func `marking cannot tell a publisher who was in an area`() async throws {
    try await withSite { site in
      let author = try await site.staff("Author")
      let draft = try site.draft(5, "check_in: true, audience: {area: \(campus.circle(100))}")
      let id = try await site.ok("POST /v1/alerts", raw: draft, as: author.session).id
      #expect(
        try await site.call("PUT /v1/alerts/\(id)/marks/\(author.id)", as: author.session).refuses(403, "responder"))
    }
  }

  @Test(arguments: dialects) func `asking again reaches the silent by push and by text`(dialect: Dialect) async throws {
    try await withCampus(dialect) { campus in
      let site = campus.site
      let answering = try await site.register(1, of: "s11")
      let silent = try await site.register(2, of: "s13")
      let id = try await campus.publish(to: "s11, s12, s13", question)
      try await campus.pass()
      try await site.ok("POST /v1/alerts/\(id)/check-ins", "{status: safe}", as: answering.secret)

      for round in 2...3 {
        try await site.ok("POST /v1/alerts/\(id)/reminders")
        #expect(try await site.call("POST /v1/alerts/\(id)/reminders")["code"] == "just_asked")
        try await campus.pass(61)
        #expect(
          [campus.texts(to: Campus.firstNumber).count, campus.texts(to: Campus.secondNumber).count] == [1, round])
        #expect([site.heard(by: answering).count, site.heard(by: silent).count] == [1, round])
      }
      try await site.ok("POST /v1/alerts/\(id)/cancel", "{}")
      #expect(try await site.call("POST /v1/alerts/\(id)/reminders")["code"] == "alert_ended")
    }
  }

  @Test(arguments: dialects) func `answers and calls for help name their building`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let corners = [(0.0, 0.0), (0, 60), (40, 60), (40, 0), (0, 0)].map { campus.moved(north: $0, east: $1) }
      let ring = corners.map { "[\($0.lon), \($0.lat)]" }.joined(separator: ", ")
      try await site.ok(
        "POST /v1/places", "{kind: building, name: Library, outline: {type: Polygon, coordinates: [[\(ring)]]}}")
      for (metres, building) in [
        (30.0, "library"), (300, "Gym"), (340, "Gym"), (600, "Town hall"), (9000, "Town hall"),
      ] {
        try await site.ok("POST /v1/places", "{kind: exit, building: \(building), \(east(metres).fields)}")
      }
      let buildings = try await site.ok("GET /v1/buildings", as: nil)
      #expect(buildings["items.*.name"] == ["Gym", "Library"])
      #expect((119...122).contains(try #require(buildings["items.0.area.radius"].double)))
      #expect(try await site.ok("GET /v1/buildings?search=LIBR", as: nil).items.count == 1)

      let phones = try await [site.register(1), site.register(2), site.register(3)]
      let id = try await site.publish(5, "check_in: true")
      try await site.settle()
      for (phone, metres) in zip(phones, [70.0, 200, 320]) {
        let answer = "{status: help, location: {\(east(metres).fields)}}"
        try await site.ok("POST /v1/alerts/\(id)/check-ins", answer, as: phone.secret)
      }
      #expect(
        try await site.ok("GET /v1/alerts/\(id)/check-ins")["items.*.building"] == .array(["Library", .null, "Gym"]))
      #expect(try await site.ok("GET /v1/help-requests")["items.*.building"] == .array(["Library", .null, "Gym"]))
    }
  }
}
