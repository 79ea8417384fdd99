import TocsinCryptography
import TocsinFormats
import TocsinNetworking
import TocsinSupport

/// What APNs demands of a request, as Apple documents it.
package struct AppleRules: Sendable {
  package struct Signer: Sendable {
    let teamID: String, keyID: String, key: Key

    package init(teamID: String, keyID: String, key: Key) { (self.teamID, self.keyID, self.key) = (teamID, keyID, key) }
  }

  /// The provider token that a connection has shown.
  struct Login {
    let header: String, keyID: String
    let issuedAt: Instant, shownAt: Instant
  }

  package static let statuses: [String: Int] = [
    400: "BadCollapseId BadDeviceToken BadExpirationDate BadMessageId BadPriority BadTopic DeviceTokenNotForTopic "
      + "DuplicateHeaders IdleTimeout InvalidPushType MissingDeviceToken MissingTopic PayloadEmpty TopicDisallowed",
    403: "BadCertificate BadCertificateEnvironment ExpiredProviderToken Forbidden InvalidProviderToken "
      + "MissingProviderToken UnrelatedKeyIdInToken BadEnvironmentKeyIdInToken",
    404: "BadPath", 405: "MethodNotAllowed", 410: "ExpiredToken Unregistered", 413: "PayloadTooLarge",
    429: "TooManyProviderTokenUpdates TooManyRequests", 500: "InternalServerError", 503: "ServiceUnavailable Shutdown",
  ].reduce(into: [:]) { all, row in for reason in row.value.split(separator: " ") { all[String(reason)] = row.key } }

  private static let pushTypes = [
    "alert", "background", "location", "voip", "complication", "fileprovider", "mdm", "liveactivity", "pushtotalk",
    "controls", "widgets",
  ]

  package var signers: [Signer]
  /// The only topic that is taken. Nil takes any.
  package var topic: String?

  package init(signers: [Signer], topic: String? = nil) { (self.signers, self.topic) = (signers, topic) }

  /// Apple's reason for refusing the provider token, if any. `login` is the connection's.
  func check(authorization header: String?, login: inout Login?, now: Instant) -> String? {
    guard let header else { return "MissingProviderToken" }
    if login?.header != header {
      guard let (keyID, issuedAt) = verify(header), issuedAt < now + 3600 else { return "InvalidProviderToken" }
      if let login, login.keyID != keyID { return "UnrelatedKeyIdInToken" }
      if let login, now < login.shownAt + 20 * 60 { return "TooManyProviderTokenUpdates" }
      login = Login(header: header, keyID: keyID, issuedAt: issuedAt, shownAt: now)
    }
    return login.map { now > $0.issuedAt + 3600 } == true ? "ExpiredProviderToken" : nil
  }

  private func verify(_ header: String) -> (keyID: String, issuedAt: Instant)? {
    guard let (scheme, token) = header.cut(at: " "), scheme.lowercased() == "bearer", !token.contains("=") else {
      return nil
    }
    let parts = token.split(separator: ".")
    let decoded = parts.compactMap { Bytes(base64: $0) }
    guard parts.count == 3, decoded.count == 3, let head = try? JSON(parsing: decoded[0]),
      let claims = try? JSON(parsing: decoded[1]),
      head["alg"]?.string == "ES256", let seconds = claims["iat"]?.int, (0..<1 << 40).contains(seconds),
      let signer = signers.first(where: { $0.keyID == head["kid"]?.string && $0.teamID == claims["iss"]?.string }),
      signer.key.verifyES256(decoded[2], of: "\(parts[0]).\(parts[1])".bytes)
    else { return nil }
    return (signer.keyID, Instant(milliseconds: Int64(seconds) * 1000))
  }

  /// Apple's reason for refusing the request itself, if any.
  func check(_ head: RequestHead, body: Bytes, usesCertificate: Bool) -> String? {
    let headers = head.headers
    guard head.method == "POST" else { return "MethodNotAllowed" }
    guard head.target.hasPrefix("/3/device/") else { return "BadPath" }
    let token = head.target.utf8.dropFirst(10)
    guard !token.isEmpty else { return "MissingDeviceToken" }
    guard token.count >= 64, Bytes(hex: token) != nil else { return "BadDeviceToken" }
    guard Set(headers.entries.map(\.name)).count == headers.entries.count else { return "DuplicateHeaders" }
    guard headers["apns-topic"] != nil || usesCertificate else { return "MissingTopic" }
    if let topic, let given = headers["apns-topic"], given != topic, !given.hasPrefix(topic + ".") {
      return "TopicDisallowed"
    }
    if let id = headers["apns-id"], !Self.isUUID(id) { return "BadMessageId" }
    if let time = headers["apns-expiration"], UInt32(time) == nil { return "BadExpirationDate" }
    if let id = headers["apns-collapse-id"], id.utf8.count > 64 { return "BadCollapseId" }
    let (type, priority) = (headers["apns-push-type"] ?? "alert", headers["apns-priority"] ?? "10")
    guard Self.pushTypes.contains(type) else { return "InvalidPushType" }
    guard ["1", "5", "10"].contains(priority), type != "background" || priority != "10" else { return "BadPriority" }
    guard body.count <= (type == "voip" ? 5120 : 4096) else { return "PayloadTooLarge" }
    return (try? JSON(parsing: body))?.members?.isEmpty == false ? nil : "PayloadEmpty"
  }

  private static func isUUID(_ text: String) -> Bool {
    let groups = text.utf8.split(separator: 45, omittingEmptySubsequences: false)
    return groups.map(\.count) == [8, 4, 4, 4, 12] && groups.joined().allSatisfy { $0.hexValue != nil }
  }
}
