import Glibc

@testable import TocsinStore

/// What a crowd needs again and again is read from the store once.
@Suite(.heavy) struct CacheTests {
  /// A wavy ring of about `radius` metres.
  private func ring(around centre: Coordinate, radius: Double, vertices: Int) -> [Coordinate] {
    (0..<vertices).map { step in
      let angle = Double(step) * 2 * Double.pi / Double(vertices)
      let reach = radius * (1 + 0.2 * sin(7 * angle))
      return centre.moved(north: reach * cos(angle), east: reach * sin(angle))
    }
  }

  @Test func `a full cache drops what was used longest ago`() {
    let cache = BoundedCache<String, Int>(costLimit: 30)
    for key in ["a", "b", "c"] {
      cache.insert(1, for: key, cost: 10)
    }
    _ = cache["a"]
    cache.insert(1, for: "d", cost: 10)
    #expect(["a", "b", "c", "d"].filter { cache[$0] != nil } == ["a", "c", "d"])
  }

  @Test func `a value beyond the limit is kept alone`() {
    let cache = BoundedCache<String, Int>(costLimit: 30)
    cache.insert(1, for: "small", cost: 10)
    cache.insert(2, for: "large", cost: 40)
    #expect(cache["small"] == nil)
    #expect(cache["large"] == 2)
  }

  @Test func `acknowledgements, fixes and lists do not parse an alert again`() throws {
    let world = try World(devices: 2)
    let alert = try world.publish(.urgent, to: Audience(area: Area(circles: [Circle(campus, radius: 100)])))
    try world.transaction { transaction in
      _ = try transaction.alerts.get(alert)
      try transaction.sql.run("UPDATE revisions SET content = '{', audience = '{'")
      for device in World.devices(1...2) {
        try transaction.positions.report([Fix(campus, time: transaction.now)], from: device)
        try transaction.acknowledgements.acknowledge(alert, by: .device(device))
      }
      let list = try transaction.inbox.alerts(of: transaction.devices.get(World.device(1)), before: .highest, limit: 9)
      #expect(list.items.map(\.acknowledged) == [2])
    }
  }

  @Test func `the erased words of a personal alert are not kept`() throws {
    var draft = Draft(.urgent, Content(Text(body: "Ana has left home.")), to: Audience(devices: [World.device(1)]))
    draft.isPersonal = true
    try World(devices: 1).transaction { transaction in
      let alert = try transaction.publishing.publish(draft, by: .system).id
      try transaction.publishing.erasePersonalAlert(alert)
      #expect(try transaction.alerts.get(alert).revision.content.main.body == "")
    }
  }

  @Test func `a fix away from the border needs no large area again, though they do not all fit`() {
    let area = Area(polygons: Polygon.pieces([ring(around: campus, radius: 50_000, vertices: 200_000)]))
    let cache = AreaCache()
    let digests = (0..<26).map(String.init)
    for digest in digests {
      _ = cache.area(digest) { area }
    }
    let corner = campus.moved(north: 50_000, east: 50_000)
    #expect(digests.allSatisfy { cache.touches($0, campus, within: 20) == true })
    #expect(digests.allSatisfy { cache.touches($0, corner, within: 20) == false })
    let onBorder = campus.moved(north: 50_000, east: 0)
    #expect(cache.touches("0", onBorder, within: 20) == nil)
    #expect(cache.touches("25", onBorder, within: 20) == true)
  }

  @Test(arguments: [campus, Coordinate(lat: -17, lon: 179.95), Coordinate(lat: 85, lon: 20)])
  func `a sketch answers as its area does, and for most points`(centre: Coordinate) {
    let shell = ring(around: centre, radius: 20_000, vertices: 2000)
    let hole = ring(around: centre.moved(north: 0, east: 14_000), radius: 8000, vertices: 500)
    let circle = Circle(centre.moved(north: 25_000, east: 25_000), radius: 3000)
    let area = Area(circles: [circle], polygons: Polygon.pieces([shell], holes: [hole]))
    let sketch = AreaSketch(of: area)
    var random = SeededRandom(seed: 1)
    let spread = -30_000.0...30_000.0
    var settled = 0
    for metres in [0.0, 30, 2000] {
      for _ in 0..<1000 {
        let point = centre.moved(north: .random(in: spread, using: &random), east: .random(in: spread, using: &random))
        guard let answer = sketch.touches(point, within: metres) else { continue }
        settled += 1
        #expect(answer == area.touches(point, within: metres), "\(point) within \(metres) m")
      }
    }
    // The grid of an area across 180° spans the whole map, and so is too coarse to settle much.
    if centre.lon < 179 { #expect(settled > 2500) }
  }
}
