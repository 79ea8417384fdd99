import TocsinFormats
import TocsinSupport

/// A title and a body in one language.
package struct Text: Equatable, Sendable, JSONRepresentable {
  package static let titleLimit = 500, bodyLimit = 20_000

  package var title: String?
  package var body: String

  package init(title: String? = nil, body: String) { (self.title, self.body) = (title, body) }

  init(stored json: JSON?) { self.init(title: json?["title"]?.string, body: json?["body"]?.string ?? "") }

  package var json: JSON { (["title": title, "body": body] as JSON).compacted }
}

/// What an alert says.
package struct Content: Equatable, Sendable {
  /// Leaves room in a provider's 4,096 bytes for the text.
  private static let dataLimit = 3072
  private static let reservedKeys = ["aps", "tocsin", "from", "message_type", "notification", "collapse_key"]

  package var kind = "notice"
  package var main: Text
  package var translations: [String: Text] = [:]
  package var data: JSON = [:]
  package var isDrill = false
  /// Whether it also goes out by email.
  package var isMailed = false
  /// Whether it asks "Are you safe?".
  package var asksCheckIn = false
  /// The kind of place whose nearest each recipient is told.
  package var nearest: String?
  package var apple = AppleOptions()

  package init(_ main: Text, kind: String = "notice") { (self.main, self.kind) = (main, kind) }

  /// Reads the fields of a new alert.
  package init(_ fields: Field) throws(Problem) {
    main = Text(body: "")
    apple = try fields["apns"].read(AppleOptions.init) ?? AppleOptions()
    if !apple.isBackground { _ = try fields.required("body") }
    try reword(by: fields)
    (isDrill, isMailed) = try (fields["drill"]?.bool() ?? false, fields["email"]?.bool() ?? false)
    asksCheckIn = try fields["check_in"]?.bool() ?? false
    nearest = try fields["nearest"].read(placeKind)
    guard let field = fields["data"] else { return }
    for (name, entry) in try field.entries(limit: 200) {
      guard !Self.reservedKeys.contains(name), !name.hasPrefix("google"), !name.hasPrefix("gcm") else {
        throw entry.refusal("is a key that Tocsin or a provider reserves. Rename it.")
      }
    }
    guard field.json.bytes.count <= Self.dataLimit else {
      throw field.refusal(
        "has \(field.json.bytes.count.grouped) bytes as JSON. Shorten it to \(Self.dataLimit.grouped).")
    }
    data = field.json
  }

  /// Takes what `fields` give of title, body and translations.
  ///
  /// A new body drops the old translations, or their readers would still be told the old instruction.
  package mutating func reword(by fields: Field) throws(Problem) {
    if fields.json["title"] != nil { main.title = try Self.title(in: fields) }
    if let body = try fields["body"]?.string(limit: Text.bodyLimit), body != main.body {
      (main.body, translations) = (body, [:])
    }
    guard let entries = try fields["translations"]?.entries(limit: 50) else { return }
    translations = [:]
    for (name, entry) in entries {
      guard let tag = Language.tag(name) else { throw entry.refusal("must be named by a language tag, such as es-MX.") }
      guard translations[tag] == nil else { throw entry.refusal("is given twice.") }
      let body = try entry.only(["title", "body"]).required("body").string(limit: Text.bodyLimit)
      translations[tag] = Text(title: try Self.title(in: entry), body: body)
    }
  }

  private static func title(in fields: Field) throws(Problem) -> String? {
    try fields["title"]?.string(limit: Text.titleLimit, mayBeEmpty: true).nonEmpty
  }

  /// What a reader of `language` is shown: the nearest translation, marked if this is a drill.
  package func text(for language: String?) -> Text {
    let tags = Language.fallbacks(of: language)
    var text = tags.lazy.compactMap { translations[$0] }.first ?? main
    text.title = text.title ?? main.title
    guard isDrill else { return text }
    let mark = (tags.last.flatMap { Self.drillWords[$0] }.map { "\($0) / " } ?? "") + "DRILL: "
    return Text(title: text.title.map { mark + $0 }, body: mark + text.body)
  }

  private static let drillWords = [
    "ar": "تمرين", "ca": "SIMULACRE", "de": "ÜBUNG", "es": "SIMULACRO", "fr": "EXERCICE", "it": "ESERCITAZIONE",
    "ja": "訓練", "ko": "훈련", "nl": "OEFENING", "pl": "ĆWICZENIA", "pt": "SIMULACRO", "uk": "НАВЧАННЯ", "zh": "演习",
  ]
}

extension Content: JSONRepresentable {
  /// Reads `json` back without the checks on input, whose limits may change between releases.
  package init(stored json: JSON) {
    self.init(Text(stored: json), kind: json["kind"]?.string ?? "notice")
    for member in json["translations"]?.members ?? [] { translations[member.name] = Text(stored: member.value) }
    (data, isDrill) = (json["data"] ?? [:], json["drill"]?.bool ?? false)
    (asksCheckIn, nearest) = (json["check_in"]?.bool == true, json["nearest"]?.string)
    (apple, isMailed) = (AppleOptions(stored: json["apns"] ?? [:]), json["email"]?.bool == true)
  }

  package var json: JSON {
    [
      "kind": kind, "title": main.title, "body": main.body, "translations": translations, "data": data,
      "drill": isDrill, "apns": apple, "email": isMailed, "check_in": asksCheckIn, "nearest": nearest,
    ]
  }
}
