import TocsinDatabase
import TocsinGeo
import TocsinModel
import TocsinStore
import TocsinSupport

/// What a search needs of a place. The store holds the rest. It is a class, so that all lists of an index share it.
final class PlaceEntry: Sendable {
  static let columns: SQL = "id, name, lat, lon, reach, reference, site, building, floor, category, served"

  let id: Place.ID
  let name: String
  /// The name as it goes into a push.
  let pushName: Bytes
  let position: Coordinate
  /// Metres from the position to the farthest corner of the outline, and 0 for a point.
  let reach: Double
  let reference: String?
  let site: String?
  let building: String?
  let labels: PlaceLabels
  /// Folded. A group is served if all its words apply to someone.
  let groups: [[String]]

  init(_ row: Row) throws {
    id = try row["id"]
    name = try row["name"]
    pushName = DirectionsWording.pushName(name)
    position = try row.coordinate()
    reach = try row["reach"]
    reference = try row["reference"]
    site = try row["site"]
    building = try row["building"]
    labels = try PlaceLabels(site: site, building: building, floor: row["floor"], category: row["category"])
    groups = Self.groups(served: try row["served"])
  }

  private static func groups(served: String?) -> [[String]] {
    let groups = served?.folded.split(separator: ",") ?? []
    return groups.map { group in group.split(separator: "+").map(\.trimmed) }
  }

  /// Whether it comes before `other` in a list by name.
  func precedes(_ other: PlaceEntry) -> Bool { (name, id) < (other.name, other.id) }
}

extension Sequence<PlaceEntry> {
  /// Up to `count` of them, the nearest first.
  func nearest(_ count: Int, to point: Coordinate) -> [PlaceEntry] {
    let measured = map { (entry: $0, distance: point.distance(to: $0.position)) }
    let ranked = measured.sorted { left, right in
      left.distance == right.distance ? left.entry.precedes(right.entry) : left.distance < right.distance
    }
    return ranked.prefix(count).map(\.entry)
  }
}

extension Double {
  /// Metres within which a search finds every point.
  static let wholeEarth = 2e7
}
