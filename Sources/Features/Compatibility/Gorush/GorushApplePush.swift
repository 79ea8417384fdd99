import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinStore
import TocsinSupport

/// Makes the push for APNs that gorush would make of a notification.
struct GorushApplePush {
  private static let interruptionLevels = ["passive", "active", "time-sensitive", "critical"]
  private static let alertTexts = [
    "action", "action-loc-key", "launch-image", "loc-key", "title-loc-key", "summary-arg",
  ]
  private static let alertLists = ["loc-args", "title-loc-args"]
  private static let activityTimes = ["timestamp", "stale-date", "dismissal-date"]

  let notification: GorushNotification
  private var fields: GorushFields { notification.fields }

  /// The draft, with no recipients yet.
  func draft(at now: Instant) throws(Problem) -> Draft {
    let text = try text()
    var content = Content(text)
    content.data = try notification.data()
    content.apple.collapseID = try fields["collapse_id"]?.pushName()
    content.apple.threadID = try fields.text("thread-id")

    var aps = try aps(with: text)
    let type = try pushType(of: aps)
    if type == .background { aps["content-available"] = 1.json }
    if type == .liveActivity { try completeActivity(&aps, at: now) }
    content.apple.pushType = type
    try fit(&aps, beside: content.data, into: type.sizeLimit)

    var push = VerbatimPush(aps)
    push.appleID = try fields["apns_id"].read(Self.uuid)
    // Apple refuses a background push at any other priority than 5.
    push.applePriority = type == .background ? 5 : ["normal": 5, "high": 10][try fields.text("priority") ?? ""]
    push.appleExpiration = try fields.positive("expiration")
    push.retryLimit = try fields.positive("retry")
    push.collapseIDs = [content.apple.collapseID].compactMap { $0 }
    content.verbatim = push

    var draft = Draft(max(try notification.statedPriority(), Priority(neededFor: aps)), content, toTokens: [])
    draft.lifetime = GorushNotification.lifetime(storedFor: try notification.secondsLeft(at: now).map(Double.init))
    return draft
  }

  /// The app whose bundle id `topic` is, with or without the suffix of a push type. Nil if there is no `topic`.
  /// - Parameter apps: Those to prefer, where several have one bundle id.
  func app(in installation: Installation, preferring apps: [String]) throws(Problem) -> String? {
    guard let field = fields["topic"] else { return nil }
    let topic = try field.pushName(limit: 300)
    let bundleIDs = [topic, String(topic.dropLast(Self.pushType(ofTopic: topic)?.topicSuffix.count ?? 0))]
    let owners = bundleIDs.flatMap { id in installation.channels.filter { $0.bundleID == id }.map(\.app) }
    guard let owner = apps.first(where: owners.contains) ?? owners.first else {
      throw field.refusal("is \(topic.quoted), which is the `apns.topic` of no app here.")
    }
    return owner
  }

  // MARK: The push type

  private static func pushType(ofTopic topic: String?) -> ApplePushType? {
    ApplePushType.allCases.first { $0.hasOwnTokens && topic?.hasSuffix($0.topicSuffix) == true }
  }

  private func pushType(of aps: JSON) throws(Problem) -> ApplePushType {
    let ofTopic = Self.pushType(ofTopic: try fields.text("topic"))
    if let field = fields["push_type"] {
      let named: ApplePushType = try field.choice()
      if let ofTopic, ofTopic != named { throw field.refusal("must be \(ofTopic.rawValue) for that `topic`.") }
      return named
    }
    if let ofTopic { return ofTopic }
    if aps["content-state"] != nil { return .liveActivity }
    // Apple may drop a push of the type `alert` that shows nothing.
    return ["alert", "badge", "sound"].contains { aps[$0] != nil } ? .alert : .background
  }

  /// Apple takes a Live Activity's push without these, and the phone then ignores it.
  private func completeActivity(_ aps: inout JSON, at now: Instant) throws(Problem) {
    let event: LiveActivity.Event = try fields.field.required("event").choice()
    if event != .end { aps["content-state"] = try fields.field.required("content-state").object() }
    if event == .start {
      _ = try fields.field.required("attributes-type")
      aps["attributes"] = try fields.field.required("attributes").object()
    }
    aps["timestamp"] = aps["timestamp"] ?? now.seconds.json
  }

  // MARK: The payload

  private func text() throws(Problem) -> Text {
    let alert = try fields.inner("alert")
    let forAndroid = try fields.inner("notification")
    let titles = try [alert.text("title"), fields.text("title"), forAndroid.text("title")]
    let bodies = try [alert.text("body"), fields.text("message"), forAndroid.text("body")]
    return Text(
      title: titles.compactMap { $0 }.first, subtitle: try alert.text("subtitle"),
      body: bodies.compactMap { $0 }.first ?? "")
  }

  private func aps(with text: Text) throws(Problem) -> JSON {
    let badge = try fields.field["badge"]?.int(Int(Int32.min)...Int(Int32.max))
    var aps: JSON = [:]
    aps["alert"] = try alert(with: text)
    aps["badge"] = badge.flatMap { $0 < 0 ? nil : $0.json }
    aps["sound"] = try sound()
    aps["interruption-level"] = try fields["interruption_level"].read(
      FirebaseShape.oneOf(Self.interruptionLevels).checked)
    if try fields.isSet("content_available") { aps["content-available"] = 1.json }
    if try fields.isSet("mutable_content") { aps["mutable-content"] = 1.json }
    for name in ["category", "thread-id", "event", "attributes-type"] {
      aps[name] = try fields.text(name)?.json
    }
    for name in ["content-state", "attributes"] {
      aps[name] = try fields[name]?.object()
    }
    for name in Self.activityTimes {
      aps[name] = try fields.positive(name)?.json
    }
    aps["url-args"] = try fields.texts("url-args")?.json
    aps["relevance-score"] = try fields["relevance-score"].read(Self.number)
    return aps
  }

  /// A `message` that stands alone is sent as a plain text.
  private func alert(with text: Text) throws(Problem) -> JSON? {
    let given = try fields.inner("alert")
    let words: JSON = ["title": text.title, "subtitle": text.subtitle, "body": text.body.nonEmpty]
    var alert = words.compacted
    for name in Self.alertTexts {
      alert[name] = try given.text(name)?.json
    }
    for name in Self.alertLists {
      alert[name] = try given.texts(name)?.json
    }
    alert["summary-arg-count"] = try given.positive("summary-arg-count")?.json
    let isPlain = given["body"] == nil && alert.members?.map(\.name) == ["body"]
    if isPlain { return text.body.json }
    return alert == [:] ? nil : alert
  }

  private func sound() throws(Problem) -> JSON? {
    var sound = try fields["sound"].read(Self.sound)
    guard fields["name"] != nil || fields["volume"] != nil else { return sound }
    // Either of these two makes the sound critical.
    let name = try fields.text("name") ?? sound?.string ?? sound?["name"]?.string ?? "default"
    let volume = try fields["volume"].read(Self.number) ?? sound?["volume"] ?? 1.json
    sound = ["critical": 1, "name": name, "volume": volume]
    return sound
  }

  /// A file's name, or Apple's object for a critical sound.
  static func sound(_ field: Field) throws(Problem) -> JSON {
    guard field.json.members != nil else { return try field.pushName(limit: 200).json }
    let given = GorushFields(field: try field.only(["critical", "name", "volume"]))
    var sound: JSON = [:]
    if let critical = given["critical"] {
      sound["critical"] = critical.json.bool == true ? 1.json : try critical.int(0...1).json
    }
    sound["name"] = try given.text("name")?.json
    sound["volume"] = try given["volume"].read(number)
    return sound
  }

  private func fit(_ aps: inout JSON, beside data: JSON, into limit: Int) throws(Problem) {
    var payload = data
    payload["aps"] = aps
    let plain = aps["alert"]?.string
    let whole = plain ?? aps[path: "alert", "body"]?.string
    let body = try notification.fitted(whole, inPushOf: payload.bytes.count, limit: limit)
    if plain == nil {
      aps[path: "alert", "body"] = body?.json
    } else {
      aps["alert"] = body?.json
    }
  }

  private static func number(_ field: Field) throws(Problem) -> JSON {
    _ = try field.double(0...1e12)
    return field.json
  }

  private static func uuid(_ field: Field) throws(Problem) -> String {
    let text = try field.string(limit: 100)
    guard text.wholeMatch(of: /[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}/) != nil else {
      throw field.refusal("must be a UUID, such as 123e4567-e89b-12d3-a456-426614174000.")
    }
    return text
  }
}
