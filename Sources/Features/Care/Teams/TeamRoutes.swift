import TocsinDatabase
import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

enum TeamRoutes {
  /// A team as one of its members sees it.
  struct TeamAnswer: Encodable, Sendable {
    struct Resident: Encodable {
      let person: Person.ID
      let name: String
    }

    let id: Team.ID
    let name: String
    let members: [TeamMember]
    let residents: [Resident]

    init(_ team: Team, in transaction: AppTransaction) throws {
      id = team.id
      name = team.name
      members = try transaction.teams.members(of: team.id)
      let people = try transaction.people.all(transaction.teams.residents(of: team.id))
      residents = people.map { Resident(person: $0.id, name: $0.name) }.sorted {
        $0.name.lowercased() < $1.name.lowercased()
      }
    }
  }

  /// Bytes.
  private static let nameLimit = 100

  static let all = [
    Route("GET", "/v1/care-teams", .person, handler: list),
    Route("POST", "/v1/care-teams", .person, handler: create),
    Route("POST", "/v1/care-teams/join", .person, handler: join),
    Route("DELETE", "/v1/care-teams/{id}", .person, handler: remove),
    Route("POST", "/v1/care-teams/{id}/invitations", .person, handler: invite),
    Route("PATCH", "/v1/care-teams/{id}/members/{person}", .person, handler: changeMember),
    Route("DELETE", "/v1/care-teams/{id}/members/{person}", .person, handler: removeMember),
    Route("POST", "/v1/care-teams/{id}/residents", .person, handler: addResident),
    Route("DELETE", "/v1/care-teams/{id}/residents/{person}", .person, handler: removeResident),
  ]

  private static func list(_ request: RequestContext) async throws -> Response {
    let caller = try request.signIn().person.id
    let teams = try await request.database.read { transaction in
      try transaction.teams.all(ofMember: caller).map { try TeamAnswer($0, in: transaction) }
    }
    return try request.answer(items: teams)
  }

  private static func create(_ request: RequestContext) async throws -> Response {
    let name = try await request.body().only(["name"]).required("name").string(limit: nameLimit).trimmed
    let founder = try request.signIn().person
    let answer = try await request.database.write { transaction in
      let team = try transaction.teams.add(named: name)
      try transaction.staffing.admit(founder, as: .manager, to: team)
      return try TeamAnswer(team, in: transaction)
    }
    return try request.answer(answer, status: 201)
  }

  /// It takes only an empty team, since its dependants would be deleted with it.
  private static func remove(_ request: RequestContext) async throws -> Response {
    try await request.database.write { transaction in
      let team = try request.managedTeam(in: transaction)
      guard try transaction.teams.residents(of: team.id).isEmpty else {
        throw Problem.conflict("The team still has residents. Remove them first.", code: "team_has_residents")
      }
      try transaction.teams.remove(team.id)
    }
    return .noContent
  }

  private static func invite(_ request: RequestContext) async throws -> Response {
    let role: TeamRole = try await request.body(mayBeEmpty: true).only(["role"])["role"]?.choice() ?? .staff
    let invitation = try await request.database.write { transaction in
      let code = try transaction.teams.invite(to: request.managedTeam(in: transaction).id, as: role)
      return PairingCode(code: code, expiresAt: transaction.now + TeamStore.invitationLifetime)
    }
    return try request.answer(invitation, status: 201)
  }

  private static func join(_ request: RequestContext) async throws -> Response {
    let code = try await request.body().only(["code"]).required("code").string(limit: 40)
    let person = try request.signIn().person
    let answer = try await request.tryingCode { transaction in
      guard let invitation = try transaction.teams.redeem(code) else {
        throw Problem.invalid("The `code` is wrong, used or over two days old. Ask for a new one.", code: "bad_code")
      }
      let team = try transaction.teams.lock(invitation.team)
      try transaction.staffing.admit(person, as: invitation.role, to: team)
      return try TeamAnswer(team, in: transaction)
    }
    return try request.answer(answer, status: 201)
  }

  /// A member switches their own duty. A manager also switches that of others, and gives roles.
  private static func changeMember(_ request: RequestContext) async throws -> Response {
    let body = try await request.body().only(["role", "on_duty"])
    let role: TeamRole? = try body["role"]?.choice()
    let isOnDuty = try body["on_duty"]?.bool()
    let answer = try await request.database.write(.urgent) { transaction in
      let (team, found) = try request.namedMember(in: transaction, needsManager: role != nil)
      var member = found
      if let isOnDuty {
        guard !isOnDuty || role ?? member.role != .viewer else {
          throw Problem.conflict("Someone who may only view gets no alerts, and cannot be on duty.", code: "view_only")
        }
        member.onDuty = isOnDuty
        try transaction.teams.save(member, in: team.id)
        if found.onDuty, !isOnDuty { try transaction.staffing.handBackIncidents(of: member.person, in: team) }
      }
      if let role { try transaction.staffing.setRole(role, of: member, in: team) }
      return try TeamAnswer(team, in: transaction)
    }
    return try request.answer(answer)
  }

  private static func removeMember(_ request: RequestContext) async throws -> Response {
    try await request.database.write(.urgent) { transaction in
      let (team, member) = try request.namedMember(in: transaction, needsManager: false)
      try transaction.staffing.remove(member, from: team, by: request.signIn().person.id)
    }
    return .noContent
  }

  /// A `name` makes a new dependant, and a pairing `code` brings someone who has an account or a caretaker.
  private static func addResident(_ request: RequestContext) async throws -> Response {
    let body = try await request.body().only(["name", "code"])
    let name = try body["name"]?.string(limit: nameLimit).trimmed
    let code = try body["code"]?.string(limit: 40)
    guard (name == nil) != (code == nil) else { throw Problem.invalid("Give either `name` or `code`.") }
    let manager = try request.signIn().person
    let resident = try await request.tryingCode(isGuess: code != nil) { transaction in
      let team = try request.managedTeam(in: transaction)
      let id = try code.map(transaction.pairing.redeem) ?? addDependant(named: name, by: manager, in: transaction)
      try transaction.staffing.admit(resident: id, to: team)
      return TeamAnswer.Resident(person: id, name: try transaction.people.get(id).name)
    }
    return try request.answer(resident, status: 201)
  }

  private static func addDependant(named name: String?, by manager: Person, in transaction: AppTransaction) throws
    -> Person.ID
  {
    var profile = ProfileChange()
    profile.name = name
    profile.timeZone = .set(manager.timeZone.name)
    return try transaction.people.add(profile, isDependant: true).id
  }

  /// The team's manager can do it, and so can the resident, or whoever else manages a dependant's care.
  private static func removeResident(_ request: RequestContext) async throws -> Response {
    let caller = try request.signIn().person.id
    try await request.database.write(.urgent) { transaction in
      let team = try transaction.teams.lock(request.id(of: Team.self))
      let resident = try transaction.people.get(request.namedPerson())
      let isGuardian =
        try resident.isDependant && transaction.careCircle.right(of: caller, over: resident.id) == .manage
      if resident.id != caller, !isGuardian { _ = try request.managedTeam(in: transaction) }
      guard try transaction.teams.residents(of: team.id).contains(resident.id) else { throw Problem.notFound("person") }
      try transaction.staffing.discharge(resident.id, from: team, by: caller)
    }
    return .noContent
  }
}

extension RequestContext {
  /// The person that `{person}` names, where `me` is the caller.
  fileprivate func namedPerson() throws -> Person.ID {
    try parameters["person"] == "me" ? signIn().person.id : id(of: Person.self, in: "person")
  }

  /// The team of the path, locked. To anyone but its members it does not exist.
  private func ownTeam(in transaction: AppTransaction, needsManager: Bool) throws -> Team {
    let team = try transaction.teams.lock(id(of: Team.self))
    guard let own = try transaction.teams.members(of: team.id).first(where: { $0.person == caller.person }) else {
      throw Problem.notFound("team")
    }
    guard own.role == .manager || !needsManager else {
      throw Problem.forbidden("Only a manager of the team can do this.")
    }
    return team
  }

  fileprivate func managedTeam(in transaction: AppTransaction) throws -> Team {
    try ownTeam(in: transaction, needsManager: true)
  }

  /// Only a manager can name another member.
  fileprivate func namedMember(in transaction: AppTransaction, needsManager: Bool) throws -> (Team, TeamMember) {
    let isOwn = (try? namedPerson()) == caller.person
    let team = try ownTeam(in: transaction, needsManager: needsManager || !isOwn)
    let person = try namedPerson()
    guard let member = try transaction.teams.members(of: team.id).first(where: { $0.person == person }) else {
      throw Problem.notFound("person")
    }
    return (team, member)
  }
}
