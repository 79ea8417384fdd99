import TocsinDatabase
import TocsinFormats
import TocsinModel
import TocsinSupport

extension Revision {
  /// All but the columns that hold JSON, which can be large.
  fileprivate static let stateColumns: SQL = """
    r.id, r.alert_id, r.number, r.priority, r.scope, r.starts_at, r.expires_at, r.planned_through, r.targeted,
    r.accepted, r.failed, r.expired, r.cancelled, r.received, r.nonce, r.author AS revision_author, r.writer_id
    """
  static let columns: SQL = "\(stateColumns), r.content, r.audience, r.escalation"
  static let selection: SQL = "SELECT \(columns) FROM revisions r"

  init(_ row: Row) throws {
    try self.init(
      row, content: Content(stored: row["content"]), audience: row["audience"],
      escalation: row["escalation"])
  }

  fileprivate init(_ row: Row, content: Content, audience: Audience, escalation: Audience?) throws {
    try self.init(row["priority"], content, expiresAt: row["expires_at"], nonce: row["nonce"])
    id = try row["id"]
    alert = try row["alert_id"]
    number = try row["number"]
    scope = try row["scope"]
    startsAt = try row["starts_at"]
    plannedThrough = try row["planned_through"]
    counts.targeted = try row["targeted"]
    counts.accepted = try row["accepted"]
    counts.failed = try row["failed"]
    counts.expired = try row["expired"]
    counts.cancelled = try row["cancelled"]
    counts.received = try row["received"]
    author = try row["revision_author"]
    writer = try row["writer_id"]
    self.audience = audience
    self.escalation = escalation
    if let plannedThrough, plannedThrough < .lowest || plannedThrough == .highest {
      throw DatabaseError.damaged("The stored cursor of a revision is damaged")
    }
  }
}

extension Alert {
  /// All but `AlertDocuments.columns`.
  static let stateColumns: SQL = """
    \(Revision.stateColumns), a.author, a.created_at, a.starts_at AS alert_starts_at, a.is_public, a.public_choice,
    a.is_cancelled, a.repeats, a.acknowledged, a.is_held, a.written_by, a.changed_at, a.is_personal, a.sender,
    a.held_because, a.is_confined
    """
  /// Each alert with its newest revision.
  static let tables: SQL = "alerts a JOIN revisions r ON r.alert_id = a.id AND r.number = a.revision"

  init(_ row: Row, documents: AlertDocuments) throws {
    let revision = try Revision(
      row, content: documents.content, audience: documents.audience, escalation: documents.escalation)
    try self.init(
      revision: revision, author: row["author"], createdAt: row["created_at"], startsAt: row["alert_starts_at"])
    isPublic = try row["is_public"]
    publicChoice = try row["public_choice"]
    isCancelled = try row["is_cancelled"]
    isHeld = try row["is_held"]
    writtenBy = try row["written_by"]
    heldBecause = try row["held_because"]
    sender = try row["sender"]
    isConfined = try row["is_confined"]
    isPersonal = try row["is_personal"]
    repetition = documents.repetition
    repeats = try row["repeats"]
    acknowledged = try row["acknowledged"]
    changedAt = try row["changed_at"]
  }
}
