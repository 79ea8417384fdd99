import TocsinCryptography
import TocsinDatabase
import TocsinModel
import TocsinSupport

extension AppTransaction {
  package var tickets: TicketStore { TicketStore(transaction: self) }
}

/// Secrets that work once, such as those of mailed links. Only their hashes are stored.
package struct TicketStore: TransactionScoped {
  package let transaction: AppTransaction

  /// - Returns: False if that secret is in use.
  @discardableResult package func keep(_ secret: String, for purpose: TicketPurpose, of person: Person.ID?) throws
    -> Bool
  {
    let added = try sql.run(
      """
      INSERT INTO tickets VALUES (\(sha256(secret.bytes)), \(purpose.name), \(person), \(now + purpose.lifetime))
      ON CONFLICT DO NOTHING
      """)
    return added == 1
  }

  /// The person of a ticket, which stays good.
  package func holder(of secret: String, for purpose: TicketPurpose) throws -> Person.ID? {
    try sql.value("SELECT person_id FROM tickets WHERE \(isGood(secret, for: purpose))")
  }

  private func isGood(_ secret: String, for purpose: TicketPurpose) -> SQL {
    "hash = \(sha256(secret.bytes)) AND purpose = \(purpose.name) AND expires_at > \(now)"
  }

  /// Uses a ticket up, and returns its person.
  package func redeem(_ secret: String, for purpose: TicketPurpose) throws -> Person.ID? {
    try sql.value("DELETE FROM tickets WHERE \(isGood(secret, for: purpose)) RETURNING person_id")
  }

  /// Without a `purpose`, it removes those of every purpose.
  package func removeAll(of person: Person.ID, for purpose: TicketPurpose? = nil) throws {
    let isForPurpose: SQL = purpose.map { "AND purpose = \($0.name)" } ?? ""
    try sql.run("DELETE FROM tickets WHERE person_id = \(person) \(isForPurpose)")
  }

  package func prune() throws {
    try sql.run("DELETE FROM tickets WHERE expires_at < \(now)")
  }
}
