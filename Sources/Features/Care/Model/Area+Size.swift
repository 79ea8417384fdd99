import TocsinGeo

extension Area {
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
