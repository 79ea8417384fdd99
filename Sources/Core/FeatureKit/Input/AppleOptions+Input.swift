import TocsinFormats
import TocsinModel
import TocsinSupport

extension AppleOptions {
  /// What only a push of the type `alert` can show.
  private static let alertFields = [
    "badge", "sound", "volume", "category", "thread_id", "mutable_content", "content_available", "relevance_score",
    "target_content_id", "filter_criteria", "launch_image",
  ]
  private static let activityFields = ["sound", "relevance_score", "activity"]

  init(_ field: Field) throws(Problem) {
    try field.only(Self.alertFields + ["collapse_id", "background", "push_type", "activity"])
    self.init()
    pushType = try Self.pushType(in: field)
    try checkSuitsType(field)
    badge = try field["badge"]?.int(0...999_999)
    sound = try field["sound"]?.pushName()
    volume = try field["volume"]?.double(0...1)
    category = try field["category"]?.pushName()
    threadID = try field["thread_id"]?.pushName()
    collapseID = try field["collapse_id"]?.pushName()
    isMutable = try field["mutable_content"]?.bool() ?? false
    wakesApp = try field["content_available"]?.bool() ?? false
    relevanceScore = try field["relevance_score"]?.double(pushType == .liveActivity ? 0...1_000_000 : 0...1)
    targetContentID = try field["target_content_id"]?.pushName()
    filterCriteria = try field["filter_criteria"]?.pushName()
    launchImage = try field["launch_image"]?.pushName()
    if pushType == .liveActivity { activity = try LiveActivity(field.required("activity")) }
  }

  private static func pushType(in field: Field) throws(Problem) -> ApplePushType {
    let named = try field["push_type"]?.choice(ApplePushType.self)
    guard let background = field["background"], try background.bool() else { return named ?? .alert }
    guard named == nil || named == .background else { throw background.refusal("does not go with that `push_type`.") }
    return .background
  }

  private func checkSuitsType(_ field: Field) throws(Problem) {
    let usable = pushType == .alert ? Self.alertFields : (pushType == .liveActivity ? Self.activityFields : [])
    for name in Self.alertFields + ["activity"] where !usable.contains(name) {
      guard let given = field[name], given.json.bool != false else { continue }
      if isBackground {
        throw field.refusal("asks for a background push, which shows nothing. It takes only `collapse_id`.")
      }
      throw given.refusal("does not go with a push of the type \(pushType.rawValue).")
    }
  }
}

extension LiveActivity {
  fileprivate init(_ field: Field) throws(Problem) {
    try field.only(["event", "content_state", "attributes_type", "attributes", "stale_at", "dismiss_at"])
    try self.init(field.required("event").choice(), state: field.required("content_state").object())
    staleAt = try field["stale_at"]?.instant()
    dismissAt = try field["dismiss_at"]?.instant()
    if event == .start {
      attributesType = try field.required("attributes_type").string(limit: 200)
      attributes = try field.required("attributes").object()
    } else if let given = field["attributes_type"] ?? field["attributes"] {
      throw given.refusal("is only for the event start.")
    }
  }
}

extension Field {
  /// The name of a sound, a category or the like. It is also fit for a header.
  package func pushName(limit: Int = 64) throws(Problem) -> String {
    let delete: UInt8 = 127
    let text = try string(limit: limit).trimmed
    guard text.utf8.allSatisfy({ $0 >= UInt8(ascii: " ") && $0 != delete }) else {
      throw refusal("must not hold control characters.")
    }
    return text
  }

  /// An object whose members are the publisher's own affair.
  package func object() throws(Problem) -> JSON {
    guard json.members != nil else { throw refusal("must be an object.") }
    return json
  }
}
