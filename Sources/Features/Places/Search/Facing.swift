import TocsinGeo

/// Tells which outline a visitor is looking at, on a path that may run between two of them.
enum Facing {
  /// Metres from an outline within which a visitor is at it.
  static let range = 35.0
  /// Metres between two outlines that still have one path between them.
  static let widestPath = 70.0
  /// Metres below which two outlines count as touching.
  private static let narrowestPath = 0.5
  /// Degrees by which a heading may miss an outline, with a hundredth for rounding.
  private static let tolerance = 60.01
  /// Metres from an edge within which a point is too close to give a bearing.
  private static let onTheLine = 0.05

  /// The point of an outline that is nearest to the visitor.
  private struct Edge {
    let place: Place.ID
    let outline: Area
    let point: Coordinate
    let distance: Double
  }

  static func choose(among shapes: [PlaceShape], from visitor: Coordinate, heading: Double) -> Place.ID? {
    var edges: [Edge] = []
    for shape in shapes {
      guard let outline = shape.outline, let point = outline.nearestEdge(to: visitor) else { continue }
      edges.append(Edge(place: shape.id, outline: outline, point: point, distance: visitor.distance(to: point)))
    }
    edges.sort { $0.distance < $1.distance }
    guard let near = edges.first, near.distance <= range else { return nil }
    let outward = bearingOntoPath(from: near, visitor: visitor)
    // The next outline along the same side can be nearer than the one across the path.
    let across = edges.dropFirst().first { edge in
      let width = near.point.distance(to: edge.point)
      return (narrowestPath...widestPath).contains(width) && isAligned(near.point.bearing(to: edge.point), outward)
    }
    let away = across.map { near.point.bearing(to: $0.point) } ?? outward
    if isAligned(heading, away + 180) { return near.place }
    return isAligned(heading, away) ? across?.place : nil
  }

  /// Noise can put the visitor inside the outline or on the line itself, so points a metre away are tried too.
  private static func bearingOntoPath(from edge: Edge, visitor: Coordinate) -> Double {
    let steps: [(north: Double, east: Double)] = [(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1)]
    for step in steps {
      let point = visitor.moved(north: step.north, east: step.east)
      guard let foot = edge.outline.nearestEdge(to: point), foot.distance(to: point) > onTheLine else { continue }
      return edge.outline.contains(point) ? point.bearing(to: foot) : foot.bearing(to: point)
    }
    return edge.point.bearing(to: visitor)
  }

  private static func isAligned(_ one: Double, _ other: Double) -> Bool {
    abs((one - other).remainder(dividingBy: 360)) <= tolerance
  }
}
