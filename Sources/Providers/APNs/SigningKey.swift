import TocsinCryptography
import TocsinFormats
import TocsinProviderKit
import TocsinSupport

/// A .p8 key with the ids that Apple knows it by.
struct SigningKey: Sendable {
  let teamID: String
  let keyID: String
  private let key: Key

  /// - Parameter name: The key's file, for the error.
  init(_ key: Key, named name: String, teamID: String, keyID: String) throws {
    guard key.isP256 else {
      throw CryptoError("\(name) holds an \(key.kind) key. APNs needs the P-256 key from Apple, named AuthKey_….p8.")
    }
    self.key = key
    self.teamID = teamID
    self.keyID = keyID
  }

  /// The provider token, which is a JWT.
  func token(issuedAt time: Instant) throws -> String {
    try jsonWebToken(
      header: ["alg": "ES256", "kid": keyID], claims: ["iss": teamID, "iat": time.seconds], signedBy: key.signES256)
  }
}
