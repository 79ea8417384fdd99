import TocsinFormats
import TocsinModel
import TocsinStore
import TocsinSupport

extension Content {
  /// Bytes of `data`. It leaves room in a provider's 4,096 bytes for the text.
  private static let dataLimit = 3072
  private static let reservedKeys = ["aps", "tocsin", "from", "message_type", "notification", "collapse_key"]

  /// Reads the fields of a new alert.
  package init(_ fields: Field) throws(Problem) {
    let apple = try fields["apns"].read(AppleOptions.init) ?? AppleOptions()
    if !apple.isBackground { _ = try fields.required("body") }
    self = try Rewording(fields).applied(to: Content(Text(body: "")))
    self.apple = apple
    isDrill = try fields["drill"]?.bool() ?? false
    isMailed = try fields["email"]?.bool() ?? false
    reach = try fields["reach"].read(LadderStep.list) ?? []
    if apple.isBackground, !reach.isEmpty {
      throw .invalid("`reach` cannot follow a background push, which says nothing.")
    }
    asksCheckIn = try fields["check_in"]?.bool() ?? false
    nearest = try fields["nearest"].read(PlaceKind.name)
    data = try fields["data"].read(Self.data) ?? [:]
  }

  private static func data(_ field: Field) throws(Problem) -> JSON {
    for (name, entry) in try field.entries(limit: 200) {
      guard !reservedKeys.contains(name), !name.hasPrefix("google"), !name.hasPrefix("gcm") else {
        throw entry.refusal("is a key that Tocsin or a provider reserves. Rename it.")
      }
    }
    let size = field.json.bytes.count
    guard size <= dataLimit else {
      throw field.refusal("has \(size.grouped) bytes as JSON. Shorten it to \(dataLimit.grouped).")
    }
    return field.json
  }
}

extension Rewording {
  /// Reads what `fields` give of title, body and translations.
  package init(_ fields: Field) throws(Problem) {
    self.init()
    if fields.json["title"] != nil { title = .set(try Self.title(in: fields)) }
    body = try fields["body"]?.string(limit: Text.bodyLimit)
    translations = try fields["translations"].read(Self.translations)
  }

  private static func translations(_ field: Field) throws(Problem) -> [String: Text] {
    var translations: [String: Text] = [:]
    for (name, entry) in try field.entries(limit: 50) {
      guard let tag = Language.tag(name) else { throw entry.refusal("must be named by a language tag, such as es-MX.") }
      guard translations[tag] == nil else { throw entry.refusal("is given twice.") }
      let body = try entry.only(["title", "body"]).required("body").string(limit: Text.bodyLimit)
      translations[tag] = Text(title: try title(in: entry), body: body)
    }
    return translations
  }

  private static func title(in fields: Field) throws(Problem) -> String? {
    try fields["title"]?.string(limit: Text.titleLimit, mayBeEmpty: true).nonEmpty
  }
}

extension AppleOptions {
  fileprivate init(_ field: Field) throws(Problem) {
    try field.only(["badge", "sound", "category", "thread_id", "collapse_id", "mutable_content", "background"])
    self.init()
    badge = try field["badge"]?.int(0...999_999)
    sound = try field["sound"].read(Self.name)
    category = try field["category"].read(Self.name)
    threadID = try field["thread_id"].read(Self.name)
    collapseID = try field["collapse_id"].read(Self.name)
    isMutable = try field["mutable_content"]?.bool() ?? false
    isBackground = try field["background"]?.bool() ?? false
    let showsSomething = badge != nil || sound != nil || category != nil || threadID != nil || isMutable
    if isBackground, showsSomething {
      throw field.refusal("asks for a background push, which shows nothing. It takes only `collapse_id`.")
    }
  }

  private static func name(_ field: Field) throws(Problem) -> String {
    let delete: UInt8 = 127
    let text = try field.string(limit: 64).trimmed
    guard text.utf8.allSatisfy({ $0 >= UInt8(ascii: " ") && $0 != delete }) else {
      throw field.refusal("must not hold control characters.")
    }
    return text
  }
}
