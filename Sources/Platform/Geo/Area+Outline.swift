import Glibc

extension Area {
  private static let pointsOnCircle = 64
  private static let mostVerticesSampled = 2000

  /// Points spread along the outer line: some around each circle, and the vertices of each polygon with the middles of
  /// its sides. Of many vertices, only some are taken.
  package var outlineSample: [Coordinate] {
    var points: [Coordinate] = []
    for circle in circles {
      for step in 0..<Self.pointsOnCircle {
        let angle = 2 * Double.pi * Double(step) / Double(Self.pointsOnCircle)
        points.append(circle.centre.moved(north: circle.radius * cos(angle), east: circle.radius * sin(angle)))
      }
    }
    let step = vertices / Self.mostVerticesSampled + 1
    for outline in polygons.map(\.shell.points) {
      for index in stride(from: 0, to: outline.count, by: step) {
        let start = outline[index]
        let end = outline[(index + 1) % outline.count]
        points.append(start)
        points.append(Coordinate(lat: (start.lat + end.lat) / 2, lon: (start.lon + end.lon) / 2))
      }
    }
    return points
  }
}
