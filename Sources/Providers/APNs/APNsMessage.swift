import TocsinFormats
import TocsinModel
import TocsinProviderKit
import TocsinStore
import TocsinSupport

/// The headers and the body that one revision has for all devices of one language.
struct APNsMessage: Sendable {
  /// The most bytes that Apple takes in a body.
  static let sizeLimit = 4096

  let body: Payload
  /// The headers of `ApplePresentation`, ready for the wire.
  let pushType: Bytes
  let priority: Bytes
  let expiration: Bytes
  let collapseID: Bytes

  init(_ revision: Revision, alertID: String, language: String?, hasCriticalAlerts: Bool) {
    let presentation = ApplePresentation(revision, alertID: alertID, hasCriticalAlerts: hasCriticalAlerts)
    pushType = presentation.pushType.bytes
    priority = presentation.priority.bytes
    expiration = presentation.expiration.bytes
    collapseID = presentation.collapseID.bytes

    let customMembers = revision.customMembers(alertID: alertID)
    func encode(aps: [JSON.Member]) -> Bytes {
      JSON.object([JSON.Member("aps", .object(aps))] + customMembers).bytes
    }
    guard !revision.content.apple.isBackground else {
      body = Payload(encode(aps: presentation.members))
      return
    }
    body = Payload(revision, language: language, limit: Self.sizeLimit) { text in
      encode(aps: [JSON.Member("alert", text.json)] + presentation.members)
    }
  }
}
