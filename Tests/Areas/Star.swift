import Glibc

/// A random star-shaped polygon, which measures distances by brute force and so shares no geometry with `Area`.
struct Star {
  /// A point in degrees. `x` counts from the star's centre, so that it does not wrap at 180 degrees.
  private struct FlatPoint {
    let x: Double
    let y: Double
  }

  private struct Edge {
    let start: FlatPoint
    let end: FlatPoint

    func crossesRay(eastFrom point: FlatPoint) -> Bool {
      guard (start.y > point.y) != (end.y > point.y) else { return false }
      let share = (point.y - start.y) / (end.y - start.y)
      return point.x < self.point(at: share).x
    }

    /// The point that lies `share` of the way along the edge.
    func point(at share: Double) -> FlatPoint {
      let x = start.x + (end.x - start.x) * share
      let y = start.y + (end.y - start.y) * share
      return FlatPoint(x: x, y: y)
    }
  }

  private static let cornerCount = 12
  /// Each step keeps two thirds of an edge, so these leave a 25,000th of it.
  private static let searchSteps = 25

  let corners: [Coordinate]
  private let centre: Coordinate

  /// No corner is further than `size` metres from `centre`.
  init(around centre: Coordinate, size: Double, using random: inout SeededRandom) {
    self.centre = centre
    corners = (0..<Self.cornerCount).map { step in
      let angle = Double(step) * 2 * Double.pi / Double(Self.cornerCount)
      let reach = size * Double.random(in: 0.2...1, using: &random)
      return centre.moved(north: reach * cos(angle), east: reach * sin(angle))
    }
  }

  /// The metres from a point to the star, which are 0 inside it.
  func distance(from point: Coordinate) -> Double {
    let crossings = edges.count { $0.crossesRay(eastFrom: flattened(point)) }
    guard crossings.isMultiple(of: 2) else { return 0 }
    return edges.map { distance(from: point, to: $0) }.min() ?? 0
  }

  private var edges: [Edge] {
    let points = corners.map(flattened)
    return points.indices.map { index in
      Edge(start: points[index], end: points[(index + 1) % points.count])
    }
  }

  private func flattened(_ point: Coordinate) -> FlatPoint {
    FlatPoint(x: (point.lon - centre.lon).remainder(dividingBy: 360), y: point.lat)
  }

  /// Finds the edge's nearest point by ternary search.
  private func distance(from point: Coordinate, to edge: Edge) -> Double {
    func metres(toShare share: Double) -> Double {
      let onEdge = edge.point(at: share)
      return point.distance(to: Coordinate(lat: onEdge.y, lon: centre.lon + onEdge.x))
    }
    var low = 0.0
    var high = 1.0
    for _ in 0..<Self.searchSteps {
      let third = (high - low) / 3
      if metres(toShare: low + third) < metres(toShare: high - third) {
        high -= third
      } else {
        low += third
      }
    }
    return metres(toShare: low)
  }
}
