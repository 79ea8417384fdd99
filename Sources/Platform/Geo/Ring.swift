import TocsinSupport

/// Finds, among many things with a range of latitudes, those near a latitude.
struct Bands: Sendable {
  private let south: Double, scale: Double
  private var members: [[Int32]]

  init(_ spans: [ClosedRange<Double>]) {
    south = spans.lazy.map(\.lowerBound).min() ?? 0
    let height = max(1e-9, (spans.lazy.map(\.upperBound).max() ?? 0) - south)
    // As many bands as keep the index within a few entries for each thing, however tall they are.
    let layers = max(1, spans.reduce(0) { $0 + $1.upperBound - $1.lowerBound } / height)
    members = Array(repeating: [], count: 1 + Int(Double(spans.count) / max(4, layers / 2)))
    scale = Double(members.count) / height
    for (index, span) in spans.enumerated() {
      for band in band(span.lowerBound)...band(span.upperBound) { members[band].append(Int32(index)) }
    }
  }

  private func band(_ lat: Double) -> Int { min(members.count - 1, Int(max(0, lat - south) * scale)) }

  subscript(lat: Double) -> [Int32] { members[band(lat)] }

  /// Whether `test` holds for one in the range. It may be asked about one several times.
  func contains(from south: Double, to north: Double, where test: (Int) -> Bool) -> Bool {
    (band(south)...band(north)).contains { members[$0].contains { test(Int($0)) } }
  }
}

/// A closed line whose edges are straight in degrees. Inside is whatever it winds around, so a ring that crosses
/// itself holds all its lobes and needs no repair.
package struct Ring: Sendable {
  /// The last is the first again.
  package let points: [Coordinate]
  let box: Box
  private let bands: Bands

  init(closed points: [Coordinate]) {
    (self.points, box) = (points, Box(around: points.lazy.map(Box.init)))
    bands = Bands(zip(points, points.dropFirst()).map { min($0.lat, $1.lat)...max($0.lat, $1.lat) })
  }

  /// Closes a line and cuts it at 180°. An edge takes the shorter way round. Empty if it encloses nothing.
  static func pieces(of line: [Coordinate]) -> [Ring] {
    guard let first = line.first else { return [] }
    let given = line.last == first ? line : line + [first]
    var points = [first]
    for var point in given.dropFirst() {
      point.lon += 360 * (((points.last?.lon ?? 0) - point.lon) / 360).rounded(.toNearestOrEven)
      points.append(point)
    }
    if let last = points.last, abs(last.lon - first.lon) > 180 || !hasArea(points) {
      // It goes round the world: along the edges of the map, or else round a pole.
      let pole: Double = points.reduce(0) { $0 + $1.lat } < 0 ? -90 : 90
      let followsEdges = zip(given, given.dropFirst()).contains { abs($0.lon - $1.lon) >= 359.999 }
      points =
        followsEdges || abs(last.lon - first.lon) < 180
        ? given : points + [Coordinate(lat: pole, lon: last.lon), Coordinate(lat: pole, lon: first.lon), first]
    }
    let (west, east) = (points.lazy.map(\.lon).min() ?? 0, points.lazy.map(\.lon).max() ?? 0)
    return [0.0, -360, 360, -720, 720].filter { west + $0 < 180 && east + $0 > -180 }
      .map { shift in clipped(clipped(points.map { Coordinate(lat: $0.lat, lon: $0.lon + shift) }, at: 180), at: -180) }
      .filter(hasArea).map(Ring.init)
  }

  private static func hasArea(_ points: [Coordinate]) -> Bool {
    guard let first = points.first, let second = points.first(where: { $0 != first }) else { return false }
    return points.contains { abs(side(of: $0, first, second)) > 1e-14 }
  }

  /// What lies on Greenwich's side of a meridian.
  private static func clipped(_ points: [Coordinate], at edge: Double) -> [Coordinate] {
    func isKept(_ point: Coordinate) -> Bool { edge > 0 ? point.lon <= edge : point.lon >= edge }
    var kept: [Coordinate] = []
    for (from, to) in zip(points, points.dropFirst()) {
      if isKept(from) { kept.append(from) }
      guard isKept(from) != isKept(to) else { continue }
      kept.append(Coordinate(lat: from.lat + (to.lat - from.lat) * (edge - from.lon) / (to.lon - from.lon), lon: edge))
    }
    return kept + kept.prefix(1)
  }

  /// Positive to the left of the line.
  private static func side(of point: Coordinate, _ from: Coordinate, _ to: Coordinate) -> Double {
    (to.lon - from.lon) * (point.lat - from.lat) - (point.lon - from.lon) * (to.lat - from.lat)
  }

  /// Nil on the line itself.
  func surrounds(_ point: Coordinate) -> Bool? {
    guard box.contains(point) else { return false }
    var winding = 0
    for index in bands[point.lat] {
      let (from, to) = (points[Int(index)], points[Int(index) + 1])
      guard point.lat >= min(from.lat, to.lat), point.lat <= max(from.lat, to.lat) else { continue }
      let side = Self.side(of: point, from, to)
      if side == 0, point.lon >= min(from.lon, to.lon), point.lon <= max(from.lon, to.lon) { return nil }
      if side > 0, from.lat <= point.lat, to.lat > point.lat { winding += 1 }
      if side < 0, to.lat <= point.lat, from.lat > point.lat { winding -= 1 }
    }
    return winding != 0
  }

  /// Of the whole line, for a point within a few kilometres.
  func nearestPoint(to point: Coordinate) -> Coordinate? {
    let scale = point.metresPerDegree
    return zip(points, points.dropFirst())
      .map {
        Self.nearestPoint(
          from: $0, to: $1, near: point.lat, $0.lon + (point.lon - $0.lon).remainder(dividingBy: 360), scale)
      }
      .min { point.distance(to: $0) < point.distance(to: $1) }
  }

  private static func nearestPoint(
    from: Coordinate, to: Coordinate, near lat: Double, _ lon: Double, _ scale: (north: Double, east: Double)
  ) -> Coordinate {
    let (x, y) = ((from.lon - lon) * scale.east, (from.lat - lat) * scale.north)
    let (dx, dy) = ((to.lon - from.lon) * scale.east, (to.lat - from.lat) * scale.north)
    let share = min(1, max(0, -(x * dx + y * dy) / max(1e-18, dx * dx + dy * dy)))
    return Coordinate(lat: from.lat + (to.lat - from.lat) * share, lon: from.lon + (to.lon - from.lon) * share)
  }

  /// Whether `test` holds for the nearest point of an edge that may lie within `window`, and its distance in metres.
  func hasEdge(near point: Coordinate, in window: Box, where test: (Coordinate, Double) -> Bool) -> Bool {
    guard box.overlaps(window) else { return false }
    let (scale, middle) = (point.metresPerDegree, (window.west + window.east) / 2)
    let lon = middle + (point.lon - middle).remainder(dividingBy: 360)
    return bands.contains(from: window.south, to: window.north) { index in
      let (from, to) = (points[index], points[index + 1])
      guard max(from.lon, to.lon) >= window.west, min(from.lon, to.lon) <= window.east else { return false }
      let nearest = Self.nearestPoint(from: from, to: to, near: point.lat, lon, scale)
      return window.contains(nearest) && test(nearest, point.distance(to: nearest))
    }
  }

  func crosses(_ other: Ring) -> Bool {
    box.overlaps(other.box)
      && zip(other.points, other.points.dropFirst()).contains { start, end in
        Box(around: [Box(start), Box(end)]).overlaps(box)
          && bands.contains(from: min(start.lat, end.lat), to: max(start.lat, end.lat)) { index in
            let (from, to) = (points[index], points[index + 1])
            return Self.side(of: start, from, to) * Self.side(of: end, from, to) < 0
              && Self.side(of: from, start, end) * Self.side(of: to, start, end) < 0
          }
      }
  }
}
