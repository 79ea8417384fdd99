import TocsinCryptography
import TocsinFeatureKit
import TocsinFormats
import TocsinSupport

/// Makes Apple's client secret, which is a token that is signed with a key.
struct ClientSecretSigner: Sendable {
  private let teamID: String
  private let keyID: String
  private let key: Key

  /// Nil for a provider's section that names no `key_file`.
  init?(_ section: Field, folder: Folder) throws(Problem) {
    guard let file = section["key_file"] else { return nil }
    teamID = try section.required("team_id").string(limit: 100)
    keyID = try section.required("key_id").string(limit: 100)
    let path = try folder.path(file)
    do {
      key = try Key(private: File.contents(of: path), name: path)
    } catch {
      throw file.refusal("cannot be used: \(error)")
    }
  }

  func secret(clientID: String, issuer: String, at now: Instant) throws -> String {
    let lifetimeSeconds: Int64 = 300
    let issuedAt = Int64(now.seconds)
    let header: JSON = ["alg": "ES256", "kid": keyID]
    let claims: JSON = [
      "iss": teamID, "sub": clientID, "aud": issuer, "iat": issuedAt, "exp": issuedAt + lifetimeSeconds,
    ]
    let signed = "\(header.bytes.base64URL).\(claims.bytes.base64URL)"
    return "\(signed).\(try key.signES256(signed.bytes).base64URL)"
  }
}
