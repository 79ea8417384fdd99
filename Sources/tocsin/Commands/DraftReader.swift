import TocsinFormats
import TocsinSupport

/// Turns the options of `send` into an alert as the API takes it.
struct DraftReader {
  private static let priorities = 0...5
  private static let defaultPriority = 3
  /// The API takes a `ttl` of up to 28 days, in seconds.
  private static let lifetimes = 1...28 * 86400
  /// The most bytes that are read from `--json` or `--area`.
  private static let fileLimit = 256 << 20

  /// The options that a new alert, an update and an all-clear have in common, beside the priority.
  static let wordingOptions = [
    Option("title", "TEXT", "The title"),
    Option("subtitle", "TEXT", "A line beneath the title"),
    Option("link", "URL", "The page that the notification opens"),
    Option("image", "URL", "A picture to show with it"),
    Option("ttl", "SECONDS", "How long it is worth sending"),
  ]

  let arguments: Arguments

  /// What `wordingOptions`, `--priority` and one operand give.
  static func wording(in arguments: Arguments, bodyAt place: Int) throws -> JSON {
    let members: JSON = [
      "body": try arguments.body(at: place),
      "title": arguments.text("title"),
      "subtitle": arguments.text("subtitle"),
      "url": arguments.text("link"),
      "image": arguments.text("image"),
      "priority": try arguments["priority"]?.int(priorities),
      "ttl": try arguments["ttl"]?.int(lifetimes),
    ]
    return members.compacted
  }

  func alert() throws -> JSON {
    let circle = try circle()
    var alert = try file("json") ?? [:]
    let audience = try audience(circle: circle)
    alert["priority"] = alert["priority"] ?? Self.defaultPriority.json
    let overrides: JSON = [
      "send_at": arguments.text("at"),
      "drill": try arguments.flag("drill"),
      "audience": audience,
      "reach": try arguments.values["reach"]?.map(step),
    ]
    let wording = try Self.wording(in: arguments, bodyAt: 0)
    for member in [wording, overrides.compacted].flatMap({ $0.members ?? [] }) {
      alert[member.name] = member.value
    }
    guard alert["audience"] != nil else {
      throw UsageError(
        "Say who it is for: --everyone, --topic, --device, --external-people, --app, --circle, --area or --zone.")
    }
    return alert
  }

  /// Nil if no option says who the alert is for.
  private func audience(circle: JSON?) throws -> JSON? {
    let members: JSON = [
      "everyone": try arguments.flag("everyone"),
      "topics": arguments.values["topic"],
      "devices": arguments.values["device"],
      "external_people": arguments.list("external-people"),
      "apps": arguments.values["app"],
      "area": try circle ?? file("area"),
      "zones": arguments.values["zone"],
      "unlocated": try arguments.flag("unlocated"),
    ]
    let audience = members.compacted
    return audience == [:] ? nil : audience
  }

  private func circle() throws -> JSON? {
    guard let text = arguments.text("circle") else { return nil }
    let numbers = text.split(separator: ",").map { Double($0.trimmed) }
    guard numbers.count == 3, !numbers.contains(nil), arguments.text("area") == nil else {
      throw UsageError("--circle takes LAT,LON,METRES, such as 40.33,-3.76,800, and no --area beside it.")
    }
    return ["lat": numbers[0], "lon": numbers[1], "radius": numbers[2]]
  }

  /// Reads one step of the ladder, such as `sms:60:received`. The server checks the words.
  private func step(_ text: String) throws -> JSON {
    var parts = text.split(separator: ":", omittingEmptySubsequences: false).map(\.trimmed)[...]
    let way = parts.popFirst()?.nonEmpty
    let delay = parts.popFirst()?.nonEmpty
    let condition = parts.popFirst()?.nonEmpty
    let seconds = delay.flatMap { Int($0) }
    guard way != nil, parts.isEmpty, delay == nil || seconds != nil else {
      throw UsageError("--reach takes BY:SECONDS:UNLESS, such as email, sms:60 or voice:180:acknowledged.")
    }
    let step: JSON = ["by": way, "after": seconds, "unless": condition]
    return step.compacted
  }

  private func file(_ option: String) throws -> JSON? {
    guard let path = arguments.text(option) else { return nil }
    let contents = try File.contents(of: path, limit: Self.fileLimit)
    return try JSON(parsing: TextDecoder.decode(contents))
  }
}
