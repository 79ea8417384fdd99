import COpenSSL
import Support

/// Password hashes, as `scrypt$log2(N)$r$p$salt$key`. Each takes a fifth of a second, so never call these on a loop.
package enum Password {
  /// One of the settings that OWASP lists as equally strong, and the one that needs only 16 MB.
  private static let cost: [UInt64] = [14, 8, 5]

  package static func hash(_ password: String) throws -> String {
    let salt = Bytes.random(16)
    return try (["scrypt"] + cost.map { String($0) } + [salt.hex, derive(password, salt, cost).hex]).joined(
      separator: "$")
  }

  /// Takes as long without a hash as with one, so that the time does not tell who has an account.
  package static func matches(_ password: String, hash: String?) throws -> Bool {
    let parts = hash?.split(separator: "$") ?? []
    let given = parts.dropFirst().prefix(3).compactMap { UInt64($0) }
    guard parts.count == 6, given.count == 3, let salt = Bytes(hex: parts[4].utf8), let key = Bytes(hex: parts[5].utf8)
    else {
      _ = try derive(password, [], cost)
      return false
    }
    return secretsMatch(key, try derive(password, salt, given))
  }

  private static func derive(_ password: String, _ salt: Bytes, _ cost: [UInt64]) throws -> Bytes {
    var key = Bytes(repeating: 0, count: 32)
    guard
      EVP_PBE_scrypt(
        password, password.utf8.count, salt, salt.count, 1 << cost[0], cost[1], cost[2], 256 << 20, &key, 32) == 1
    else { throw CryptoError.library("Cannot hash a password") }
    return key
  }
}
