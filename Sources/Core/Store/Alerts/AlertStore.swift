import TocsinDatabase
import TocsinFormats
import TocsinModel
import TocsinSupport

extension AppTransaction {
  package var alerts: AlertStore { AlertStore(transaction: self) }
}

/// Reads alerts and their revisions. They are changed only through `PublishingGate`.
package struct AlertStore: TransactionScoped {
  private static let emergenciesLookedAt = 200

  package let transaction: AppTransaction

  // MARK: One alert

  package func get(_ id: Alert.ID) throws -> Alert {
    let source: SQL = "FROM \(Alert.tables) WHERE a.id = \(id)"
    if case let alert?? = try sql.first("SELECT \(Alert.stateColumns) \(source)", Self.fromCachedDocuments) {
      return alert
    }
    guard let alert = try sql.first("SELECT \(Self.allColumns) \(source)", Self.fromAllColumns) else {
      throw Problem.notFound("alert")
    }
    return alert
  }

  /// Nil if the alert is gone or damaged, for work that must go on with the other alerts.
  package func findReadable(_ id: Alert.ID) throws -> Alert? {
    try readable([id]).first
  }

  /// The alert, which no other node can change until this transaction ends.
  func lock(_ id: Alert.ID) throws -> Alert {
    try sql.run("SELECT 1 FROM alerts WHERE id = \(id) {for update}")
    return try get(id)
  }

  // MARK: Revisions

  /// When one revision of an alert began.
  package struct RevisionStart: Sendable {
    package let id: Revision.ID
    package let number: Int
    package let startsAt: Instant
  }

  package func revision(_ id: Revision.ID) throws -> Revision? {
    try sql.first("\(Revision.selection) WHERE r.id = \(id)", Revision.init)
  }

  /// Oldest first.
  package func revisions(of alert: Alert.ID) throws -> [RevisionStart] {
    try starts("alert_id = \(alert) ORDER BY number")
  }

  private func starts(_ condition: SQL) throws -> [RevisionStart] {
    try sql.all("SELECT id, number, starts_at FROM revisions WHERE \(condition)") { row in
      try RevisionStart(id: row["id"], number: row["number"], startsAt: row["starts_at"])
    }
  }

  /// The last revision that told all recipients something new.
  package func lastNews(of alert: Alert.ID) throws -> Revision.ID {
    try sql.value("SELECT MAX(id + 0) FROM revisions WHERE alert_id = \(alert) AND scope = \(Revision.Scope.all)")
      ?? .lowest
  }

  /// The revision with which an alert began to say what it says now. That can be its all-clear.
  package func wording(of alert: Alert) throws -> RevisionStart {
    let newest = alert.revision
    guard newest.scope != .all, newest.scope != .reached else {
      return RevisionStart(id: newest.id, number: newest.number, startsAt: newest.startsAt)
    }
    return try lastWarning(of: alert.id)
  }

  /// The start of `lastNews`.
  func lastWarning(of alert: Alert.ID) throws -> RevisionStart {
    let news = try lastNews(of: alert)
    guard let start = try starts("id = \(news)").first else { throw Problem.notFound("alert") }
    return start
  }

  /// The most pushes that providers have accepted of any one revision.
  package func mostAccepted(of alert: Alert.ID) throws -> Int {
    try sql.count("SELECT MAX(accepted) FROM revisions WHERE alert_id = \(alert)")
  }

  /// Whether an urgent alert other than this one is in force. Drills do not count, nor do alerts to a few named phones.
  package func isEmergencyLive(beside id: Alert.ID) throws -> Bool {
    // Naming both values of `is_wide` lets the database use the index of emergencies.
    let candidates: [Alert.ID] = try sql.values(
      """
      SELECT id FROM alerts WHERE is_wide IN (0, 1) AND priority >= 4 AND is_cancelled = 0 AND expires_at > \(now)
      AND is_personal = 0 AND id <> \(id) ORDER BY is_wide DESC, expires_at DESC LIMIT \(Self.emergenciesLookedAt)
      """)
    return try readable(candidates).contains { other in
      other.isLive(at: now) && !other.revision.content.isDrill && other.revision.audience.devices == nil
    }
  }

  // MARK: Lists

  /// For publishers, newest first. `search` is a part of an author, a title or a body, in any revision and language.
  package func list(before: Alert.ID, limit: Int, onlyHeld: Bool = false, search: String = "") throws -> Slice<
    Alert, Alert.ID
  > {
    var condition: SQL = "a.id < \(before) AND a.is_personal = 0"
    if onlyHeld {
      condition += " AND a.is_held = 1 AND a.is_cancelled = 0 AND a.expires_at > \(now)"
    }
    let found: [Alert.ID] =
      search.isEmpty
      ? try sql.values("SELECT id FROM alerts a WHERE \(condition) ORDER BY id DESC LIMIT \(limit)")
      : try AlertSearch(transaction: transaction, text: search).alerts(where: condition, limit: limit)
    // A damaged alert is left out, and must not end the list.
    return Slice(items: try readable(found), next: found.count == limit ? found.last : nil)
  }

  /// Public alerts: the live ones by priority and then newest first, and then those that have ended.
  package func feed(limit: Int = feedLength) throws -> [Alert] {
    try readable(feedEditions(limit: limit).map(\.id))
  }

  /// Newest first, the cancelled ones too.
  package func unexpiredPublic(limit: Int) throws -> [Alert] {
    try readable(unexpiredPublicEditions(limit: limit).map(\.id))
  }

  // MARK: Reading rows

  private static let allColumns: SQL = "\(Alert.stateColumns), \(AlertDocuments.columns)"

  private static func fromCachedDocuments(_ row: Row) throws -> Alert? {
    try AlertDocumentCache.known(for: row).map { try Alert(row, documents: $0) }
  }

  private static func fromAllColumns(_ row: Row) throws -> Alert {
    try Alert(row, documents: AlertDocumentCache.read(row))
  }

  /// In the order given. An alert that is damaged is logged and left out, so that it hides no other.
  package func readable(_ wanted: [Alert.ID]) throws -> [Alert] {
    var found: [Alert.ID: Alert] = [:]
    var uncached: [Alert.ID] = []
    try eachUndamaged(of: wanted, columns: Alert.stateColumns) { id, row in
      found[id] = try Self.fromCachedDocuments(row)
      if found[id] == nil { uncached.append(id) }
    }
    try eachUndamaged(of: uncached, columns: Self.allColumns) { id, row in
      found[id] = try Self.fromAllColumns(row)
    }
    return wanted.compactMap { found[$0] }
  }

  private func eachUndamaged(of alerts: [Alert.ID], columns: SQL, _ read: (Alert.ID, Row) throws -> Void) throws {
    guard let first = alerts.first else { return }
    let match: SQL = alerts.count == 1 ? "= \(first)" : "\(in: alerts)"
    try sql.each("SELECT \(columns) FROM \(Alert.tables) WHERE a.id \(match)") { row in
      let id: Alert.ID = try row["alert_id"]
      do {
        try read(id, row)
      } catch DatabaseError.damaged(let reason) {
        installation.log.error("A stored alert is damaged", ["alert": ids.text(id), "reason": reason])
      }
    }
  }
}
