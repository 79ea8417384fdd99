import TocsinFeatureKit
import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var staffing: Staffing { Staffing(transaction: self) }
}

/// How members and residents join a team and leave it. A team always has a manager. The caller holds the team's lock.
struct Staffing: TransactionScoped {
  let transaction: AppTransaction

  private var store: TeamStore { transaction.teams }

  func admit(_ person: Person, as role: TeamRole, to team: Team) throws {
    let members = try store.members(of: team.id)
    guard !members.contains(where: { $0.person == person.id }) else {
      throw Problem.conflict("You are in this team already.", code: "already_member")
    }
    guard try !store.residents(of: team.id).contains(person.id) else { throw Self.residentAndMember }
    try store.addMember(person.id, as: role, to: team.id)
    try transaction.timers.set(.caretaker, for: person.id, at: now + Seconds.hour)
    let managers = members.filter { $0.role == .manager }.map(\.person)
    try transaction.parting.tell(managers, phrase: "care.team_joined", ["caretaker": person.name, "team": team.name])
  }

  func setRole(_ role: TeamRole, of old: TeamMember, in team: Team) throws {
    guard role != old.role else { return }
    if old.role == .manager { try stepDown(old, in: team) }
    try store.save(
      TeamMember(person: old.person, name: old.name, role: role, onDuty: old.onDuty && role != .viewer), in: team.id)
    guard role == .viewer else {
      return try transaction.timers.set(.caretaker, for: old.person, at: now + Seconds.hour)
    }
    try transaction.parting.tell([old.person], phrase: "care.team_left", ["team": team.name])
    try release(old.person, from: team)
  }

  /// Someone who goes off duty must not leave an alarm quiet under their name.
  func handBackIncidents(of person: Person.ID, in team: Team) throws {
    for resident in try store.residents(of: team.id) where try !transaction.incidents.open(of: resident).isEmpty {
      guard let patient = try transaction.patients.lock(resident) else { continue }
      for incident in try transaction.incidents.open(of: resident) {
        try transaction.incidentResponse.handBack(incident, about: patient, by: person)
      }
    }
  }

  /// - Parameter actor: Who removes the member, which may be the member themselves.
  func remove(_ member: TeamMember, from team: Team, by actor: Person.ID) throws {
    if member.role == .manager { try stepDown(member, in: team) }
    try store.removeMember(member.person, from: team.id)
    if actor != member.person {
      try transaction.parting.tell([member.person], phrase: "care.team_left", ["team": team.name])
    }
    try release(member.person, from: team)
  }

  /// For someone whose account is about to be deleted, or has changed hands. The longest serving of the staff takes
  /// over from a last manager, and a team with no staff left ends.
  /// - Parameter keepingLastPlace: Leaves them in a team that would end, since that would delete its dependants.
  func leaveAllTeams(_ person: Person.ID, keepingLastPlace: Bool) throws {
    for team in try store.all(ofMember: person).map({ try store.lock($0.id) }) {
      let members = try store.members(of: team.id)
      let staff = members.filter { $0.person != person && $0.role != .viewer }
      guard let member = members.first(where: { $0.person == person }) else { continue }
      guard let successor = staff.first(where: { $0.role == .manager }) ?? staff.first else {
        if !keepingLastPlace { try dissolve(team, by: person) }
        continue
      }
      try setRole(.manager, of: successor, in: team)
      try remove(member, from: team, by: person)
    }
  }

  func admit(resident: Person.ID, to team: Team) throws {
    let members = try store.members(of: team.id).map(\.person)
    guard !members.contains(resident) else { throw Self.residentAndMember }
    guard try !store.residents(of: team.id).contains(resident) else {
      throw Problem.conflict("The team looks after this person already.", code: "already_linked")
    }
    try transaction.patients.addIfAbsent(resident)
    try store.addResident(resident, to: team.id)
    try transaction.pairing.announce(newCaretaker: team.name, of: resident, except: members)
  }

  func discharge(_ resident: Person.ID, from team: Team, by actor: Person.ID) throws {
    guard let patient = try transaction.patients.lock(resident) else { return }
    let members = try store.members(of: team.id).map(\.person)
    let onCall = try transaction.careCircle.onCall(for: patient)
    try store.removeResident(resident, from: team.id)
    try transaction.parting.announce(of: team.name, from: patient, alsoTo: onCall, by: actor)
    try transaction.parting.release(members, from: resident)
  }

  private func dissolve(_ team: Team, by actor: Person.ID) throws {
    for resident in try store.residents(of: team.id) { try discharge(resident, from: team, by: actor) }
    try store.remove(team.id)
  }

  /// A former manager may have kept an invitation, so all open ones end.
  private func stepDown(_ manager: TeamMember, in team: Team) throws {
    guard try store.members(of: team.id).contains(where: { $0.role == .manager && $0.person != manager.person }) else {
      throw Problem.conflict("A team needs a manager. Make someone else one first.", code: "last_manager")
    }
    try store.removeInvitations(to: team.id)
  }

  private func release(_ person: Person.ID, from team: Team) throws {
    for resident in try store.residents(of: team.id) { try transaction.parting.release([person], from: resident) }
  }

  private static let residentAndMember = Problem.conflict(
    "Nobody can be both a member and a resident of one team.", code: "own_team")
}
