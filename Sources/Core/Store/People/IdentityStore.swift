import TocsinDatabase
import TocsinModel
import TocsinSupport

extension AppTransaction {
  package var identities: IdentityStore { IdentityStore(transaction: self) }
}

/// How another system knows a person.
package struct PersonIdentity: Sendable, Encodable {
  /// The issuer of the ids that an admin gives. Those of one app's backend have the app's name after a colon.
  private static let backend = "backend"
  /// Bytes.
  package static let externalIDLimit = 200

  package let issuer: String
  package let subject: String

  package init(issuer: String, subject: String) {
    self.issuer = issuer
    self.subject = subject
  }

  /// - Parameter app: The app whose backend gives the id. Nil for an admin's ids.
  package init(externalID: String, app: String?) {
    self.init(issuer: app.map { "\(Self.backend):\($0)" } ?? Self.backend, subject: externalID)
  }

  /// Whether it only names the person, and nobody can sign in with it.
  var isExternalID: Bool { issuer == Self.backend || backendApp != nil }

  package var backendApp: String? {
    guard let (kind, app) = issuer.cut(at: ":"), kind == Self.backend else { return nil }
    return app
  }
}

package struct IdentityStore: TransactionScoped {
  package let transaction: AppTransaction

  package func person(knownAs identity: PersonIdentity) throws -> Person? {
    try owner(of: identity).map(transaction.people.get)
  }

  package func owner(of identity: PersonIdentity) throws -> Person.ID? {
    try sql.value(
      "SELECT person_id FROM identities WHERE issuer = \(identity.issuer) AND subject = \(identity.subject)")
  }

  /// Whether the person has a password, or signs in through another system.
  package func canSignIn(_ person: Person) throws -> Bool {
    try person.passwordHash != nil || all(of: person.id).contains { !$0.isExternalID }
  }

  package func remove(_ identity: PersonIdentity) throws {
    try sql.run("DELETE FROM identities WHERE issuer = \(identity.issuer) AND subject = \(identity.subject)")
  }

  package func add(_ identity: PersonIdentity, to person: Person.ID) throws {
    try sql.run("INSERT INTO identities VALUES (\(identity.issuer), \(identity.subject), \(person))")
  }

  package func all(of person: Person.ID) throws -> [PersonIdentity] {
    try sql.all("SELECT issuer, subject FROM identities WHERE person_id = \(person)") { row in
      try PersonIdentity(issuer: row["issuer"], subject: row["subject"])
    }
  }

  /// The id that an app's backend has given the person.
  package func externalID(of person: Person.ID) throws -> String? {
    try all(of: person).first(where: \.isExternalID)?.subject
  }

  /// Removes the identities with which someone can sign in as the person.
  package func removeSignIns(of person: Person.ID) throws {
    for identity in try all(of: person) where !identity.isExternalID {
      try remove(identity)
    }
  }
}
