import Alerts
import TocsinFormats
import TocsinSupport

/// The request that one revision has for all Android devices of one language.
struct FCMMessage {
  /// FCM counts keys and values against 4,096 bytes. The rest is room for what it adds.
  private static let sizeLimit = 4000
  private static let levels = ["MIN", "LOW", "DEFAULT", "HIGH", "MAX", "MAX"]

  let isUrgent: Bool
  private let expiresAt: Instant
  /// The JSON before the notification, and from there to the value of `android.ttl`.
  private var start: Bytes
  private let middle: Bytes
  private var notification = Payload([])

  init(_ revision: Revision, alertID: String, language: String?) {
    let (content, priority) = (revision.content, revision.priority)
    (isUrgent, expiresAt) = (priority.isUrgent, revision.expiresAt)
    let members = [JSON.Member("tocsin", revision.stamp(alertID: alertID))] + (content.data.members ?? [])
    let data = members.map { ($0.name, $0.value.string ?? $0.value.description) }
    let room = Self.sizeLimit - data.reduce(0) { $0 + $1.0.utf8.count + $1.1.utf8.count + 6 }
    start = #"{"message":{"data":"#.bytes + JSON.object(data.map { JSON.Member($0, $1.json) }).bytes
    var android: JSON = ["priority": priority.isRoutine ? "normal" : "high"]
    if !content.apple.isBackground {
      start +=
        #","notification":"#.bytes
      notification = Payload(revision, language: language, limit: max(room, 500)) { $0.json.bytes }
      let shown: JSON = [
        "tag": content.apple.collapseID ?? alertID, "channel_id": "tocsin-\(priority.rawValue)",
        "notification_priority": "PRIORITY_" + Self.levels[priority.rawValue],
        "sound": content.apple.sound ?? (priority.isRoutine ? nil : "default"),
      ]
      android["notification"] = shown.compacted
    }
    middle = #","android":"#.bytes + android.bytes.dropLast() + #","ttl":""#.bytes
  }

  /// A token holds nothing that JSON would escape.
  func body(to token: ArraySlice<UInt8>, postscript: ArraySlice<UInt8>?, yields: Bool, now: Instant) -> Bytes {
    let ttl = yields ? 0 : (expiresAt.seconds - now.seconds).clamped(to: 0...2_419_200)
    let isInstallation = token.starts(with: Token.installationPrefix.utf8)
    var body = start + notification.bytes(with: postscript) + middle
    body += #"\#(ttl)s"},"\#(isInstallation ? "fid" : "token")":""#.utf8
    body += token.dropFirst(isInstallation ? Token.installationPrefix.utf8.count : 0)
    body += #""}}"#.utf8
    return body
  }
}
