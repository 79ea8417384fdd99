import Alerts
import TocsinFormats
import TocsinSupport

/// The headers and the body that one revision has for all devices of one language.
package struct APNsMessage: Sendable {
  package static let sizeLimit = 4096

  let body: Payload
  package let pushType: Bytes, priority: Bytes, expiration: Bytes, collapseID: Bytes

  package init(_ revision: Revision, alertID: String, language: String?, hasCriticalAlerts: Bool) {
    let content = revision.content
    var options = content.apple
    if content.asksCheckIn, options.category == nil { options.category = "TOCSIN_CHECK_IN" }
    pushType = (options.isBackground ? "background" : "alert").bytes
    priority = (options.isBackground || revision.priority <= .low ? "5" : "10").bytes
    expiration = String(revision.expiresAt.seconds).bytes
    collapseID = (options.collapseID ?? alertID).bytes
    let rest = [JSON.Member("tocsin", revision.stamp(alertID: alertID))] + (content.data.members ?? [])
    guard !options.isBackground else {
      body = Payload(JSON.object([JSON.Member("aps", ["content-available": 1])] + rest).bytes)
      return
    }
    let presentation = Self.presentation(revision.priority, options, hasCriticalAlerts: hasCriticalAlerts)
    body = Payload(revision, language: language, limit: Self.sizeLimit) { text in
      JSON.object([JSON.Member("aps", .object([JSON.Member("alert", text.json)] + presentation))] + rest).bytes
    }
  }

  private static func presentation(_ priority: Priority, _ options: AppleOptions, hasCriticalAlerts: Bool) -> [JSON
    .Member]
  {
    let isCritical = priority == .emergency && hasCriticalAlerts
    let level = isCritical ? "critical" : priority.isUrgent ? "time-sensitive" : priority <= .low ? "passive" : "active"
    let sound = options.sound ?? (priority.isRoutine ? nil : "default")
    let all: JSON = [
      "interruption-level": level,
      "sound": isCritical ? ["critical": 1, "name": sound, "volume": 1] as JSON : sound.json,
      "badge": options.badge, "category": options.category, "thread-id": options.threadID,
      "mutable-content": options.isMutable ? 1 : nil,
    ]
    return all.compacted.members ?? []
  }
}
