import TocsinFormats
import TocsinStore
import TocsinSupport

/// Joins each topic of a file to one that differs only in case, whether that is stored or came earlier in the file.
/// Otherwise an alert to `staff` would miss those whose row says `Staff`.
package struct TopicSpellings: Sendable {
  /// Stored topics that are compared, and as many again of the file's.
  private static let limit = 200_000
  private static let noteLimit = 10

  /// What each spelling that has been seen stands for.
  private var spellings: [String: String] = [:]
  private var byLowerCase: [String: String] = [:]
  private var namedInFile = Set<String>()

  package init(in transaction: AppTransaction) throws {
    // Of two stored spellings, the one in lower case takes a third.
    for topic in try transaction.topics.names(limit: Self.limit).sorted() {
      spellings[topic] = topic
      byLowerCase[topic.lowercased()] = topic
    }
  }

  /// The topics of one row, without a word that stands for none.
  package mutating func joined(_ topics: some Sequence<String>) -> Set<String> {
    Set(topics.filter { !EmptyCell.isMark($0) }.sorted().map { spelling(of: $0) })
  }

  private mutating func spelling(of topic: String) -> String {
    let chosen = spellings[topic] ?? byLowerCase[topic.lowercased()] ?? topic
    if namedInFile.count < Self.limit, namedInFile.insert(topic).inserted {
      spellings[topic] = chosen
      if byLowerCase[topic.lowercased()] == nil { byLowerCase[topic.lowercased()] = chosen }
    }
    return chosen
  }

  package var notes: [String] { Array(joinings.prefix(Self.noteLimit) + lookalikes.prefix(Self.noteLimit)) }

  private var joinings: [String] {
    namedInFile.filter { spellings[$0] != $0 }.sorted().map { topic in
      "The topic \(topic.quoted) was read as \(spellings[topic, default: topic].quoted)."
    }
  }

  /// Topics that stay apart although they differ only in accents, or were stored in two cases.
  private var lookalikes: [String] {
    let inFile = Set(namedInFile.map(\.folded))
    let groups = Dictionary(grouping: Set(spellings.values), by: \.folded).filter { inFile.contains($0.key) }
    let lists = groups.values.filter { $0.count > 1 }.map { $0.sorted().map(\.quoted).joined(separator: " and ") }
    return lists.sorted().map { list in
      "The topics \(list) are not the same, and an alert to one misses the people of another. Spell them alike."
    }
  }
}
