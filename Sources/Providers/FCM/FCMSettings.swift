import TocsinCryptography
import TocsinFormats
import TocsinNetworking
import TocsinOutbound
import TocsinSupport

/// How one app reaches its Firebase project.
package struct FCMSettings: Sendable {
  package let account: ServiceAccount
  package let destination: Destination
  package var connections = 4
  package var quotaPerMinute = 600_000
  /// For the request for an access token.
  package var proxy: ProxyRule?, caFile: String?

  package init(account: ServiceAccount, destination: Destination) {
    (self.account, self.destination) = (account, destination)
  }

  /// Trades a signed assertion for an access token, and returns it with its lifetime in seconds.
  func accessToken(at now: Instant) async throws -> (token: String, lifetime: Double) {
    var fetch = Fetch(account.tokenURL)
    (fetch.method, fetch.timeout, fetch.sizeLimit, fetch.caFile) = ("POST", 10, 65536, caFile)
    fetch.headers = ["content-type": "application/x-www-form-urlencoded"]
    fetch.proxy = Endpoint(account.tokenURL).flatMap { proxy?.proxy(for: $0) }
    let grant = ("grant_type", "urn:ietf:params:oauth:grant-type:jwt-bearer")
    fetch.body = formEncoded([grant, ("assertion", try account.assertion(at: now))]).bytes
    let answer = try await fetch.send()
    let json = (try? JSON(parsing: answer.body)) ?? .null
    guard answer.status == 200, let token = json["access_token"]?.string, (1...4096).contains(token.utf8.count),
      token.utf8.allSatisfy({ (33...126).contains($0) })
    else {
      let said = json["error"]?.string?.asReason ?? "status \(answer.status)"
      throw Problem.invalid("Google answers \(said). Check the service account's key and this machine's clock.")
    }
    return (token, Double(json["expires_in"]?.int ?? 3600).clamped(to: 2...86400))
  }
}

/// The JSON key of a Google service account.
package struct ServiceAccount: Sendable {
  package let project: String
  let tokenURL: String
  private let email: String, keyID: String?
  private let key: Key

  package init(file: String) throws {
    let cure = "Make one in the Firebase console, under Project settings, Service accounts."
    let text = try TextDecoder.decode(File.contents(of: file)).text
    guard let json = try? JSON(parsing: text) else { throw Problem.invalid("\(file) is not JSON. \(cure)") }
    guard let pem = json["private_key"]?.string, let email = json["client_email"]?.string,
      let project = json["project_id"]?.string
    else {
      let kind = json["project_info"] == nil ? "lacks" : "is an app's google-services.json, without"
      throw Problem.invalid("\(file) \(kind) `private_key`, `client_email` and `project_id`. \(cure)")
    }
    (self.project, self.email, keyID) = (project, email, json["private_key_id"]?.string)
    tokenURL = json["token_uri"]?.string ?? "https://oauth2.googleapis.com/token"
    key = try Key(private: pem.bytes, name: "The `private_key` in \(file)")
    guard key.kind.hasPrefix("RSA") else { throw Problem.invalid("\(file) holds an \(key.kind) key, and not RSA.") }
    guard let endpoint = Endpoint(tokenURL), endpoint.isSecure || endpoint.isLoopback else {
      throw Problem.invalid("The `token_uri` in \(file) must start with https://.")
    }
  }

  func assertion(at now: Instant) throws -> String {
    let claims: JSON = [
      "iss": email, "scope": "https://www.googleapis.com/auth/firebase.messaging", "aud": tokenURL, "iat": now.seconds,
      "exp": now.seconds + 3600,
    ]
    return try jsonWebToken(["alg": "RS256", "typ": "JWT", "kid": keyID], claims, signedBy: key.signRS256)
  }
}
