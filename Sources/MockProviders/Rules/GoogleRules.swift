import TocsinCryptography
import TocsinFormats
import TocsinNetworking
import TocsinSupport

/// What FCM and Google's token service demand.
struct GoogleRules {
  static let pathPrefix = "/v1/projects/"
  /// The most streams that FCM allows on one connection.
  static let streamLimit = 100
  /// The HTTP status for each of Google's reasons.
  static let statuses: [String: Int] = [
    "INVALID_ARGUMENT": 400,
    "UNAUTHENTICATED": 401,
    "THIRD_PARTY_AUTH_ERROR": 401,
    "SENDER_ID_MISMATCH": 403,
    "PERMISSION_DENIED": 403,
    "UNREGISTERED": 404,
    "QUOTA_EXCEEDED": 429,
    "INTERNAL": 500,
    "UNAVAILABLE": 503,
  ]

  /// The path of the only project that the mock's service account may send for.
  private static let sendPath = "/v1/projects/mock/messages:send"
  private static let grantType = "urn:ietf:params:oauth:grant-type:jwt-bearer"
  private static let scope = "https://www.googleapis.com/auth/firebase.messaging"
  /// The seconds for which an access token is valid, and for which an assertion may be.
  private static let tokenLifetime = 3600
  /// These sizes are in bytes.
  private static let accessTokenSize = 16
  private static let shortestDeviceToken = 20
  private static let payloadLimit = 4096

  /// When each `authorization` header that was granted stops being valid.
  private var expiries: [String: Instant] = [:]

  // MARK: Access tokens

  /// The answer to a request for an access token, or nil to refuse it.
  mutating func grant(_ body: Bytes, to account: Key?, at url: String, now: Instant) -> JSON? {
    guard let account,
      let form = try? Request.form(body.text).json,
      form["grant_type"]?.string == Self.grantType,
      let assertion = ReceivedJWT(form["assertion"]?.string ?? ""),
      Self.isValid(assertion, from: account, for: url, now: now)
    else { return nil }

    let token = Bytes.random(Self.accessTokenSize).hex
    expiries = expiries.filter { $0.value > now }
    expiries["Bearer \(token)"] = now + Double(Self.tokenLifetime)
    return ["access_token": token, "token_type": "Bearer", "expires_in": Self.tokenLifetime]
  }

  private static func isValid(_ assertion: ReceivedJWT, from account: Key, for url: String, now: Instant) -> Bool {
    let claims = assertion.claims
    guard assertion.algorithm == "RS256",
      account.verifyRS256(assertion.signature, of: assertion.signedBytes),
      claims["aud"]?.string == url,
      claims["scope"]?.string == scope,
      let issuedAt = claims["iat"]?.int,
      let expiresAt = claims["exp"]?.int
    else { return false }
    return (1...tokenLifetime).contains(expiresAt &- issuedAt) && expiresAt > now.seconds
  }

  private func isAuthorized(_ head: RequestHead, now: Instant) -> Bool {
    guard let header = head.headers["authorization"], let expiry = expiries[header] else { return false }
    return expiry > now
  }

  // MARK: Messages

  func inspect(_ head: RequestHead, body: Bytes, now: Instant) -> Inspection {
    let request = try? JSON(parsing: body)
    let message: JSON = request?["message"] ?? [:]

    var inspection = Inspection(token: Self.targets(of: message).first ?? "", payload: message.bytes)
    inspection.faultyField = Self.faultyField(of: message, method: head.method)
    if !isAuthorized(head, now: now) {
      inspection.fault = "UNAUTHENTICATED"
    } else if head.target != Self.sendPath {
      inspection.fault = "PERMISSION_DENIED"
    } else if inspection.faultyField != nil {
      inspection.fault = "INVALID_ARGUMENT"
    }
    return inspection
  }

  /// A message has to name its device by either a registration token or an installation id.
  private static func targets(of message: JSON) -> [String] {
    ["token", "fid"].compactMap { message[$0]?.string }
  }

  private static func faultyField(of message: JSON, method: String) -> String? {
    let targets = targets(of: message)
    guard targets.count == 1, targets[0].utf8.count >= shortestDeviceToken else { return "message.token" }

    let data = message["data"]?.members ?? []
    let notification = message["notification"]?.members ?? []
    guard size(of: data) + size(of: notification) <= payloadLimit, method == "POST" else { return "message" }
    guard data.allSatisfy(isValidData) else { return "message.data" }

    return FirebaseBlockRules.faultyField(of: message)
  }

  /// FCM counts the bytes of names and of texts.
  private static func size(of members: [JSON.Member]) -> Int {
    var size = 0
    for member in members {
      size += member.name.utf8.count
      size += member.value.string?.utf8.count ?? 0
    }
    return size
  }

  private static func isValidData(_ member: JSON.Member) -> Bool {
    member.value.string != nil && !isReserved(member.name)
  }

  private static func isReserved(_ name: String) -> Bool {
    if name == "from" || name == "message_type" { return true }
    return name.hasPrefix("gcm") || name.hasPrefix("google")
  }

  // MARK: Errors

  /// The body with which FCM refuses a message.
  static func error(_ reason: String, field: String?) -> JSON {
    var details: [JSON] = []
    // Google's front end refuses a bad credential before FCM sees the request.
    if reason != "UNAUTHENTICATED", reason != "PERMISSION_DENIED" {
      details.append(["@type": "type.googleapis.com/google.firebase.fcm.v1.FcmError", "errorCode": reason])
    }
    if let field {
      let violation: JSON = ["field": field]
      details.append(["@type": "type.googleapis.com/google.rpc.BadRequest", "fieldViolations": [violation]])
    }
    let error: JSON = ["code": statuses[reason], "message": reason, "status": reason, "details": details]
    return ["error": error]
  }
}
