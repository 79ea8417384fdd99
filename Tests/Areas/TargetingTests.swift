import Glibc

@Suite struct TargetingTests {
  /// A star around `centre`, and the metres from a point to it by brute force: 0 inside.
  private func star(around centre: Coordinate, size: Double, using random: inout SeededRandom) -> (
    Area, (Coordinate) -> Double
  ) {
    let corners = (0..<12).map { step in
      let (angle, reach) = (Double(step) * .pi / 6, size * .random(in: 0.2...1, using: &random))
      return centre.moved(north: reach * cos(angle), east: reach * sin(angle))
    }
    func unwrapped(_ point: Coordinate) -> (x: Double, y: Double) {
      ((point.lon - centre.lon).remainder(dividingBy: 360), point.lat)
    }
    let edges = zip(corners, corners.dropFirst() + corners.prefix(1)).map { (unwrapped($0), unwrapped($1)) }
    return (
      Area(polygons: Polygon.pieces([corners])),
      { point in
        let (x, y) = unwrapped(point)
        let crossings = edges.count {
          ($0.y > y) != ($1.y > y) && x < $0.x + ($1.x - $0.x) * (y - $0.y) / ($1.y - $0.y)
        }
        guard crossings % 2 == 0 else { return 0 }
        return edges.map { from, to in
          func distance(_ share: Double) -> Double {
            point.distance(
              to: Coordinate(lat: from.y + (to.y - from.y) * share, lon: centre.lon + from.x + (to.x - from.x) * share))
          }
          var (low, high) = (0.0, 1.0)
          for _ in 0..<25 {
            let third = (high - low) / 3
            if distance(low + third) < distance(high - third) { high -= third } else { low += third }
          }
          return distance(low)
        }.min() ?? 0
      }
    )
  }

  @Test(arguments: dialects) func `the index, the walk and a live area all find what brute force finds`(
    dialect: Dialect
  ) throws {
    var found = 0
    for seed: UInt64 in dialect == .sqlite ? 1...24 : 1...6 {
      var random = SeededRandom(seed: seed)
      let scratch = try Scratch()
      let world = try World(
        devices: 200, at: dialect == .sqlite ? .sqlite(path: ":memory:") : dialect.fresh(in: scratch))
      let centre = [campus, Coordinate(lat: -17, lon: 179.99), Coordinate(lat: 78, lon: 0.001)][Int(seed % 3)]
      let size = pow(10, Double.random(in: 2...5, using: &random))
      let (area, distance) =
        seed % 2 == 0
        ? star(around: centre, size: size, using: &random)
        : (Area(circles: [Circle(centre, radius: size)]), { max(0, $0.distance(to: centre) - size) })
      let early = try world.publish(.high, to: Audience(area: area))
      var expected: [Int64] = []
      try world.books { books in
        for device: Int64 in 1...200 {
          let accuracy: Double = [0, 30, 99, 400, 4000, 30_000].randomElement(using: &random) ?? 0
          let span = (size + min(accuracy, 6000)) * 1.3
          let point = centre.moved(
            north: .random(in: -span...span, using: &random), east: .random(in: -span...span, using: &random))
          let (gap, counted) = (distance(point), min(accuracy, 5000))
          guard gap == 0 || abs(gap - counted) > 0.5 else { continue }
          try books.report([Fix(point, accuracy: accuracy, time: books.now)], from: device)
          if gap <= counted { expected.append(device) }
        }
        try books.db.run("INSERT INTO device_topics SELECT 'all', id FROM devices")
      }
      let later = try [nil, ["all"]].map { try world.publish(.high, to: Audience(topics: $0, area: area)) }
      for alert in [early] + later {
        let listed = try world.books { try $0.entries(of: $0.alert(alert).revision.id, in: 1...200).map(\.device) }
        #expect(listed == expected, "seed \(seed), alert \(alert)")
      }
      found += expected.count
    }
    #expect(found > 200)
  }

  @Test(arguments: dialects) func `only the newest fix counts, for a day, and no route shows it`(dialect: Dialect)
    async throws
  {
    try await withSite(dialect) { site in
      let (area, phone) = ("area: \(campus.circle(500))", try await site.register(1))
      try await site.register(2)
      let batch =
        "[{\(campus.fields), time: '\(site.clock.now - 10)'}, {\(east(900).fields), time: '\(site.clock.now - 60)'}, {lat: 0, lon: 0}]"
      try await site.ok("POST /v1/devices/\(phone.id)/locations", batch, as: phone.secret)
      try await site.locate(phone, at: east(900), age: 30)
      try await site.locate(phone, at: east(900), accuracy: -1)
      #expect(try await site.dryRun(area).json == ["recipients": 1, "unlocated": 1, "public": true])
      for route in ["GET /v1/devices/\(phone.id)", "GET /v1/devices/export", "GET /v1/audit"] {
        #expect(try await !site.ok(route).body.text.contains("40.33"))
      }
      #expect(!site.log.value.joined().contains("40.3325"))
      site.clock.jump(by: 86400)
      #expect(try await site.dryRun(area).json == ["recipients": 0, "unlocated": 2, "public": true])
      try await site.locate(phone, at: east(900), age: -9000)
      #expect(try await site.send(3, "audience: {\(area), unlocated: true}") == "accepted 1")
      try await site.locate(phone, at: campus)
      try await site.settle()
      #expect(site.pushes.map(\.token) == [token(2), token(1)])
    }
  }

  @Test(arguments: dialects) func `a watched spot counts wherever the device is, and never grows old`(dialect: Dialect)
    async throws
  {
    try await withSite(dialect) { site in
      let phone = try await site.register(1, at: east(9000))
      let path = "PUT /v1/devices/\(phone.id)/spots"
      try await site.ok(path, "[{\(campus.fields)}, {\(east(100).fields)}]", as: phone.secret)
      site.clock.jump(by: 9 * 86400)
      #expect(try await site.send(3, "audience: {area: \(campus.circle(500))}") == "accepted 1")
      try await site.ok(path, "[]", as: phone.secret)
      #expect(try await site.dryRun("area: \(campus.circle(500))")["recipients"] == 0)
      #expect(
        try await site.call(path, "[\(String(repeating: "{lat: 1, lon: 1},", count: 6))]", as: phone.secret).refuses(
          400, "5"))
    }
  }

  @Test(arguments: dialects) func `whoever comes to match a live alert gets it once`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let (walker, passer) = (
        try await site.register(1, "topics: [staff]"), try await site.register(2, "topics: [staff]")
      )
      let (subscriber, late) = (try await site.register(3, at: campus), try await site.register(4, "topics: [staff]"))
      let id = try await site.publish(5, "ttl: 600, audience: {area: \(campus.circle(500)), topics: [staff]}")
      site.clock.jump(by: 120)
      for metres in [0.0, 900, 0] { try await site.locate(walker, at: east(metres)) }
      let route = "[{\(campus.fields), time: '\(site.clock.now - 60)'}, {\(east(900).fields)}]"
      try await site.ok("POST /v1/devices/\(passer.id)/locations", route, as: passer.secret)
      try await site.ok("PATCH /v1/devices/\(subscriber.id)", "{topics: [staff]}")
      try await site.ok(
        "POST /v1/devices/import", raw: "token;Latitude;Longitude;topics\n\(token(5));40,3325;-3,766;staff".bytes)
      #expect(try await site.finish(id) == "accepted 4")
      try await site.ok("POST /v1/alerts/\(id)/updates", "{title: Still, notify: false}")
      try await site.locate(walker, at: campus)
      try await site.pass(600)
      try await site.locate(late, at: campus)
      try await site.settle()
      #expect(site.pushes.map(\.token).sorted() == [1, 2, 3, 5].map(token))
    }
  }

  @Test(arguments: dialects) func `a publisher cannot learn who was in an area`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let (phone, key) = (try await site.register(1, at: campus), try await site.key("roles: [publisher]"))
      let (area, named) = ("area: \(campus.circle(500))", "devices: ['\(phone.id)']")
      let (wide, personal) = (
        try await site.publish(3, "audience: {\(area)}"), try await site.publish(3, "audience: {\(named)}")
      )
      #expect(
        try await site.call("POST /v1/alerts/\(personal)/updates", "{audience: {\(area)}}").refuses(400, "locate"))
      #expect(try await site.call("POST /v1/alerts/\(wide)/updates", "{audience: {\(named)}}").refuses(400, "locate"))
      try await site.ok("POST /v1/alerts/\(wide)/updates", "{audience: {topics: [nobody]}}")
      #expect(try await site.call("GET /v1/alerts/\(wide)/deliveries", as: key).refuses(403))
      try await site.ok("GET /v1/alerts/\(wide)/deliveries")
      #expect(try await site.ok("GET /v1/audit")["items.0.action"] == "alert.read_recipients")
    }
  }

  @Test(arguments: dialects) func `zones come from a file, unite, and intersect with an area`(dialect: Dialect)
    async throws
  {
    try await withSite(dialect) { site in
      func feature(_ properties: String, west: Int) -> String {
        "{type: Feature, properties: {\(properties)}, geometry: {type: Polygon, coordinates: [[[\(west),1],[\(west + 1),1],[\(west),2]]]}}"
      }
      let features = [
        feature("STATE: MN, ZONE: '020', NAME: Lake", west: 1), feature("STATE: MN, ZONE: '020'", west: 3),
        feature("STATE: MN, ZONE: '021'", west: 5), feature("STATE: MN", west: 7),
      ]
      let file = try site.scratch.write(
        "zones.json", json("{type: FeatureCollection, features: [\(features.joined(separator: ","))]}").bytes)
      let server = ["TOCSIN_URL": site.url, "TOCSIN_KEY": Site.admin]
      let loading = try await Program.run(
        Program.tocsin, "import", "zones", file, "--scheme", "UGC", "--code", "{STATE}Z{ZONE}", environment: server)
      #expect(loading.output.contains("Imported 2 zones") && loading.errors.contains("Feature 4 has no code"))
      #expect(try await site.ok("GET /v1/zones?search=lak")["items.*.name"] == ["UGC:MNZ020"])
      for west in [1, 3, 5, 7] { try await site.register(west, at: Coordinate(lat: 1.2, lon: Double(west) + 0.2)) }
      #expect(try await site.send(3, "audience: {zones: ['ugc:MNZ020', 'UGC:MNZ021']}") == "accepted 3")
      #expect(
        try await site.dryRun("zones: ['UGC:MNZ020'], area: {lat: 1.2, lon: 4.2, radius: 200000}")["recipients"] == 1)
      try await site.ok("DELETE /v1/zones/UGC/MNZ021")
      #expect(
        try await site.call("POST /v1/alerts", raw: site.draft(3, "audience: {zones: ['UGC:MNZ021']}")).refuses(
          400, "MNZ021"))
    }
  }
}
