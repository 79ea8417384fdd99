import TocsinFormats
import TocsinModel
import TocsinProviderKit
import TocsinStore
import TocsinSupport

/// The headers and the body that one revision has for all devices of one language.
struct APNsMessage: Sendable {
  let body: Payload
  /// The headers, ready for the wire. An empty one is not sent.
  let pushType: Bytes
  let priority: Bytes
  let expiration: Bytes
  let collapseID: Bytes
  /// Empty for the app's own topic.
  let otherTopic: Bytes
  /// Empty if each push is to have an id of its own.
  let sharedID: Bytes

  init(_ revision: Revision, alertID: String, language: String?, credentials: APNsCredentials) {
    let presentation = ApplePresentation(revision, alertID: alertID, hasCriticalAlerts: credentials.hasCriticalAlerts)
    let type = presentation.pushType
    pushType = type.rawValue.bytes
    collapseID = presentation.collapseID.bytes
    otherTopic = credentials.topic.hasSuffix(type.topicSuffix) ? [] : (credentials.topic + type.topicSuffix).bytes

    let customMembers = revision.customMembers(alertID: alertID)
    if let verbatim = revision.content.verbatim {
      priority = verbatim.applePriority.map { String($0).bytes } ?? []
      expiration = verbatim.appleExpiration.map { String($0).bytes } ?? []
      sharedID = verbatim.appleID?.bytes ?? []
      // The stamp gives way to what the publisher has written.
      let stamped = Self.encode(verbatim.members, beside: customMembers)
      let unstamped = Self.encode(verbatim.members, beside: revision.content.data.members ?? [])
      body = Payload(stamped.count <= type.sizeLimit ? stamped : unstamped)
      return
    }

    priority = presentation.priority.bytes
    expiration = presentation.expiration.bytes
    sharedID = []
    guard presentation.hasWords else {
      body = Payload(Self.encode(presentation.wordless, beside: customMembers))
      return
    }
    body = Payload(revision, language: language, limit: type.sizeLimit) { text in
      Self.encode(presentation.aps(with: text), beside: customMembers)
    }
  }

  private static func encode(_ aps: JSON, beside customMembers: [JSON.Member]) -> Bytes {
    JSON.object([JSON.Member("aps", aps)] + customMembers).bytes
  }
}
