import TocsinFormats
import TocsinModel
import TocsinSupport

/// How an iPhone is to treat a revision, whether the push goes to APNs or through Firebase.
package struct ApplePresentation: Sendable {
  package let pushType: ApplePushType
  /// 10 is sent at once, and 5 when it suits the phone's battery.
  package let priority: String
  /// Until when Apple stores the push for an offline phone, in seconds since 1970.
  package let expiration: String
  /// A push replaces an earlier one with the same id.
  package let collapseID: String
  /// Whether `aps` has an `alert`.
  package let hasWords: Bool
  /// The value of `aps` without the text.
  package let wordless: JSON
  private let content: Content

  /// - Parameter hasCriticalAlerts: Whether Apple lets the app sound through a muted phone.
  package init(_ revision: Revision, alertID: String, hasCriticalAlerts: Bool) {
    content = revision.content
    let options = content.apple
    let canWait = options.isBackground || revision.priority <= .low
    pushType = options.pushType
    priority = canWait ? "5" : "10"
    expiration = String(revision.expiresAt.seconds)
    collapseID = options.collapseID ?? alertID
    hasWords = pushType == .alert || (pushType != .background && (!content.main.isEmpty || content.localization != nil))
    switch pushType {
    case .alert:
      let isCritical = revision.priority == .emergency && hasCriticalAlerts
      wordless = Self.members(for: content, at: revision.priority, isCritical: isCritical)
    case .background: wordless = ["content-available": 1]
    case .liveActivity: wordless = Self.activityMembers(for: options, at: revision.startsAt)
    case .widgets, .controls: wordless = ["content-changed": true]
    case .voip, .pushToTalk, .location, .complication, .fileProvider: wordless = [:]
    }
  }

  /// Whether `alert` holds more than Firebase makes of a message's title and body.
  package var hasOwnWording: Bool {
    let hasSubtitle = content.main.subtitle != nil || content.translations.values.contains { $0.subtitle != nil }
    return hasSubtitle || content.localization != nil || content.apple.launchImage != nil
  }

  /// The value of `aps`.
  package func aps(with text: Text) -> JSON {
    .object([JSON.Member("alert", alert(with: text))] + (wordless.members ?? []))
  }

  private func alert(with text: Text) -> JSON {
    var alert: JSON = [:]
    func add(_ words: String?, as name: String, or reference: Localization.Reference?, keyPrefix: String) {
      guard let reference else {
        alert[name] = words?.json
        return
      }
      if pushType == .liveActivity {
        // Only a Live Activity has the key inside the member that it stands for.
        let keyed: JSON = ["loc-key": reference.key, "loc-args": reference.arguments]
        alert[name] = keyed.compacted
      } else {
        alert[keyPrefix + "loc-key"] = reference.key.json
        alert[keyPrefix + "loc-args"] = reference.arguments?.json
      }
    }
    add(text.title, as: "title", or: content.localization?.title, keyPrefix: "title-")
    add(text.subtitle, as: "subtitle", or: content.localization?.subtitle, keyPrefix: "subtitle-")
    add(text.body, as: "body", or: content.localization?.body, keyPrefix: "")
    alert["launch-image"] = content.apple.launchImage?.json
    if pushType == .liveActivity { alert["sound"] = content.apple.sound?.json }
    return alert
  }

  private static func members(for content: Content, at priority: Priority, isCritical: Bool) -> JSON {
    let options = content.apple
    let soundName = options.sound ?? (priority.isRoutine ? nil : "default")
    let volume = options.volume?.json ?? 1.json
    let sound: JSON = isCritical ? ["critical": 1, "name": soundName, "volume": volume] : soundName.json
    // Only such a push starts the app's extension, which loads an image, adds buttons and sends a receipt.
    let needsExtension = content.image != nil || !content.actions.isEmpty || !content.reach.isEmpty
    let mutableContent: Int? = options.isMutable || needsExtension ? 1 : nil
    let contentAvailable: Int? = options.wakesApp ? 1 : nil
    let members: JSON = [
      "interruption-level": isCritical ? "critical" : interruptionLevel(of: priority),
      "sound": sound,
      "badge": options.badge,
      "category": options.category ?? (content.asksCheckIn ? "TOCSIN_CHECK_IN" : nil),
      "thread-id": options.threadID,
      "mutable-content": mutableContent,
      "content-available": contentAvailable,
      "relevance-score": options.relevanceScore,
      "target-content-id": options.targetContentID,
      "filter-criteria": options.filterCriteria,
    ]
    return members.compacted
  }

  private static func activityMembers(for options: AppleOptions, at time: Instant) -> JSON {
    let activity = options.activity
    let members: JSON = [
      "timestamp": time.seconds,
      "event": activity?.event.rawValue,
      "content-state": activity?.state,
      "attributes-type": activity?.attributesType,
      "attributes": activity?.attributes,
      "stale-date": activity?.staleAt?.seconds,
      "dismissal-date": activity?.dismissAt?.seconds,
      "relevance-score": options.relevanceScore,
    ]
    return members.compacted
  }

  private static func interruptionLevel(of priority: Priority) -> String {
    if priority.isUrgent { return "time-sensitive" }
    return priority <= .low ? "passive" : "active"
  }
}
