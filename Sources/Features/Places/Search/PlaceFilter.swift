import TocsinFormats
import TocsinSupport

/// The texts by which places are sorted into sets, folded so that case and accents make no difference.
struct PlaceLabels: Sendable {
  let site: String?
  let building: String?
  let floor: String?
  let category: String?

  init(site: String?, building: String?, floor: String?, category: String?) {
    self.site = site?.folded
    self.building = building?.folded
    self.floor = floor?.folded
    self.category = category?.folded
  }

  var tags: [PlaceTag] {
    let all = [
      site.map(PlaceTag.site), building.map(PlaceTag.building), floor.map(PlaceTag.floor),
      category.map(PlaceTag.category),
    ]
    return all.compactMap { $0 }
  }
}

/// A heading under which an index lists places, so that a filter need not test all of them.
enum PlaceTag: Hashable {
  case site(String)
  case building(String)
  case floor(String)
  case category(String)
  /// The first word of a group. It is nil for a group without words, which serves everyone.
  case groupWord(String?)

  init(group: [String]) { self = .groupWord(group.first) }
}

/// What a search for places asks for, beside the kind.
struct PlaceFilter: Sendable {
  private let labels: PlaceLabels
  /// The folded words that apply to whoever asks.
  private let words: [String]

  init(_ query: Field) throws {
    func text(_ name: String) throws -> String? {
      try query[name]?.string(limit: 200).trimmed
    }
    labels = try PlaceLabels(
      site: text("site"), building: text("building"), floor: text("floor"), category: text("category"))
    words = try ["group", "role", "insurance"].compactMap(text).map(\.folded)
  }

  /// A place that serves whoever asks has one of these.
  var groupTags: [PlaceTag] { words.map { .groupWord($0) } + [.groupWord(nil)] }

  /// A place that the filter admits has a tag of each of these lists.
  var requiredTags: [[PlaceTag]] {
    let ofLabels = labels.tags.map { [$0] }
    return words.isEmpty ? ofLabels : ofLabels + [groupTags]
  }

  func admits(_ entry: PlaceEntry) -> Bool {
    func matches(_ wanted: String?, _ label: String?) -> Bool { wanted == nil || wanted == label }
    guard matches(labels.site, entry.labels.site), matches(labels.building, entry.labels.building),
      matches(labels.floor, entry.labels.floor), matches(labels.category, entry.labels.category)
    else { return false }
    return words.isEmpty || entry.groups.contains { group in group.allSatisfy(words.contains) }
  }
}
