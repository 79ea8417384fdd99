import TocsinDatabase
import TocsinModel
import TocsinStore
import TocsinSupport

/// What someone has written to the operator. It is tied to no account and no device.
struct Feedback: Encodable, Sendable, PubliclyIdentified {
  typealias ID = RowID<Feedback>
  static let publicIDKind = PublicIDKind(27, noun: "feedback")

  var id = ID.lowest
  let text: String
  /// How to answer them, in their own words.
  @Nullable var contact: String?
  /// What the app knows of its browser and its last errors.
  @Nullable var details: String?
  let time: Instant
}

extension AppTransaction {
  var feedback: FeedbackStore { FeedbackStore(transaction: self) }
}

struct FeedbackStore: TransactionScoped {
  /// Anyone can write, so only this many can wait.
  private static let limit = 1000
  /// Seconds without feedback after which the next is announced.
  private static let quietSpell = 86400.0

  let transaction: AppTransaction

  /// - Returns: Whether it is the first of the last day, so that a flood makes one notice.
  func add(_ feedback: Feedback) throws -> Bool {
    guard try sql.count("SELECT COUNT(*) FROM feedback") < Self.limit else {
      throw Problem.conflict(
        "\(Self.limit.grouped) messages wait for the operator, which is the limit.", code: "too_many")
    }
    let isFirst = try !sql.exists("SELECT 1 FROM feedback WHERE at > \(now - Self.quietSpell)")
    try sql.run(
      """
      INSERT INTO feedback (text, contact, details, at)
      VALUES (\(feedback.text), \(feedback.contact), \(feedback.details), \(feedback.time))
      """)
    return isFirst
  }

  /// Newest first.
  func list(before: Feedback.ID, limit: Int) throws -> [Feedback] {
    try sql.all(
      "SELECT id, text, contact, details, at FROM feedback WHERE id < \(before) ORDER BY id DESC LIMIT \(limit)"
    ) { row in
      try Feedback(id: row["id"], text: row["text"], contact: row["contact"], details: row["details"], time: row["at"])
    }
  }

  func remove(_ id: Feedback.ID) throws {
    guard try sql.run("DELETE FROM feedback WHERE id = \(id)") == 1 else { throw Problem.notFound("feedback") }
  }

  func prune(before cutoff: Instant) throws {
    try sql.run("DELETE FROM feedback WHERE at < \(cutoff)")
  }
}
