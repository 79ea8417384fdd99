import TocsinDatabase
import TocsinGeo
import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var incidents: IncidentStore { IncidentStore(transaction: self) }
}

/// Incidents and their logs. Whoever changes one holds the lock of its patient.
struct IncidentStore: TransactionScoped {
  /// The newest entries of a log that are shown.
  private static let logLimit = 1000
  private static let incidentsInSlice = 100

  let transaction: AppTransaction

  func get(_ id: Incident.ID, of patient: Person.ID) throws -> Incident {
    guard let incident = try select("id = \(id) AND patient_id = \(patient)").first else {
      throw Problem.notFound("incident")
    }
    return incident
  }

  func open(of patient: Person.ID) throws -> [Incident] {
    try select("patient_id = \(patient) AND closed_at IS NULL ORDER BY id")
  }

  func open(_ kind: CareAlertKind, of patient: Person.ID) throws -> Incident? {
    try open(of: patient).first { $0.kind == kind }
  }

  /// Newest first.
  func list(of patient: Person.ID, before: Incident.ID, limit: Int) throws -> [Incident] {
    try select("patient_id = \(patient) AND id < \(before) ORDER BY id DESC LIMIT \(limit)")
  }

  func add(_ kind: CareAlertKind, of patient: Person.ID) throws -> Incident {
    var incident = Incident(patient: patient, kind: kind, openedAt: now)
    incident.id = try sql.insert(
      "INSERT INTO care_incidents (patient_id, kind, opened_at, state) VALUES (\(patient), \(kind), \(now), '{}')",
      as: Incident.self)
    return incident
  }

  func save(_ incident: Incident) throws {
    try sql.run(
      """
      UPDATE care_incidents SET closed_at = \(incident.closedAt), outcome = \(incident.outcome),
        state = \(json: incident.state) WHERE id = \(incident.id)
      """)
  }

  func log(
    _ event: IncidentEntry.Event, in incident: Incident.ID, by person: Person.ID? = nil, note: String? = nil,
    fix: Fix? = nil
  ) throws {
    try sql.run(
      """
      INSERT INTO care_incident_log (incident_id, at, event, person_id, note, fix)
      VALUES (\(incident), \(now), \(event), \(person), \(note), \(json: fix))
      """)
  }

  /// Oldest first.
  func entries(of incident: Incident.ID) throws -> [IncidentEntry] {
    let newestFirst = try sql.all(
      """
      SELECT at, event, person_id, note, fix FROM care_incident_log WHERE incident_id = \(incident)
      ORDER BY id DESC LIMIT \(Self.logLimit)
      """
    ) { row in
      try IncidentEntry(
        event: row["event"], at: row["at"], person: row["person_id"], note: row["note"],
        fix: try? row.decoded("fix", as: Fix.self))
    }
    return newestFirst.reversed()
  }

  /// Removes a slice of those that ended before `cutoff`, and returns whether there may be more.
  func prune(before cutoff: Instant) throws -> Bool {
    let old: SQL = "SELECT id FROM care_incidents WHERE closed_at < \(cutoff) LIMIT \(Self.incidentsInSlice)"
    return try sql.run("DELETE FROM care_incidents WHERE id IN (\(old))") > 0
  }

  /// A state that cannot be read starts afresh, since it must not stop an alarm.
  private func select(_ condition: SQL) throws -> [Incident] {
    try sql.all(
      "SELECT id, patient_id, kind, opened_at, closed_at, outcome, state FROM care_incidents WHERE \(condition)"
    ) {
      row in
      try Incident(
        id: row["id"], patient: row["patient_id"], kind: row["kind"], openedAt: row["opened_at"],
        closedAt: row["closed_at"], outcome: row["outcome"],
        state: (try? row.decoded("state", as: IncidentState.self)) ?? IncidentState())
    }
  }
}
