import TocsinCryptography
import TocsinFormats
import TocsinModel
import TocsinSupport

/// What Alertmanager or Grafana says of one group of its alerts.
struct GroupNotice: Sendable {
  private static let memberLimit = 5000
  /// Members that the text names.
  private static let listedMembers = 10
  /// Bytes of one of them.
  private static let lineLimit = 500
  private static let linkLimit = 500
  private static let priorities: [String: Priority] = [
    "critical": .urgent, "page": .urgent, "error": .high, "warning": .high, "info": .normal, "none": .low,
  ]

  let key: String
  /// Digests of the labels of those that are firing. With none, the group is resolved.
  let members: Set<String>
  /// By the worst `severity` among them.
  let priority: Priority
  let text: Text
  let link: String?

  init(_ body: Field) throws(Problem) {
    key = try body.required("groupKey").string(limit: 10_000)
    let status = try body.required("status")
    guard status.json.string == "firing" || status.json.string == "resolved" else {
      throw status.refusal("must be firing or resolved.")
    }
    let all = try body.required("alerts").list(limit: Self.memberLimit, mayBeEmpty: true).map(\.json)
    let firing = status.json.string == "firing" ? all.filter { $0["status"]?.string != "resolved" } : []
    guard status.json.string == "resolved" || !firing.isEmpty else {
      throw status.refusal("is firing, and none of `alerts` is.")
    }

    members = Set(firing.map(Self.digest))
    priority =
      firing.map { Self.priorities[$0["labels"]?["severity"]?.string?.lowercased() ?? ""] ?? .high }.max() ?? .high
    let names = Set(firing.compactMap { $0["labels"]?["alertname"]?.string }).sorted()
    var lines = firing.prefix(Self.listedMembers).map(Self.line)
    let unlisted = firing.count - lines.count + (body.json["truncatedAlerts"]?.int ?? 0).clamped(to: 0...Int(Int32.max))
    if unlisted > 0 { lines.append("+\(unlisted)") }
    text = Text(
      title: names.joined(separator: ", ").cut(to: Text.titleLimit).nonEmpty, body: lines.joined(separator: "\n"))
    link = firing.first?["generatorURL"]?.string.flatMap { $0.utf8.count <= Self.linkLimit ? $0.nonEmpty : nil }
  }

  private static func digest(of member: JSON) -> String {
    let labels = (member["labels"]?.members ?? []).map { "\($0.name)=\($0.value)" }.sorted()
    return sha256(labels.joined(separator: ",").bytes).prefix(8).hex
  }

  private static func line(for member: JSON) -> String {
    let words = ["summary", "description", "message"].lazy.compactMap { member["annotations"]?[$0]?.string?.nonEmpty }
      .first
    let subject = words ?? member["labels"]?["alertname"]?.string ?? "Firing"
    guard let instance = member["labels"]?["instance"]?.string, !subject.contains(instance) else {
      return subject.cut(to: lineLimit)
    }
    return "\(instance): \(subject)".cut(to: lineLimit)
  }
}
