import TocsinDatabase
import TocsinFormats
import TocsinModel
import TocsinSupport

/// The parts of an alert and its newest revision that are stored as JSON. They can take a megabyte, and they never
/// change, except that the words of a personal alert can be erased.
struct AlertDocuments: Sendable {
  static let columns: SQL = "r.content, r.audience, r.escalation, a.repetition"

  let content: Content
  let audience: Audience
  let escalation: Audience?
  let repetition: Repetition?

  init(_ row: Row) throws {
    content = Content(stored: try row["content"])
    audience = try row["audience"]
    escalation = try row["escalation"]
    repetition = try row.decodedIfPresent("repetition")
  }
}

/// Keeps the documents of the alerts that were read last, so that a crowd which answers an alert, lists it or walks into
/// its area has it parsed once.
enum AlertDocumentCache {
  /// The nonce is random, so it tells apart the revisions of two databases, and one that was rolled back from the next
  /// with its id.
  private struct Key: Hashable {
    let revision: Revision.ID
    let nonce: Bytes

    init(_ row: Row) throws {
      revision = try row["id"]
      nonce = try row["nonce"]
    }
  }

  /// Bytes of stored JSON.
  private static let sizeLimit = 32 << 20
  /// Bytes that an entry takes however short its JSON is.
  private static let overhead = 2048

  private static let cache = BoundedCache<Key, AlertDocuments>(costLimit: sizeLimit)

  /// - Parameter row: It needs only `Alert.stateColumns`.
  static func known(for row: Row) throws -> AlertDocuments? {
    cache[try Key(row)]
  }

  /// Parses the documents of a row, and keeps them unless they are personal.
  static func read(_ row: Row) throws -> AlertDocuments {
    let documents = try AlertDocuments(row)
    let isPersonal: Bool = try row["is_personal"]
    guard !isPersonal else { return documents }
    var size = overhead
    for column in ["content", "audience", "escalation", "repetition"] {
      let stored: Bytes? = try row[column]
      size += stored?.count ?? 0
    }
    cache.insert(documents, for: try Key(row), cost: size)
    return documents
  }
}
