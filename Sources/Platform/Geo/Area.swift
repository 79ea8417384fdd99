import TocsinSupport

package struct Circle: Equatable, Sendable {
  package let centre: Coordinate
  /// Metres.
  package let radius: Double

  package init(_ centre: Coordinate, radius: Double) { (self.centre, self.radius) = (centre, radius) }
}

/// An outline with its holes. The lines themselves are inside.
package struct Polygon: Sendable {
  package let shell: Ring
  package let holes: [Ring]

  /// A polygon for each side of 180° that each outline reaches, and none for one that encloses nothing.
  package static func pieces(_ outlines: [[Coordinate]], holes: [[Coordinate]] = []) -> [Polygon] {
    let holes = holes.flatMap(Ring.pieces)
    return outlines.flatMap(Ring.pieces).map { shell in
      Polygon(shell: shell, holes: holes.filter { $0.box.overlaps(shell.box) })
    }
  }

  /// How many vertices `pieces` would hold in holes, without making them. It stops counting past `limit`.
  package static func copiedVertices(of holes: [[Coordinate]], in outlines: [[Coordinate]], stoppingPast limit: Int)
    -> Int
  {
    let holes = holes.flatMap(Ring.pieces)
    guard !holes.isEmpty else { return 0 }
    var count = 0
    for shell in outlines.lazy.flatMap(Ring.pieces) where count <= limit {
      // A hole that lies elsewhere still costs a comparison.
      count += holes.reduce(holes.count / 100) { $0 + ($1.box.overlaps(shell.box) ? $1.points.count : 0) }
    }
    return count
  }

  package var rings: [Ring] { [shell] + holes }

  func contains(_ point: Coordinate) -> Bool {
    shell.surrounds(point) != false && !holes.contains { $0.surrounds(point) == true }
  }
}

/// The union of circles and polygons. It never changes, so any thread may ask it.
package final class Area: Sendable {
  package static let vertexLimit = 500_000

  package let circles: [Circle]
  package let polygons: [Polygon]
  private let bands: Bands

  package init(circles: [Circle] = [], polygons: [Polygon] = []) {
    (self.circles, self.polygons) = (circles, polygons)
    bands = Bands(polygons.map { $0.shell.box.south...$0.shell.box.north })
  }

  package convenience init(uniting areas: [Area]) {
    self.init(circles: areas.flatMap(\.circles), polygons: areas.flatMap(\.polygons))
  }

  package var isEmpty: Bool { circles.isEmpty && polygons.isEmpty }
  package var vertices: Int { polygons.lazy.flatMap(\.rings).reduce(circles.count) { $0 + $1.points.count } }

  /// Boxes that hold all within `margin` metres of the area.
  package func boxes(margin: Double = 0) -> [Box] {
    circles.flatMap { Box($0.centre).widened(by: $0.radius + margin) }
      + polygons.flatMap { $0.shell.box.widened(by: margin) }
  }

  package func contains(_ point: Coordinate) -> Bool { touches(point, within: 0) }

  /// Whether a point is inside, or within `metres` of the area.
  package func touches(_ point: Coordinate, within metres: Double) -> Bool {
    if bands[point.lat].contains(where: { polygons[Int($0)].contains(point) }) { return true }
    if circles.contains(where: { point.distance(to: $0.centre) <= $0.radius + metres }) { return true }
    guard metres > 0, !polygons.isEmpty else { return false }
    return Box(point).widened(by: metres).contains { window in
      var asked = Set<Int>()
      return bands.contains(from: window.south, to: window.north) { index in
        let polygon = polygons[index]
        guard polygon.shell.box.overlaps(window), asked.insert(index).inserted else { return false }
        return polygon.shell.hasEdge(near: point, in: window) { $1 <= metres }
          || polygon.holes.contains { hole in
            hole.hasEdge(near: point, in: window) { $1 <= metres && polygon.shell.surrounds($0) != false }
          }
      }
    }
  }

  /// On the line of any polygon.
  package func nearestEdge(to point: Coordinate) -> Coordinate? {
    polygons.flatMap(\.rings).compactMap { $0.nearestPoint(to: point) }.min {
      point.distance(to: $0) < point.distance(to: $1)
    }
  }

  package func touches(_ other: Area) -> Bool {
    for (one, another) in [(self, other), (other, self)] {
      if one.circles.contains(where: { another.touches($0.centre, within: $0.radius) }) { return true }
      if one.polygons.contains(where: { $0.shell.points.prefix(1).contains(where: another.contains) }) { return true }
    }
    return polygons.contains { mine in
      other.polygons.contains { theirs in
        mine.shell.box.overlaps(theirs.shell.box) && mine.rings.contains { theirs.rings.contains(where: $0.crosses) }
      }
    }
  }
}

extension Area {
  /// Big-endian doubles: the circles, then each polygon's rings, every list behind its length.
  package var stored: Bytes {
    var numbers = [Double(circles.count)] + circles.flatMap { [$0.centre.lat, $0.centre.lon, $0.radius] }
    numbers.append(Double(polygons.count))
    for polygon in polygons {
      numbers.append(Double(polygon.rings.count))
      for ring in polygon.rings {
        numbers.append(Double(ring.points.count))
        for point in ring.points { numbers += [point.lat, point.lon] }
      }
    }
    return numbers.map(\.bitPattern.bigEndian).withUnsafeBytes { Bytes($0) }
  }

  /// Nil for bytes that `stored` did not write.
  package convenience init?(stored bytes: Bytes) {
    var reader = StoredAreaReader(bytes: bytes)
    guard let circles = try? reader.list({ try $0.circle() }), let polygons = try? reader.list({ try $0.polygon() }),
      reader.offset == bytes.count
    else { return nil }
    self.init(circles: circles, polygons: polygons)
  }
}

/// Reads `Area.stored`, and checks every number.
private struct StoredAreaReader {
  private struct Damage: Error {}

  /// Metres, more than any two points on the earth are apart.
  private static let largestRadius = 4e7

  let bytes: Bytes
  var offset = 0

  mutating func list<Item>(atLeast least: Int = 0, _ item: (inout Self) throws -> Item) throws -> [Item] {
    guard let count = Int(exactly: try number(in: 0...Double(bytes.count))), count >= least else { throw Damage() }
    return try (0..<count).map { _ in try item(&self) }
  }

  mutating func circle() throws -> Circle {
    try Circle(point(), radius: number(in: 0...Self.largestRadius))
  }

  mutating func polygon() throws -> Polygon {
    let rings = try list(atLeast: 1) { reader in
      Ring(closed: try reader.list(atLeast: 2) { try $0.point() })
    }
    return Polygon(shell: rings[0], holes: Array(rings.dropFirst()))
  }

  /// Cutting a ring at 180° can leave a rounding error beyond the edge of the map.
  private mutating func point() throws -> Coordinate {
    try Coordinate(lat: number(in: -91...91), lon: number(in: -541...541))
  }

  private mutating func number(in range: ClosedRange<Double>) throws -> Double {
    guard offset + 8 <= bytes.count else { throw Damage() }
    let value = Double(bitPattern: UInt64(bigEndianBytes: bytes[offset..<offset + 8]))
    offset += 8
    guard range.contains(value) else { throw Damage() }
    return value
  }
}
