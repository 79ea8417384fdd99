import TocsinGeo

extension Area {
  /// How far a point outside lies from the area's edge, and the bearing from there to it. Nil for an empty area.
  func offset(of point: Coordinate) -> (metres: Double, bearing: Double)? {
    var offsets = circles.map { circle in
      (metres: max(0, circle.centre.distance(to: point) - circle.radius), bearing: circle.centre.bearing(to: point))
    }
    if let edge = nearestEdge(to: point) { offsets.append((edge.distance(to: point), edge.bearing(to: point))) }
    return offsets.min { $0.metres < $1.metres }
  }

  /// The radius in metres of a circle with the same surface.
  var equalRadius: Double {
    var squaredRadius = polygons.reduce(0) { sum, polygon in sum + Self.surface(within: polygon.shell.points) } / .pi
    for circle in circles {
      squaredRadius += circle.radius * circle.radius
    }
    return squaredRadius.squareRoot()
  }

  /// Square metres inside a closed outline, by the shoelace formula.
  private static func surface(within outline: [Coordinate]) -> Double {
    guard let origin = outline.first else { return 0 }
    var doubled = 0.0
    for (start, end) in zip(outline, outline.dropFirst()) {
      let heights: Double = start.lat + end.lat - 2 * origin.lat
      doubled += (end.lon - start.lon) * heights
    }
    let scale = origin.metresPerDegree
    return abs(doubled) / 2 * scale.north * scale.east
  }
}
