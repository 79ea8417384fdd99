import TocsinSupport

/// Finds topics that differ only in case or accents. They are separate topics, which nobody means them to be.
struct TopicSpellings: Sendable {
  /// Topics that are compared, and groups of them that are pointed out.
  static let limit = 10_000
  private static let noteLimit = 10

  private var spellingsByFolded: [String: Set<String>] = [:]
  private var inFile = Set<String>()

  mutating func addFromFile(_ topics: Set<String>) {
    for topic in topics where inFile.count < Self.limit && inFile.insert(topic).inserted {
      spellingsByFolded[topic.folded, default: []].insert(topic)
    }
  }

  /// - Parameter known: The topics that exist already.
  func notes(beside known: [String]) -> [String] {
    var groups = spellingsByFolded
    for topic in known { groups[topic.folded]?.insert(topic) }
    let lists = groups.values.filter { $0.count > 1 }.map { $0.sorted().map(\.quoted).joined(separator: " and ") }
    return lists.sorted().prefix(Self.noteLimit).map { list in
      "The topics \(list) are not the same, and an alert to one misses the people of another. Spell them alike."
    }
  }
}
