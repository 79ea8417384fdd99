import TocsinFormats
import TocsinModel
import TocsinStore
import TocsinSupport

/// An alert as publishers see it: its facts, and beside them all that it says.
///
/// It is written by hand, since it answers every alert that is published. `JSONEncoder` would take a fifth of all the
/// processor time that a small alert costs.
package struct AlertAnswer: Encodable, Sendable {
  private let alert: Alert
  private let now: Instant
  private let ids: PublicIDs

  package init(_ alert: Alert, in transaction: AppTransaction) {
    self.alert = alert
    now = transaction.now
    ids = transaction.ids
  }

  package func json() throws -> JSON {
    let revision = alert.revision
    var counts = revision.counts.json
    counts["acknowledged"] = alert.acknowledged.json
    let repetition = try alert.repetition.map { try JSON(parsing: JSONCoding.answer($0, ids: ids)) }
    let facts: JSON = [
      "id": ids.text(alert.id),
      "revision": revision.number,
      "priority": revision.priority,
      "author": alert.latestAuthor,
      "state": alert.state(at: now).rawValue,
      "held_because": alert.heldBecause?.rawValue,
      "live": alert.isLive(at: now),
      "public": alert.isPublic,
      "created_at": alert.createdAt,
      "send_at": alert.startsAt,
      "expires_at": revision.expiresAt,
      "counts": counts,
      "audience": revision.audience.answer(ids: ids),
      "repeat": repetition,
      "repeats": alert.repeats,
    ]
    return .object([facts, revision.content.json].flatMap { $0.members ?? [] })
  }

  package func encode(to encoder: any Encoder) throws {
    try Merged(json()).encode(to: encoder)
  }
}
