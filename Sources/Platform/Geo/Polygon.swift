/// An outline with its holes. The lines themselves are inside.
package struct Polygon: Sendable {
  /// Comparing the boxes of this many holes costs about as much as copying one vertex.
  private static let comparisonsPerVertex = 100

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
  package static func copiedVertices(
    of holes: [[Coordinate]], in outlines: [[Coordinate]], stoppingPast limit: Int
  ) -> Int {
    let holes = holes.flatMap(Ring.pieces)
    guard !holes.isEmpty else { return 0 }
    var count = 0
    for shell in outlines.lazy.flatMap(Ring.pieces) {
      guard count <= limit else { break }
      // A hole that lies elsewhere still costs a comparison.
      count += holes.count / comparisonsPerVertex
      for hole in holes where hole.box.overlaps(shell.box) {
        count += hole.points.count
      }
    }
    return count
  }

  package var rings: [Ring] { [shell] + holes }

  func contains(_ point: Coordinate) -> Bool {
    guard shell.placement(of: point) != .outside else { return false }
    return !holes.contains { $0.placement(of: point) == .inside }
  }

  /// Whether one of its lines passes within `metres` of a point. `window` is a box that holds all within that distance.
  func hasEdge(within metres: Double, of point: Coordinate, in window: Box) -> Bool {
    let isNearShell = shell.hasEdge(near: point, in: window) { _, distance in distance <= metres }
    if isNearShell { return true }
    // Where a hole reaches out of the shell, its line borders nothing.
    return holes.contains { hole in
      hole.hasEdge(near: point, in: window) { nearest, distance in
        distance <= metres && shell.placement(of: nearest) != .outside
      }
    }
  }

  /// Whether one of its lines crosses one of the other's.
  func crosses(_ other: Polygon) -> Bool {
    guard shell.box.overlaps(other.shell.box) else { return false }
    let otherRings = other.rings
    return rings.contains { ring in otherRings.contains(where: ring.crosses) }
  }
}
