import TocsinCryptography
import TocsinDatabase
import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var teams: TeamStore { TeamStore(transaction: self) }
}

/// Care teams, with their members, their residents and their invitations.
struct TeamStore: TransactionScoped {
  static let invitationLifetime = 2 * Seconds.day
  private static let memberLimit = 200
  private static let residentLimit = 300
  private static let teamsOfOnePerson = 10
  /// Letters of an invitation. It is good for longer than a pairing code, so it is harder to guess.
  private static let invitationLength = 12

  let transaction: AppTransaction

  /// No other node changes the team until this transaction ends.
  func lock(_ id: Team.ID) throws -> Team {
    guard let team = try select("id = \(id) {for update}").first else { throw Problem.notFound("team") }
    return team
  }

  func all(ofMember person: Person.ID) throws -> [Team] {
    try select("id IN (SELECT team_id FROM care_team_members WHERE person_id = \(person)) ORDER BY id")
  }

  func all(ofResident patient: Person.ID) throws -> [Team] {
    try select("id IN (SELECT team_id FROM care_team_residents WHERE patient_id = \(patient)) ORDER BY id")
  }

  func add(named name: String) throws -> Team {
    Team(id: try sql.insert("INSERT INTO care_teams (name) VALUES (\(name))", as: Team.self), name: name)
  }

  func remove(_ id: Team.ID) throws {
    try sql.run("DELETE FROM care_teams WHERE id = \(id)")
  }

  // MARK: Members

  /// In the order in which they joined.
  func members(of team: Team.ID) throws -> [TeamMember] {
    try sql.all(
      """
      SELECT m.person_id, p.name, m.role, m.is_on_duty FROM care_team_members m JOIN people p ON p.id = m.person_id
      WHERE m.team_id = \(team) ORDER BY m.joined_at, m.person_id
      """
    ) { row in
      try TeamMember(person: row["person_id"], name: row["name"], role: row["role"], onDuty: row["is_on_duty"])
    }
  }

  /// A new member is off duty.
  func addMember(_ person: Person.ID, as role: TeamRole, to team: Team.ID) throws {
    try checkRoom(beside: members(of: team).count, limit: Self.memberLimit, "A team may have", "members")
    try checkRoom(beside: all(ofMember: person).count, limit: Self.teamsOfOnePerson, "A person may be in", "teams")
    try sql.run("INSERT INTO care_team_members VALUES (\(team), \(person), \(role), 0, \(now))")
  }

  func save(_ member: TeamMember, in team: Team.ID) throws {
    try sql.run(
      """
      UPDATE care_team_members SET role = \(member.role), is_on_duty = \(member.onDuty)
      WHERE team_id = \(team) AND person_id = \(member.person)
      """)
  }

  func removeMember(_ person: Person.ID, from team: Team.ID) throws {
    try sql.run("DELETE FROM care_team_members WHERE team_id = \(team) AND person_id = \(person)")
  }

  // MARK: Residents

  /// In order of id.
  func residents(of team: Team.ID) throws -> [Person.ID] {
    try sql.values("SELECT patient_id FROM care_team_residents WHERE team_id = \(team) ORDER BY patient_id")
  }

  func addResident(_ patient: Person.ID, to team: Team.ID) throws {
    try checkRoom(beside: residents(of: team).count, limit: Self.residentLimit, "A team may have", "residents")
    try checkRoom(beside: all(ofResident: patient).count, limit: Self.teamsOfOnePerson, "A person may be in", "teams")
    try sql.run("INSERT INTO care_team_residents VALUES (\(team), \(patient))")
  }

  func removeResident(_ patient: Person.ID, from team: Team.ID) throws {
    try sql.run("DELETE FROM care_team_residents WHERE team_id = \(team) AND patient_id = \(patient)")
  }

  // MARK: Invitations

  /// - Returns: The code, of which only the hash is stored.
  func invite(to team: Team.ID, as role: TeamRole) throws -> String {
    try sql.run("DELETE FROM care_team_invitations WHERE team_id = \(team) AND expires_at <= \(now)")
    let open = try sql.count("SELECT COUNT(*) FROM care_team_invitations WHERE team_id = \(team)")
    try checkRoom(beside: open, limit: Self.memberLimit, "A team may have", "open invitations")
    let code = TypedCode.random(length: Self.invitationLength)
    try sql.run(
      "INSERT INTO care_team_invitations VALUES (\(sha256(code.bytes)), \(team), \(role), \(now + Self.invitationLifetime))"
    )
    return code
  }

  /// Uses an invitation up.
  func redeem(_ code: String) throws -> (team: Team.ID, role: TeamRole)? {
    try sql.first(
      """
      DELETE FROM care_team_invitations WHERE hash = \(sha256(TypedCode.plain(code).bytes)) AND expires_at > \(now)
      RETURNING team_id, role
      """
    ) { row in
      try (row["team_id"], row["role"])
    }
  }

  func removeInvitations(to team: Team.ID) throws {
    try sql.run("DELETE FROM care_team_invitations WHERE team_id = \(team)")
  }

  private func checkRoom(beside count: Int, limit: Int, _ subject: String, _ things: String) throws {
    guard count >= limit else { return }
    throw Problem.conflict("\(subject) \(limit) \(things).", code: "team_full")
  }

  private func select(_ condition: SQL) throws -> [Team] {
    try sql.all("SELECT id, name FROM care_teams WHERE \(condition)") { try Team(id: $0["id"], name: $0["name"]) }
  }
}
