extension Site {
  @discardableResult func place(_ name: String, _ kind: String, at point: Coordinate, _ fields: String = "")
    async throws -> String
  {
    try await ok("POST /v1/places", "{name: '\(name)', kind: \(kind), \(point.fields), \(fields)}").id
  }

  /// A rectangle, in metres from the campus.
  @discardableResult func enclosure(_ name: String, north: ClosedRange<Double>, east: ClosedRange<Double>) async throws
    -> String
  {
    let corners = [
      (north.lowerBound, east.lowerBound), (north.lowerBound, east.upperBound), (north.upperBound, east.upperBound),
      (north.upperBound, east.lowerBound),
    ]
    let ring = corners.map { campus.moved(north: $0, east: $1) }.map { [$0.lon, $0.lat] }
    return try await ok(
      "POST /v1/places", "{name: \(name), kind: exhibit, outline: {type: Polygon, coordinates: [\(ring)]}}"
    ).id
  }

  func names(_ query: String) async throws -> [String] {
    try await ok("GET /v1/places\(query)", as: nil).items.map { $0.at("name").text }
  }
}

@Suite struct PlaceTests {
  private let here = "lat=\(campus.lat)&lon=\(campus.lon)"

  @Test func `the index finds what a look at every point finds, at the poles and across 180 degrees`() {
    var chance = SeededRandom(seed: 11)
    for (lats, lons) in [(40.0...40.1, 2.0...2.1), (89...90, -180...180), (-1...1, 179...181), (5...5, 7...7)] {
      func point() -> Coordinate {
        Coordinate(
          lat: .random(in: lats, using: &chance),
          lon: Double.random(in: lons, using: &chance).remainder(dividingBy: 360))
      }
      let points = (0..<400).map { _ in point() }
      let index = PointIndex(points)
      for target in (0..<20).map({ _ in point() }) {
        let expected = points.indices.filter { $0 % 3 == 0 }.map { target.distance(to: points[$0]) }.sorted().prefix(4)
        #expect(index.nearest(4, to: target) { $0 % 3 == 0 }.map { target.distance(to: points[$0]) } == Array(expected))
        #expect(
          index.nearest(to: target, within: 1e6).map { target.distance(to: points[$0]) }
            == points.map(target.distance).min())
      }
    }
  }

  @Test(arguments: dialects) func `places are found by kind, building, floor, group and name, and follow their edits`(
    dialect: Dialect
  ) async throws {
    try await withSite(dialect) { site in
      let door = try await site.place("Door", "exit", at: east(100), "building: Library, floor: '0'")
      try await site.place("Stairs", "Exit", at: east(-200), "building: Library, floor: '1'")
      try await site.place(
        "Clínica", "health centre", at: east(50), "building: Annex, groups: [student, staff+Mutual], phone: '112'")
      #expect(try await site.names("/nearest?\(here)") == ["Clínica", "Door", "Stairs"])
      #expect(try await site.names("/nearest?\(here)&building=library&floor=1") == ["Stairs"])
      #expect(try await site.names("/buildings?\(here)") == ["Annex", "Library"])
      #expect(try await site.names("?search=CLINICA") == ["Clínica"])
      for (who, count) in [("role=student&insurance=other", 1), ("role=staff", 0), ("role=staff&insurance=mutual", 1)] {
        #expect(try await site.names("/serving?\(who)").count == count)
      }
      let moved = try await site.ok("PATCH /v1/places/\(door)", "{\(east(300).fields), floor: null}")
      #expect(moved["building"] == "Library" && moved["floor"] == .null)
      #expect(try await site.names("/nearest?\(here)&kind=exit") == ["Stairs", "Door"])
      try await site.ok("DELETE /v1/places/\(door)")
      #expect(try await site.names("/nearest?\(here)&kind=exit") == ["Stairs"])
    }
  }

  @Test(arguments: dialects) func `each push names its own nearest place, and a request for help the defibrillator`(
    dialect: Dialect
  ) async throws {
    try await withSite(dialect) { site in
      #expect(
        try await site.call("POST /v1/alerts", raw: site.draft(5, "nearest: assembly_point")).refuses(400, "no place"))
      try await site.place("North \"car\" park", "assembly_point", at: campus.moved(north: 85, east: 85))
      try await site.place("Field", "assembly_point", at: east(900))
      try await site.place("Gym", "aed", at: east(-60))
      let (near, spanish) = try await (site.register(1, at: campus), site.register(2, at: east(1000), "language: es"))
      let (unknown, stale) = try await (site.register(3), site.register(4))
      try await site.locate(stale, at: east(850), age: 7200)
      try await site.send(5, "nearest: assembly_point")
      #expect(site.heard(by: near) == ["Leave now.\nNearest assembly point: North 'car' park, 120 m NE"])
      #expect(site.heard(by: spanish) == ["Leave now.\nPunto de encuentro más cerca: Field, 100 m O"])
      #expect(site.heard(by: unknown) == ["Leave now."])
      #expect(site.heard(by: stale)[0].text.hasSuffix("Field, 50 m E (from your last known position)"))
      #expect(try await site.list(of: near)["items.0.directions"].text.hasSuffix("120 m NE"))
      try await site.send(5, "nearest: assembly_point, body: \(String(repeating: "long ", count: 2000))")
      #expect(site.heard(by: near)[1].text.hasSuffix("…\nNearest assembly point: North 'car' park, 120 m NE"))

      try await site.ok("POST /v1/help-requests", "{location: {\(campus.fields)}}", as: near.secret)
      try await site.settle()
      #expect(site.heard(by: near)[2].text.hasSuffix("Nearest defibrillator: Gym, 60 m W"))
      #expect(
        try await site.ok("GET /v1/help-requests")["items.0.defibrillator"] == "Nearest defibrillator: Gym, 60 m W")
    }
  }

  @Test func `the heading picks a side of the path, wherever noise puts the visitor`() async throws {
    try await withSite(.sqlite) { site in
      func seen(from north: Double, _ headings: Double...) async throws -> [String] {
        var names: [String] = []
        for heading in headings {
          let spot = campus.moved(north: north, east: 0)
          names.append(
            try await site.ok("GET /v1/places/facing?lat=\(spot.lat)&lon=\(spot.lon)&heading=\(heading)")["place.name"]
              .text)
        }
        return names
      }
      try await site.enclosure("Lions", north: 10...60, east: -60...14)
      #expect(try await seen(from: 0, 305, 55, 65, 180) == ["Lions", "Lions", "", ""])
      #expect(try await seen(from: -26, 0) == [""])
      try await site.enclosure("Zebras", north: 10...60, east: 16...80)
      try await site.enclosure("Giraffes", north: -60 ... -10, east: -60...60)
      for north in [0, 9, 10, 18, -10, -20.0] {
        #expect(try await seen(from: north, 350, 90, 200) == ["Lions", "", "Giraffes"], "\(north)")
      }
    }
  }

  @Test(arguments: dialects) func `a guide falls back, greets once a day, and is in the bundle`(dialect: Dialect)
    async throws
  {
    try await withSite(dialect) { site in
      let lions = try await site.enclosure("Lions", north: 10...200, east: -60...60)
      let photo = try await site.ok("POST /v1/guide-media", raw: [0xFF, 0xD8, 0xFF, 1]).id
      #expect(try await site.call("POST /v1/guide-media", raw: "<svg/>".bytes).status == 400)
      for edition in ["en/adult", "en/expert", "es/child"] {
        try await site.ok("PUT /v1/guides/\(lions)/\(edition)", "{title: \(edition), media: [{id: '\(photo)'}]}")
      }
      for (query, title) in [
        ("language=es-MX&level=expert", "es/child"), ("language=fr&level=advanced", "en/adult"),
        ("level=child", "en/adult"),
      ] {
        #expect(try await site.ok("GET /v1/guides/\(lions)?\(query)", as: nil)["title"].text == title)
      }
      let (visitor, passer) = try await (site.register(1, "language: es"), site.register(2))
      try await site.ok("PUT /v1/devices/\(visitor.id)/guide", "{}", as: visitor.secret)
      for (wait, point, count) in [(0.0, east(200), 0), (60, campus, 1), (86000, campus, 1), (500, campus, 2)] {
        try await site.pass(wait)
        for phone in [visitor, passer] { try await site.locate(phone, at: point) }
        try await site.settle()
        #expect(
          site.heard(by: visitor, "tocsin.priority") == Array(repeating: 1, count: count)
            && site.heard(by: passer).isEmpty)
      }
      let bundle = try await site.ok("GET /v1/places/bundle", as: nil)
      #expect(
        bundle["places.0.name"] == "Lions" && bundle["guides"].array?.count == 3
          && bundle["media.0.content"] == "/9j/AQ==")
      let known: Headers = ["if-none-match": bundle.headers["etag"] ?? ""]
      #expect(try await site.call("GET /v1/places/bundle", headers: known).status == 304)
      try await site.ok("PUT /v1/guides/first-aid/en/adult", "{title: Our manual}")
      #expect(try await site.call("GET /v1/places/bundle", headers: known).status == 200)
      #expect(try await site.ok("GET /v1/guides")["items.*.title"] == ["Our manual"].json)
    }
  }
}
