import TocsinDatabase
import TocsinFormats
import TocsinModel
import TocsinSupport

extension AppTransaction {
  package var alerts: AlertStore { AlertStore(transaction: self) }
}

/// Reads alerts and their revisions. They are changed only through `PublishingGate`.
package struct AlertStore: TransactionScoped {
  package let transaction: AppTransaction

  // MARK: One alert

  package func get(_ id: Alert.ID) throws -> Alert {
    guard let alert = try sql.first("\(Alert.selection) WHERE a.id = \(id)", Alert.init) else {
      throw Problem.notFound("alert")
    }
    return alert
  }

  /// Nil if the alert is gone or damaged, for work that must go on with the other alerts.
  package func findReadable(_ id: Alert.ID) throws -> Alert? {
    try readable("WHERE a.id = \(id)").first
  }

  /// An alert as publishers may have it. To them a personal one does not exist.
  package func getPublished(_ id: Alert.ID) throws -> Alert {
    let alert = try get(id)
    guard !alert.isPersonal else { throw Problem.notFound("alert") }
    return alert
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
    try sql.all("SELECT id, number, starts_at FROM revisions WHERE alert_id = \(alert) ORDER BY number") { row in
      try RevisionStart(id: row["id"], number: row["number"], startsAt: row["starts_at"])
    }
  }

  /// The last revision that told all recipients something new.
  package func lastNews(of alert: Alert.ID) throws -> Revision.ID {
    try sql.value("SELECT MAX(id + 0) FROM revisions WHERE alert_id = \(alert) AND scope = \(Revision.Scope.all)")
      ?? .lowest
  }

  /// The most pushes that providers have accepted of any one revision.
  package func mostAccepted(of alert: Alert.ID) throws -> Int {
    try sql.count("SELECT MAX(accepted) FROM revisions WHERE alert_id = \(alert)")
  }

  // MARK: Lists

  /// For publishers, newest first. `search` is a part of the author, the title or the body.
  package func list(before: Alert.ID, limit: Int, onlyHeld: Bool = false, search: String = "") throws -> [Alert] {
    var condition: SQL = "a.id < \(before) AND a.is_personal = 0"
    if onlyHeld {
      condition += " AND a.is_held = 1 AND a.is_cancelled = 0 AND a.expires_at > \(now)"
    }
    if !search.isEmpty {
      let words: SQL =
        "a.author || ' ' || COALESCE(r.content {member} 'title', '') || ' ' || (r.content {member} 'body')"
      let matches = try sql.search(for: search, from: before, limit: limit) { position in
        """
        SELECT a.id AS position, \(words) AS words FROM alerts a JOIN revisions r ON r.alert_id = a.id AND r.number = a.revision
        WHERE \(condition) AND a.id < \(position) ORDER BY a.id DESC
        """
      }
      condition = "a.id \(in: matches)"
    }
    return try readable("WHERE \(condition) ORDER BY a.id DESC LIMIT \(limit)")
  }

  /// Public alerts: the live ones by priority and then newest first, and then those that have ended.
  package func feed(limit: Int = 10) throws -> [Alert] {
    let isShown: SQL = "a.is_public = 1 AND a.starts_at <= \(now)"
    let isLive: SQL = "a.is_cancelled = 0 AND a.expires_at > \(now)"
    let newestFirst: SQL = "a.starts_at DESC, a.id DESC"
    let live = try readable("WHERE \(isShown) AND \(isLive) ORDER BY a.priority DESC, \(newestFirst) LIMIT \(limit)")
    let ended = try readable("WHERE \(isShown) AND NOT (\(isLive)) ORDER BY \(newestFirst) LIMIT \(limit - live.count)")
    return live + ended
  }

  /// Newest first, the cancelled ones too.
  package func unexpiredPublic(limit: Int) throws -> [Alert] {
    // The `+ 0` keeps the database on the index of expiries, which is the short one.
    try readable(
      """
      WHERE a.expires_at > \(now) AND a.is_public + 0 = 1 AND a.starts_at <= \(now) ORDER BY a.id + 0 DESC LIMIT \(limit)
      """)
  }

  /// The alerts that `clauses` select. One that is damaged is logged and left out, so that it hides no other.
  func readable(_ clauses: SQL) throws -> [Alert] {
    var alerts: [Alert] = []
    try sql.each("\(Alert.selection) \(clauses)") { row in
      do {
        alerts.append(try Alert(row))
      } catch DatabaseError.damaged(let reason) {
        let id: Alert.ID = try row["alert_id"]
        installation.log.error("A stored alert is damaged", ["alert": ids.text(id), "reason": reason])
      }
    }
    return alerts
  }
}
