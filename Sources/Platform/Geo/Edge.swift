/// A line between two points that is straight in degrees.
struct Edge {
  /// An edge of no length counts as having this squared length in metres, so that nothing is divided by zero.
  private static let smallestSquaredLength = 1e-18

  let from: Coordinate
  let to: Coordinate

  var south: Double { min(from.lat, to.lat) }
  var north: Double { max(from.lat, to.lat) }
  var west: Double { min(from.lon, to.lon) }
  var east: Double { max(from.lon, to.lon) }

  /// A number that is positive for a point to the left of the line, negative to its right, and zero on it.
  func side(of point: Coordinate) -> Double {
    let leftward: Double = (to.lon - from.lon) * (point.lat - from.lat)
    let rightward: Double = (point.lon - from.lon) * (to.lat - from.lat)
    return leftward - rightward
  }

  /// Edges that only touch do not cross.
  func crosses(_ other: Edge) -> Bool { separatesEnds(of: other) && other.separatesEnds(of: self) }

  private func separatesEnds(of other: Edge) -> Bool { side(of: other.from) * side(of: other.to) < 0 }

  /// Where the line meets a meridian that lies between its ends.
  func point(onMeridian lon: Double) -> Coordinate {
    let rise: Double = (to.lat - from.lat) * (lon - from.lon) / (to.lon - from.lon)
    return Coordinate(lat: from.lat + rise, lon: lon)
  }

  /// The point of this edge that is nearest to `point`, if the ground around it is taken as flat.
  /// - Parameter scale: The metres in a degree at `point`.
  func nearestPoint(to point: Coordinate, scale: (north: Double, east: Double)) -> Coordinate {
    // These four are in metres, with `point` as the origin.
    let startEast = (from.lon - point.lon) * scale.east
    let startNorth = (from.lat - point.lat) * scale.north
    let lengthEast = (to.lon - from.lon) * scale.east
    let lengthNorth = (to.lat - from.lat) * scale.north

    let projection: Double = -(startEast * lengthEast + startNorth * lengthNorth)
    let squaredLength = max(Self.smallestSquaredLength, lengthEast.squared + lengthNorth.squared)
    let share = min(1, max(0, projection / squaredLength))
    let lat = from.lat + (to.lat - from.lat) * share
    let lon = from.lon + (to.lon - from.lon) * share
    return Coordinate(lat: lat, lon: lon)
  }
}

extension [Coordinate] {
  /// The edge from each point to the next.
  var edges: some Sequence<Edge> { zip(self, dropFirst()).lazy.map { from, to in Edge(from: from, to: to) } }
}
