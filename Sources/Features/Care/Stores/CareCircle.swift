import TocsinDatabase
import TocsinFeatureKit
import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var careCircle: CareCircle { CareCircle(transaction: self) }
}

/// Who looks after whom, by a link of their own or through a team.
struct CareCircle: TransactionScoped {
  let transaction: AppTransaction

  /// All who can get a patient's alarms, on duty or not.
  func caretakers(of patient: Person.ID) throws -> [Person.ID] {
    try sql.values(
      """
      SELECT caretaker_id FROM care_links WHERE patient_id = \(patient)
      UNION SELECT m.person_id FROM care_team_residents r JOIN care_team_members m ON m.team_id = r.team_id
      WHERE r.patient_id = \(patient) AND m.role <> \(TeamRole.viewer) ORDER BY 1
      """)
  }

  /// Those who are told now. Of a team it is those on duty, or all its staff if none on duty can be reached.
  func onCall(for patient: Patient) throws -> [Person.ID] {
    var people = Set(try transaction.careLinks.caretakers(of: patient.id))
    for team in try transaction.teams.all(ofResident: patient.id) {
      let staff = try transaction.teams.members(of: team.id).filter { $0.role != .viewer }
      let onDuty = staff.filter(\.onDuty).map(\.person)
      let isCovered = try !transaction.reachability.byAnyMeans(among: onDuty, orBy: patient.reach(at: installation))
        .isEmpty
      people.formUnion(isCovered ? onDuty : staff.map(\.person))
    }
    return people.sorted()
  }

  /// Nil for a stranger.
  func right(of holder: Person.ID, over patient: Person.ID) throws -> CareRight? {
    if try transaction.careLinks.caretakers(of: patient).contains(holder) { return .manage }
    let roles: [TeamRole] = try sql.values(
      """
      SELECT m.role FROM care_team_residents r JOIN care_team_members m ON m.team_id = r.team_id
      WHERE r.patient_id = \(patient) AND m.person_id = \(holder)
      """)
    return roles.map(\.right).max()
  }

  /// The patients whom someone may see, in order of id.
  func patients(of holder: Person.ID) throws -> [Person.ID] {
    try sql.values(
      """
      SELECT patient_id FROM care_links WHERE caretaker_id = \(holder)
      UNION SELECT r.patient_id FROM care_team_members m JOIN care_team_residents r ON r.team_id = m.team_id
      WHERE m.person_id = \(holder) ORDER BY 1
      """)
  }

  func looksAfterAnyone(_ person: Person.ID) throws -> Bool {
    try sql.exists(
      """
      SELECT 1 FROM care_links WHERE caretaker_id = \(person)
      UNION ALL SELECT 1 FROM care_team_members WHERE person_id = \(person) AND role <> \(TeamRole.viewer)
      """)
  }

  func caretakersByPatient() throws -> [Person.ID: [Person.ID]] {
    var caretakers: [Person.ID: [Person.ID]] = [:]
    try sql.each(
      """
      SELECT patient_id, caretaker_id FROM care_links
      UNION SELECT r.patient_id, m.person_id FROM care_team_residents r JOIN care_team_members m ON m.team_id = r.team_id
      WHERE m.role <> \(TeamRole.viewer)
      """
    ) { row in
      caretakers[try row["patient_id"], default: []].append(try row["caretaker_id"])
    }
    return caretakers
  }

  /// Whether someone looks after anyone, or is looked after.
  func includes(_ person: Person.ID) throws -> Bool {
    try sql.exists(
      """
      SELECT 1 FROM care_links WHERE caretaker_id = \(person) OR patient_id = \(person)
      UNION ALL SELECT 1 FROM care_team_members WHERE person_id = \(person)
      UNION ALL SELECT 1 FROM care_team_residents WHERE patient_id = \(person)
      """)
  }
}
