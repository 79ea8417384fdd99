import Alerts
import TocsinCryptography
import TocsinFormats
import TocsinNetworking
import TocsinSupport

/// How one app reaches the browsers' push services.
package struct WebPushSettings: Sendable {
  /// The VAPID key as browsers take it.
  package let publicKey: String
  let hosts: [String], tls: TLSContext, proxy: ProxyRule?
  private let key: Key, subject: String

  package init(keyFile: String, subject: String, hosts: [String], tls: TLSContext, proxy: ProxyRule?) throws {
    key = try Key(private: File.contents(of: keyFile), name: keyFile)
    guard key.isP256 else { throw CryptoError("\(keyFile) holds an \(key.kind) key. VAPID needs one of P-256.") }
    (publicKey, self.subject, self.hosts, self.tls, self.proxy) = (key.point.base64URL, subject, hosts, tls, proxy)
  }

  /// Valid for twelve hours.
  func authorization(for origin: Endpoint, at now: Instant) throws -> Bytes {
    let claims: JSON = ["aud": origin.description, "exp": now.seconds + 12 * 3600, "sub": subject]
    return
      "vapid t=\(try jsonWebToken(["typ": "JWT", "alg": "ES256"], claims, signedBy: key.signES256)), k=\(publicKey)"
      .bytes
  }
}

/// What one revision has for all browsers of one language, before encryption.
struct WebPushMessage: Sendable {
  /// Mozilla takes 2,744 bytes for a phone and the others 4,096, of which encryption uses 103.
  private static let usualLimit = 2641, limit = 3993

  let text: Payload, urgency: Bytes, topic: Bytes
  let priority: Priority, expiresAt: Instant

  init(_ revision: Revision, alertID: String, language: String?) {
    let content = revision.content
    (priority, expiresAt) = (revision.priority, revision.expiresAt)
    urgency = ["very-low", "low", "normal", "high"][min(3, priority.rawValue)].bytes
    topic = sha256((content.apple.collapseID ?? alertID).bytes).prefix(24).base64URL.bytes
    let room = (content.data.bytes.count + 900).clamped(to: Self.usualLimit...Self.limit)
    text = Payload(revision, language: language, limit: room) { text in
      let all: JSON = [
        "title": text.title, "body": text.body, "tocsin": revision.stamp(alertID: alertID),
        "data": content.data == [:] ? JSON.null : content.data,
      ]
      return all.compacted.bytes
    }
  }
}
