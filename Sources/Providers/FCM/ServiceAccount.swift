import TocsinCryptography
import TocsinFormats
import TocsinNetworking
import TocsinProviderKit
import TocsinSupport

/// The JSON key of a Google service account.
struct ServiceAccount: Sendable {
  /// Seconds for which an assertion is valid, which is the most that Google takes.
  private static let assertionLifetime: Int64 = 3600

  let project: String
  /// Where an assertion is traded for an access token.
  let tokenURL: String
  private let email: String
  private let keyID: String?
  private let key: Key

  init(file: String) throws {
    let cure = "Make one in the Firebase console, under Project settings, Service accounts."
    let text = try TextDecoder.decode(File.contents(of: file)).text
    guard let json = try? JSON(parsing: text) else { throw Problem.invalid("\(file) is not JSON. \(cure)") }
    guard let pem = json["private_key"]?.string, let email = json["client_email"]?.string,
      let project = json["project_id"]?.string
    else {
      let fault = json["project_info"] == nil ? "lacks" : "is an app's google-services.json, without"
      throw Problem.invalid("\(file) \(fault) `private_key`, `client_email` and `project_id`. \(cure)")
    }
    self.project = project
    self.email = email
    keyID = json["private_key_id"]?.string
    tokenURL = json["token_uri"]?.string ?? "https://oauth2.googleapis.com/token"
    key = try Key(private: pem.bytes, name: "The `private_key` in \(file)")
    guard key.kind.hasPrefix("RSA") else { throw Problem.invalid("\(file) holds an \(key.kind) key, and not RSA.") }
    guard let endpoint = Endpoint(tokenURL), endpoint.isSecure || endpoint.isLoopback else {
      throw Problem.invalid("The `token_uri` in \(file) must start with https://.")
    }
  }

  /// A JWT in which the account asks for leave to send.
  func assertion(at now: Instant) throws -> String {
    let expiry = now.seconds + Self.assertionLifetime
    let claims: JSON = [
      "iss": email, "scope": "https://www.googleapis.com/auth/firebase.messaging", "aud": tokenURL,
      "iat": now.seconds, "exp": expiry,
    ]
    return try jsonWebToken(
      header: ["alg": "RS256", "typ": "JWT", "kid": keyID], claims: claims, signedBy: key.signRS256)
  }
}
