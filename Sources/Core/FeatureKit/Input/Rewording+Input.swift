import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinSupport

extension Rewording {
  static let fields = ["title", "subtitle", "body", "translations", "url", "image", "actions"]
  /// Those of `fields` that a null removes from an alert.
  static let removableFields = ["title", "subtitle", "url", "image"]

  /// Reads what `fields` give of the words, the link, the image and the buttons.
  package init(_ fields: Field) throws(Problem) {
    self.init()
    if fields.json["title"] != nil { title = .set(try fields["title"].heading()) }
    if fields.json["subtitle"] != nil { subtitle = .set(try fields["subtitle"].heading()) }
    if fields.json["url"] != nil { url = .set(try fields["url"]?.webAddress()) }
    if fields.json["image"] != nil { image = .set(try fields["image"]?.imageAddress()) }
    actions = try fields["actions"].read(ActionButton.list)
    body = try fields["body"]?.string(limit: Text.bodyLimit)
    translations = try fields["translations"].read(Self.translations)
  }

  private static func translations(_ field: Field) throws(Problem) -> [String: Text] {
    var translations: [String: Text] = [:]
    for (name, entry) in try field.entries(limit: 50) {
      guard let tag = Language.tag(name) else { throw entry.refusal("must be named by a language tag, such as es-MX.") }
      guard translations[tag] == nil else { throw entry.refusal("is given twice.") }
      let body = try entry.only(["title", "subtitle", "body"]).required("body").string(limit: Text.bodyLimit)
      translations[tag] = try Text(title: entry["title"].heading(), subtitle: entry["subtitle"].heading(), body: body)
    }
    return translations
  }
}

extension Field? {
  /// A title or a subtitle. An empty one counts as none.
  fileprivate func heading() throws(Problem) -> String? {
    try self?.string(limit: Text.titleLimit, mayBeEmpty: true).nonEmpty
  }
}

extension Field {
  /// Bytes.
  private static let addressLimit = 1000

  /// The address of a page. No other scheme is taken, since web pages make a link of it.
  package func webAddress() throws(Problem) -> String {
    let address = try string(limit: Self.addressLimit).trimmed
    let hasGaps = address.unicodeScalars.contains { $0.properties.isWhitespace || $0.value < 32 }
    guard Endpoint(address) != nil, !hasGaps else {
      throw refusal("must be an https:// or http:// address with no spaces. Put an app's own scheme into `data`.")
    }
    return address
  }

  package func imageAddress() throws(Problem) -> String {
    guard let address = try? webAddress(), Endpoint(address)?.isSecure == true else {
      throw refusal("must be an https:// address of at most \(Self.addressLimit.grouped) bytes. Phones load no other.")
    }
    return address
  }
}
