import TocsinCryptography
import TocsinFormats
import TocsinNetworking
import TocsinSupport

/// What the strictest push services demand. The mock also plays each browser.
package struct WebPushRules {
  /// A browser whose keys follow from its name, so that the mock has nothing to remember.
  private struct Browser {
    private static let authSize = 16

    let key: Agreement
    let auth: Bytes

    init(name: String) throws {
      key = try Agreement(scalar: sha256("key \(name)".bytes))
      auth = Bytes(sha256("auth \(name)".bytes).prefix(Self.authSize))
    }

    func decrypt(_ body: Bytes) -> Bytes? { WebPushCipher.open(body, as: key, auth: auth) }
  }

  /// The `authorization` header that a connection last showed.
  private struct Login {
    let header: String
    let shownAt: Instant
  }

  static let pathPrefix = "/push/"
  /// The HTTP status for each reason that only a Web Push service gives.
  static let statuses: [String: Int] = [
    "BadTtl": 400,
    "BadUrgency": 400,
    "BadWebPushTopic": 400,
    "BadWebPushRequest": 400,
    "BadJwtToken": 403,
    "VapidPkHashMismatch": 403,
    "NotAcceptable": 406,
  ]

  private static let urgencies = ["very-low", "low", "normal", "high"]
  /// The most characters in a topic (RFC 8030).
  private static let topicLimit = 32
  private static let bodyLimit = 4096
  /// The most seconds for which a VAPID token may be valid (RFC 8292).
  private static let longestTokenLifetime: Int64 = 86400
  /// The seconds that a connection has to keep one token before it shows the next, as Apple's service asks.
  private static let shortestTokenUse = 3600.0

  /// The keys are the connections' numbers.
  private var logins: [Int: Login] = [:]

  /// The subscription that the browser `name` would hand to a page.
  package static func subscription(_ name: String, at authority: String) throws -> JSON {
    let browser = try Browser(name: name)
    let keys: JSON = ["p256dh": browser.key.point.base64URL, "auth": browser.auth.base64URL]
    return ["endpoint": "https://\(authority)\(pathPrefix)\(name)", "expirationTime": JSON.null, "keys": keys]
  }

  mutating func inspect(_ head: RequestHead, body: Bytes, origin: String, connection: Int, now: Instant) -> Inspection {
    let name = String(head.target.dropFirst(Self.pathPrefix.count))
    let text = try? Browser(name: name).decrypt(body)

    var inspection = Inspection(token: name, payload: text ?? [])
    if logIn(head.headers["authorization"] ?? "", for: origin, on: connection, now: now) {
      inspection.fault = Self.requestFault(head, bodySize: body.count, isDecrypted: text != nil)
    } else {
      inspection.fault = "BadJwtToken"
    }
    return inspection
  }

  private static func requestFault(_ head: RequestHead, bodySize: Int, isDecrypted: Bool) -> String? {
    let headers = head.headers
    guard let timeToLive = Int(headers["ttl"] ?? ""), timeToLive > 0 else { return "BadTtl" }
    guard urgencies.contains(headers["urgency"] ?? "normal") else { return "BadUrgency" }
    guard isValidTopic(headers["topic"] ?? "") else { return "BadWebPushTopic" }
    guard bodySize <= bodyLimit else { return "PayloadTooLarge" }
    guard head.method == "POST", headers["content-encoding"] == "aes128gcm", isDecrypted else {
      return "BadWebPushRequest"
    }
    return nil
  }

  private static func isValidTopic(_ topic: String) -> Bool {
    topic.count <= topicLimit && Bytes(base64: topic)?.base64URL == topic
  }

  // MARK: VAPID

  /// Returns whether the connection may use `header`, and remembers it if so.
  private mutating func logIn(_ header: String, for origin: String, on connection: Int, now: Instant) -> Bool {
    guard let claims = Self.verifiedClaims(in: header), Self.areValid(claims, for: origin, now: now) else {
      return false
    }
    if let last = logins[connection] {
      if last.header == header { return true }
      guard now > last.shownAt + Self.shortestTokenUse else { return false }
    }
    logins[connection] = Login(header: header, shownAt: now)
    return true
  }

  private static func verifiedClaims(in header: String) -> JSON? {
    guard let match = header.wholeMatch(of: /vapid t=(?<token>[^,]+),\s*k=(?<key>\S+)/),
      let point = Bytes(base64: match.key),
      let key = Key.p256(point: point),
      let token = ReceivedJWT(match.token),
      token.algorithm == "ES256",
      key.verifyES256(token.signature, of: token.signedBytes)
    else { return nil }
    return token.claims
  }

  private static func areValid(_ claims: JSON, for origin: String, now: Instant) -> Bool {
    guard claims["aud"]?.string == origin else { return false }

    let expiry = Int64(claims["exp"]?.int ?? 0)
    let latestExpiry = now.seconds + longestTokenLifetime
    guard (now.seconds...latestExpiry).contains(expiry) else { return false }

    guard let subject = claims["sub"]?.string, !subject.contains("localhost") else { return false }
    return subject.hasPrefix("mailto:") || subject.hasPrefix("https://")
  }
}
