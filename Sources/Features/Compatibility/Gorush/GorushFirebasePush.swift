import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinStore
import TocsinSupport

/// Makes the message for FCM that gorush would make of a notification.
struct GorushFirebasePush {
  /// FCM takes 4,096 bytes of data and words, and the `tocsin` object needs some of them.
  private static let sizeLimit = 3900

  let notification: GorushNotification
  private var fields: GorushFields { notification.fields }

  /// The draft, with no recipients yet.
  func draft(at now: Instant) throws(Problem) -> Draft {
    var message = try givenBlocks()
    try addWords(to: &message)
    try addSharedFields(to: &message, at: now)

    let ownWords = message[path: "android", "notification"]
    let title = (ownWords?["title"] ?? message[path: "notification", "title"])?.string
    let body = (ownWords?["body"] ?? message[path: "notification", "body"])?.string
    var content = Content(Text(title: title, body: body ?? ""))
    content.data = try notification.data()
    try fit(&message, beside: content.data)

    var push = VerbatimPush(message)
    push.retryLimit = try fields.positive("retry")
    push.collapseIDs = Self.collapseIDs(of: message)
    content.apple.collapseID = push.collapseIDs.first
    content.verbatim = push

    var draft = Draft(try priority(of: message), content, toTokens: [])
    draft.lifetime = GorushNotification.lifetime(storedFor: FirebaseShape.seconds(in: message[path: "android", "ttl"]))
    return draft
  }

  private func givenBlocks() throws(Problem) -> JSON {
    var message: JSON = [:]
    for (name, shape) in FirebaseShape.blocks {
      message[name] = try fields[name].read(shape.checked)
    }
    // Each of these would take the place of what an app trusts Tocsin to have written.
    let ownValues = [fields["android"]?["data"], fields["webpush"]?["data"], fields["apns"]?["payload"]]
    let reserved = ["tocsin"] + Content.keysForShowingApp
    if let forged = ownValues.flatMap({ values in reserved.compactMap { values?[$0] } }).first {
      throw forged.refusal("is a key that Tocsin reserves. Rename it.")
    }
    return message
  }

  /// `title`, `message` and `image` go before those of `notification`.
  private func addWords(to message: inout JSON) throws(Problem) {
    let forApple = try fields.inner("alert")
    for (own, name) in [("title", "title"), ("message", "body")] {
      let choices = try [fields.text(own)?.json, message[path: "notification", name], forApple.text(name)?.json]
      message[path: "notification", name] = choices.compactMap { $0 }.first
    }
    if let image = try fields["image"]?.webAddress() { message[path: "notification", "image"] = image.json }
  }

  /// The fields that both platforms have fill in what the blocks leave out.
  private func addSharedFields(to message: inout JSON, at now: Instant) throws(Problem) {
    func fill(_ slot: inout JSON?, with value: JSON?) { slot = slot ?? value }
    let priority = try fields.text("priority").flatMap { ["normal", "high"].contains($0) ? $0.json : nil }
    let sound = try fields["sound"].read(GorushApplePush.sound)
    let collapseID = try fields["collapse_id"]?.pushName().json

    fill(&message[path: "android", "priority"], with: priority)
    fill(&message[path: "android", "ttl"], with: try notification.secondsLeft(at: now).map { "\($0)s".json })
    // A member of `android.notification` would make Android show a message that is meant for the app.
    if message["notification"] != nil || message[path: "android", "notification"] != nil {
      fill(&message[path: "android", "notification", "sound"], with: sound?.members == nil ? sound : sound?["name"])
      fill(&message[path: "android", "notification", "tag"], with: collapseID)
    }
    fill(&message[path: "apns", "payload", "aps", "sound"], with: sound)
    if try fields.isSet("mutable_content") {
      fill(&message[path: "apns", "payload", "aps", "mutable-content"], with: 1.json)
    }
    if try fields.isSet("content_available") {
      fill(&message[path: "apns", "payload", "aps", "content-available"], with: 1.json)
      if Self.appleHeader("apns-priority", of: message) == nil {
        message[path: "apns", "headers", "apns-priority"] = "5".json
      }
    }
  }

  private func fit(_ message: inout JSON, beside data: JSON) throws(Problem) {
    let parts = [data, message["notification"], message[path: "android", "data"]]
    let size = parts.reduce(0) { $0 + ($1?.bytes.count ?? 0) }
    let whole = message[path: "notification", "body"]?.string
    message[path: "notification", "body"] = try notification.fitted(whole, inPushOf: size, limit: Self.sizeLimit)?.json
  }

  private func priority(of message: JSON) throws(Problem) -> Priority {
    let android = message["android"]
    let needs = [
      try notification.statedPriority(),
      android?["priority"]?.string == "high" ? .high : .background,
      Priority(androidChannel: android?[path: "notification", "channel_id"]?.string) ?? .background,
      Priority(neededFor: message[path: "apns", "payload", "aps"]),
    ]
    return needs.max() ?? .normal
  }

  private static func collapseIDs(of message: JSON) -> [String] {
    let headers = message[path: "apns", "headers"]?.members?.filter { $0.name.lowercased() == "apns-collapse-id" }
    return ([message[path: "android", "notification", "tag"]] + (headers ?? []).map(\.value)).compactMap { $0?.string }
  }

  private static func appleHeader(_ name: String, of message: JSON) -> JSON? {
    message[path: "apns", "headers"]?.members?.first { $0.name.lowercased() == name }?.value
  }
}
