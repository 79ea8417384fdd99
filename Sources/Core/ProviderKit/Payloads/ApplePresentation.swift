import TocsinFormats
import TocsinModel
import TocsinSupport

/// How an iPhone is to treat a revision, whether the push goes to APNs or through Firebase.
package struct ApplePresentation: Sendable {
  /// `alert` shows something, and `background` only wakes the app.
  package let pushType: String
  /// 10 is sent at once, and 5 when it suits the phone's battery.
  package let priority: String
  /// Until when Apple stores the push for an offline phone, in seconds since 1970.
  package let expiration: String
  /// A push replaces an earlier one with the same id.
  package let collapseID: String
  /// The members of `aps` beside the text.
  package let members: [JSON.Member]

  /// - Parameter hasCriticalAlerts: Whether Apple lets the app sound through a muted phone.
  package init(_ revision: Revision, alertID: String, hasCriticalAlerts: Bool) {
    let options = revision.content.apple
    let canWait = options.isBackground || revision.priority <= .low
    pushType = options.isBackground ? "background" : "alert"
    priority = canWait ? "5" : "10"
    expiration = String(revision.expiresAt.seconds)
    collapseID = options.collapseID ?? alertID
    if options.isBackground {
      members = [JSON.Member("content-available", 1.json)]
    } else {
      let isCritical = revision.priority == .emergency && hasCriticalAlerts
      members = Self.members(for: revision.content, at: revision.priority, isCritical: isCritical)
    }
  }

  private static func members(for content: Content, at priority: Priority, isCritical: Bool) -> [JSON.Member] {
    let options = content.apple
    let soundName = options.sound ?? (priority.isRoutine ? nil : "default")
    let sound: JSON = isCritical ? ["critical": 1, "name": soundName, "volume": 1] : soundName.json
    // Only such a push starts the app's extension, whose receipt can spare its reader a step.
    let mutableContent: Int? = options.isMutable || !content.reach.isEmpty ? 1 : nil
    let members: JSON = [
      "interruption-level": isCritical ? "critical" : interruptionLevel(of: priority),
      "sound": sound,
      "badge": options.badge,
      "category": options.category ?? (content.asksCheckIn ? "TOCSIN_CHECK_IN" : nil),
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
