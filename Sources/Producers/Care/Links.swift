import Alerts
import People
import TocsinDatabase
import TocsinFormats
import TocsinSupport

extension Hooks {
  package mutating func addCare() {
    fixes = { try $0.judge($2, of: $1) }
    areaListed = { books, alert in
      guard alert.isPublic, try books.db.exists("SELECT 1 FROM patients") else { return }
      try books.setTimer(.careArea, for: alert.id, at: alert.startsAt)
    }
    acknowledged = { try $0.noteAcknowledgement(of: $1, by: $2) }
    caretakers = { try $0.caretakers(of: $1) }
    helpRequested = { try $0.callCaretakers(of: $1, saying: $2, from: $3) }
    warnings.append { try $0.careWarnings() }
    clockSetBack.append { books, _ in try books.bringPatientsToThePresent() }
    dependantMade = { _ = try $0.link(patient: $1, caretaker: $2) }
    exports.append { books, person in
      [
        "care_links": try books.links(of: person), "safe_zones": try books.safeZones(of: person).map(books.view),
        "bookmarks": try books.bookmarks(of: person).map { books.view(of: $0, from: nil) },
        "history": try books.history(of: person, from: .epoch, before: books.now + 1, limit: .max),
      ]
    }
    farewells.append { try $0.dropCare(of: $1) }
  }
}

/// Who looks after whom.
extension Books {
  private static let linkLimit = 100
  /// Without the letters and digits that are mistaken for each other.
  private static let alphabet = Array("23456789ABCDEFGHJKMNPQRSTUVWXYZ")

  func caretakers(of patient: Int64) throws -> [Int64] {
    try db.numbers("SELECT caretaker_id FROM care_links WHERE patient_id = \(patient)")
  }

  /// A new code ends the one before.
  func pairingCode(for patient: Int64) throws -> JSON {
    try db.run("DELETE FROM tickets WHERE person_id = \(patient) AND purpose = \(Purpose.pairing)")
    while true {
      let code = String((0..<8).compactMap { _ in Self.alphabet.randomElement() })
      if try keepTicket(code, .pairing, for: patient) {
        return ["code": code, "expires_at": now + Purpose.pairing.lifetime]
      }
    }
  }

  func pair(code: String, caretaker: Person) throws -> JSON {
    guard let id = try redeem(code.uppercased().filter { $0.isLetter || $0.isNumber }, .pairing) else {
      throw Problem.invalid("The `code` is wrong, used or over 15 minutes old. Ask for a new one.", code: "bad_code")
    }
    guard id != caretaker.id else {
      throw Problem.invalid("The `code` is your own. The caretaker must enter it.", code: "own_code")
    }
    let others = try caretakers(of: id)
    guard !others.contains(caretaker.id) else {
      throw Problem.conflict("You look after this person already.", code: "already_linked")
    }
    let link = try link(patient: id, caretaker: caretaker.id)
    if let patient = try patient(id) {
      try raise(
        .linkChanged, .normal, about: patient, ["caretaker": caretaker.name], phrase: "care.link_made",
        to: others + [id])
    }
    return try links(where: "l.id = \(link)").first ?? .null
  }

  fileprivate func link(patient: Int64, caretaker: Int64) throws -> Int64 {
    guard
      try db.number("SELECT COUNT(*) FROM care_links WHERE patient_id = \(patient) OR caretaker_id = \(caretaker)") ?? 0
        < Self.linkLimit
    else {
      throw Problem.conflict("A person may have \(Self.linkLimit) care links.", code: "too_many_links")
    }
    try db.run("INSERT INTO patients (person_id, state) VALUES (\(patient), '{}') ON CONFLICT DO NOTHING")
    try setTimer(.caretaker, for: caretaker, at: now + 3600)
    return try db.insert(
      "INSERT INTO care_links (patient_id, caretaker_id, created_at) VALUES (\(patient), \(caretaker), \(now))")
  }

  /// A person's own links on either side, and those of their patients.
  func links(of person: Int64) throws -> [JSON] {
    try links(
      where: "l.patient_id IN (SELECT patient_id FROM care_links WHERE caretaker_id = \(person) UNION SELECT \(person))"
    )
  }

  private func links(where condition: SQL) throws -> [JSON] {
    try db.all(
      """
      SELECT l.id, p.id, p.name, c.id, c.name, c.phone, l.created_at, p.is_dependant FROM care_links l JOIN people p ON p.id = l.patient_id
      JOIN people c ON c.id = l.caretaker_id WHERE \(condition) ORDER BY l.id
      """
    ) {
      [
        "id": ids.text(.link, $0.int64(0)), "patient": ids.text(.person, $0.int64(1)), "patient_name": $0.text(2),
        "dependant": $0.bool(7), "caretaker": ids.text(.person, $0.int64(3)), "caretaker_name": $0.text(4),
        "caretaker_phone": $0.optional(5, $0.text), "created_at": $0.instant(6),
      ]
    }
  }

  /// Either side can end a link. A dependant cannot act, so any of their caretakers can for them.
  func endLink(_ id: Int64, by person: Int64) throws {
    let sides = try db.first("SELECT patient_id, caretaker_id FROM care_links WHERE id = \(id)") {
      ($0.int64(0), $0.int64(1))
    }
    guard let (patientID, caretaker) = sides, let patient = try patient(patientID),
      try [patientID, caretaker].contains(person)
        || (patient.person.isDependant && caretakers(of: patientID).contains(person))
    else { throw Problem.notFound("care link") }
    try db.run("DELETE FROM care_links WHERE id = \(id)")
    try db.run("DELETE FROM tickets WHERE person_id = \(patientID) AND purpose = \(Purpose.pairing)")
    try db.run(
      "DELETE FROM person_alerts WHERE person_id = \(caretaker) AND alert_id IN (SELECT alert_id FROM care_alerts WHERE patient_id = \(patientID))"
    )
    let others = try caretakers(of: patientID)
    let told = (others + [caretaker] + (patient.person.isDependant ? [] : [patientID])).filter { $0 != person }
    let names = ["caretaker": try self.person(caretaker).name, "name": patient.person.name]
    if !told.isEmpty {
      try tell(told, .normal, Content(phrase: "care.link_ended", kind: CareAlert.linkChanged.rawValue, names))
    }
    guard others.isEmpty else { return }
    if patient.person.isDependant { return try removePerson(patientID) }
    for kind in [CareAlert.zoneExit, .sos, .silence] { try close(kind, about: patientID) }
    try db.run("DELETE FROM patients WHERE person_id = \(patientID)")
  }

  fileprivate func dropCare(of person: Int64) throws {
    for id in try db.numbers("SELECT id FROM care_links WHERE caretaker_id = \(person)") { try endLink(id, by: person) }
    for id in try db.numbers("SELECT alert_id FROM care_alerts WHERE patient_id = \(person)") { try erase(id) }
    let (name, others) = (try self.person(person).name, try caretakers(of: person))
    if !others.isEmpty {
      try tell(
        others, .normal, Content(phrase: "care.person_deleted", kind: CareAlert.linkChanged.rawValue, ["name": name]))
    }
  }
}
