import TocsinFormats
import TocsinModel
import TocsinProviderKit
import TocsinStore
import TocsinSupport

/// The request that one revision has for all devices of one language.
struct FCMMessage {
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

  let isUrgent: Bool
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
    isUrgent = revision.priority.isUrgent
    expiresAt = revision.expiresAt

    let applePresentation = ApplePresentation(revision, alertID: alertID, hasCriticalAlerts: false)
    let wordlessAPS = JSON.object(applePresentation.members).bytes
    var aps = Payload(wordlessAPS)
    var textRoom = Self.sizeLimit - wordlessAPS.count

    // FCM takes only strings as the values of `data`.
    var data: [JSON.Member] = []
    for member in revision.customMembers(alertID: alertID) {
      if isShownByApp, [Self.titleKey, Self.bodyKey].contains(member.name) { continue }
      let value = member.value.string ?? member.value.description
      data.append(JSON.Member(member.name, value.json))
      textRoom -= member.name.utf8.count + value.utf8.count + Self.memberOverhead
    }

    var start = #"{"message":{"data":"#.bytes + JSON.object(data).bytes
    var android: JSON = ["priority": revision.priority.isRoutine ? "normal" : "high"]
    if revision.content.apple.isBackground {
      notification = Payload([])
    } else if isShownByApp {
      // An iPhone shows no data message, so it gets the words a second time, and each copy has half of the room.
      let copyRoom = max(textRoom / 2, Self.leastTextRoom)
      aps = Payload(revision, language: language, limit: copyRoom + wordlessAPS.count) { text in
        JSON.object([JSON.Member("alert", text.json)] + applePresentation.members).bytes
      }
      // The words take the place of the brace that closes `data`, and bring one of their own.
      start = start.dropLast() + ",".utf8
      notification = Payload(revision, language: language, limit: copyRoom) { text in
        let words: JSON = [Self.titleKey: text.title, Self.bodyKey: text.body]
        return Bytes(words.compacted.bytes.dropFirst())
      }
    } else {
      start += #","notification":"#.utf8
      notification = Payload(revision, language: language, limit: max(textRoom, Self.leastTextRoom)) { $0.json.bytes }
      android["notification"] = Self.presentation(of: revision, alertID: alertID)
    }
    self.start = start
    apple = AppleBlock(applePresentation, aps: aps)

    // The `android` object is left open, since its `ttl` differs from push to push.
    var middle = #","android":"#.bytes
    middle += android.bytes.dropLast()
    middle += #","ttl":""#.utf8
    self.middle = middle
  }

  /// A token holds nothing that JSON would escape.
  func body(to token: ArraySlice<UInt8>, postscript: ArraySlice<UInt8>?, yields: Bool, now: Instant) -> Bytes {
    let secondsLeft = Int(expiresAt.seconds - now.seconds)
    let timeToLive = yields ? 0 : secondsLeft.clamped(to: 0...Self.longestStorage)
    let prefix = FCMTokenFormat.installationPrefix.utf8
    let isInstallation = token.starts(with: prefix)
    let addressName = isInstallation ? "fid" : "token"

    var body = start + notification.bytes(with: postscript)
    apple.append(to: &body, postscript: postscript, yields: yields)
    body += middle
    body += #"\#(timeToLive)s"},"\#(addressName)":""#.utf8
    body += token.dropFirst(isInstallation ? prefix.count : 0)
    body += #""}}"#.utf8
    return body
  }

  /// The value of `android.notification`.
  private static func presentation(of revision: Revision, alertID: String) -> JSON {
    let options = revision.content.apple
    let sound = options.sound ?? (revision.priority.isRoutine ? nil : "default")
    let members: JSON = [
      "tag": options.collapseID ?? alertID,
      "channel_id": "tocsin-\(revision.priority.rawValue)",
      "notification_priority": notificationPriority(of: revision.priority),
      "sound": sound,
    ]
    return members.compacted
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
