import TocsinDatabase
import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var careLinks: CareLinkStore { CareLinkStore(transaction: self) }
}

/// The links of single caretakers. `CareCircle` joins them with the teams.
struct CareLinkStore: TransactionScoped {
  private static let linkLimit = 100

  let transaction: AppTransaction

  func get(_ id: CareLink.ID) throws -> CareLink {
    guard let link = try select("l.id = \(id)").first else { throw Problem.notFound("care link") }
    return link
  }

  /// A person's own links on either side, and those of their patients.
  func visible(to person: Person.ID) throws -> [CareLink] {
    try select(
      "l.patient_id IN (SELECT patient_id FROM care_links WHERE caretaker_id = \(person) UNION SELECT \(person))")
  }

  func links(ofCaretaker person: Person.ID) throws -> [CareLink.ID] {
    try sql.values("SELECT id FROM care_links WHERE caretaker_id = \(person)")
  }

  func caretakers(of patient: Person.ID) throws -> [Person.ID] {
    try sql.values("SELECT caretaker_id FROM care_links WHERE patient_id = \(patient)")
  }

  func add(patient: Person.ID, caretaker: Person.ID) throws -> CareLink.ID {
    let count = try sql.count(
      "SELECT COUNT(*) FROM care_links WHERE patient_id = \(patient) OR caretaker_id = \(caretaker)")
    guard count < Self.linkLimit else {
      throw Problem.conflict("A person may have \(Self.linkLimit) care links.", code: "too_many_links")
    }
    return try sql.insert(
      "INSERT INTO care_links (patient_id, caretaker_id, created_at) VALUES (\(patient), \(caretaker), \(now))",
      as: CareLink.self)
  }

  func remove(_ id: CareLink.ID) throws {
    try sql.run("DELETE FROM care_links WHERE id = \(id)")
  }

  private func select(_ condition: SQL) throws -> [CareLink] {
    // The joins with `people` save two queries for each link.
    try sql.all(
      """
      SELECT l.id, l.patient_id, p.name AS patient_name, p.is_dependant, l.caretaker_id, c.name AS caretaker_name, c.phone,
        l.created_at
      FROM care_links l JOIN people p ON p.id = l.patient_id JOIN people c ON c.id = l.caretaker_id
      WHERE \(condition) ORDER BY l.id
      """
    ) { row in
      try CareLink(
        id: row["id"], patient: row["patient_id"], patientName: row["patient_name"], dependant: row["is_dependant"],
        caretaker: row["caretaker_id"], caretakerName: row["caretaker_name"], caretakerPhone: row["phone"],
        createdAt: row["created_at"])
    }
  }
}
