import TocsinGeo

/// The buildings of some places. A search passes over a building that is too far away without a look at its places.
struct BuildingIndex: Sendable {
  /// Folded. Two sites may each have a building of one name.
  struct Name: Hashable {
    let site: String?
    let building: String

    init?(of place: PlaceEntry) {
      guard let building = place.labels.building else { return nil }
      site = place.labels.site
      self.building = building
    }
  }

  private final class Building: Sendable {
    /// Up to so many places are each measured, which saves the memory of a tree.
    private static let fewPlaces = 8

    let anchor: Coordinate
    /// Metres from the anchor to the farthest place.
    let reach: Double
    private let places: [PlaceEntry]
    private let points: PointIndex?

    init?(_ places: [PlaceEntry]) {
      guard let anchor = places.first?.position else { return nil }
      self.anchor = anchor
      self.places = places
      reach = places.lazy.map { anchor.straightDistance(to: $0.position) }.max() ?? 0
      points = places.count > Self.fewPlaces ? PointIndex(places.map(\.position)) : nil
    }

    func nearestPlace(to point: Coordinate, within metres: Double, where isWanted: (PlaceEntry) -> Bool) -> Match? {
      func match(_ place: PlaceEntry) -> Match {
        Match(place: place, distance: point.straightDistance(to: place.position))
      }
      guard let points else {
        return places.filter(isWanted).map(match).min { $0.distance < $1.distance }
      }
      let found = points.nearest(to: point, within: metres) { isWanted(places[$0]) }
      return found.map { match(places[$0]) }
    }
  }

  private struct Match {
    let place: PlaceEntry
    let distance: Double
  }

  private let buildings: [Building]
  private let anchors: PointIndex

  init(_ places: [PlaceEntry]) {
    var placesByName: [Name: [PlaceEntry]] = [:]
    for place in places {
      if let name = Name(of: place) { placesByName[name, default: []].append(place) }
    }
    // In order of id, so that every node chooses alike among buildings that are equally far away.
    buildings = placesByName.values.sorted { $0[0].id < $1[0].id }.compactMap(Building.init)
    anchors = PointIndex(buildings.map(\.anchor), reaches: buildings.map(\.reach))
  }

  /// The nearest wanted place of each of the `count` nearest buildings.
  func nearest(_ count: Int, to point: Coordinate, where isWanted: (PlaceEntry) -> Bool) -> [PlaceEntry] {
    var found: [Match] = []
    var range = Double.wholeEarth
    anchors.visit(reaching: point, within: range) { number in
      guard let match = buildings[number].nearestPlace(to: point, within: range, where: isWanted) else { return range }
      let lastNearer = found.lastIndex { $0.distance <= match.distance } ?? -1
      found.insert(match, at: lastNearer + 1)
      if found.count > count { found.removeLast() }
      if found.count == count, let furthest = found.last { range = furthest.distance }
      return range
    }
    return found.map(\.place)
  }
}
