import TocsinGeo
import TocsinStore
import TocsinSupport

/// The places of one kind in memory, as of one version. It holds what a search needs, and the store holds the rest.
final class PlaceIndex: Sendable {
  struct Entry {
    let id: Place.ID
    let name: String
    let position: Coordinate
    /// Metres from the position to the farthest corner of the outline, and 0 for a point.
    let reach: Double
    let reference: String?
    let site: String?
    let building: String?
    let labels: PlaceLabels
    /// Folded. A group is served if all its words apply to someone.
    let groups: [[String]]
  }

  let kind: String
  let version: String
  let entries: [Entry]
  /// It finds entries by their number in `entries`.
  let points: PointIndex
  /// The largest reach of any entry.
  let reach: Double
  /// Each entry's name as it goes into a push.
  let pushNames: [Bytes]

  init(kind: String, version: String, entries: [Entry]) {
    self.kind = kind
    self.version = version
    self.entries = entries
    points = PointIndex(entries.map(\.position))
    reach = entries.lazy.map(\.reach).max() ?? 0
    pushNames = entries.map { DirectionsWording.pushName($0.name) }
  }

  /// Up to `count` wanted entries, the nearest first.
  func nearest(_ count: Int, to point: Coordinate, within metres: Double = .wholeEarth, where isWanted: (Entry) -> Bool)
    -> [Entry]
  {
    let numbers = points.nearest(count, to: point, within: metres) { isWanted(entries[$0]) }
    return numbers.map { entries[$0] }
  }
}

extension Double {
  /// Metres within which a search finds every point.
  static let wholeEarth = 2e7
}

/// The newest index of each kind that one server has read.
final class PlaceIndexCache: Sendable {
  private let byKind = Mutex<[String: PlaceIndex]>([:])

  /// The index of one kind or of each, as the transaction sees it. A kind with no places has none.
  func current(of kind: String?, in transaction: AppTransaction) throws -> [PlaceIndex] {
    try transaction.placeKinds.versions(of: kind).map { stored in
      if let known = byKind.withLock({ $0[stored.kind] }), known.version == stored.version { return known }
      let entries = try transaction.places.indexEntries(of: stored.kind)
      let index = PlaceIndex(kind: stored.kind, version: stored.version, entries: entries)
      byKind.withLock { $0[stored.kind] = index }
      return index
    }
  }
}
