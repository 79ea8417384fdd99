/// What a visitor learns about the exhibit in front of them.
@Suite struct VisitorGuideTests {
  @Test func `the heading picks a side of the path, wherever noise puts the visitor`() async throws {
    try await withSite { site in
      /// What someone so many metres north of the path faces at each heading. Nothing is an empty name.
      func faced(from north: Double, headings: [Double]) async throws -> [String] {
        let spot = campus.moved(north: north, east: 0)
        var names: [String] = []
        for heading in headings {
          let reply = try await site.ok("GET /v1/places/facing?lat=\(spot.lat)&lon=\(spot.lon)&heading=\(heading)")
          names.append(reply["place.name"].text)
        }
        return names
      }

      try await site.enclosure("Lions", north: 10...60, east: -60...14)
      let fromPath = try await faced(from: 0, headings: [305, 55, 65, 180])
      let fromTooFar = try await faced(from: -26, headings: [0])
      #expect(fromPath == ["Lions", "Lions", "", ""])
      #expect(fromTooFar == [""])

      try await site.enclosure("Zebras", north: 10...60, east: 16...80)
      try await site.enclosure("Giraffes", north: -60 ... -10, east: -60...60)
      for north: Double in [0, 9, 10, 18, -10, -20] {
        let names = try await faced(from: north, headings: [350, 90, 200])
        #expect(names == ["Lions", "", "Giraffes"], "\(north)")
      }
    }
  }

  @Test(arguments: dialects)
  func `a guide falls back, greets once a day, and is in the bundle`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let lions = try await site.enclosure("Lions", north: 10...200, east: -60...60)
      let photo = try await site.ok("POST /v1/guide-media", raw: [0xFF, 0xD8, 0xFF, 1]).id
      let drawing = try await site.call("POST /v1/guide-media", raw: "<svg/>".bytes)
      #expect(drawing.status == 400)
      for edition in ["en/adult", "en/expert", "es/child"] {
        try await site.ok("PUT /v1/guides/\(lions)/\(edition)", "{title: \(edition), media: [{id: '\(photo)'}]}")
      }

      // An edition that is missing gives way to the closest one.
      let editionsByQuery: KeyValuePairs = [
        "language=es-MX&level=expert": "es/child",
        "language=fr&level=advanced": "en/adult",
        "level=child": "en/adult",
      ]
      for (query, edition) in editionsByQuery {
        let guide = try await site.ok("GET /v1/guides/\(lions)?\(query)", as: nil)
        #expect(guide["title"].text == edition, "\(query)")
      }

      // Of two people who walk together, only the one who has turned the guide on is greeted.
      let visitor = try await site.register(1, "language: es")
      let companion = try await site.register(2)
      try await site.ok("PUT /v1/devices/\(visitor.id)/guide", "{}", as: visitor.secret)
      func walk(to point: Coordinate, after seconds: Double, expectingPriorities expected: [JSON]) async throws {
        try await site.pass(seconds)
        try await site.locate(visitor, at: point)
        try await site.locate(companion, at: point)
        try await site.settle()
        #expect(site.heard(by: visitor, "tocsin.priority") == expected, "after \(seconds) s")
        #expect(site.heard(by: companion).isEmpty, "after \(seconds) s")
      }
      try await walk(to: east(200), after: 0, expectingPriorities: [])
      try await walk(to: campus, after: 60, expectingPriorities: [1])
      try await walk(to: campus, after: 86000, expectingPriorities: [1])
      try await walk(to: campus, after: 500, expectingPriorities: [1, 1])

      // The bundle holds everything, and is sent again only when something has changed.
      let bundle = try await site.ok("GET /v1/places/bundle", as: nil)
      #expect(bundle["places.0.name"] == "Lions")
      #expect(bundle["guides"].array?.count == 3)
      #expect(bundle["media.0.content"] == "/9j/AQ==")
      let ifChanged: Headers = ["if-none-match": bundle.headers["etag"] ?? ""]
      let unchanged = try await site.call("GET /v1/places/bundle", headers: ifChanged)
      #expect(unchanged.status == 304)

      try await site.ok("PUT /v1/guides/first-aid/en/adult", "{title: Our manual}")
      let changed = try await site.call("GET /v1/places/bundle", headers: ifChanged)
      let manuals = try await site.ok("GET /v1/guides")
      #expect(changed.status == 200)
      #expect(manuals["items.*.title"] == ["Our manual"])
    }
  }
}
