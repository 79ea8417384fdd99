import TocsinFeatureKit

extension RateLimit {
  /// New accounts from one address, unless `accounts.per_address` says otherwise.
  static let signUp = RateLimit("sign-up", 30, per: 3600)
  /// Requests for a reset link from one address.
  static let passwordReset = RateLimit("reset", 20, per: 3600)
  /// Guesses at one account's password, from all addresses together.
  static let guessesFromAnywhere = RateLimit("account", 100, per: 3600, protectsAccount: true)
  /// Wrong codes of one person's authenticator. Each guess has three chances in a million.
  static let codesInADay = RateLimit("codes", 100, per: 86400, protectsAccount: true)
  /// Failed sign-ins that the audit log takes, beside those to the accounts of staff.
  static let auditedRefusals = RateLimit("audited refusals", 600, per: 3600, protectsAccount: true)
  /// Links that are mailed to one person.
  static let mailedLinks = RateLimit("mail", 5, per: 3600, protectsAccount: true)
}
