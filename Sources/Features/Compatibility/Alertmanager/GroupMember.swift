import TocsinCryptography
import TocsinFormats
import TocsinModel
import TocsinSupport

/// One of Alertmanager's own alerts, within a group.
struct GroupMember: Sendable {
  /// One spell of firing. A member that stops and starts again is a new one.
  struct Episode: Hashable, Sendable {
    /// A digest of the member's labels.
    let subject: String
    /// A digest of the time at which it began.
    let start: String
  }

  /// Bytes.
  private static let lineLimit = 500
  private static let digestSize = 8
  private static let priorities: [String: Priority] = [
    "critical": .urgent, "page": .urgent, "error": .high, "warning": .high, "info": .normal, "none": .low,
  ]

  let episode: Episode
  let isResolved: Bool
  let priority: Priority
  /// As it was written. One sender's times sort as text.
  let startsAt: String
  let name: String?
  /// What the alert's text says of it.
  let line: String
  let link: String?

  init(_ json: JSON) {
    let labels = json["labels"] ?? [:]
    let pairs = (labels.members ?? []).map { "\($0.name)=\($0.value)" }.sorted()
    startsAt = json["startsAt"]?.string ?? ""
    episode = Episode(subject: Self.digest(pairs.joined(separator: ",")), start: Self.digest(startsAt))
    isResolved = json["status"]?.string == "resolved"
    priority = Self.priorities[labels["severity"]?.string?.lowercased() ?? ""] ?? .high
    name = labels["alertname"]?.string
    line = Self.line(labels: labels, annotations: json["annotations"] ?? [:]).cut(to: Self.lineLimit)
    link = json["generatorURL"]?.string?.nonEmpty
  }

  private static func digest(_ text: String) -> String { sha256(text.bytes).prefix(digestSize).hex }

  private static func line(labels: JSON, annotations: JSON) -> String {
    let words = ["summary", "description", "message"].compactMap { annotations[$0]?.string?.nonEmpty }.first
    let subject = words ?? labels["alertname"]?.string ?? "Firing"
    guard let instance = labels["instance"]?.string, !subject.contains(instance) else { return subject }
    return "\(instance): \(subject)"
  }
}
