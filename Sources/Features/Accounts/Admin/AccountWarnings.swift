import TocsinModel
import TocsinStore
import TocsinSupport

/// The keys and accounts that will not work when they are needed, or that are easy to take over.
struct AccountWarnings: TransactionScoped {
  /// Seconds before its expiry from which a key is warned of.
  private static let renewalNotice = 14.0 * 86400

  let transaction: AppTransaction

  func all() throws -> [Warning] {
    var warnings = try expiringKeys()
    let staff = try transaction.people.staff()
    if installation.options.staffNeedSecondFactor, let names = staff.filter({ !$0.hasSecondFactor }).nameList {
      let text = "The roles of these people do not work until they set up a second factor under Account: \(names)."
      warnings.append(.gap("staff_without_second_factor", text))
    }
    if let names = staff.filter(\.hasCommonPassword).nameList {
      let text = "These people have a role and a very common password: \(names). Have them change it."
      warnings.append(.gap("common_password", text))
    }
    return warnings
  }

  /// A key that was made for less time than the notice is meant to end.
  private func expiringKeys() throws -> [Warning] {
    try transaction.keys.expiring(by: now + Self.renewalNotice).compactMap { key in
      guard let expiry = key.grant.expiresAt, let createdAt = key.createdAt, expiry > createdAt + Self.renewalNotice
      else { return nil }
      let verb = expiry <= now ? "expired" : "expires"
      let text = "The key \(key.name.quoted) \(verb) at \(expiry). Give its program a new one, and revoke this one."
      return .gap("key_expiring", text)
    }
  }
}
