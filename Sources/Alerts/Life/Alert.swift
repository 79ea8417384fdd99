import TocsinDatabase
import TocsinFormats
import TocsinSupport

/// One wording of an alert, with its own recipients and outcomes.
package struct Revision: Sendable {
  /// Whom a revision targets. The names are stored.
  package enum Scope: String, Sendable, SQLBindable {
    /// The audience, and all whom an earlier revision may have reached.
    case all
    /// The audience, without those who have an earlier revision.
    case newcomers
    /// Only those whom an earlier revision may have reached.
    case reached
    /// As `all`, without those who acknowledged.
    case unacknowledged
    /// Those who have not answered its question.
    case silent

    var needsFinalOutcomes: Bool { self == .newcomers || self == .reached }

    /// Whether the revision only says again what the one before has said.
    package var isRepeat: Bool { self == .unacknowledged || self == .silent }
  }

  package var id: Int64 = 0
  package var alert: Int64 = 0
  package var number = 1
  package var priority: Priority
  package var scope = Scope.all
  package var startsAt: Instant, expiresAt: Instant
  /// The last device id that was looked at. Nil once the audience is listed.
  package var plannedThrough: Int64? = 0
  package var counts = Counts()
  /// Makes the ids of its pushes.
  package var nonce = Bytes.random(16)
  package var content: Content
  package var audience: Audience
  /// A second audience, which is told as well.
  package var escalation: Audience?

  static let columns: SQL = """
    r.id, r.alert_id, r.number, r.priority, r.scope, r.starts_at, r.expires_at, r.planned_through, r.targeted,
    r.accepted, r.failed, r.expired, r.cancelled, r.nonce, r.content, r.audience, r.escalation
    """
  static let columnCount = 17
  static let selection: SQL = "SELECT \(columns) FROM revisions r"
}

extension Revision {
  /// One that is not stored, to try a carrier with.
  package init(_ priority: Priority, _ content: Content, expiresAt: Instant) {
    self.init(priority: priority, startsAt: .epoch, expiresAt: expiresAt, content: content, audience: .everyone)
  }

  init(_ row: Row) throws {
    (id, alert, number, priority) = (row.int64(0), row.int64(1), row.int(2), Priority(clamping: row.int(3)))
    (scope, startsAt, expiresAt) = (try row.choice(4), row.instant(5), row.instant(6))
    (plannedThrough, counts.targeted, counts.accepted) = (row.optional(7, row.int64), row.int(8), row.int(9))
    (counts.failed, counts.expired, counts.cancelled, nonce) = (row.int(10), row.int(11), row.int(12), row.bytes(13))
    guard (0..<Int64.max).contains(plannedThrough ?? 0) else {
      throw DatabaseError.damaged("The stored cursor of a revision is damaged")
    }
    (content, audience) = try (Content(stored: row.json(14)), Audience(stored: row.json(15)))
    escalation = try row.optional(16, row.json).map(Audience.init(stored:))
  }
}

/// An alert with its newest revision.
package struct Alert: Sendable {
  package enum State: String, Sendable, JSONRepresentable {
    case held, scheduled, sending, sent, cancelled
  }

  package var revision: Revision
  package var author: String
  package var createdAt: Instant, startsAt: Instant
  package var isPublic: Bool, publicChoice: Bool?
  package var isCancelled = false
  /// Whether it waits for a person's approval.
  package var isHeld = false
  /// Whether only its recipients may see it.
  package var isPersonal = false
  package var repetition: Repetition?
  package var repeats = 0, acknowledged = 0

  /// When it was last updated or cancelled, if ever.
  package var changedAt = Instant.epoch

  package var id: Int64 { revision.alert }

  /// Whether it belongs in its recipients' lists.
  var isListed: Bool { !revision.content.apple.isBackground && !isHeld && !(isCancelled && changedAt < startsAt) }

  /// Whether anyone may read it.
  package func isShown(at now: Instant) -> Bool { isPublic && startsAt <= now }

  package func isLive(at now: Instant) -> Bool {
    !isCancelled && !isHeld && startsAt <= now && now < revision.expiresAt
  }

  package func state(at now: Instant) -> State {
    if isCancelled { return .cancelled }
    if isHeld { return .held }
    if revision.plannedThrough != nil { return startsAt > now ? .scheduled : .sending }
    return revision.counts.pending > 0 ? .sending : .sent
  }

  static let selection: SQL = """
    SELECT \(Revision.columns), a.author, a.created_at, a.starts_at, a.is_public, a.public_choice, a.is_cancelled,
      a.repetition, a.repeats, a.acknowledged, a.is_held, a.changed_at, a.is_personal
    FROM alerts a JOIN revisions r ON r.alert_id = a.id AND r.number = a.revision
    """
}

extension Alert {
  init(_ row: Row) throws {
    let at = Revision.columnCount
    (revision, author, createdAt, startsAt) = (
      try Revision(row), row.text(at), row.instant(at + 1), row.instant(at + 2)
    )
    (isPublic, publicChoice, isCancelled) = (row.bool(at + 3), row.optional(at + 4, row.bool), row.bool(at + 5))
    repetition = try row.optional(at + 6, row.json).map(Repetition.init(stored:))
    (repeats, acknowledged, isHeld) = (row.int(at + 7), row.int(at + 8), row.bool(at + 9))
    (changedAt, isPersonal) = (row.instant(at + 10), row.bool(at + 11))
  }
}

extension Row {
  package func json(_ column: Int) throws -> JSON {
    do { return try JSON(parsing: bytes(column)) } catch {
      throw DatabaseError.damaged("Stored JSON is damaged: \(error)")
    }
  }
}

extension Books {
  package func alert(_ id: Int64) throws -> Alert {
    guard let alert = try db.first("\(Alert.selection) WHERE a.id = \(id)", Alert.init) else {
      throw Problem.notFound("alert")
    }
    return alert
  }

  /// The alerts that `clauses` select. One that is damaged is logged and left out, so that it hides no other.
  func readableAlerts(_ clauses: SQL) throws -> [Alert] {
    var alerts: [Alert] = []
    try db.each("\(Alert.selection) \(clauses)") { row in
      do {
        alerts.append(try Alert(row))
      } catch DatabaseError.damaged(let reason) {
        installation.log.error(
          "A stored alert is damaged", ["alert": ids.text(.alert, row.int64(1)), "reason": reason])
      }
    }
    return alerts
  }

  /// Nil if the alert is gone or damaged, for work that must go on with the other alerts.
  package func readableAlert(_ id: Int64) throws -> Alert? {
    try readableAlerts("WHERE a.id = \(id)").first
  }

  /// An alert as publishers may have it. To them a personal one does not exist.
  package func published(_ id: Int64) throws -> Alert {
    guard case let alert = try alert(id), !alert.isPersonal else { throw Problem.notFound("alert") }
    return alert
  }

  /// The alert, which no other node can change until this transaction ends.
  func lockedAlert(_ id: Int64) throws -> Alert {
    try db.run("SELECT 1 FROM alerts WHERE id = \(id) {for update}")
    return try alert(id)
  }

  /// The id of the last revision that told all recipients something new.
  package func lastNews(of alert: Int64) throws -> Int64 {
    try db.number("SELECT MAX(id + 0) FROM revisions WHERE alert_id = \(alert) AND scope = \(Revision.Scope.all)") ?? 0
  }

  package func revision(_ id: Int64) throws -> Revision? {
    try db.first("\(Revision.selection) WHERE r.id = \(id)", Revision.init)
  }
}
