/// The union of circles and polygons. It never changes, so any thread may ask it.
package final class Area: Sendable {
  package static let vertexLimit = 500_000

  package let circles: [Circle]
  package let polygons: [Polygon]
  /// The index of the polygons.
  private let bands: Bands

  package init(circles: [Circle] = [], polygons: [Polygon] = []) {
    self.circles = circles
    self.polygons = polygons
    bands = Bands(polygons.map { $0.shell.box.south...$0.shell.box.north })
  }

  package convenience init(uniting areas: [Area]) {
    self.init(circles: areas.flatMap(\.circles), polygons: areas.flatMap(\.polygons))
  }

  package var isEmpty: Bool { circles.isEmpty && polygons.isEmpty }

  /// The number of vertices, in which a circle counts as one.
  package var vertices: Int {
    var count = circles.count
    for ring in polygons.lazy.flatMap(\.rings) {
      count += ring.points.count
    }
    return count
  }

  /// Boxes that hold all within `margin` metres of the area.
  package func boxes(margin: Double = 0) -> [Box] {
    let aroundCircles = circles.flatMap { Box($0.centre).widened(by: $0.radius + margin) }
    let aroundPolygons = polygons.flatMap { $0.shell.box.widened(by: margin) }
    return aroundCircles + aroundPolygons
  }

  package func contains(_ point: Coordinate) -> Bool { touches(point, within: 0) }

  /// Whether a point is inside, or within `metres` of the area.
  package func touches(_ point: Coordinate, within metres: Double) -> Bool {
    for index in bands[point.lat] where polygons[Int(index)].contains(point) {
      return true
    }
    for circle in circles where point.distance(to: circle.centre) <= circle.radius + metres {
      return true
    }
    guard metres > 0, !polygons.isEmpty else { return false }
    return Box(point).widened(by: metres).contains { window in
      hasPolygonEdge(within: metres, of: point, in: window)
    }
  }

  private func hasPolygonEdge(within metres: Double, of point: Coordinate, in window: Box) -> Bool {
    var asked = Set<Int>()
    return bands.contains(from: window.south, to: window.north) { index in
      let polygon = polygons[index]
      guard polygon.shell.box.overlaps(window), asked.insert(index).inserted else { return false }
      return polygon.hasEdge(within: metres, of: point, in: window)
    }
  }

  /// The nearest point on the line of any polygon.
  package func nearestEdge(to point: Coordinate) -> Coordinate? {
    let rings = polygons.flatMap(\.rings)
    return point.nearest(among: rings.compactMap { $0.nearestPoint(to: point) })
  }

  package func touches(_ other: Area) -> Bool {
    if reaches(into: other) || other.reaches(into: self) { return true }
    return polygons.contains { polygon in other.polygons.contains(where: polygon.crosses) }
  }

  /// Whether one of the circles touches `other`, or one of the polygons starts inside it. Any other polygon can touch
  /// it only by crossing one of its lines, or by holding a part of it whole.
  private func reaches(into other: Area) -> Bool {
    for circle in circles where other.touches(circle.centre, within: circle.radius) {
      return true
    }
    for polygon in polygons {
      if let start = polygon.shell.points.first, other.contains(start) { return true }
    }
    return false
  }
}
