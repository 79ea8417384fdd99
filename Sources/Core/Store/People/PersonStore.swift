import TocsinDatabase
import TocsinFormats
import TocsinModel
import TocsinSupport

extension AppTransaction {
  package var people: PersonStore { PersonStore(transaction: self) }
}

extension Person {
  static let columns: SQL = """
    p.id, p.name, p.email, p.username, p.phone, p.language, p.time_zone, p.roles, p.max_priority, p.is_dependant,
    p.is_verified, p.terms_version, p.terms_accepted_at, p.created_at, p.password_hash, p.scope, p.has_second_factor,
    p.has_common_password, p.verified_number, p.roster_standing, p.roster_email, p.roster_number, p.lat, p.lon,
    p.quiet_from, p.quiet_to
    """

  init(_ row: Row) throws {
    try self.init(id: row["id"], name: row["name"], createdAt: row["created_at"])
    email = try row["email"]
    isVerified = try row["is_verified"]
    username = try row["username"]
    phone = try row["phone"]
    verifiedNumber = try row["verified_number"]
    roster.standing = try row["roster_standing"]
    roster.email = try row["roster_email"]
    roster.number = try row["roster_number"]
    roster.position = try row.coordinateIfValid()
    if let from: Int = try row["quiet_from"], let to: Int = try row["quiet_to"] {
      quietHours = QuietHours(from: TimeOfDay(minute: from), to: TimeOfDay(minute: to))
    }
    language = try row["language"]
    grant = try row.grant()
    isDependant = try row["is_dependant"]
    passwordHash = try row["password_hash"]
    hasCommonPassword = try row["has_common_password"]
    hasSecondFactor = try row["has_second_factor"]
    if let name: String = try row["time_zone"] {
      timeZone = NamedTimeZone(named: name) ?? .utc
    }
    if let version: String = try row["terms_version"] {
      terms = AcceptedTerms(version: version, acceptedAt: try row["terms_accepted_at"])
    }
  }
}

package struct PersonStore: TransactionScoped {
  package let transaction: AppTransaction

  // MARK: Reading

  package func get(_ id: Person.ID) throws -> Person {
    guard let person = try select("id = \(id)").first else { throw Problem.notFound("person") }
    return person
  }

  /// The person, whom no other node can change until this transaction ends.
  @discardableResult package func lock(_ id: Person.ID) throws -> Person {
    guard let person = try select("id = \(id) {for update}").first else { throw Problem.notFound("person") }
    return person
  }

  /// Those of `people` who exist, in order of id.
  package func all(_ people: some Sequence<Person.ID>) throws -> [Person] {
    try select("id \(in: people) ORDER BY id")
  }

  /// With `keepingAddress`, no other node can change the address until this transaction ends.
  package func find(email: String, keepingAddress: Bool = false) throws -> Person? {
    let lock: SQL = keepingAddress ? "{for share}" : ""
    return try select("email = \(email) \(lock)").first
  }

  /// - Parameter name: An email address or a username, in lower case.
  package func find(signInName name: String) throws -> Person? {
    try select("email = \(name) OR username = \(name)").first
  }

  /// All who hold a role.
  package func staff() throws -> [Person] {
    try select("roles <> ''")
  }

  /// All but dependants, in order of id. `search` is a part of a name, an address, a number, a username or an external id.
  package func listAccounts(matching search: String, onlyStaff: Bool, after: Person.ID, limit: Int) throws -> [Person] {
    var condition: SQL = "id > \(after) AND is_dependant = 0"
    if onlyStaff { condition += " AND roles <> ''" }
    if !search.isEmpty {
      condition = "id \(in: try find(search, where: condition, after: after, limit: limit))"
    }
    return try select("\(condition) ORDER BY id LIMIT \(limit)")
  }

  private func find(_ search: String, where condition: SQL, after: Person.ID, limit: Int) throws -> [Person.ID] {
    let columns: [SQL] = ["name", "email", "username", "roster_email", "roster_number", "verified_number"]
    let words = columns.map { "COALESCE(\($0), '')" }.joined(by: " || ' ' || ")
    var matches = try sql.search(for: search, from: after, limit: limit) { position in
      "SELECT id AS position, \(words) AS words FROM people WHERE \(condition) AND id > \(position) ORDER BY id"
    }
    if let known = try transaction.identities.owner(of: PersonIdentity(externalID: search.trimmed, app: nil)) {
      matches += try sql.values("SELECT id FROM people WHERE id = \(known) AND \(condition)", as: Person.ID.self)
    }
    return matches
  }

  package func photo(of id: Person.ID) throws -> Bytes? {
    try sql.value("SELECT content FROM photos WHERE person_id = \(id)")
  }

  /// Those of `people` who have a photo.
  package func withPhoto(among people: [Person.ID]) throws -> Set<Person.ID> {
    Set(try sql.values("SELECT person_id FROM photos WHERE person_id \(in: people)", as: Person.ID.self))
  }

  func select(_ condition: SQL) throws -> [Person] {
    try sql.all("SELECT \(Person.columns) FROM people p WHERE \(condition)", Person.init)
  }

  // MARK: Changing

  package func add(_ profile: ProfileChange, isDependant: Bool = false) throws -> Person {
    let id = try sql.insert(
      "INSERT INTO people (name, is_dependant, created_at) VALUES ('', \(isDependant), \(now))", as: Person.self)
    return try change(id, by: profile)
  }

  /// A new address or number is not verified, and the letters and links for the old address end.
  @discardableResult package func change(_ id: Person.ID, by profile: ProfileChange) throws -> Person {
    let old = try lock(id)
    if profile.email.applied(to: old.email) != old.email {
      try sql.run("UPDATE people SET is_verified = 0 WHERE id = \(id)")
      // In this order, a link that another node is just making is either never made or deleted here.
      try transaction.outgoing.withdraw(to: id, on: .email)
      try transaction.tickets.removeAll(of: id)
    }
    if profile.phone.applied(to: old.phone) != old.phone {
      try sql.run("UPDATE people SET verified_number = NULL WHERE id = \(id)")
    }
    if case .set(let hours) = profile.quietHours {
      try sql.run(
        "UPDATE people SET quiet_from = \(hours?.from.minute), quiet_to = \(hours?.to.minute) WHERE id = \(id)")
    }
    if let name = profile.name { try set("name", to: .set(name), of: id) }
    try setUnique("email", to: profile.email, of: id)
    try setUnique("username", to: profile.username, of: id)
    try set("phone", to: profile.phone, of: id)
    try set("language", to: profile.language, of: id)
    try set("time_zone", to: profile.timeZone, of: id)
    if case .set(let photo) = profile.photo {
      try sql.run("DELETE FROM photos WHERE person_id = \(id)")
      if let photo { try sql.run("INSERT INTO photos VALUES (\(id), \(photo))") }
    }
    return try get(id)
  }

  private func set(_ column: SQL, to change: Change<String>, of id: Person.ID) throws {
    guard case .set(let value) = change else { return }
    try sql.run("UPDATE people SET \(column) = \(value) WHERE id = \(id)")
  }

  private func setUnique(_ name: String, to change: Change<String>, of id: Person.ID) throws {
    let column = SQL(stringLiteral: name)
    if case .set(let value?) = change, try sql.exists("SELECT 1 FROM people WHERE \(column) = \(value) AND id <> \(id)")
    {
      throw Problem.conflict("That `\(name)` has an account already.", code: "\(name)_taken")
    }
    try set(column, to: change, of: id)
  }

  package func acceptTerms(_ version: String, by id: Person.ID) throws {
    try sql.run("UPDATE people SET terms_version = \(version), terms_accepted_at = \(now) WHERE id = \(id)")
  }

  package func markVerified(_ id: Person.ID) throws {
    try sql.run("UPDATE people SET is_verified = 1 WHERE id = \(id)")
    try transaction.notify(AddressVerified(person: id))
  }

  private struct GrantDetail: Encodable {
    let roles: [Role]
    let maxPriority: Priority
    let scope: AccessScope?
  }

  /// Nobody can give a higher priority than their own.
  package func setGrant(_ grant: Grant, of id: Person.ID, by principal: Principal) throws -> Person {
    try principal.checkMayUse(grant.roles.isEmpty ? .background : grant.maxPriority, as: "The person's `max_priority`")
    let person = try lock(id)
    guard !person.isDependant else { throw Problem.notFound("person") }
    if person.hasCommonPassword, !person.isStaff, !grant.roles.isEmpty {
      throw Problem.conflict(
        "The person's password is one of the most common. They must choose another before they get a role.",
        code: "common_password")
    }
    try transaction.zones.checkLoaded(grant.scope?.zones ?? [])
    try sql.run(
      """
      UPDATE people SET roles = \(grant.storedRoles), max_priority = \(grant.maxPriority), scope = \(json: grant.scope)
      WHERE id = \(id)
      """)
    let detail = GrantDetail(roles: grant.roles, maxPriority: grant.maxPriority, scope: grant.scope)
    try transaction.audit.record("person.roles", subject: ids.text(id), detail: detail, by: principal)
    try transaction.senderChecks.checkAlerts(of: Principal.id(of: id, ids: ids))
    return try get(id)
  }

  /// Their devices go too. The audit log and the alerts that they published keep their name.
  package func remove(_ id: Person.ID) throws {
    try lock(id)
    try transaction.notify(PersonErasing(person: id))
    for device in try transaction.devices.all(of: id) + transaction.devices.unconfirmed(of: id) {
      try transaction.devices.remove(device.id)
    }
    try transaction.acknowledgements.removeAll(of: id)
    try sql.run("DELETE FROM people WHERE id = \(id)")
    try transaction.senderChecks.checkAlerts(of: Principal.id(of: id, ids: ids))
  }

  // MARK: Passwords

  /// The person, if their password is still the one that `checked` had. No other node can change it until this
  /// transaction ends, so nothing that the old password allowed can outlive a reset.
  package func lock(withSamePasswordAs checked: Person) throws -> Person? {
    try select("id = \(checked.id) AND password_hash = \(checked.passwordHash) {for update}").first
  }

  package func notePassword(isCommon: Bool, of id: Person.ID) throws {
    try sql.run("UPDATE people SET has_common_password = \(isCommon) WHERE id = \(id)")
  }

  /// Either way, no session has shown the factor that the person has from now on.
  package func setHasSecondFactor(_ hasFactor: Bool, of id: Person.ID) throws {
    try sql.run("UPDATE people SET has_second_factor = \(hasFactor) WHERE id = \(id)")
    try sql.run("UPDATE sessions SET has_shown_second_factor = 0 WHERE person_id = \(id)")
  }

  /// Ends every session but `kept`, with the ties that they made, and every link to reset the password.
  package func setPassword(hash: String, of id: Person.ID, keeping kept: LoginSession.ID? = nil) throws {
    try sql.run("UPDATE people SET password_hash = \(hash) WHERE id = \(id)")
    try transaction.sessions.endAll(of: id, except: kept)
    try transaction.tickets.removeAll(of: id, for: .resetPassword)
  }
}
