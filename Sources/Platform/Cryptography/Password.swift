import TocsinCOpenSSL
import TocsinSupport

/// Password hashes, as `scrypt$log2(N)$r$p$salt$key`. Each takes a fifth of a second, so never call these on a loop.
package enum Password {
  /// The parameters of scrypt.
  package struct Cost: Sendable {
    let log2Rounds: UInt64
    let blockSize: UInt64
    let parallelism: UInt64

    /// One of the settings that OWASP lists as equally strong, and the one that needs only 16 MB.
    package static let standard = Cost(log2Rounds: 14, blockSize: 8, parallelism: 5)
    /// A cost for tests, which would otherwise spend their time on hashing. It protects nothing.
    package static let negligible = Cost(log2Rounds: 2, blockSize: 1, parallelism: 1)
  }

  /// The parts of a hash that `Password.hash` wrote.
  private struct StoredHash {
    let cost: Cost
    let salt: Bytes
    let key: Bytes

    init?(_ text: String) {
      let parts = text.split(separator: "$")
      guard parts.count == 6,
        let log2Rounds = UInt64(parts[1]),
        let blockSize = UInt64(parts[2]),
        let parallelism = UInt64(parts[3]),
        let salt = Bytes(hex: parts[4].utf8),
        let key = Bytes(hex: parts[5].utf8)
      else { return nil }
      cost = Cost(log2Rounds: log2Rounds, blockSize: blockSize, parallelism: parallelism)
      self.salt = salt
      self.key = key
    }
  }

  private static let saltSize = 16
  private static let keySize = 32
  /// The bytes of memory that one hash may use, whatever cost a stored hash names.
  private static let memoryLimit: UInt64 = 256 << 20

  package static func hash(_ password: String, cost: Cost = .standard) throws -> String {
    let salt = Bytes.random(saltSize)
    let key = try derive(password, salt: salt, cost: cost)
    return "scrypt$\(cost.log2Rounds)$\(cost.blockSize)$\(cost.parallelism)$\(salt.hex)$\(key.hex)"
  }

  /// Without a hash the check takes as long as with one of `cost`, so that the time does not tell who has an account.
  package static func matches(_ password: String, hash: String?, cost: Cost = .standard) throws -> Bool {
    guard let hash, let stored = StoredHash(hash) else {
      _ = try derive(password, salt: [], cost: cost)
      return false
    }
    let key = try derive(password, salt: stored.salt, cost: stored.cost)
    return secretsMatch(stored.key, key)
  }

  private static func derive(_ password: String, salt: Bytes, cost: Cost) throws -> Bytes {
    var key = Bytes(repeating: 0, count: keySize)
    let result = EVP_PBE_scrypt(
      password, password.utf8.count, salt, salt.count, 1 << cost.log2Rounds, cost.blockSize, cost.parallelism,
      memoryLimit, &key, keySize)
    guard result == 1 else { throw CryptoError.library("Cannot hash a password") }
    return key
  }
}
