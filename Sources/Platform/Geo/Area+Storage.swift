import TocsinSupport

extension Area {
  /// The area as big-endian doubles: the circles, then each polygon's rings, with every list behind its length.
  package var stored: Bytes {
    var numbers = [Double(circles.count)]
    for circle in circles {
      numbers += [circle.centre.lat, circle.centre.lon, circle.radius]
    }
    numbers.append(Double(polygons.count))
    for polygon in polygons {
      let rings = polygon.rings
      numbers.append(Double(rings.count))
      for ring in rings {
        numbers.append(Double(ring.points.count))
        for point in ring.points {
          numbers.append(point.lat)
          numbers.append(point.lon)
        }
      }
    }
    let words = numbers.map(\.bitPattern.bigEndian)
    return words.withUnsafeBytes { Bytes($0) }
  }

  /// Fails for bytes that `stored` did not write.
  package convenience init?(stored bytes: Bytes) {
    var reader = StoredAreaReader(bytes: bytes)
    guard let circles = try? reader.circles(), let polygons = try? reader.polygons(), reader.isAtEnd else { return nil }
    self.init(circles: circles, polygons: polygons)
  }
}

/// Reads `Area.stored`, and checks every number.
private struct StoredAreaReader {
  private struct Damage: Error {}

  /// No two points on the earth are this many metres apart.
  private static let largestRadius = 4e7
  // Cutting a ring at 180° can leave a rounding error beyond the edge of the map, so these allow a degree more.
  private static let latitudes = -91.0...91.0
  private static let longitudes = -541.0...541.0

  let bytes: Bytes
  var offset = 0

  var isAtEnd: Bool { offset == bytes.count }

  mutating func circles() throws -> [Circle] {
    try (0..<length()).map { _ in
      let centre = try point()
      let radius = try number(in: 0...Self.largestRadius)
      return Circle(centre, radius: radius)
    }
  }

  mutating func polygons() throws -> [Polygon] {
    try (0..<length()).map { _ in
      let rings = try (0..<length(atLeast: 1)).map { _ in try ring() }
      return Polygon(shell: rings[0], holes: Array(rings.dropFirst()))
    }
  }

  private mutating func ring() throws -> Ring {
    let points = try (0..<length(atLeast: 2)).map { _ in try point() }
    return Ring(closed: points)
  }

  private mutating func point() throws -> Coordinate {
    let lat = try number(in: Self.latitudes)
    let lon = try number(in: Self.longitudes)
    return Coordinate(lat: lat, lon: lon)
  }

  /// Reads the length of a list, which cannot have more items than there are bytes.
  private mutating func length(atLeast least: Int = 0) throws -> Int {
    let stored = try number(in: 0...Double(bytes.count))
    guard let length = Int(exactly: stored), length >= least else { throw Damage() }
    return length
  }

  private mutating func number(in range: ClosedRange<Double>) throws -> Double {
    let end = offset + MemoryLayout<Double>.size
    guard end <= bytes.count else { throw Damage() }
    let value = Double(bitPattern: UInt64(bigEndianBytes: bytes[offset..<end]))
    offset = end
    guard range.contains(value) else { throw Damage() }
    return value
  }
}
