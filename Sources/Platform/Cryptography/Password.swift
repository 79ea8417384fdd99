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
    /// For tests, which would otherwise spend their time on hashing. It protects nothing.
    package static let negligible = Cost(log2Rounds: 2, blockSize: 1, parallelism: 1)
  }

  private static let saltSize = 16
  private static let keySize = 32
  private static let memoryLimit: UInt64 = 256 << 20

  package static func hash(_ password: String, cost: Cost = .standard) throws -> String {
    let salt = Bytes.random(saltSize)
    let key = try derive(password, salt: salt, cost: cost)
    return "scrypt$\(cost.log2Rounds)$\(cost.blockSize)$\(cost.parallelism)$\(salt.hex)$\(key.hex)"
  }

  /// Without a hash it takes as long as with one of `cost`, so that the time does not tell who has an account.
  package static func matches(_ password: String, hash: String?, cost: Cost = .standard) throws -> Bool {
    let parts = hash?.split(separator: "$") ?? []
    let numbers = parts.dropFirst().prefix(3).compactMap { UInt64($0) }
    guard parts.count == 6, numbers.count == 3, let salt = Bytes(hex: parts[4].utf8),
      let key = Bytes(hex: parts[5].utf8)
    else {
      _ = try derive(password, salt: [], cost: cost)
      return false
    }
    let storedCost = Cost(log2Rounds: numbers[0], blockSize: numbers[1], parallelism: numbers[2])
    return secretsMatch(key, try derive(password, salt: salt, cost: storedCost))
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
