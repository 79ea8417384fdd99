extension Ring {
  /// An edge that spans this many degrees of longitude runs along the map from one side to the other.
  private static let widthOfMap = 359.999
  /// Three points whose `Edge.side` is within this many square degrees of zero count as being in line.
  private static let smallestArea = 1e-14
  /// A line may reach up to two turns beyond either side of the map. These shifts, in degrees, bring each part onto it.
  private static let shifts: [Double] = [0, -360, 360, -720, 720]

  /// Closes a line and cuts it at 180°. An edge takes the shorter way round. A line with no area has no pieces.
  static func pieces(of line: [Coordinate]) -> [Ring] {
    guard let first = line.first else { return [] }
    let closed = line.last == first ? line : line + [first]
    let outline = flatOutline(of: closed)
    let west = outline.lazy.map(\.lon).min() ?? 0
    let east = outline.lazy.map(\.lon).max() ?? 0
    var pieces: [Ring] = []
    for shift in shifts {
      guard west + shift < 180, east + shift > -180 else { continue }
      let shifted = outline.map { Coordinate(lat: $0.lat, lon: $0.lon + shift) }
      let onMap = clipped(clipped(shifted, at: 180), at: -180)
      if hasArea(onMap) { pieces.append(Ring(closed: onMap)) }
    }
    return pieces
  }

  /// A closed line as an outline on a flat map that goes on beyond 180°.
  private static func flatOutline(of closed: [Coordinate]) -> [Coordinate] {
    let points = withoutJumps(closed)
    guard let first = points.first, let last = points.last else { return points }
    let gapBetweenEnds = abs(last.lon - first.lon)
    guard gapBetweenEnds > 180 || !hasArea(points) else { return points }

    // The line goes round the world: along the sides of the map, or else round a pole.
    let followsSidesOfMap = closed.edges.contains { abs($0.from.lon - $0.to.lon) >= widthOfMap }
    if followsSidesOfMap || gapBetweenEnds < 180 { return closed }
    let summedLatitudes = points.reduce(0) { sum, point in sum + point.lat }
    let pole: Double = summedLatitudes < 0 ? -90 : 90
    let wayBack = [Coordinate(lat: pole, lon: last.lon), Coordinate(lat: pole, lon: first.lon), first]
    return points + wayBack
  }

  /// Moves each longitude by whole turns to within 180° of the one before it.
  private static func withoutJumps(_ line: [Coordinate]) -> [Coordinate] {
    var points = line
    for index in points.indices.dropFirst() {
      let jump = points[index - 1].lon - points[index].lon
      let turns = (jump / 360).rounded(.toNearestOrEven)
      points[index].lon += 360 * turns
    }
    return points
  }

  private static func hasArea(_ points: [Coordinate]) -> Bool {
    guard let first = points.first, let second = points.first(where: { $0 != first }) else { return false }
    let edge = Edge(from: first, to: second)
    return points.contains { abs(edge.side(of: $0)) > smallestArea }
  }

  /// The part of a closed line that lies on Greenwich's side of a meridian.
  private static func clipped(_ points: [Coordinate], at meridian: Double) -> [Coordinate] {
    func isKept(_ point: Coordinate) -> Bool { meridian > 0 ? point.lon <= meridian : point.lon >= meridian }
    var kept: [Coordinate] = []
    for edge in points.edges {
      if isKept(edge.from) { kept.append(edge.from) }
      if isKept(edge.from) != isKept(edge.to) { kept.append(edge.point(onMeridian: meridian)) }
    }
    if let first = kept.first { kept.append(first) }
    return kept
  }
}
