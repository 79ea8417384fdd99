import TocsinDatabase
import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var reports: ReportStore { ReportStore(transaction: self) }
}

/// The alerts that count as incidents, and their reports. A report is open until it is filed, a while after its alert's
/// expiry. From then on it never changes, and it outlives the alert.
struct ReportStore: TransactionScoped {
  struct Listing: Encodable, Sendable {
    let id: Alert.ID
    let title: String
    let startedAt: Instant
  }

  private static let reportsInSlice = 200
  /// Seconds for which an emergency that has expired with no all-clear stays among the current alerts.
  private static let lapseMemory = 86400.0
  private static let openAlerts: SQL = "alert_reports p JOIN alerts a ON a.id = p.alert_id WHERE p.is_open = 1"

  let transaction: AppTransaction

  // MARK: Open reports

  /// Opens the report of an incident, also one that was filed before the alert changed again.
  func expect(for revision: Revision) throws {
    guard revision.isIncident else {
      if revision.number > 1 { try sql.run("UPDATE alert_reports SET is_open = 1 WHERE alert_id = \(revision.alert)") }
      return
    }
    try sql.run(
      """
      INSERT INTO alert_reports (alert_id, is_open) SELECT id, 1 FROM alerts WHERE id = \(revision.alert) AND is_personal = 0
      ON CONFLICT (alert_id) DO UPDATE SET is_open = 1
      """)
  }

  func open(among alerts: [Alert.ID]) throws -> [Alert.ID] {
    try sql.values("SELECT alert_id FROM alert_reports WHERE alert_id \(in: alerts) AND is_open + 0 = 1")
  }

  /// The incidents that are live or scheduled, the most urgent first, and the emergencies that have expired or were
  /// stopped with no all-clear.
  func current(limit: Int) throws -> [Alert.ID] {
    let isInForce: SQL = "a.is_cancelled + 0 = 0 AND a.expires_at + 0 > \(now)"
    let isEmergency: SQL = "a.priority + 0 >= \(Priority.urgent) AND a.sender IS NOT NULL"
    let hasLapsed: SQL = "a.is_cancelled + 0 = 0 AND a.expires_at + 0 > \(now - Self.lapseMemory)"
    // Those who got it before it was stopped still act on it.
    let isStopped: SQL = """
      a.expires_at + 0 > \(now) AND EXISTS (SELECT 1 FROM revisions r WHERE r.alert_id = a.id AND r.number = a.revision
        AND r.scope <> \(Revision.Scope.reached) AND r.stopped_at >= a.starts_at)
      """
    return try sql.values(
      """
      SELECT a.id FROM \(Self.openAlerts) AND a.is_held + 0 = 0 AND (\(isInForce) OR \(isEmergency) AND (\(hasLapsed) OR \(isStopped)))
      ORDER BY a.priority DESC, a.id DESC LIMIT \(limit)
      """)
  }

  /// Whether a person or a program has ever published an incident. Those of the feeds do not count.
  func hasAnySent() throws -> Bool {
    try sql.exists(
      """
      SELECT 1 FROM alert_reports p LEFT JOIN alerts a ON a.id = p.alert_id WHERE a.sender IS NOT NULL
      """)
  }

  // MARK: Filing

  /// The oldest first, since those are pruned first.
  func due(expiredBefore cutoff: Instant) throws -> [Alert.ID] {
    try sql.values(
      "SELECT a.id FROM \(Self.openAlerts) AND a.expires_at + 0 < \(cutoff) ORDER BY a.expires_at + 0 LIMIT \(Self.reportsInSlice)"
    )
  }

  /// Does nothing if the alert has changed since the report was made.
  func file(_ report: AfterActionReport) throws {
    let newest: Int? = try sql.value("SELECT revision FROM alerts WHERE id = \(report.id) {for share}")
    guard newest == report.revisions.last?.revision else { return }
    try sql.run(
      """
      UPDATE alert_reports SET is_open = 0, heading = \(report.title), folded = \(report.title.folded),
        started_at = \(report.startedAt), ended_at = \(report.endedAt ?? now),
        report = \(try JSONCoding.answer(report, ids: ids).text) WHERE alert_id = \(report.id)
      """)
  }

  /// For an alert that is too damaged to report on. A report that was filed before stays.
  func giveUp(on alert: Alert.ID) throws {
    try sql.run("DELETE FROM alert_reports WHERE alert_id = \(alert) AND report IS NULL")
    try sql.run("UPDATE alert_reports SET is_open = 0 WHERE alert_id = \(alert)")
  }

  // MARK: Filed reports

  func filed(_ alert: Alert.ID) throws -> JSON? {
    try sql.value("SELECT report FROM alert_reports WHERE alert_id = \(alert) AND is_open = 0")
  }

  /// Newest first. `search` is a part of the title.
  func listFiled(matching search: String, before: Alert.ID, limit: Int) throws -> [Listing] {
    try sql.all(
      """
      SELECT alert_id, heading, started_at FROM alert_reports WHERE alert_id < \(before) AND is_open + 0 = 0
      AND {find}(folded, \(search.folded)) > 0 ORDER BY alert_id DESC LIMIT \(limit)
      """
    ) { row in
      try Listing(id: row["alert_id"], title: row["heading"], startedAt: row["started_at"])
    }
  }

  /// - Returns: Whether there may be more.
  func prune(endedBefore cutoff: Instant) throws -> Bool {
    let old: SQL = "SELECT alert_id FROM alert_reports WHERE is_open = 0 AND ended_at < \(cutoff)"
    return try sql.run("DELETE FROM alert_reports WHERE alert_id IN (\(old) LIMIT \(Self.reportsInSlice))") > 0
  }
}

extension Revision {
  /// What a program pushes to the phones or people that it names is none, unless it asks them whether they are safe.
  fileprivate var isIncident: Bool {
    !content.isForAppAlone && (!audience.isNamed || writer != nil || content.asksCheckIn)
  }
}
