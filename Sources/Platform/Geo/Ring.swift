/// A closed line whose edges are straight in degrees. Inside is whatever it winds around, so a ring that crosses
/// itself holds all its lobes and needs no repair.
package struct Ring: Sendable {
  /// Where a point lies with respect to a ring.
  enum Placement {
    case inside, onLine, outside
  }

  /// The last point is the first one again.
  package let points: [Coordinate]
  let box: Box
  /// The index of the edges. An edge has the position of the point at which it starts.
  private let bands: Bands

  init(closed points: [Coordinate]) {
    self.points = points
    box = Box(around: points.lazy.map(Box.init))
    bands = Bands(points.edges.map { $0.south...$0.north })
  }

  private func edge(at index: Int) -> Edge { Edge(from: points[index], to: points[index + 1]) }

  /// Counts how often the ring winds around the point, by the edges that pass its latitude.
  func placement(of point: Coordinate) -> Placement {
    guard box.contains(point) else { return .outside }
    var winding = 0
    for index in bands[point.lat] {
      let edge = edge(at: Int(index))
      guard point.lat >= edge.south, point.lat <= edge.north else { continue }
      let side = edge.side(of: point)
      if side == 0, point.lon >= edge.west, point.lon <= edge.east { return .onLine }
      let passesNorthwards = edge.from.lat <= point.lat && edge.to.lat > point.lat
      let passesSouthwards = edge.to.lat <= point.lat && edge.from.lat > point.lat
      if side > 0, passesNorthwards { winding += 1 }
      if side < 0, passesSouthwards { winding -= 1 }
    }
    return winding == 0 ? .outside : .inside
  }

  /// The nearest point of the whole line, for a point within a few kilometres.
  func nearestPoint(to point: Coordinate) -> Coordinate? {
    let scale = point.metresPerDegree
    let candidates = points.edges.map { edge in
      edge.nearestPoint(to: point.unwrapped(near: edge.from.lon), scale: scale)
    }
    return point.nearest(among: candidates)
  }

  /// Whether `test` holds for the nearest point of an edge that may lie within `window`, and its distance in metres.
  func hasEdge(near point: Coordinate, in window: Box, where test: (Coordinate, Double) -> Bool) -> Bool {
    guard box.overlaps(window) else { return false }
    let scale = point.metresPerDegree
    let unwrapped = point.unwrapped(near: (window.west + window.east) / 2)
    return bands.contains(from: window.south, to: window.north) { index in
      let edge = edge(at: index)
      guard edge.east >= window.west, edge.west <= window.east else { return false }
      let nearest = edge.nearestPoint(to: unwrapped, scale: scale)
      return window.contains(nearest) && test(nearest, point.distance(to: nearest))
    }
  }

  func crosses(_ other: Ring) -> Bool {
    guard box.overlaps(other.box) else { return false }
    return other.points.edges.contains { crosses($0) }
  }

  private func crosses(_ other: Edge) -> Bool {
    guard Box(around: [Box(other.from), Box(other.to)]).overlaps(box) else { return false }
    return bands.contains(from: other.south, to: other.north) { index in edge(at: index).crosses(other) }
  }
}

extension Coordinate {
  /// The same place, with its longitude moved by whole turns to within 180° of `reference`.
  fileprivate func unwrapped(near reference: Double) -> Coordinate {
    Coordinate(lat: lat, lon: reference + (lon - reference).remainder(dividingBy: 360))
  }

  func nearest(among candidates: [Coordinate]) -> Coordinate? {
    candidates.min { distance(to: $0) < distance(to: $1) }
  }
}
