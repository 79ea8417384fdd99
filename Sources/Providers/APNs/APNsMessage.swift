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
  /// `alert` shows something, and `background` only wakes the app.
  let pushType: Bytes
  /// 10 is sent at once, and 5 when it suits the phone's battery.
  let priority: Bytes
  /// Until when Apple stores the push for an offline phone, in seconds since 1970.
  let expiration: Bytes
  /// A push replaces an earlier one with the same id.
  let collapseID: Bytes

  init(_ revision: Revision, alertID: String, language: String?, hasCriticalAlerts: Bool) {
    var options = revision.content.apple
    if revision.content.asksCheckIn, options.category == nil {
      options.category = "TOCSIN_CHECK_IN"
    }
    let canWait = options.isBackground || revision.priority <= .low
    pushType = (options.isBackground ? "background" : "alert").bytes
    priority = (canWait ? "5" : "10").bytes
    expiration = String(revision.expiresAt.seconds).bytes
    collapseID = (options.collapseID ?? alertID).bytes

    let customMembers = revision.customMembers(alertID: alertID)
    func encode(aps: JSON) -> Bytes {
      JSON.object([JSON.Member("aps", aps)] + customMembers).bytes
    }
    guard !options.isBackground else {
      body = Payload(encode(aps: ["content-available": 1]))
      return
    }
    let isCritical = revision.priority == .emergency && hasCriticalAlerts
    let presentation = Self.presentation(revision.priority, revision.content, isCritical: isCritical)
    body = Payload(revision, language: language, limit: Self.sizeLimit) { text in
      encode(aps: .object([JSON.Member("alert", text.json)] + presentation))
    }
  }

  /// The members of `aps` that follow the text.
  private static func presentation(_ priority: Priority, _ content: Content, isCritical: Bool) -> [JSON.Member] {
    let options = content.apple
    let soundName = options.sound ?? (priority.isRoutine ? nil : "default")
    let sound: JSON = isCritical ? ["critical": 1, "name": soundName, "volume": 1] : soundName.json
    // Only such a push starts the app's extension, whose receipt can spare its reader a step.
    let mutableContent: Int? = options.isMutable || !content.reach.isEmpty ? 1 : nil
    let members: JSON = [
      "interruption-level": isCritical ? "critical" : interruptionLevel(of: priority),
      "sound": sound,
      "badge": options.badge,
      "category": options.category,
      "thread-id": options.threadID,
      "mutable-content": mutableContent,
    ]
    return members.compacted.members ?? []
  }

  private static func interruptionLevel(of priority: Priority) -> String {
    if priority.isUrgent { return "time-sensitive" }
    return priority <= .low ? "passive" : "active"
  }
}
