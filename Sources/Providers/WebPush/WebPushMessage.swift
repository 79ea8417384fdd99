import TocsinCryptography
import TocsinFormats
import TocsinModel
import TocsinProviderKit
import TocsinSupport

/// What one revision has for all browsers of one language, before encryption.
struct WebPushMessage: Sendable {
  /// Mozilla takes 2,744 bytes for a phone and the others 4,096, of which encryption uses 103. The text is cut to the
  /// lower limit unless the publisher's data needs more.
  private static let sizeLimits = 2641...3993
  /// The bytes that the text should have beside the stamp and the publisher's data.
  private static let roomForText = 750
  /// So many bytes make the 32 characters of base64 that a topic may have.
  private static let topicSize = 24

  let text: Payload
  let urgency: Bytes
  /// A push replaces a waiting one with the same topic.
  let topic: Bytes
  let priority: Priority
  let expiresAt: Instant

  init(_ revision: Revision, alertID: String, language: String?) {
    let content = revision.content
    priority = revision.priority
    expiresAt = revision.expiresAt
    urgency = Self.urgency(of: revision.priority).bytes
    let collapseID = content.apple.collapseID ?? alertID
    topic = sha256(collapseID.bytes).prefix(Self.topicSize).base64URL.bytes

    let stamp = revision.stamp(alertID: alertID)
    let data: JSON = content.data == [:] ? .null : content.data
    let limit = (stamp.bytes.count + content.data.bytes.count + Self.roomForText).clamped(to: Self.sizeLimits)
    text = Payload(revision, language: language, limit: limit) { text in
      let members: JSON = ["title": text.title, "body": text.flattened.body, "tocsin": stamp, "data": data]
      return members.compacted.bytes
    }
  }

  private static func urgency(of priority: Priority) -> String {
    switch priority {
    case .background: "very-low"
    case .low: "low"
    case .normal: "normal"
    case .high, .urgent, .emergency: "high"
    }
  }
}
