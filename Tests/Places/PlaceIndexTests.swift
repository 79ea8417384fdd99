@testable import TocsinPlaces

/// What keeping and searching the index of places costs. Each test has a cache of its own, as another node would.
@Suite struct PlaceIndexTests {
  private let cache = PlaceIndexCache()

  /// Exits ten metres apart to the east of the campus, twenty to a building. Every hundredth is on the roof.
  private func importExits(_ count: Int, into site: Site) async throws {
    var file = "name,lat,lon,building,floor\n"
    for number in 0..<count {
      let point = east(Double(number) * 10)
      file += "Exit \(number),\(point.lat),\(point.lon),Hall \(number / 20),\(number % 100 == 99 ? "roof" : "0")\n"
    }
    try await site.ok("POST /v1/places/import?kind=exit", raw: file.bytes)
  }

  private func transact<Value>(beside site: Site, _ body: (AppTransaction) throws -> Value) throws -> Value {
    try Session(site.database).transaction { sql in
      try body(AppTransaction(reading: sql, Installation(reading: [], in: sql)))
    }
  }

  private func exits(of site: Site) throws -> PlaceIndex {
    try #require(transact(beside: site) { try cache.current(of: "exit", in: $0).first })
  }

  @Test(arguments: dialects)
  func `another node follows edits and imports without reading the kind again`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      try await importExits(600, into: site)
      let before = try exits(of: site)
      let ids = try await site.ok("GET /v1/places?limit=3").items.map { $0.at("id").text }

      try await site.ok("DELETE /v1/places/\(ids[0])")
      try await site.ok("PATCH /v1/places/\(ids[1])", "{kind: toilet}")
      #expect(try exits(of: site).nearest(to: campus, within: 100)?.name == "Exit 2")
      try await site.ok("PATCH /v1/places/\(ids[2])", "{\(east(-500).fields)}")
      try await site.ok("POST /v1/places/import?kind=exit", raw: "name,lat,lon\nFar gate,41,2\n".bytes)

      let after = try exits(of: site)
      #expect(after.layers.first === before.layers.first)
      #expect(after.layers.map(\.entries.count) == [600, 2])
      #expect(after.count == 599)
      #expect(after.nearest(to: campus, within: 100)?.name == "Exit 3")
      #expect(after.nearest(to: east(-400), within: 200)?.name == "Exit 2")
      #expect(before.nearest(to: campus, within: 100)?.name == "Exit 0")
    }
  }

  @Test(arguments: dialects)
  func `an edit that is rolled back leaves no trace in the index`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      try await importExits(100, into: site)
      let before = try exits(of: site)
      let first = try #require(before.entries.first)

      #expect(throws: CancellationError.self) {
        try transact(beside: site) { transaction in
          try PlaceEditor(transaction: transaction, principal: .system).remove(first.id)
          #expect(try cache.current(of: "exit", in: transaction).first?.count == 99)
          throw CancellationError()
        }
      }
      try await site.place("Gate", "exit", at: east(-50))

      let after = try exits(of: site)
      #expect(after.layers.first === before.layers.first)
      #expect(after.count == 101)
      #expect(after.nearest(to: campus, within: 100) === first)
    }
  }

  @Test(arguments: dialects)
  func `a node that has missed changes reads the kind again`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      try await importExits(100, into: site)
      _ = try exits(of: site)
      try await site.place("Gate", "exit", at: east(-50))
      _ = try transact(beside: site) { try $0.sql.run("DELETE FROM place_changes") }
      try await site.place("Door", "exit", at: east(-90))

      #expect(try exits(of: site).count == 102)
    }
  }

  @Test func `settling builds what an alert would otherwise have to`() async throws {
    try await withSite { site in
      try await importExits(100, into: site)
      #expect(try transact(beside: site) { try cache.settle(in: $0) })
      try await importExits(1000, into: site)
      #expect(try transact(beside: site) { try cache.settle(in: $0) })
      #expect(try !transact(beside: site) { try cache.settle(in: $0) })

      _ = try transact(beside: site) { try $0.sql.run("DELETE FROM places") }
      #expect(try exits(of: site).layers.map(\.entries.count) == [1000])
    }
  }

  @Test func `a search tests the places near the point, or those of its filter`() async throws {
    try await withSite { site in
      try await importExits(2000, into: site)
      try await site.enclosure("Park", north: -30_000...30_000, east: 25_000...90_000)
      let park = try await site.ok("GET /v1/places?kind=exhibit")["items.0.id"].text
      try await site.ok("PATCH /v1/places/\(park)", "{kind: exit}")
      let layer = try #require(exits(of: site).layers.first)
      var tests = 0
      func counting(_: PlaceEntry) -> Bool {
        tests += 1
        return true
      }

      let buildings = layer.buildings.nearest(3, to: campus, where: counting)
      #expect(buildings.map(\.name) == ["Exit 0", "Exit 20", "Exit 40"])
      #expect(exchange(&tests, with: 0) < 50)

      let around = layer.reaching(campus, within: 25, where: counting)
      #expect(Set(around.map(\.name)) == ["Exit 0", "Exit 1", "Exit 2"])
      #expect(exchange(&tests, with: 0) < 10)

      let farHall = try PlaceFilter(Field(["building": "Hall 99"]))
      let inFarHall = layer.nearest(2, to: campus, matching: farHall, where: counting)
      #expect(inFarHall.map(\.name) == ["Exit 1980", "Exit 1981"])
      #expect(exchange(&tests, with: 0) < 50)

      let unserved = try PlaceFilter(Field(["role": "student"]))
      #expect(layer.nearest(2, to: campus, matching: unserved, where: counting).isEmpty)
      #expect(layer.serving(2, matching: unserved, where: counting).isEmpty)
      #expect(tests == 0)
    }
  }

  @Test func `after random edits, searches find what a look at every place finds`() async throws {
    try await withSite { site in
      var random = SeededRandom(seed: 17)
      func anywhere() -> Coordinate {
        campus.moved(north: .random(in: -300...300, using: &random), east: .random(in: 0...9000, using: &random))
      }
      try await importExits(900, into: site)
      let ids = try await site.ok("GET /v1/places?limit=1000").items.map { $0.at("id").text }

      for (step, id) in ids.shuffled(using: &random).prefix(150).enumerated() {
        switch step % 3 {
        case 0: try await site.ok("DELETE /v1/places/\(id)")
        case 1: try await site.ok("PATCH /v1/places/\(id)", "{\(anywhere().fields), groups: [staff, student]}")
        default: try await site.ok("PATCH /v1/places/\(id)", "{kind: toilet, floor: roof}")
        }
        let kinds = try await site.ok("GET /v1/places/kinds").items
        #expect(kinds.compactMap { $0.at("places").int }.reduce(0, +) == 900 - (step / 3 + 1))
        guard step.isMultiple(of: 10) else { continue }

        let origin = anywhere()
        let query = "lat=\(origin.lat)&lon=\(origin.lon)&limit=7"
        let all = try await site.ok("GET /v1/places?limit=1000").items
        let measured = try all.map { (place: $0, distance: origin.distance(to: try Coordinate(Field($0)))) }
        let byDistance = measured.sorted { $0.distance < $1.distance }.map(\.place)
        var seen = Set<String>()
        let buildings = byDistance.map { $0.at("building").text }.filter { seen.insert($0).inserted }
        let onRoof = byDistance.filter { $0.at("floor") == "roof" }.map { $0.at("name").text }
        let serving = byDistance.filter { $0.at("groups") != .null }.map { $0.at("name").text }

        #expect(try await site.placeNames("/buildings?\(query)") == Array(buildings.prefix(7)))
        #expect(try await site.placeNames("/nearest?floor=roof&\(query)") == Array(onRoof.prefix(7)))
        #expect(try await site.placeNames("/serving?role=staff&insurance=student&\(query)") == Array(serving.prefix(7)))
        #expect(try await site.placeNames("/serving?role=staff&limit=7") == Array(serving.sorted().prefix(7)))
      }
    }
  }
}
