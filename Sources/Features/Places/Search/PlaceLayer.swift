import TocsinGeo
import TocsinModel

/// Some places of one kind, arranged for each sort of search. It never changes.
final class PlaceLayer: Sendable {
  /// Metres by which a search looks further than asked, since the tree measures in straight lines.
  private static let slack = 1.0

  let entries: [PlaceEntry]
  /// The places whose entries in older layers no longer count.
  let replaced: Set<Place.ID>
  let ids: Set<Place.ID>
  let buildings: BuildingIndex
  /// It finds entries by their number in `entries`.
  private let points: PointIndex
  /// The entries under the word of a group are in order of name.
  private let entriesByTag: [PlaceTag: [PlaceEntry]]

  init(_ entries: [PlaceEntry], replacing replaced: Set<Place.ID> = []) {
    self.entries = entries
    self.replaced = replaced
    ids = Set(entries.lazy.map(\.id))
    buildings = BuildingIndex(entries)
    points = PointIndex(entries.map(\.position), reaches: entries.map(\.reach))
    var entriesByTag: [PlaceTag: [PlaceEntry]] = [:]
    for entry in entries {
      for tag in entry.labels.tags { entriesByTag[tag, default: []].append(entry) }
    }
    for entry in entries.filter({ !$0.groups.isEmpty }).sorted(by: { $0.precedes($1) }) {
      for tag in Set(entry.groups.map(PlaceTag.init(group:))) { entriesByTag[tag, default: []].append(entry) }
    }
    self.entriesByTag = entriesByTag
  }

  /// A measure of the work of building it again.
  var size: Int { max(entries.count, replaced.count) }

  func nearest(to point: Coordinate, within metres: Double, where isWanted: (PlaceEntry) -> Bool) -> PlaceEntry? {
    let found = points.nearest(to: point, within: metres) { isWanted(entries[$0]) }
    return found.map { entries[$0] }
  }

  /// Up to `count` wanted entries that the filter admits, the nearest first.
  ///
  /// The tree soon finds what is common near the point. For what is rare or far away, the filter's own list is shorter.
  func nearest(_ count: Int, to point: Coordinate, matching filter: PlaceFilter, where isWanted: (PlaceEntry) -> Bool)
    -> [PlaceEntry]
  {
    func isMatch(_ entry: PlaceEntry) -> Bool { isWanted(entry) && filter.admits(entry) }
    let shortest = filter.requiredTags.min { listedCount(under: $0) < listedCount(under: $1) }
    let testLimit = shortest.map(listedCount) ?? .max
    let found = points.nearest(count, to: point, within: .wholeEarth, testingAtMost: testLimit) { isMatch(entries[$0]) }
    if let found { return found.map { entries[$0] } }
    let listed = (shortest ?? []).flatMap { entriesByTag[$0] ?? [] }
    var seen = Set<Place.ID>()
    let matches = listed.filter { isMatch($0) && seen.insert($0.id).inserted }
    return matches.nearest(count, to: point)
  }

  private func listedCount(under tags: [PlaceTag]) -> Int {
    tags.reduce(0) { sum, tag in sum + (entriesByTag[tag]?.count ?? 0) }
  }

  /// Wanted entries that serve one of the filter's groups. The first `count` by name are among them.
  func serving(_ count: Int, matching filter: PlaceFilter, where isWanted: (PlaceEntry) -> Bool) -> [PlaceEntry] {
    var found: [Place.ID: PlaceEntry] = [:]
    for tag in filter.groupTags {
      var taken = 0
      for entry in entriesByTag[tag] ?? [] where isWanted(entry) && filter.admits(entry) {
        found[entry.id] = entry
        taken += 1
        if taken == count { break }
      }
    }
    return Array(found.values)
  }

  /// The wanted entries whose reach comes within `metres` of a point.
  func reaching(_ point: Coordinate, within metres: Double, where isWanted: (PlaceEntry) -> Bool) -> [PlaceEntry] {
    var found: [PlaceEntry] = []
    let range = metres + Self.slack
    points.visit(reaching: point, within: range) { number in
      let entry = entries[number]
      if isWanted(entry), point.distance(to: entry.position) <= entry.reach + metres { found.append(entry) }
      return range
    }
    return found
  }
}
