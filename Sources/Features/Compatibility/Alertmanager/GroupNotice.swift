import TocsinFormats
import TocsinModel
import TocsinSupport

/// What Alertmanager or Grafana says of one group of its alerts.
struct GroupNotice: Sendable {
  private static let memberLimit = 5000
  /// Members that the text names.
  private static let listedMembers = 10
  /// Bytes.
  private static let keyLimit = 10_000
  private static let linkLimit = 500

  let key: String
  let isFiring: Bool
  /// The gravest first, and among those the newest, so that the text shows what caused a push.
  let firing: [GroupMember]
  let resolved: [GroupMember]
  /// Members that the sender left out because of its `max_alerts`. They may be firing.
  let truncated: Int

  init(_ body: Field) throws(Problem) {
    key = try body.required("groupKey").string(limit: Self.keyLimit)
    let status = try body.required("status")
    let isFiring = status.json.string == "firing"
    guard isFiring || status.json.string == "resolved" else { throw status.refusal("must be firing or resolved.") }
    let members = try body.required("alerts").list(limit: Self.memberLimit, mayBeEmpty: true).map {
      GroupMember($0.json)
    }
    firing = members.filter { isFiring && !$0.isResolved }.sorted {
      ($0.priority, $0.startsAt) > ($1.priority, $1.startsAt)
    }
    self.isFiring = isFiring
    resolved = members.filter { !isFiring || $0.isResolved }
    truncated = try body["truncatedAlerts"]?.int(0...Int(Int32.max)) ?? 0
    if isFiring, firing.isEmpty, truncated == 0 { throw status.refusal("is firing, and none of `alerts` is.") }
  }

  var priority: Priority { firing.first?.priority ?? .high }

  var content: Content {
    let names = Set(firing.compactMap(\.name)).sorted()
    var lines = firing.prefix(Self.listedMembers).map(\.line)
    let unlisted = firing.count - lines.count + truncated
    if unlisted > 0 { lines.append("+\(unlisted)") }
    let title = names.joined(separator: ", ").cut(to: Text.titleLimit).nonEmpty
    var content = Content(Text(title: title, body: lines.joined(separator: "\n")))
    if let link = firing.first?.link, link.utf8.count <= Self.linkLimit { content.data = ["url": link] }
    return content
  }

  /// Whether it shows that all is well again, for a group in which `episodes` were firing.
  func clears(_ episodes: Set<GroupMember.Episode>) -> Bool {
    let ended = Set(resolved.map(\.episode.subject))
    return firing.isEmpty && truncated == 0 && episodes.allSatisfy { ended.contains($0.subject) }
  }
}
