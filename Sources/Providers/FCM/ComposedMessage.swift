import TocsinFormats
import TocsinModel
import TocsinProviderKit
import TocsinStore
import TocsinSupport

/// A message that Tocsin makes of an alert's words and priority.
struct ComposedMessage: FCMMessage {
  /// FCM counts keys and values against 4,096 bytes. The rest is room for what it adds.
  private static let sizeLimit = 4000
  /// The bytes that the text keeps, however large the data is.
  private static let leastTextRoom = 500
  /// The bytes of quotes, colon and comma around one member of the data.
  private static let memberOverhead = 6
  /// The seconds, 28 days, for which FCM stores a push at most.
  private static let longestStorage = 2_419_200

  private static let titleKey = "tocsin_title"
  private static let bodyKey = "tocsin_body"
  private static let looksKey = "tocsin_notification"

  private let expiresAt: Instant
  /// The JSON before the notification.
  private let start: Bytes
  /// Empty for a background push.
  private let notification: Payload
  private let apple: AppleBlock
  /// The JSON from the block for iPhones to the value of `android.ttl`.
  private let middle: Bytes

  /// - Parameter isShownByApp: Puts the words into `data`, since Android wakes no app for a `notification`.
  init(_ revision: Revision, alertID: String, language: String?, isShownByApp: Bool) {
    let content = revision.content
    expiresAt = revision.expiresAt
    let presentation = ApplePresentation(revision, alertID: alertID, hasCriticalAlerts: false)
    let wordlessAPS = presentation.wordless.bytes
    let chosenLooks = Self.chosenLooks(of: content)

    var data = revision.firebaseData(alertID: alertID)
    if isShownByApp {
      // An alert that an earlier release has stored can have these keys.
      data[Self.titleKey] = nil
      data[Self.bodyKey] = nil
      data[Self.looksKey] = chosenLooks == [:] ? nil : chosenLooks.description.json
    }
    let looksSize = isShownByApp ? 0 : chosenLooks.bytes.count
    var textRoom = Self.sizeLimit - wordlessAPS.count - Self.size(of: data) - looksSize

    var aps = Payload(wordlessAPS)
    // An iPhone shows no data message, and has a subtitle. It then gets the words again, and each copy has half the room.
    let repeatsWords = presentation.hasWords && (isShownByApp || presentation.hasOwnWording)
    textRoom = max(repeatsWords ? textRoom / 2 : textRoom, Self.leastTextRoom)
    if repeatsWords {
      let keysSize = content.localization?.json.bytes.count ?? 0
      aps = Payload(revision, language: language, limit: textRoom + wordlessAPS.count + keysSize) { text in
        presentation.aps(with: text).bytes
      }
    }
    apple = AppleBlock(presentation, aps: aps)

    var start = #""data":"#.bytes + data.bytes
    var android = content.firebase.delivery
    android["priority"] = (revision.priority.isRoutine ? "normal" : "high").json
    if content.apple.isBackground {
      notification = Payload([])
    } else if isShownByApp {
      // The words take the place of the brace that closes `data`, and bring one of their own.
      start = start.dropLast() + ",".utf8
      notification = Payload(revision, language: language, limit: textRoom) { text in
        let words: JSON = [Self.titleKey: text.title, Self.bodyKey: text.flattened.body]
        return Bytes(words.compacted.bytes.dropFirst())
      }
    } else {
      start += #","notification":"#.utf8
      let imageSize = content.image?.json.bytes.count ?? 0
      let limit = max(textRoom, Self.leastTextRoom + imageSize)
      notification = Payload(revision, language: language, limit: limit) {
        Self.notification(of: $0, in: content).bytes
      }
      android["notification"] = Self.looks(of: revision, alertID: alertID, chosen: chosenLooks)
    }
    self.start = start

    var middle = Bytes()
    if let label = content.firebase.analyticsLabel {
      middle += #","fcm_options":{"analytics_label":\#(label.json)}"#.utf8
    }
    // The `android` object is left open, since its `ttl` differs from push to push.
    middle += #","android":"#.utf8
    middle += android.bytes.dropLast()
    middle += #","ttl":""#.utf8
    self.middle = middle
  }

  func members(postscript: ArraySlice<UInt8>?, yields: Bool, now: Instant) -> Bytes {
    let secondsLeft = Int(expiresAt.seconds - now.seconds)
    let timeToLive = yields ? 0 : secondsLeft.clamped(to: 0...Self.longestStorage)
    var members = start + notification.bytes(with: postscript)
    apple.append(to: &members, postscript: postscript, yields: yields)
    members += middle
    members += #"\#(timeToLive)s"},"#.utf8
    return members
  }

  private static func size(of data: JSON) -> Int {
    let sizes = data.members?.map { $0.name.utf8.count + ($0.value.string?.utf8.count ?? 0) + memberOverhead }
    return sizes?.reduce(0, +) ?? 0
  }

  /// Android shows a title or a body in preference to its key, so one that has a key is left out.
  private static func notification(of text: Text, in content: Content) -> JSON {
    let title = content.localization?.title == nil ? text.title : nil
    let body = content.localization?.body == nil ? text.flattened.body : nil
    let members: JSON = ["title": title, "body": body, "image": content.image]
    return members.compacted
  }

  /// The members of `android.notification` that the publisher has asked for.
  private static func chosenLooks(of content: Content) -> JSON {
    var looks = content.firebase.notification
    looks["title_loc_key"] = content.localization?.title?.key.json
    looks["title_loc_args"] = content.localization?.title?.arguments?.json
    looks["body_loc_key"] = content.localization?.body?.key.json
    looks["body_loc_args"] = content.localization?.body?.arguments?.json
    return looks
  }

  /// The value of `android.notification`.
  private static func looks(of revision: Revision, alertID: String, chosen: JSON) -> JSON {
    let options = revision.content.apple
    let sound = options.sound ?? (revision.priority.isRoutine ? nil : "default")
    var looks: JSON = [
      "tag": options.collapseID ?? alertID,
      "channel_id": revision.priority.androidChannel,
      "notification_priority": notificationPriority(of: revision.priority),
      "sound": sound,
    ]
    for member in chosen.members ?? [] {
      looks[member.name] = member.value
    }
    return looks.compacted
  }

  private static func notificationPriority(of priority: Priority) -> String {
    switch priority {
    case .background: "PRIORITY_MIN"
    case .low: "PRIORITY_LOW"
    case .normal: "PRIORITY_DEFAULT"
    case .high: "PRIORITY_HIGH"
    case .urgent, .emergency: "PRIORITY_MAX"
    }
  }
}
