import Alerts
import TocsinDatabase
import TocsinFormats
import TocsinSupport

/// What is done to a person as a whole.
extension Books {
  /// The issuer of the ids that an app's own backend gives.
  package static let backend = "backend"

  package func person(issuer: String, subject: String) throws -> Person? {
    try people(where: "id = (SELECT person_id FROM identities WHERE issuer = \(issuer) AND subject = \(subject))").first
  }

  package func addIdentity(issuer: String, subject: String, to person: Int64) throws {
    try db.run("INSERT INTO identities VALUES (\(issuer), \(subject), \(person))")
  }

  package func externalID(of person: Int64) throws -> String? {
    try db.first("SELECT subject FROM identities WHERE person_id = \(person) AND issuer = \(Self.backend)") {
      $0.text(0)
    }
  }

  package func acceptTerms(_ version: String, by person: Int64) throws {
    try db.run("UPDATE people SET terms_version = \(version), terms_accepted_at = \(now) WHERE id = \(person)")
  }

  package func markVerified(_ person: Int64) throws {
    try db.run("UPDATE people SET is_verified = 1 WHERE id = \(person)")
  }

  /// The person, if their password is still the one that `checked` had. No other node can change it until this
  /// transaction ends, so nothing that the old password allowed can outlive a reset.
  package func personWithSamePassword(as checked: Person) throws -> Person? {
    try people(where: "id = \(checked.id) AND password_hash = \(checked.passwordHash) {for update}").first
  }

  /// Ends every session but `kept`, with the ties that they made, and every link that was mailed.
  package func setPassword(hash: String, of person: Int64, keeping kept: Int64? = nil) throws {
    try db.run("UPDATE people SET password_hash = \(hash) WHERE id = \(person)")
    try db.run("DELETE FROM sessions WHERE person_id = \(person) AND id <> \(kept ?? 0)")
    try untie(where: "person_id = \(person) AND session_id <> \(kept ?? 0)")
    try db.run("DELETE FROM tickets WHERE person_id = \(person) AND purpose = \(Purpose.reset)")
  }

  package func setGrant(_ grant: Grant, of id: Int64, by actor: Actor) throws -> Person {
    try actor.checkMayUse(grant.roles.isEmpty ? .background : grant.maxPriority)
    guard try !person(id).isDependant else { throw Problem.notFound("person") }
    try db.run("UPDATE people SET roles = \(grant.storedRoles), max_priority = \(grant.maxPriority) WHERE id = \(id)")
    let detail: JSON = ["roles": grant.roles, "max_priority": grant.maxPriority]
    try audit("person.roles", subject: ids.text(.person, id), detail: detail, by: actor)
    return try person(id)
  }

  /// All that is stored of a person, but for hashes.
  package func export(_ id: Int64) throws -> JSON {
    let person = try person(id)
    var (alerts, before) = ([JSON](), Optional(Int64.max))
    while let cursor = before {
      let page = try inbox(of: id, before: cursor, limit: 1000)
      (alerts, before) = (alerts + page.alerts.map { notice(of: $0, in: person.language) }, page.next)
    }
    let devices = try devices(of: id).map { device in
      var view = try view(of: device)
      view["positions"] = try positionsForExport(of: device.id).json
      return view
    }
    let core: JSON = [
      "person": try view(of: person), "photo": try photo(of: id)?.base64, "devices": devices, "alerts": alerts,
      "sessions": try sessions(of: id, current: nil),
      "identities": try db.all("SELECT issuer, subject FROM identities WHERE person_id = \(id)") {
        ["issuer": $0.text(0), "subject": $0.text(1)] as JSON
      },
    ]
    return .object(try ([core] + installation.hooks.exports.map { try $0(self, id) }).flatMap { $0.members ?? [] })
  }

  /// Their devices go too. The audit log and the alerts that they published keep their name.
  package func removePerson(_ id: Int64) throws {
    _ = try lockedPerson(id)
    for farewell in installation.hooks.farewells { try farewell(self, id) }
    for device in try devices(of: id) { try removeDevice(device.id) }
    try db.run(
      "DELETE FROM acknowledgements WHERE device_id = \(-id) AND alert_id IN (SELECT alert_id FROM person_alerts WHERE person_id = \(id))"
    )
    try db.run("DELETE FROM people WHERE id = \(id)")
  }

  /// - Returns: Whether there may be more.
  package func pruneSessions() throws -> Bool {
    try db.run("DELETE FROM tickets WHERE expires_at < \(now)")
    return try db.run("DELETE FROM sessions WHERE id IN (SELECT id FROM sessions WHERE expires_at < \(now) LIMIT 1000)")
      > 0
  }
}
