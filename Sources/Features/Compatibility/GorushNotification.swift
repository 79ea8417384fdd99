import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinSupport

/// One entry of gorush's `notifications`. Go's clients send the zero value for what is not set, so that counts as absent.
struct GorushNotification {
  /// What changes the meaning of a push, and so is refused and not dropped.
  private static let unsupported = ["condition", "content-state", "attributes-type", "url-args"]
  private static let zeroValues: [JSON] = [.string(""), .array([]), .object([])]

  let field: Field
  let platform: Platform

  private var json: JSON { field.json }

  init(_ field: Field) throws(Problem) {
    self.field = field
    platform = try field.required("platform").int(1...2) == 1 ? .apple : .google
    // For Apple, `topic` is only the app's bundle id. For Google, it chooses the recipients.
    let refused = platform == .apple ? Self.unsupported : Self.unsupported + ["topic"]
    for name in refused {
      guard let member = field[name], !Self.zeroValues.contains(member.json) else { continue }
      throw member.refusal("is not supported by Tocsin.")
    }
  }

  func tokens(limit: Int) throws(Problem) -> [Field] {
    var tokens = try field["tokens"]?.list(limit: limit, mayBeEmpty: true) ?? []
    if platform == .google, let single = field["to"], single.json.string != "" { tokens.append(single) }
    return tokens
  }

  /// Nil leaves it to the app's configuration.
  var environment: Environment? {
    if json["production"]?.bool == true { return .production }
    return json["development"]?.bool == true ? .sandbox : nil
  }

  /// The body of the request to `/v1/alerts` that says the same.
  func alert(at now: Instant) -> JSON {
    let title = firstText(json["alert"]?["title"], json["notification"]?["title"], json["title"])
    let body = firstText(json["alert"]?["body"], json["notification"]?["body"], json["message"])
    // An alert needs a body, so a title that stands alone becomes that.
    let shownTitle = body == nil ? nil : title
    let shownBody = body ?? title
    let everyone: JSON = ["everyone": true]
    let alert: JSON = [
      "priority": priority.rawValue, "title": shownTitle, "body": shownBody, "data": json["data"],
      "ttl": lifetime(from: now), "apns": appleOptions(hasText: shownBody != nil), "audience": everyone,
    ]
    return alert.compacted
  }

  private var priority: Priority {
    switch json["interruption_level"]?.string {
    case "passive": return .low
    case "time-sensitive": return .urgent
    case "critical": return .emergency
    default: break
    }
    switch json["priority"]?.string {
    case "normal": return .low
    case "high": return .high
    default: return .normal
    }
  }

  /// Seconds until `expiration`, which is a Unix time.
  private func lifetime(from now: Instant) -> Int? {
    guard let expiration = json["expiration"]?.int, expiration > 0 else { return nil }
    return (expiration - Int(now.seconds)).clamped(to: Draft.lifetimes)
  }

  private func appleOptions(hasText: Bool) -> JSON {
    var options: JSON = ["background": true]
    if hasText, json["push_type"]?.string != "background" {
      let badge = json["badge"]?.int.flatMap { $0 < 0 ? nil : $0 }
      let sound = firstText(json["sound"], json["sound"]?["name"])
      options = [
        "badge": badge, "sound": sound, "category": firstText(json["category"]),
        "thread_id": firstText(json["thread-id"]), "mutable_content": json["mutable_content"],
      ]
    }
    options["collapse_id"] = firstText(json["collapse_id"]).json
    return options.compacted
  }

  private func firstText(_ choices: JSON?...) -> String? {
    choices.compactMap { $0?.string?.nonEmpty }.first
  }
}
