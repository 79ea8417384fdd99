import Glibc

@Suite struct GeometryTests {
  /// The shortest way between two points, as GeographicLib finds it.
  private struct Geodesic {
    let start: Coordinate
    let end: Coordinate
    let metres: Double
    let bearing: Double

    init(line: Substring) throws {
      let numbers = line.split(separator: " ").compactMap { Double($0) }
      try #require(numbers.count == 6)
      start = Coordinate(lat: numbers[0], lon: numbers[1])
      end = Coordinate(lat: numbers[2], lon: numbers[3])
      metres = numbers[4]
      bearing = numbers[5]
    }

    /// How far off Tocsin's distance is, as a share of the true one.
    var distanceError: Double { abs(start.distance(to: end) / metres - 1) }

    /// How far off Tocsin's bearing is, in degrees.
    var bearingError: Double { abs((start.bearing(to: end) - bearing).remainder(dividingBy: 360)) }
  }

  private func polygon(_ rings: String) throws -> Area {
    try Area(Field(json("{type: Polygon, coordinates: [\(rings)]}")))
  }

  /// The area as it is after a trip through the store.
  private func readBack(_ area: Area) throws -> Area {
    try #require(Area(stored: area.stored))
  }

  /// A point with its longitude first, as in the GeoJSON beside it.
  private func point(_ lon: Double, _ lat: Double) -> Coordinate {
    Coordinate(lat: lat, lon: lon)
  }

  @Test
  func `distances agree with GeographicLib within five parts in ten thousand, up to the antipodes`() async throws {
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
    let python = try await Program.run("python3", "-c", script)
    let geodesics = try python.output.split(separator: "\n").map(Geodesic.init(line:))
    let shortGeodesics = geodesics.filter { $0.metres < 100_000 }

    let worstDistanceError = geodesics.map(\.distanceError).max() ?? .infinity
    let worstBearingError = shortGeodesics.map(\.bearingError).max() ?? .infinity

    #expect(geodesics.count == 6000)
    #expect(worstDistanceError < 0.0005)
    #expect(worstBearingError < 0.02)
  }

  @Test(arguments: [
    "[179,0],[-179,0],[-179,2],[179,2]",
    "[179,0],[181,0],[181,2],[179,2]",
    "[179,0],[180,0],[-180,0],[-179,0],[-179,2],[179,2]",
  ])
  func `a box across 180 holds both sides and not Greenwich`(ring: String) throws {
    let box = try readBack(polygon("[\(ring)]"))

    #expect(box.contains(point(179.5, 1)))
    #expect(box.contains(point(-179.5, 1)))
    #expect(box.contains(point(180, 1)))
    #expect(!box.contains(point(0, 1)))
    #expect(!box.contains(point(178, 1)))
  }

  @Test func `a box that ends at 180 is near a point just beyond it`() throws {
    let box = try polygon("[[179,0],[180,0],[180,2],[179,2]]")

    #expect(box.touches(point(-179.999, 1), within: 120))
  }

  @Test func `the whole world is an area`() throws {
    let world = try readBack(polygon("[[-180,-90],[180,-90],[180,90],[-180,90]]"))

    #expect(world.contains(point(0, 0)))
    #expect(world.contains(point(179, -80)))
  }

  @Test func `a polar cap is an area`() throws {
    let cap = try readBack(polygon("[[0,80],[120,80],[-120,80]]"))

    #expect(cap.contains(point(60, 85)))
    #expect(cap.contains(point(-170, 85)))
    #expect(!cap.contains(point(60, 75)))
  }

  @Test func `an open ring is closed, and a bow-tie has both lobes`() throws {
    let bowTie = try readBack(polygon("[[0,0],[4,4],[4,0],[0,4]]"))

    #expect(bowTie.contains(point(0.5, 2)))
    #expect(bowTie.contains(point(3.5, 2)))
    #expect(!bowTie.contains(point(2, 3.5)))
  }

  @Test func `an overlap is no hole`() throws {
    let pentagram = try readBack(polygon("[[0,3],[6,3],[1,0],[3,5],[5,0]]"))

    #expect(pentagram.contains(point(3, 2)))
  }

  @Test func `a hole is outside, and its edge is as near as any other`() throws {
    let frame = try polygon("[[0,0],[4,0],[4,4],[0,4]], [[1,1],[3,1],[3,3],[1,3]]")

    let stored = try readBack(frame)
    #expect(!stored.contains(point(2, 2)))
    #expect(stored.contains(point(0.5, 2)))
    #expect(stored.contains(point(1, 2)))
    #expect(stored.contains(point(4, 4)))

    let justInsideHole = point(1.001, 2)
    #expect(!frame.touches(justInsideHole, within: 100))
    #expect(frame.touches(justInsideHole, within: 120))

    let triangleInHole = try polygon("[[1.5,1.5],[2.5,1.5],[2,2]]")
    let stripAcross = try polygon("[[-1,2],[5,2],[5,2.1],[-1,2.1]]")
    #expect(!frame.touches(triangleInHole))
    #expect(frame.touches(stripAcross))
  }

  @Test func `what is no area is refused with the cause`() {
    let causes: KeyValuePairs = [
      "{type: Point, coordinates: [0, 0]}": "no area",
      "{type: Polygon, coordinates: [[[0,0],[1,1],[2,2]]]}": "encloses nothing",
      "{type: Polygon, coordinates: [[[0,0],[40,120],[1,0]]]}": "coordinates[0][1]",
      "{lat: 1, lon: 2}": "`radius`",
      "{type: FeatureCollection, features: []}": "encloses nothing",
    ]

    for (shape, cause) in causes {
      let refusal = complaint { try Area(Field(json(shape))) }
      #expect(refusal.contains(cause))
    }
  }

  @Test func `a hundred thousand vertices that cross at random need no repair`() throws {
    var random = SeededRandom(seed: 2)
    let corners = (0..<100_000).map { _ in
      Coordinate(lat: .random(in: 0...1, using: &random), lon: .random(in: 0...1, using: &random))
    }

    let tangle = Area(polygons: Polygon.pieces([corners]))

    #expect(tangle.vertices == 100_001)
    let stored = try readBack(tangle)
    #expect(stored.contains(point(0.5, 0.5)))
    #expect(!stored.contains(point(1.5, 0.5)))
  }
}
