import Alerts
import TocsinFormats
import TocsinSupport

/// gorush's `notifications`, as alerts to the devices that have those tokens.
struct GorushRequest: Sendable {
  private static let itemLimit = 100, tokenLimit = 10_000
  /// What changes the meaning of a push, and so is refused and not dropped.
  private static let unsupported = ["condition", "content-state", "attributes-type", "url-args"]

  private(set) var items: [(draft: Draft, devices: [Registration])] = []
  private(set) var count = 0
  /// Entries of `logs`, for tokens that cannot be right.
  private(set) var failures: [JSON] = []

  init(_ body: Field, in installation: Installation, now: Instant) throws(Problem) {
    guard let given = body.json["notifications"]?.array?.count else { throw .invalid("Missing notifications field.") }
    guard given > 0 else { throw .invalid("Notifications field is empty.") }
    guard given <= Self.itemLimit else {
      throw .invalid("Number of notifications(\(given)) over limit(\(Self.itemLimit))")
    }
    for item in try body.required("notifications").list(limit: Self.itemLimit) {
      let isApple = try item.required("platform").int(1...2) == 1
      for name in Self.unsupported + (isApple ? [] : ["topic"]) {
        guard let field = item[name], ![JSON.string(""), .array([]), .object([])].contains(field.json) else { continue }
        throw field.refusal("is not supported by Tocsin.")
      }
      let tokens =
        try (item["tokens"]?.list(limit: Self.tokenLimit, mayBeEmpty: true) ?? [])
        + [isApple ? nil : item["to"]].compactMap { $0?.json.string == "" ? nil : $0 }
      count += tokens.count
      guard count <= Self.tokenLimit else {
        throw .invalid("A request takes \(Self.tokenLimit.grouped) tokens at most.")
      }
      let environment =
        item.json["production"]?.bool == true ? "production" : item.json["development"]?.bool == true ? "sandbox" : nil
      var fields: JSON = ["app": item.json["app"] ?? installation.apps.first.json, "environment": environment]
      let platform = isApple ? Platform.apns : .fcm
      _ = try installation.channel(for: platform, in: Field(fields))
      var devices: [Registration] = []
      for token in tokens {
        fields["token"] = token.json
        do { devices.append(try Registration(Field(fields), in: installation, assuming: platform)) } catch {
          let entry: JSON = [
            "notif_id": item.json["notif_id"], "type": "failed-push", "platform": isApple ? "ios" : "android",
            "token": token.json, "message": item.json["message"]?.string ?? "", "error": "BadDeviceToken",
          ]
          failures.append(entry.compacted)
        }
      }
      items.append((try Draft(Field(Self.alert(item.json, now: now)), in: installation, now: now), devices))
    }
  }

  private static func alert(_ item: JSON, now: Instant) -> JSON {
    // Go's clients send the zero value for what is not set.
    func text(_ choices: JSON?...) -> String? { choices.lazy.compactMap { $0?.string?.nonEmpty }.first }
    let title = text(item["alert"]?["title"], item["notification"]?["title"], item["title"])
    let body = text(item["alert"]?["body"], item["notification"]?["body"], item["message"])
    var options: JSON = ["background": true]
    if body ?? title != nil, item["push_type"]?.string != "background" {
      options = [
        "badge": item["badge"]?.int.flatMap { $0 < 0 ? nil : $0 }, "sound": text(item["sound"], item["sound"]?["name"]),
        "category": text(item["category"]), "thread_id": text(item["thread-id"]),
        "mutable_content": item["mutable_content"],
      ]
    }
    options["collapse_id"] = text(item["collapse_id"]).json
    let level = ["passive": 1, "time-sensitive": 4, "critical": 5][text(item["interruption_level"]) ?? ""]
    let expiry = item["expiration"]?.int.flatMap { $0 > 0 ? ($0 - Int(now.seconds)).clamped(to: 1...28 * 86400) : nil }
    let alert: JSON = [
      "priority": level ?? (item["priority"]?.string == "normal" ? 1 : item["priority"]?.string == "high" ? 3 : 2),
      "title": body == nil ? nil : title, "body": body ?? title, "data": item["data"], "ttl": expiry,
      "apns": options.compacted, "audience": ["everyone": true] as JSON,
    ]
    return alert.compacted
  }
}
