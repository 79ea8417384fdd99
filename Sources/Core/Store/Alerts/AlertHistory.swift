import TocsinDatabase
import TocsinModel
import TocsinSupport

extension AppTransaction {
  package func history(of alert: Alert) -> AlertHistory { AlertHistory(transaction: self, alert: alert) }
}

/// Reads all that an alert has said, and what became of each revision.
package struct AlertHistory: TransactionScoped {
  /// Something that someone did to a revision.
  package struct Deed: Encodable, Sendable {
    let by: String
    let time: Instant

    fileprivate init?(by name: String?, at time: Instant?) {
      guard let name, let time else { return nil }
      by = name
      self.time = time
    }
  }

  package struct Entry: Sendable {
    package let revision: Revision
    package let approval: Deed?
    /// Set if the alert was cancelled with no all-clear while this revision was its newest.
    package let stop: Deed?
    /// When providers had accepted half of its pushes, and 95% of them.
    package let halfAt: Instant?
    package let mostAt: Instant?
    /// False for one that is still waiting, or that was replaced or cancelled before its start.
    package fileprivate(set) var hasGoneOut = false
  }

  package let transaction: AppTransaction
  let alert: Alert

  /// Oldest first.
  package func entries(from number: Int = 1, limit: Int = .max - 1) throws -> [Entry] {
    var entries = try sql.all(
      """
      SELECT \(Revision.columns), approver, approved_at, stopper, stopped_at, half_at, most_at FROM revisions r
      WHERE alert_id = \(alert.id) AND number >= \(number) ORDER BY number LIMIT \(limit + 1)
      """
    ) { row in
      try Entry(
        revision: Revision(row), approval: Deed(by: row["approver"], at: row["approved_at"]),
        stop: Deed(by: row["stopper"], at: row["stopped_at"]), halfAt: row["half_at"], mostAt: row["most_at"])
    }
    for index in entries.indices {
      let next = entries.dropFirst(index + 1).first?.revision
      entries[index].hasGoneOut = hasGoneOut(entries[index].revision, before: next)
    }
    return Array(entries.prefix(limit))
  }

  private func hasGoneOut(_ revision: Revision, before next: Revision?) -> Bool {
    guard revision.counts.targeted == 0 else { return true }
    guard !alert.isHeld, alert.startsAt <= revision.startsAt, revision.startsAt <= now else { return false }
    if let next { return revision.startsAt < next.startsAt }
    return !alert.isWithdrawn || revision.startsAt <= alert.changedAt
  }

  /// The wording that the alert began with. What was replaced while it waited does not count.
  package func first() throws -> Revision {
    guard alert.revision.number > 1 else { return alert.revision }
    guard !alert.isWithheld else { return try latestWarning() }
    guard alert.startsAt > alert.createdAt else { return try revision(where: "number = 1") }
    let beganWithAlert: SQL = "scope <> \(Revision.Scope.reached) AND starts_at <= \(alert.startsAt)"
    return try revision(where: "(number = 1 OR \(beganWithAlert)) ORDER BY number DESC")
  }

  /// The newest revision that is neither an all-clear nor a retraction.
  package func latestWarning() throws -> Revision {
    guard alert.revision.scope == .reached else { return alert.revision }
    return try revision(where: "scope <> \(Revision.Scope.reached) ORDER BY number DESC")
  }

  /// Whether a revision after that one is more than a repeat.
  func hasChanged(since number: Int) throws -> Bool {
    let scopes: [Revision.Scope] = try sql.values(
      "SELECT DISTINCT scope FROM revisions WHERE alert_id = \(alert.id) AND number > \(number)")
    return scopes.contains { [.all, .newcomers, .reached].contains($0) }
  }

  /// The people who have written any of its revisions.
  package func writers() throws -> [Person.ID] {
    try sql.values("SELECT DISTINCT writer_id FROM revisions WHERE alert_id = \(alert.id) AND writer_id IS NOT NULL")
  }

  /// Every audience that it has had.
  package func audiences() throws -> [Audience] {
    var audiences = [alert.revision.audience, alert.revision.escalation]
    if alert.revision.number > 1 {
      let earlier: SQL = "FROM revisions WHERE alert_id = \(alert.id)"
      audiences += try sql.values("SELECT audience \(earlier) UNION SELECT escalation \(earlier)", as: Audience?.self)
    }
    return audiences.compactMap { $0 }
  }

  private func revision(where condition: SQL) throws -> Revision {
    let query: SQL = "\(Revision.selection) WHERE alert_id = \(alert.id) AND \(condition) LIMIT 1"
    guard let revision = try sql.first(query, Revision.init) else { throw Problem.notFound("alert") }
    return revision
  }
}
