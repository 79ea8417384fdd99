import TocsinDatabase
import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var careAlerts: CareAlertStore { CareAlertStore(transaction: self) }
}

/// Which alert is about which patient.
struct CareAlertStore: TransactionScoped {
  struct KindCount: Encodable, Sendable {
    let kind: String
    let count: Int
  }

  let transaction: AppTransaction

  /// - Parameters:
  ///   - cause: The public alert in whose area the patient is.
  ///   - isOpen: Whether it stands until its cause has passed.
  func add(
    _ alert: Alert.ID, _ kind: CareAlertKind, about patient: Person.ID, cause: Alert.ID?, incident: Incident.ID?,
    isOpen: Bool
  ) throws {
    try sql.run(
      """
      INSERT INTO care_alerts (alert_id, patient_id, kind, at, cause, incident_id, is_open)
      VALUES (\(alert), \(patient), \(kind), \(now), \(cause), \(incident), \(isOpen))
      """)
  }

  /// Nil for an alert that is no incident's alarm.
  func incident(of alert: Alert.ID) throws -> Incident.ID? {
    try sql.value("SELECT incident_id FROM care_alerts WHERE alert_id = \(alert) AND incident_id IS NOT NULL")
  }

  /// An incident's alarms, newest first. Each has ended the one before.
  func alarms(of incident: Incident, limit: Int) throws -> [Alert] {
    let found: [Alert.ID] = try sql.values(
      """
      SELECT alert_id FROM care_alerts WHERE patient_id = \(incident.patient) AND incident_id = \(incident.id)
      ORDER BY alert_id DESC LIMIT \(limit)
      """)
    return try found.compactMap(transaction.alerts.findReadable)
  }

  func markClosed(_ alert: Alert.ID) throws {
    try sql.run("UPDATE care_alerts SET is_open = 0 WHERE alert_id = \(alert)")
  }

  /// Nil if the alert is about no patient.
  func patient(of alert: Alert.ID) throws -> Patient? {
    guard let id: Person.ID = try sql.value("SELECT patient_id FROM care_alerts WHERE alert_id = \(alert)") else {
      return nil
    }
    return try transaction.patients.find(id)
  }

  func all(about patient: Person.ID) throws -> [Alert.ID] {
    try sql.values("SELECT alert_id FROM care_alerts WHERE patient_id = \(patient)")
  }

  /// Those of the last day that were not closed, newest first.
  func open(_ kinds: [CareAlertKind], about patient: Person.ID) throws -> [Alert] {
    let found: [Alert.ID] = try sql.values(
      """
      SELECT alert_id FROM care_alerts WHERE patient_id = \(patient) AND at > \(now - Seconds.day) AND is_open = 1
      AND kind IN \(list: kinds) ORDER BY at DESC
      """)
    return try found.compactMap(transaction.alerts.findReadable)
  }

  func exists(about patient: Person.ID, causedBy cause: Alert) throws -> Bool {
    try sql.exists(
      "SELECT 1 FROM care_alerts WHERE patient_id = \(patient) AND at >= \(cause.createdAt) AND cause = \(cause.id)")
  }

  /// The most frequent first. It leaves out the kinds that tell of what caretakers did.
  func counts(about patient: Person.ID, from start: Instant, before end: Instant) throws -> [KindCount] {
    try sql.all(
      """
      SELECT kind, COUNT(*) AS count FROM care_alerts WHERE patient_id = \(patient) AND at >= \(start) AND at < \(end)
      AND kind NOT IN \(list: CareAlertKind.caretakersDoings) GROUP BY kind ORDER BY 2 DESC, kind
      """
    ) { row in
      try KindCount(kind: row["kind"], count: row["count"])
    }
  }
}
