import Glibc

@Suite struct GeometryTests {
  private func polygon(_ rings: String) throws -> Area {
    try Area(Field(json("{type: Polygon, coordinates: [\(rings)]}")))
  }

  private func holds(_ area: Area, _ points: (Double, Double)...) -> [Bool] {
    guard let stored = Area(stored: area.stored) else { return [] }
    return points.map { stored.contains(Coordinate(lat: $1, lon: $0)) }
  }

  @Test func `distances agree with GeographicLib within five parts in ten thousand, up to the antipodes`() async throws
  {
    let script = """
      import random
      from geographiclib.geodesic import Geodesic
      random.seed(1)
      for n in range(6000):
          lat, lon = random.choice([random.uniform(-90, 90), 0]), random.uniform(-180, 180)
          metres = random.uniform(19.8e6, 20.01e6) if n % 3 == 0 else 10 ** random.uniform(0, 7.3)
          end = Geodesic.WGS84.Direct(lat, lon, random.uniform(0, 360), metres)
          line = Geodesic.WGS84.Inverse(lat, lon, end["lat2"], end["lon2"])
          print(lat, lon, end["lat2"], end["lon2"], line["s12"], line["azi1"])
      """
    let rows = try await Program.run("python3", "-c", script).output.split(separator: "\n")
      .map { $0.split(separator: " ").compactMap { Double($0) } }
    let pairs = rows.map {
      (from: Coordinate(lat: $0[0], lon: $0[1]), to: Coordinate(lat: $0[2], lon: $0[3]), metres: $0[4], bearing: $0[5])
    }
    #expect(pairs.count == 6000)
    #expect(pairs.map { abs($0.from.distance(to: $0.to) / $0.metres - 1) }.max() ?? 1 < 0.0005)
    #expect(
      pairs.filter { $0.metres < 100_000 }.map {
        abs(($0.from.bearing(to: $0.to) - $0.bearing).remainder(dividingBy: 360))
      }.max() ?? 1 < 0.02)
  }

  @Test func `a box across 180 holds both sides and not Greenwich`() throws {
    for ring in [
      "[179,0],[-179,0],[-179,2],[179,2]", "[179,0],[181,0],[181,2],[179,2]",
      "[179,0],[180,0],[-180,0],[-179,0],[-179,2],[179,2]",
    ] {
      #expect(
        try holds(polygon("[\(ring)]"), (179.5, 1), (-179.5, 1), (180, 1), (0, 1), (178, 1)) == [
          true, true, true, false, false,
        ])
    }
    #expect(try polygon("[[179,0],[180,0],[180,2],[179,2]]").touches(Coordinate(lat: 1, lon: -179.999), within: 120))
  }

  @Test func `the whole world and a polar cap are areas too`() throws {
    #expect(try holds(polygon("[[-180,-90],[180,-90],[180,90],[-180,90]]"), (0, 0), (179, -80)) == [true, true])
    #expect(try holds(polygon("[[0,80],[120,80],[-120,80]]"), (60, 85), (-170, 85), (60, 75)) == [true, true, false])
  }

  @Test func `an open ring is closed, a bow-tie has both lobes, and an overlap is no hole`() throws {
    #expect(try holds(polygon("[[0,0],[4,4],[4,0],[0,4]]"), (0.5, 2), (3.5, 2), (2, 3.5)) == [true, true, false])
    #expect(try holds(polygon("[[0,3],[6,3],[1,0],[3,5],[5,0]]"), (3, 2)) == [true])
  }

  @Test func `a hole is outside, and its edge is as near as any other`() throws {
    let area = try polygon("[[0,0],[4,0],[4,4],[0,4]], [[1,1],[3,1],[3,3],[1,3]]")
    #expect(holds(area, (2, 2), (0.5, 2), (1, 2), (4, 4)) == [false, true, true, true])
    #expect([100, 120].map { area.touches(Coordinate(lat: 2, lon: 1.001), within: $0) } == [false, true])
    #expect(
      try !area.touches(polygon("[[1.5,1.5],[2.5,1.5],[2,2]]"))
        && area.touches(polygon("[[-1,2],[5,2],[5,2.1],[-1,2.1]]")))
  }

  @Test func `what is no area is refused with the cause`() {
    let table = [
      ("{type: Point, coordinates: [0, 0]}", "no area"),
      ("{type: Polygon, coordinates: [[[0,0],[1,1],[2,2]]]}", "encloses nothing"),
      ("{type: Polygon, coordinates: [[[0,0],[40,120],[1,0]]]}", "coordinates[0][1]"), ("{lat: 1, lon: 2}", "`radius`"),
      ("{type: FeatureCollection, features: []}", "encloses nothing"),
    ]
    for (text, words) in table { #expect(complaint { try Area(Field(json(text))) }.contains(words)) }
  }

  @Test func `a hundred thousand vertices that cross at random need no repair`() {
    var random = SeededRandom(seed: 2)
    let points = (0..<100_000).map { _ in
      Coordinate(lat: .random(in: 0...1, using: &random), lon: .random(in: 0...1, using: &random))
    }
    let area = Area(polygons: Polygon.pieces([points]))
    #expect(area.vertices == 100_001 && holds(area, (0.5, 0.5), (1.5, 0.5)) == [true, false])
  }
}
