import TocsinDatabase
import TocsinFeatureKit
import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var runContacts: RunContactStore { RunContactStore(transaction: self) }
}

/// A runner who has named someone as their contact, as that contact sees it.
struct RunContactRequest: Encodable, Sendable {
  let runner: Person.ID
  let runnerName: String
  let agreed: Bool
  let askedAt: Instant
}

/// Who has been asked to be whose contact, and who has agreed.
struct RunContactStore: TransactionScoped {
  private static let listLimit = 1000

  let transaction: AppTransaction

  /// A caretaker has agreed to hear of the person by pairing with them.
  func hasAgreed(_ contact: Person.ID, toHearOf runner: Person.ID) throws -> Bool {
    if try contact == runner || transaction.caretakers(of: runner).contains(contact) { return true }
    return try sql.exists(
      "SELECT 1 FROM run_contacts WHERE contact_id = \(contact) AND runner_id = \(runner) AND has_agreed = 1")
  }

  /// - Returns: False if the runner has asked that person before.
  func ask(_ contact: Person.ID, for runner: Person.ID) throws -> Bool {
    try sql.run("INSERT INTO run_contacts VALUES (\(contact), \(runner), 0, \(now)) ON CONFLICT DO NOTHING") == 1
  }

  func setAgreement(_ hasAgreed: Bool, of contact: Person.ID, toHearOf runner: Person.ID) throws {
    let changed = try sql.run(
      "UPDATE run_contacts SET has_agreed = \(hasAgreed) WHERE contact_id = \(contact) AND runner_id = \(runner)")
    guard changed == 1 else { throw Problem.notFound("runner") }
  }

  /// The agreed ones first, and then the newest.
  func requests(to contact: Person.ID) throws -> [RunContactRequest] {
    // The join with `people` saves a query for each runner.
    let all = try sql.all(
      """
      SELECT c.runner_id, p.name, c.has_agreed, c.asked_at FROM run_contacts c JOIN people p ON p.id = c.runner_id
      WHERE c.contact_id = \(contact) ORDER BY c.has_agreed DESC, c.asked_at DESC LIMIT \(Self.listLimit)
      """
    ) { row in
      try RunContactRequest(
        runner: row["runner_id"], runnerName: row["name"], agreed: row["has_agreed"], askedAt: row["asked_at"])
    }
    return try all.filter { try !transaction.isBlocked($0.runner, by: contact) }
  }

  /// On either side.
  func removeAll(of person: Person.ID) throws {
    try sql.run("DELETE FROM run_contacts WHERE contact_id = \(person)")
    try sql.run("DELETE FROM run_contacts WHERE runner_id = \(person)")
  }
}
