import TocsinCryptography
import TocsinFormats
import TocsinNetworking
import TocsinSupport

/// A push to FCM or to a browser, as its provider reads it.
struct Inspection {
  var token = "", payload = Bytes()
  /// The reason to refuse it, and the field at fault.
  var fault: String?, field: String?
}

/// The header and the claims of a JWT whose signature `verify` takes.
private func claims(of token: some StringProtocol, algorithm: String, verify: (Bytes, Bytes) -> Bool) -> JSON? {
  let parts = token.split(separator: ".")
  let decoded = parts.compactMap { Bytes(base64: $0) }
  guard decoded.count == 3, (try? JSON(parsing: decoded[0]))?["alg"]?.string == algorithm,
    verify(decoded[2], "\(parts[0]).\(parts[1])".bytes)
  else { return nil }
  return try? JSON(parsing: decoded[1])
}

/// What FCM and Google's token service demand.
struct GoogleRules {
  static let path = "/v1/projects/mock/messages:send"
  static let statuses = [
    "INVALID_ARGUMENT": 400, "UNAUTHENTICATED": 401, "THIRD_PARTY_AUTH_ERROR": 401, "SENDER_ID_MISMATCH": 403,
    "PERMISSION_DENIED": 403, "UNREGISTERED": 404, "QUOTA_EXCEEDED": 429, "INTERNAL": 500, "UNAVAILABLE": 503,
  ]

  private var expiries: [String: Instant] = [:]

  /// The answer to a request for an access token, or nil to refuse it.
  mutating func grant(_ body: Bytes, to account: Key?, at url: String, now: Instant) -> JSON? {
    guard let form = try? Request.form(body.text).json, let account,
      form["grant_type"]?.string == "urn:ietf:params:oauth:grant-type:jwt-bearer",
      let said = claims(of: form["assertion"]?.string ?? "", algorithm: "RS256", verify: account.verifyRS256),
      said["aud"]?.string == url, said["scope"]?.string == "https://www.googleapis.com/auth/firebase.messaging",
      let start = said["iat"]?.int, let end = said["exp"]?.int, (1...3600).contains(end &- start), end > now.seconds
    else { return nil }
    let token = Bytes.random(16).hex
    expiries = expiries.filter { $0.value > now }
    expiries["Bearer \(token)"] = now + 3600
    return ["access_token": token, "token_type": "Bearer", "expires_in": 3600]
  }

  func inspect(_ head: RequestHead, body: Bytes, now: Instant) -> Inspection {
    let message = (try? JSON(parsing: body))?["message"] ?? [:]
    let targets = ["token", "fid"].compactMap { message[$0]?.string }
    var found = Inspection(token: targets.first ?? "", payload: message.bytes)
    let data = message["data"]?.members ?? []
    let size = (data + (message["notification"]?.members ?? [])).reduce(0) {
      $0 + $1.name.utf8.count + ($1.value.string?.utf8.count ?? 0)
    }
    let ttl = message["android"]?["ttl"]?.string ?? "0s"
    let checks = [
      ("message.token", targets.count == 1 && found.token.utf8.count >= 20),
      ("message", size <= 4096 && head.method == "POST"),
      ("message.data", data.allSatisfy { $0.value.string != nil && !Self.isReserved($0.name) }),
      ("message.android.ttl", ttl.hasSuffix("s") && (0...2_419_200).contains(Double(ttl.dropLast()) ?? -1)),
      (
        "message.android.priority",
        ["normal", "high"].contains(message["android"]?["priority"]?.string?.lowercased() ?? "high")
      ),
    ]
    found.field = checks.first { !$0.1 }?.0
    found.fault =
      expiries[head.headers["authorization"] ?? ""].map { $0 > now } != true
      ? "UNAUTHENTICATED" : head.target != Self.path ? "PERMISSION_DENIED" : found.field.map { _ in "INVALID_ARGUMENT" }
    return found
  }

  private static func isReserved(_ key: String) -> Bool {
    key == "from" || key == "message_type" || key.hasPrefix("gcm") || key.hasPrefix("google")
  }

  static func error(_ reason: String, field: String?) -> JSON {
    var details: [JSON] = []
    if reason != "UNAUTHENTICATED", reason != "PERMISSION_DENIED" {
      details.append(["@type": "type.googleapis.com/google.firebase.fcm.v1.FcmError", "errorCode": reason])
    }
    if let field {
      details.append([
        "@type": "type.googleapis.com/google.rpc.BadRequest", "fieldViolations": [["field": field] as JSON],
      ])
    }
    return ["error": ["code": statuses[reason], "message": reason, "status": reason, "details": details] as JSON]
  }
}

/// What the strictest push services demand. The mock also plays each browser, whose keys follow from its name.
package struct WebPushRules {
  static let statuses = [
    "BadTtl": 400, "BadUrgency": 400, "BadWebPushTopic": 400, "BadWebPushRequest": 400, "BadJwtToken": 403,
    "VapidPkHashMismatch": 403, "NotAcceptable": 406,
  ]

  /// The header that each connection's sender last showed.
  private var logins: [Int: (header: String, at: Instant)] = [:]

  private static func browser(_ name: String) throws -> (key: Agreement, auth: Bytes) {
    (try Agreement(scalar: sha256("key \(name)".bytes)), Bytes(sha256("auth \(name)".bytes).prefix(16)))
  }

  package static func subscription(_ name: String, at authority: String) throws -> JSON {
    let (key, auth) = try browser(name)
    let keys: JSON = ["p256dh": key.point.base64URL, "auth": auth.base64URL]
    return ["endpoint": "https://\(authority)/push/\(name)", "expirationTime": JSON.null, "keys": keys]
  }

  mutating func inspect(_ head: RequestHead, body: Bytes, origin: String, connection: Int, now: Instant) -> Inspection {
    let (name, headers) = (String(head.target.dropFirst("/push/".count)), head.headers)
    let text = (try? Self.browser(name)).flatMap { WebPushCipher.open(body, as: $0.key, auth: $0.auth) }
    let topic = headers["topic"] ?? ""
    let checks = [
      ("BadJwtToken", takes(headers["authorization"] ?? "", for: origin, on: connection, now: now)),
      ("BadTtl", Int(headers["ttl"] ?? "") ?? 0 > 0),
      ("BadUrgency", ["very-low", "low", "normal", "high"].contains(headers["urgency"] ?? "normal")),
      ("BadWebPushTopic", topic.count <= 32 && Bytes(base64: topic)?.base64URL == topic),
      ("PayloadTooLarge", body.count <= 4096),
      ("BadWebPushRequest", head.method == "POST" && headers["content-encoding"] == "aes128gcm" && text != nil),
    ]
    return Inspection(token: name, payload: text ?? [], fault: checks.first { !$0.1 }?.0)
  }

  private mutating func takes(_ header: String, for origin: String, on connection: Int, now: Instant) -> Bool {
    let last = logins[connection]
    guard let found = header.wholeMatch(of: /vapid t=([^,]+),\s*k=(\S+)/),
      let key = Bytes(base64: found.2).flatMap(Key.p256),
      let said = claims(of: found.1, algorithm: "ES256", verify: key.verifyES256), said["aud"]?.string == origin,
      (now.seconds...now.seconds + 86400).contains(Int64(said["exp"]?.int ?? 0)), let subject = said["sub"]?.string,
      subject.hasPrefix("mailto:") || subject.hasPrefix("https://"), !subject.contains("localhost"),
      last.map({ $0.header == header || now > $0.at + 3600 }) ?? true
    else { return false }
    if last?.header != header { logins[connection] = (header, now) }
    return true
  }
}
