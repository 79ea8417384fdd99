import Support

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

  package convenience init(stored bytes: Bytes) {
    var offset = 0
    func number() -> Double {
      offset += 8
      return offset <= bytes.count ? Double(bitPattern: UInt64(bigEndianBytes: bytes[offset - 8..<offset])) : 0
    }
    func list<Item>(_ item: () -> Item) -> [Item] {
      (0..<(Int(exactly: number()) ?? 0).clamped(to: 0...bytes.count / 8)).map { _ in item() }
    }
    func point() -> Coordinate { Coordinate(lat: number(), lon: number()) }
    let circles = list { Circle(point(), radius: number()) }
    let polygons = list { list { Ring(closed: list(point)) } }
    self.init(
      circles: circles,
      polygons: polygons.compactMap { rings in rings.first.map { Polygon(shell: $0, holes: Array(rings.dropFirst())) } }
    )
  }
}
