import TocsinDatabase
import TocsinGeo
import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var patients: PatientStore { PatientStore(transaction: self) }
}

/// The people whom someone looks after, each with their state and their last position.
struct PatientStore: TransactionScoped {
  let transaction: AppTransaction

  /// Nil for someone whom nobody looks after.
  func find(_ id: Person.ID) throws -> Patient? {
    try select(id, lock: "")
  }

  /// As `find`, and no other node judges the patient until this transaction ends.
  func lock(_ id: Person.ID) throws -> Patient? {
    try select(id, lock: "{for update}")
  }

  /// In order of id.
  func allIDs() throws -> [Person.ID] {
    try sql.values("SELECT person_id FROM patients ORDER BY person_id")
  }

  /// In order of id.
  func lastSeen(in box: Box) throws -> [Person.ID] {
    try sql.values(
      """
      SELECT person_id FROM patients
      WHERE lat BETWEEN \(box.south) AND \(box.north) AND lon BETWEEN \(box.west) AND \(box.east) ORDER BY person_id
      """)
  }

  func hasAny() throws -> Bool {
    try sql.exists("SELECT 1 FROM patients")
  }

  func addIfAbsent(_ id: Person.ID) throws {
    try sql.run("INSERT INTO patients (person_id, state) VALUES (\(id), '{}') ON CONFLICT DO NOTHING")
  }

  func save(_ patient: Patient) throws {
    let position = patient.state.fix?.position
    try sql.run(
      """
      UPDATE patients SET state = \(json: patient.state), lat = \(position?.lat), lon = \(position?.lon)
      WHERE person_id = \(patient.id)
      """)
  }

  /// Their history goes too.
  func remove(_ id: Person.ID) throws {
    try sql.run("DELETE FROM patients WHERE person_id = \(id)")
  }

  /// After the clock was set back, a remembered fix from the future would make every new one look late.
  func clampTimesToNow() throws {
    for id in try allIDs() {
      guard var patient = try lock(id) else { continue }
      patient.state.changeTrackers { $0.clampTimes(to: now) }
      patient.state.journeysCheckedThrough = patient.state.journeysCheckedThrough.map { min($0, now) }
      patient.state.zonesSettleAt = nil
      try save(patient)
    }
  }

  private func select(_ id: Person.ID, lock: SQL) throws -> Patient? {
    let state = try sql.first("SELECT state FROM patients WHERE person_id = \(id) \(lock)") { row in
      try row.decoded("state", as: PatientState.self)
    }
    guard let state else { return nil }
    return Patient(person: try transaction.people.get(id), state: state)
  }
}
