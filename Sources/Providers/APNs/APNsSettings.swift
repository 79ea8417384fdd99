import Alerts
import TocsinCryptography
import TocsinFormats
import TocsinNetworking
import TocsinSupport

/// How one app reaches one of Apple's environments.
package struct APNsSettings: Sendable {
  package var topic: String
  /// Nil when the destination's TLS shows a client certificate.
  package var signingKey: SigningKey?
  package var destination: Destination
  package var connections = 2
  package var hasCriticalAlerts = false

  package init(topic: String, signingKey: SigningKey?, destination: Destination) {
    (self.topic, self.signingKey, self.destination) = (topic, signingKey, destination)
  }

  package static func host(for environment: Environment) -> String {
    environment == .production ? "https://api.push.apple.com" : "https://api.sandbox.push.apple.com"
  }
}

/// A .p8 key with the ids that Apple knows it by.
package struct SigningKey: Sendable {
  package let teamID: String, keyID: String
  private let key: Key

  /// `name` is the key's file, for the error.
  package init(_ key: Key, named name: String, teamID: String, keyID: String) throws {
    guard key.isP256 else {
      throw CryptoError("\(name) holds an \(key.kind) key. APNs needs the P-256 key from Apple, named AuthKey_….p8.")
    }
    (self.key, self.teamID, self.keyID) = (key, teamID, keyID)
  }

  /// The provider token, a JWT.
  package func token(issuedAt time: Instant) throws -> String {
    try jsonWebToken(["alg": "ES256", "kid": keyID], ["iss": teamID, "iat": time.seconds], signedBy: key.signES256)
  }
}
