import TocsinCryptography
import TocsinFormats
import TocsinNetworking
import TocsinSupport

/// What APNs demands of a request, as Apple documents it.
package struct AppleRules: Sendable {
  /// A key that Apple knows, and the team that owns it.
  package struct Signer: Sendable {
    let teamID: String
    let keyID: String
    let key: Key

    package init(teamID: String, keyID: String, key: Key) {
      self.teamID = teamID
      self.keyID = keyID
      self.key = key
    }
  }

  /// The provider token that a connection has shown.
  struct Login {
    let header: String
    let keyID: String
    let issuedAt: Instant
    let shownAt: Instant
  }

  /// The HTTP status for each of Apple's reasons.
  package static let statuses: [String: Int] = [
    "BadCollapseId": 400,
    "BadDeviceToken": 400,
    "BadExpirationDate": 400,
    "BadMessageId": 400,
    "BadPriority": 400,
    "BadTopic": 400,
    "DeviceTokenNotForTopic": 400,
    "DuplicateHeaders": 400,
    "IdleTimeout": 400,
    // This one is the mock's own, for `ApplePayloadRules`.
    "InvalidPayload": 400,
    "InvalidPushType": 400,
    "MissingDeviceToken": 400,
    "MissingTopic": 400,
    "PayloadEmpty": 400,
    "TopicDisallowed": 400,
    "BadCertificate": 403,
    "BadCertificateEnvironment": 403,
    "BadEnvironmentKeyIdInToken": 403,
    "ExpiredProviderToken": 403,
    "Forbidden": 403,
    "InvalidProviderToken": 403,
    "MissingProviderToken": 403,
    "UnrelatedKeyIdInToken": 403,
    "BadPath": 404,
    "MethodNotAllowed": 405,
    "ExpiredToken": 410,
    "Unregistered": 410,
    "PayloadTooLarge": 413,
    "TooManyProviderTokenUpdates": 429,
    "TooManyRequests": 429,
    "InternalServerError": 500,
    "ServiceUnavailable": 503,
    "Shutdown": 503,
  ]

  private static let pathPrefix = "/3/device/"
  /// Each push type, and what follows the bundle id in its topic.
  private static let topicSuffixes = [
    "alert": "", "background": "", "mdm": "", "location": ".location-query", "voip": ".voip", "pushtotalk": ".voip-ptt",
    "complication": ".complication", "fileprovider": ".pushkit.fileprovider",
    "liveactivity": ".push-type.liveactivity", "controls": ".push-type.controls", "widgets": ".push-type.widgets",
  ]
  private static let typesWithoutCertificates = ["location", "liveactivity"]
  private static let priorities = ["1", "5", "10"]

  /// The seconds for which a provider token is valid. A token from further in the future than this is refused too.
  private static let tokenLifetime = 3600.0
  /// The seconds that a connection has to keep one provider token before it shows the next.
  private static let shortestTokenUse = 1200.0
  /// The times of issue that are taken, in seconds since 1970. Any of them can be held in milliseconds.
  private static let plausibleIssueTimes = 0..<(1 << 40)

  /// The hexadecimal digits of the shortest device token.
  private static let shortestDeviceToken = 64
  /// These limits are in bytes.
  private static let collapseIDLimit = 64
  private static let payloadLimit = 4096
  private static let voipPayloadLimit = 5120

  package var signers: [Signer]
  /// The only topic that is taken, or nil to take any.
  package var topic: String?

  package init(signers: [Signer], topic: String? = nil) {
    self.signers = signers
    self.topic = topic
  }

  /// `login` is the connection's, and is replaced when the request shows a new provider token.
  func inspect(_ head: RequestHead, body: Bytes, usesCertificate: Bool, login: inout Login?, now: Instant) -> Inspection
  {
    let token = String(head.target.dropFirst(Self.pathPrefix.utf8.count))
    var inspection = Inspection(token: token, payload: body)
    if !usesCertificate, let fault = authorizationFault(head.headers["authorization"], login: &login, now: now) {
      inspection.fault = fault
      inspection.trustsConnection = false
    } else if let fault = requestFault(head, usesCertificate: usesCertificate) {
      inspection.fault = fault
    } else {
      Self.inspectPayload(of: &inspection, pushType: head.headers["apns-push-type"] ?? "alert")
    }
    return inspection
  }

  // MARK: The provider token

  private func authorizationFault(_ header: String?, login: inout Login?, now: Instant) -> String? {
    guard let header else { return "MissingProviderToken" }
    if login?.header != header {
      guard let newLogin = verify(header, now: now) else { return "InvalidProviderToken" }
      if let login {
        if login.keyID != newLogin.keyID { return "UnrelatedKeyIdInToken" }
        if now < login.shownAt + Self.shortestTokenUse { return "TooManyProviderTokenUpdates" }
      }
      login = newLogin
    }
    if let login, now > login.issuedAt + Self.tokenLifetime { return "ExpiredProviderToken" }
    return nil
  }

  private func verify(_ header: String, now: Instant) -> Login? {
    guard let words = header.cut(at: " "), words.before.lowercased() == "bearer" else { return nil }
    let isPadded = words.after.contains("=")
    guard !isPadded, let token = ReceivedJWT(words.after), token.algorithm == "ES256" else { return nil }

    let keyID = token.header["kid"]?.string
    let teamID = token.claims["iss"]?.string
    guard let signer = signers.first(where: { $0.keyID == keyID && $0.teamID == teamID }),
      signer.key.verifyES256(token.signature, of: token.signedBytes)
    else { return nil }

    guard let seconds = token.claims["iat"]?.int, Self.plausibleIssueTimes.contains(seconds) else { return nil }
    let issuedAt = Instant(milliseconds: Int64(seconds) * 1000)
    guard issuedAt < now + Self.tokenLifetime else { return nil }
    return Login(header: header, keyID: signer.keyID, issuedAt: issuedAt, shownAt: now)
  }

  // MARK: The request

  private func requestFault(_ head: RequestHead, usesCertificate: Bool) -> String? {
    guard head.method == "POST" else { return "MethodNotAllowed" }
    if let fault = Self.pathFault(head.target) { return fault }

    let headers = head.headers
    let distinctNames = Set(headers.entries.map(\.name))
    guard distinctNames.count == headers.entries.count else { return "DuplicateHeaders" }
    if let fault = topicFault(headers["apns-topic"], usesCertificate: usesCertificate) { return fault }
    if let id = headers["apns-id"], !Self.isUUID(id) { return "BadMessageId" }
    if let time = headers["apns-expiration"], UInt32(time) == nil { return "BadExpirationDate" }
    if let id = headers["apns-collapse-id"], id.utf8.count > Self.collapseIDLimit { return "BadCollapseId" }

    let pushType = headers["apns-push-type"] ?? "alert"
    guard let suffix = Self.topicSuffixes[pushType] else { return "InvalidPushType" }
    if let topic = headers["apns-topic"], Self.suffix(of: topic) != suffix { return "BadTopic" }
    if usesCertificate, Self.typesWithoutCertificates.contains(pushType) { return "TopicDisallowed" }
    let priority = headers["apns-priority"] ?? "10"
    guard Self.priorities.contains(priority) else { return "BadPriority" }
    if pushType == "background", priority == "10" { return "BadPriority" }
    return nil
  }

  private static func pathFault(_ target: String) -> String? {
    guard target.hasPrefix(pathPrefix) else { return "BadPath" }
    let token = target.utf8.dropFirst(pathPrefix.utf8.count)
    guard !token.isEmpty else { return "MissingDeviceToken" }
    guard token.count >= shortestDeviceToken, Bytes(hex: token) != nil else { return "BadDeviceToken" }
    return nil
  }

  /// A certificate names its own topic. A topic may have a suffix, such as `.voip`.
  private func topicFault(_ given: String?, usesCertificate: Bool) -> String? {
    guard let given else { return usesCertificate ? nil : "MissingTopic" }
    guard let topic else { return nil }
    let isAllowed = given == topic || given.hasPrefix(topic + ".")
    return isAllowed ? nil : "TopicDisallowed"
  }

  private static func suffix(of topic: String) -> String {
    topicSuffixes.values.first { !$0.isEmpty && topic.hasSuffix($0) } ?? ""
  }

  private static func inspectPayload(of inspection: inout Inspection, pushType: String) {
    let limit = pushType == "voip" ? voipPayloadLimit : payloadLimit
    guard inspection.payload.count <= limit else {
      inspection.fault = "PayloadTooLarge"
      return
    }
    guard let payload = try? JSON(parsing: inspection.payload), payload.members?.isEmpty == false else {
      inspection.fault = "PayloadEmpty"
      return
    }
    inspection.faultyField = ApplePayloadRules.faultyField(of: payload["aps"], pushType: pushType)
    if inspection.faultyField != nil { inspection.fault = "InvalidPayload" }
  }

  private static func isUUID(_ text: String) -> Bool {
    let groups = text.utf8.split(separator: UInt8(ascii: "-"), omittingEmptySubsequences: false)
    guard groups.map(\.count) == [8, 4, 4, 4, 12] else { return false }
    return groups.joined().allSatisfy { $0.hexValue != nil }
  }
}
