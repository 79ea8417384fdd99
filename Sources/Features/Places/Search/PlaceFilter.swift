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

  func admits(_ entry: PlaceIndex.Entry) -> Bool {
    func matches(_ wanted: String?, _ label: String?) -> Bool { wanted == nil || wanted == label }
    guard matches(labels.site, entry.labels.site), matches(labels.building, entry.labels.building),
      matches(labels.floor, entry.labels.floor), matches(labels.category, entry.labels.category)
    else { return false }
    return words.isEmpty || entry.groups.contains { group in group.allSatisfy(words.contains) }
  }
}
