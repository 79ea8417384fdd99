import TocsinGeo
import TocsinModel
import TocsinStore

/// Finds places by where they are.
struct PlaceFinder: TransactionScoped {
  /// A building is known only by the places in it, and is as far away as the nearest of them.
  struct Building {
    let nearestPlace: PlaceIndex.Entry
    let distance: Double
  }

  private struct BuildingName: Hashable {
    let site: String?
    let building: String
  }

  private struct Ranked: Comparable {
    let distance: Double
    let name: String
    let id: Place.ID

    static func < (left: Ranked, right: Ranked) -> Bool {
      (left.distance, left.name, left.id) < (right.distance, right.name, right.id)
    }
  }

  /// Places of each kind whose shape is read to find those around a point.
  private static let candidateLimit = 200

  let transaction: AppTransaction
  let indexes: PlaceIndexCache

  /// The nearest first, or by name where there is no `origin`.
  func nearest(_ count: Int, of kind: String?, to origin: Coordinate?, matching filter: PlaceFilter) throws
    -> [StoredPlace]
  {
    var entries: [PlaceIndex.Entry] = []
    for index in try indexes.current(of: kind, in: transaction) {
      if let origin {
        entries += index.nearest(count, to: origin, where: filter.admits)
      } else {
        entries += index.entries.filter(filter.admits)
      }
    }
    let ranked = entries.map { Ranked(distance: origin?.distance(to: $0.position) ?? 0, name: $0.name, id: $0.id) }
    return try transaction.places.all(ranked.sorted().prefix(count).map(\.id))
  }

  /// The nearest first.
  func buildings(_ count: Int, near origin: Coordinate) throws -> [Building] {
    var buildings: [BuildingName: Building] = [:]
    for entry in try indexes.current(of: nil, in: transaction).lazy.flatMap(\.entries) {
      guard let building = entry.labels.building else { continue }
      let name = BuildingName(site: entry.labels.site, building: building)
      let distance = origin.distance(to: entry.position)
      if distance < buildings[name]?.distance ?? .infinity {
        buildings[name] = Building(nearestPlace: entry, distance: distance)
      }
    }
    return Array(buildings.values.sorted { $0.distance < $1.distance }.prefix(count))
  }

  /// The place whose outline a visitor is looking at.
  func place(of kind: String?, facedFrom visitor: Coordinate, heading: Double) throws -> StoredPlace? {
    let near = try candidates(of: kind, within: Facing.range + Facing.widestPath, of: visitor, onlyOutlines: true)
    let faced = Facing.choose(among: try transaction.places.shapes(of: near), from: visitor, heading: heading)
    return try faced.map(transaction.places.get)
  }

  /// The places that may come within `metres` of a point. Only their shapes tell for certain.
  func candidates(of kind: String?, within metres: Double, of point: Coordinate, onlyOutlines: Bool) throws
    -> [Place.ID]
  {
    var found: [PlaceIndex.Entry] = []
    for index in try indexes.current(of: kind, in: transaction) where !onlyOutlines || index.reach > 0 {
      found += index.nearest(Self.candidateLimit, to: point, within: index.reach + metres) { entry in
        guard !onlyOutlines || entry.reach > 0 else { return false }
        return point.distance(to: entry.position) <= entry.reach + metres
      }
    }
    return found.map(\.id)
  }
}
