import Alerts
import TocsinDatabase
import TocsinGeo

/// Which outline a visitor is looking at.
enum Facing {
  /// Metres from an outline within which a visitor is at it, and degrees by which a heading may miss it.
  static let range = 35.0, tolerance = 60.0
  /// Metres between two outlines that still have one path between them.
  static let widestPath = 70.0

  static func choose(among outlines: [(id: Int64, area: Area)], from visitor: Coordinate, heading: Double) -> Int64? {
    let edges = outlines.compactMap { outline in
      outline.area.nearestEdge(to: visitor).map { (id: outline.id, area: outline.area, point: $0) }
    }
    .sorted { visitor.distance(to: $0.point) < visitor.distance(to: $1.point) }
    guard let near = edges.first, visitor.distance(to: near.point) <= range else { return nil }
    let outward = outward(from: near.point, of: near.area, visitor: visitor)
    // The next outline along the same side can be nearer than the one across the path.
    let across = edges.dropFirst().first {
      (0.5...widestPath).contains(near.point.distance(to: $0.point))
        && isNear(near.point.bearing(to: $0.point), outward)
    }
    let away = across.map { near.point.bearing(to: $0.point) } ?? outward
    return isNear(heading, away + 180) ? near.id : isNear(heading, away) ? across?.id : nil
  }

  /// The bearing from a point of an edge onto the path. Noise can put the visitor inside, or on the line itself.
  private static func outward(from edge: Coordinate, of area: Area, visitor: Coordinate) -> Double {
    let steps = [(0.0, 0.0), (1, 0), (0, 1), (-1, 0), (0, -1)].map { visitor.moved(north: $0, east: $1) }
    for step in steps {
      guard let foot = area.nearestEdge(to: step), foot.distance(to: step) > 0.05 else { continue }
      return area.contains(step) ? step.bearing(to: foot) : foot.bearing(to: step)
    }
    return edge.bearing(to: visitor)
  }

  private static func isNear(_ one: Double, _ other: Double) -> Bool {
    abs((one - other).remainder(dividingBy: 360)) <= tolerance + 0.01
  }
}

extension Books {
  /// The ids of up to 200 places of each kind that may come within `metres` of a point.
  func candidates(of kind: String?, within metres: Double, of point: Coordinate, onlyOutlines: Bool) throws -> [Int64] {
    try catalogues(of: kind).filter { !onlyOutlines || $0.reach > 0 }.flatMap { catalogue in
      catalogue.index.nearest(200, to: point, within: catalogue.reach + metres) { index in
        let entry = catalogue.entries[index]
        return (!onlyOutlines || entry.reach > 0) && point.distance(to: entry.position) <= entry.reach + metres
      }.map { catalogue.entries[$0].id }
    }
  }

  func facing(_ heading: Double, from visitor: Coordinate, kind: String?) throws -> Int64? {
    let near = try candidates(of: kind, within: Facing.range + Facing.widestPath, of: visitor, onlyOutlines: true)
    let outlines = try db.all("SELECT id, outline FROM places WHERE id \(in: near)") {
      (id: $0.int64(0), area: try $0.area(1))
    }
    return Facing.choose(among: outlines, from: visitor, heading: heading)
  }
}
