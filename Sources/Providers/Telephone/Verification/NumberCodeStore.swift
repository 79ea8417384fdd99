import TocsinCryptography
import TocsinDatabase
import TocsinModel
import TocsinStore
import TocsinSupport
import TocsinTelephony

extension AppTransaction {
  var numberCodes: NumberCodeStore { NumberCodeStore(transaction: self) }
}

extension Migration {
  static let numberCodes = Migration(
    28, "codes that verify telephone numbers",
    """
    CREATE TABLE number_codes (
      person_id {key} REFERENCES people ON DELETE CASCADE, number TEXT NOT NULL, hash {bytes}, expires_at BIGINT NOT NULL)
    """)
}

/// The code that each person was last sent, to show that a number is theirs.
struct NumberCodeStore: TransactionScoped {
  /// The `purpose` of a text that is to start with a new code.
  static let purpose = "number code"
  /// Seconds.
  static let lifetime = 600.0
  private static let digits = 6

  let transaction: AppTransaction

  /// Ends any earlier code, and the text that may still wait with it.
  func expect(_ number: PhoneNumber, from person: Person.ID) throws {
    try transaction.outgoing.withdraw(to: person, for: Self.purpose)
    try sql.run("DELETE FROM number_codes WHERE person_id = \(person)")
    try sql.run("INSERT INTO number_codes VALUES (\(person), \(number), NULL, \(now + Self.lifetime))")
  }

  /// The code is made only when its text leaves, so that no stored text holds one.
  func issue(to person: Person.ID) throws -> String {
    let code = Int.random(in: 0..<1_000_000).padded(to: Self.digits)
    try sql.run(
      "UPDATE number_codes SET hash = \(sha256(code.bytes)), expires_at = \(now + Self.lifetime) WHERE person_id = \(person)"
    )
    return code
  }

  /// Uses a code up, and returns the number that it was sent to.
  func redeem(_ code: String, of person: Person.ID) throws -> PhoneNumber? {
    try sql.value(
      """
      DELETE FROM number_codes WHERE person_id = \(person) AND hash = \(sha256(code.bytes)) AND expires_at > \(now)
      RETURNING number
      """)
  }

  func prune() throws {
    try sql.run("DELETE FROM number_codes WHERE expires_at < \(now)")
  }
}
