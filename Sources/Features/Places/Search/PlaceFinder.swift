import TocsinGeo
import TocsinModel
import TocsinStore

/// Finds places by where they are.
struct PlaceFinder: TransactionScoped {
  /// A building is known only by the places in it, and is as far away as the nearest of them.
  struct Building {
    let nearestPlace: PlaceEntry
    let distance: Double
  }

  /// Places of each kind whose shape is read to find those around a point.
  private static let candidateLimit = 200

  let transaction: AppTransaction
  let indexes: PlaceIndexCache

  /// The nearest first.
  func nearest(_ count: Int, of kind: String?, to origin: Coordinate, matching filter: PlaceFilter) throws
    -> [StoredPlace]
  {
    let entries = try indexes.current(of: kind, in: transaction).flatMap { index in
      index.gather { layer, isCurrent in layer.nearest(count, to: origin, matching: filter, where: isCurrent) }
    }
    return try transaction.places.all(entries.nearest(count, to: origin).map(\.id))
  }

  /// The places that serve one of the filter's groups, by name.
  func serving(_ count: Int, of kind: String?, matching filter: PlaceFilter) throws -> [StoredPlace] {
    let entries = try indexes.current(of: kind, in: transaction).flatMap { index in
      index.gather { layer, isCurrent in layer.serving(count, matching: filter, where: isCurrent) }
    }
    return try transaction.places.all(entries.sorted { $0.precedes($1) }.prefix(count).map(\.id))
  }

  /// The nearest first.
  func buildings(_ count: Int, near origin: Coordinate) throws -> [Building] {
    let entries = try indexes.current(of: nil, in: transaction).flatMap { index in
      index.gather { layer, isCurrent in layer.buildings.nearest(count, to: origin, where: isCurrent) }
    }
    // A building can have places of several kinds, and in several layers.
    var seen = Set<BuildingIndex.Name?>()
    let nearest = entries.nearest(entries.count, to: origin).filter { seen.insert(BuildingIndex.Name(of: $0)).inserted }
    return nearest.prefix(count).map { Building(nearestPlace: $0, distance: origin.distance(to: $0.position)) }
  }

  /// The place whose outline a visitor is looking at.
  func place(of kind: String?, facedFrom visitor: Coordinate, heading: Double) throws -> StoredPlace? {
    let near = try candidates(of: kind, within: Facing.range + Facing.widestPath, of: visitor, onlyOutlines: true)
    let faced = Facing.choose(among: try transaction.places.shapes(of: near), from: visitor, heading: heading)
    return try faced.map(transaction.places.get)
  }

  /// The other places with a guide that stand inside an outline, by name.
  func exhibits(in enclosure: StoredPlace) throws -> [StoredPlace] {
    guard let outline = enclosure.outline else { return [] }
    let reach = outline.polygons.flatMap(\.shell.points).map(enclosure.position.distance).max() ?? 0
    let near = try transaction.places.all(
      candidates(of: nil, within: reach, of: enclosure.position, onlyOutlines: false))
    let inside = near.filter { $0.id != enclosure.id && $0.hasGuide && outline.contains($0.position) }
    return inside.sorted { ($0.name, $0.id) < ($1.name, $1.id) }
  }

  /// The places that may come within `metres` of a point. Only their shapes tell for certain.
  func candidates(of kind: String?, within metres: Double, of point: Coordinate, onlyOutlines: Bool) throws
    -> [Place.ID]
  {
    try indexes.current(of: kind, in: transaction).flatMap { index -> [Place.ID] in
      let entries = index.gather { layer, isCurrent in layer.reaching(point, within: metres, where: isCurrent) }
      let wanted = entries.filter { !onlyOutlines || $0.reach > 0 }
      return wanted.nearest(Self.candidateLimit, to: point).map(\.id)
    }
  }
}
