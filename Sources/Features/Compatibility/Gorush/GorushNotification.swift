import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinStore
import TocsinSupport

/// One entry of gorush's `notifications`, in what it has for both platforms.
struct GorushNotification {
  /// Seconds for which Tocsin tries a push that its provider is not to store.
  private static let shortestLifetime = 30.0

  let fields: GorushFields
  let platform: Platform

  init(_ field: Field) throws(Problem) {
    fields = GorushFields(field: field)
    let number = try field.required("platform")
    guard number.json.int != 3 else { throw number.refusal("is Huawei, which Tocsin does not send to.") }
    platform = try number.int(1...2) == 1 ? .apns : .google
    if let given = fields["dry_run"] { throw given.refusal("is not supported. Use /v1/alerts?dry_run=true.") }
    // For Apple, `topic` is only the app's bundle id. For Google, it chooses the recipients.
    let olderTopic = fields["to"].flatMap { $0.json.string?.hasPrefix("/topics/") == true ? $0 : nil }
    if let given = fields["condition"] ?? (platform == .google ? fields["topic"] ?? olderTopic : nil) {
      throw given.refusal("is not supported, since Tocsin could not tell who gets the push. Give `tokens`.")
    }
  }

  func tokens() throws(Problem) -> [Field] {
    let tokens = try fields["tokens"]?.list(limit: RawToken.limit) ?? []
    guard let single = fields["to"] else { return tokens }
    if platform == .google { return tokens + [single] }
    guard !tokens.isEmpty else { throw single.refusal("is only for Android. Give `tokens`.") }
    return tokens
  }

  /// Nil leaves it to the app's configuration.
  func environment() throws(Problem) -> Environment? {
    if try fields.isSet("production") { return .production }
    return try fields.isSet("development") ? .sandbox : nil
  }

  /// The priority that the fields of both platforms ask for, before any sound is looked at.
  func statedPriority() throws(Problem) -> Priority {
    if let level = Priority(interruptionLevel: try fields.text("interruption_level")) { return level }
    switch try fields.text("priority") {
    case "normal": return .low
    case "high": return .high
    default: return .normal
    }
  }

  /// The publisher's own values.
  func data() throws(Problem) -> JSON {
    guard let data = fields["data"] else { return [:] }
    for (name, entry) in try data.entries(limit: 200) {
      let isReserved =
        Content.keysBesideData.contains(name) || (platform == .google && Content.isReservedByFirebase(name))
      if isReserved { throw entry.refusal("is a key that Tocsin or the provider reserves. Rename it.") }
    }
    return data.json
  }

  /// Seconds until `expiration`, which is a Unix time.
  func secondsLeft(at now: Instant) throws(Problem) -> Int? {
    try fields.positive("expiration").map { ($0 - Int(now.seconds)).clamped(to: 0...Draft.lifetimes.upperBound) }
  }

  /// The lifetime of an alert whose provider is to store it for so many seconds.
  static func lifetime(storedFor seconds: Double?) -> Double? {
    seconds.map { $0 < 1 ? shortestLifetime : $0 }
  }

  /// The body, cut so that a push of `size` bytes fits into `limit`.
  func fitted(_ body: String?, inPushOf size: Int, limit: Int) throws(Problem) -> String? {
    // Some of the body must be left, and the `tocsin` object needs room too.
    let leastKept = 100
    let stampSize = 200
    guard size > limit else { return body }
    let kept = (body?.utf8.count ?? 0) - (size - limit) - stampSize
    guard let body, kept >= leastKept else {
      throw fields.field.refusal(
        "makes a push of \(size.grouped) bytes, and the provider takes \(limit.grouped). Shorten its `data`.")
    }
    return body.cut(to: kept)
  }
}

extension Priority {
  /// Nil for the level that a notification has anyway.
  init?(interruptionLevel: String?) {
    switch interruptionLevel {
    case "passive": self = .low
    case "time-sensitive": self = .urgent
    case "critical": self = .emergency
    default: return nil
    }
  }

  /// The least priority that may send this `aps`. Whatever sounds through a muted phone counts as an emergency.
  init(neededFor aps: JSON?) {
    let critical = aps?[path: "sound", "critical"] ?? .null
    let isCritical = ![JSON.null, .int(0), .bool(false)].contains(critical)
    self = isCritical ? .emergency : Priority(interruptionLevel: aps?["interruption-level"]?.string) ?? .background
  }
}
