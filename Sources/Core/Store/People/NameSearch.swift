import TocsinModel
import TocsinSupport

/// Parts of a name in any order, whatever their case and accents.
package struct NameSearch: Sendable {
  package static let anyone = NameSearch("")

  private static let wordLimit = 10
  private static let peopleAtOnce = 1000

  /// Folded.
  package let words: [String]
  private let text: String

  package init(_ text: String) {
    self.text = text.trimmed
    words = text.folded.split { $0.isWhitespace || $0 == "," }.prefix(Self.wordLimit).map(String.init)
  }

  /// The first of `candidates` who have such a name, or whose external id is the whole text.
  package func find(among candidates: [Person.ID], limit: Int, in transaction: AppTransaction) throws -> [Person] {
    guard !words.isEmpty else { return try transaction.people.all(candidates.prefix(limit)) }
    let byID = try transaction.identities.owner(of: PersonIdentity(externalID: text, app: nil))
    var found: [Person] = []
    for part in candidates.chunks(of: Self.peopleAtOnce) where found.count < limit {
      found += try transaction.people.all(part).filter { person in
        let name = person.name.folded.bytes
        return person.id == byID || words.allSatisfy { name.firstRange(of: $0.utf8) != nil }
      }
    }
    return Array(found.prefix(limit))
  }
}
