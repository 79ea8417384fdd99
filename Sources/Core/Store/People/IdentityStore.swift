import TocsinDatabase
import TocsinModel
import TocsinSupport

extension AppTransaction {
  package var identities: IdentityStore { IdentityStore(transaction: self) }
}

/// How another system knows a person.
package struct PersonIdentity: Sendable, Encodable {
  /// The issuer of the ids that an app's own backend gives.
  package static let backend = "backend"

  package let issuer: String
  package let subject: String

  package init(issuer: String, subject: String) {
    self.issuer = issuer
    self.subject = subject
  }
}

package struct IdentityStore: TransactionScoped {
  package let transaction: AppTransaction

  package func person(knownAs identity: PersonIdentity) throws -> Person? {
    let owner: SQL =
      "SELECT person_id FROM identities WHERE issuer = \(identity.issuer) AND subject = \(identity.subject)"
    return try transaction.people.select("id = (\(owner))").first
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
    try all(of: person).first { $0.issuer == PersonIdentity.backend }?.subject
  }
}
