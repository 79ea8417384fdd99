import TocsinCryptography
import TocsinDatabase
import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var secondFactors: SecondFactorStore { SecondFactorStore(transaction: self) }
}

extension TicketPurpose {
  /// It outlasts the three steps in which a code is taken.
  fileprivate static let usedCode = TicketPurpose("usedCode", lifetime: 600)
}

/// Each person's authenticator secret and recovery codes. The caller holds the person's lock.
struct SecondFactorStore: TransactionScoped {
  private static let recoveryCodeCount = 10
  private static let recoveryCodeBytes = 8
  private static let charactersInGroup = 4

  let transaction: AppTransaction

  /// Makes a new secret, which counts only after `turnOn`.
  func begin(for person: Person.ID) throws -> AuthenticatorSecret {
    let secret = AuthenticatorSecret()
    try sql.run("DELETE FROM second_factors WHERE person_id = \(person)")
    try sql.run("INSERT INTO second_factors VALUES (\(person), \(secret.bytes))")
    return secret
  }

  func secret(of person: Person.ID) throws -> AuthenticatorSecret? {
    try sql.value("SELECT secret FROM second_factors WHERE person_id = \(person)").map {
      AuthenticatorSecret(bytes: $0)
    }
  }

  /// - Returns: The recovery codes. Only their hashes are stored.
  func turnOn(for person: Person.ID) throws -> [String] {
    try transaction.people.setHasSecondFactor(true, of: person)
    let codes = (0..<Self.recoveryCodeCount).map { _ in Bytes.random(Self.recoveryCodeBytes).hex }
    for code in codes {
      try sql.run("INSERT INTO recovery_codes VALUES (\(person), \(sha256(code.bytes)))")
    }
    return codes.map { Array($0).chunks(of: Self.charactersInGroup).map { String($0) }.joined(separator: "-") }
  }

  func remove(of person: Person.ID) throws {
    try transaction.people.setHasSecondFactor(false, of: person)
    try sql.run("DELETE FROM second_factors WHERE person_id = \(person)")
    try sql.run("DELETE FROM recovery_codes WHERE person_id = \(person)")
  }

  func recoveryCodesLeft(of person: Person.ID) throws -> Int {
    try sql.count("SELECT COUNT(*) FROM recovery_codes WHERE person_id = \(person)")
  }

  /// Uses a code up.
  /// - Returns: False if it is wrong, or has been used.
  func redeem(_ code: SecondFactorCode, of person: Person.ID) throws -> Bool {
    switch code {
    case .recovery(let text):
      return try sql.run("DELETE FROM recovery_codes WHERE person_id = \(person) AND hash = \(sha256(text.bytes))") == 1
    case .authenticator(let digits):
      guard let secret = try secret(of: person), let step = try secret.step(of: digits, at: now) else { return false }
      return try transaction.tickets.keep("\(secret.bytes.hex) \(step)", for: .usedCode, of: nil)
    }
  }
}
