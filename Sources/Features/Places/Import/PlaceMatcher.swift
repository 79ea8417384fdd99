import TocsinGeo
import TocsinModel
import TocsinSupport

/// Finds the stored place that each place of a file is a new version of. Cities number their places from 1, so a
/// reference alone is not enough.
struct PlaceMatcher {
  /// From the surest to the boldest. Each rule is tried for all places before the next.
  private enum Rule: CaseIterable {
    case unchanged, sameReference, sameNameNearby, sameSpot, uniqueName
  }

  // Metres by which a place may have moved, under each rule.
  private static let sameSpotRange = 1.0
  private static let sameNameRange = 10.0
  private static let uniqueNameRange = 250.0
  private static let sameReferenceRange = 2000.0

  private let index: PlaceIndex
  private var byReference: [String: [PlaceEntry]] = [:]
  private let byName: [String: [PlaceEntry]]
  private var nameCountsInFile: [String: Int] = [:]
  /// The stored places that are matched already.
  private var taken = Set<Place.ID>()

  /// One for each of `places`, and nil for a new one.
  static func matches(for places: [Place], in index: PlaceIndex) -> [Place.ID?] {
    var matcher = PlaceMatcher(places, index: index)
    var matches = [Place.ID?](repeating: nil, count: places.count)
    for rule in Rule.allCases {
      for row in places.indices where matches[row] == nil {
        guard let entry = matcher.match(for: places[row], by: rule) else { continue }
        matcher.taken.insert(entry.id)
        matches[row] = entry.id
      }
    }
    return matches
  }

  private init(_ places: [Place], index: PlaceIndex) {
    self.index = index
    let entries = index.entries
    byName = Dictionary(grouping: entries, by: \.name)
    for entry in entries {
      if let reference = entry.reference { byReference[reference, default: []].append(entry) }
    }
    for place in places {
      nameCountsInFile[place.name, default: 0] += 1
    }
  }

  private func match(for place: Place, by rule: Rule) -> PlaceEntry? {
    let name = place.name
    let reference = place.details.reference
    switch rule {
    case .unchanged:
      return nearest(to: place, within: Self.sameSpotRange) { $0.name == name && $0.reference == reference }
    case .sameReference:
      guard let reference else { return nil }
      return byReference[reference]?.first { entry in
        isFree(entry, onSiteOf: place) && place.position.distance(to: entry.position) < Self.sameReferenceRange
      }
    case .sameNameNearby:
      return nearest(to: place, within: Self.sameNameRange) { $0.name == name }
    case .sameSpot:
      return nearest(to: place, within: Self.sameSpotRange) { _ in true }
    case .uniqueName:
      guard place.details.name != nil, nameCountsInFile[name] == 1, byName[name]?.count == 1 else { return nil }
      return byName[name]?.first { entry in
        isFree(entry, onFloorOf: place) && place.position.distance(to: entry.position) < Self.uniqueNameRange
      }
    }
  }

  private func nearest(to place: Place, within metres: Double, where isWanted: (PlaceEntry) -> Bool)
    -> PlaceEntry?
  {
    index.nearest(to: place.position, within: metres) { isWanted($0) && isFree($0, onFloorOf: place) }
  }

  private func isFree(_ entry: PlaceEntry, onSiteOf place: Place) -> Bool {
    !taken.contains(entry.id) && Self.agrees(place.details.site, with: entry.labels.site)
  }

  private func isFree(_ entry: PlaceEntry, onFloorOf place: Place) -> Bool {
    isFree(entry, onSiteOf: place) && Self.agrees(place.details.building, with: entry.labels.building)
      && Self.agrees(place.details.floor, with: entry.labels.floor)
  }

  /// A text that either side lacks contradicts nothing.
  private static func agrees(_ text: String?, with label: String?) -> Bool {
    guard let text, let label else { return true }
    return text.folded == label
  }
}
