import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinSupport

/// What a publisher of ntfy sends, as JSON or as a text with headers.
struct NtfyMessage: Sendable {
  /// Each field, with the names that it has as a header or in a query. A header may also have `x-` before it.
  private static let spellings: KeyValuePairs<String, [String]> = [
    "message": ["message", "m"], "title": ["title", "ti", "t"], "priority": ["priority", "prio", "p"],
    "tags": ["tags", "tag", "ta"], "click": ["click"], "icon": ["icon"], "attach": ["attach", "a"],
    "actions": ["actions", "action"], "delay": ["delay", "at", "in"], "email": ["email", "e-mail", "mail", "e"],
    "call": ["call"], "filename": ["filename", "file", "f"], "template": ["template", "tpl"],
  ]
  /// What would change when or how someone is told, and so is refused and not dropped.
  private static let unsupported = ["delay", "email", "call", "template"]
  /// What only an app can show. It gets them in the push's data.
  private static let passedOn = ["tags", "icon", "attach", "actions"]
  private static let priorityNames = ["min": 1, "low": 2, "default": 3, "high": 4, "max": 5, "urgent": 5]
  private static let usualPriority = 3
  private static let attachmentAdvice = "Tocsin stores no attachments: give the address of one as `attach`."

  let topic: String
  let title: String?
  let text: String
  let priority: Int
  private let link: String?
  private let data: JSON

  private init(_ fields: Field) throws(Problem) {
    for name in Self.unsupported {
      if let field = fields[name], field.json.string != "" { throw field.refusal("is not supported by Tocsin.") }
    }
    topic = try fields.required("topic").string(limit: 128)
    title = try fields["title"]?.string(limit: Text.titleLimit, mayBeEmpty: true).nonEmpty
    // ntfy itself sends this word for a message with no text.
    text = try fields["message"]?.string(limit: Text.bodyLimit, mayBeEmpty: true).trimmed.nonEmpty ?? "triggered"
    priority = try fields["priority"].read(Self.priority) ?? Self.usualPriority
    link = try? fields["click"]?.webAddress()
    // ntfy also takes an address such as `geo:` or `mailto:`, which only an app can open.
    var data: JSON = ["url": link == nil ? fields["click"]?.json : nil]
    for name in Self.passedOn { data[name] = fields[name]?.json }
    self.data = data.compacted
  }

  /// The body is JSON. What it leaves out may be in the query or the headers, where Apprise puts the priority.
  init(json: JSON, query: Field, headers: Headers) throws(Problem) {
    guard let members = json.members else { throw .invalid("The body must be a JSON object.") }
    var fields = Self.fields(in: query, or: headers)
    for member in members {
      fields[member.name] = member.value
    }
    try self.init(Field(fields))
  }

  /// The body is the text, and the rest is in the query or the headers.
  init(topic: String, body: Bytes, query: Field, headers: Headers) throws(Problem) {
    var fields = Self.fields(in: query, or: headers)
    fields["topic"] = topic.json
    let isForm = headers["content-type"]?.lowercased().hasPrefix("multipart/") == true
    let isUpload = isForm || (!body.isEmpty && fields["filename"] != nil)
    guard !isUpload else { throw .invalid("The body is an upload. \(Self.attachmentAdvice)") }
    guard let text = String(validating: body, as: UTF8.self) else {
      throw .invalid("The body must be text in UTF-8. \(Self.attachmentAdvice)")
    }
    if !text.trimmed.isEmpty { fields["message"] = text.json }
    try self.init(Field(fields))
  }

  private static func fields(in query: Field, or headers: Headers) -> JSON {
    var fields: JSON = [:]
    for (field, names) in spellings {
      let written = names.lazy.compactMap { query.json[$0]?.string ?? header($0, in: headers) }.first
      fields[field] = written.map(decoded)?.json
    }
    // A header cannot hold a line break, so ntfy reads these two characters as one.
    if let text = fields["message"]?.string { fields["message"] = text.replacing(#"\n"#, with: "\n").json }
    if let tags = fields["tags"]?.string { fields["tags"] = tags.split(separator: ",").map(\.trimmed).json }
    return fields
  }

  private static func header(_ name: String, in headers: Headers) -> String? {
    // Browsers and proxies add a `priority` of their own, such as `u=3, i`.
    let plain = headers[name].flatMap { name == "priority" && $0.contains("=") ? nil : $0 }
    return headers["x-" + name] ?? plain
  }

  /// A header cannot always hold more than ASCII, so ntfy also takes `=?UTF-8?B?…?=`.
  private static func decoded(_ text: String) -> String {
    text.replacing(/(?i)=\?utf-8\?b\?([a-z0-9+\/=]*)\?=/) { match in
      guard let bytes = Bytes(base64: String(match.1)), !bytes.contains(0) else { return String(match.0) }
      return bytes.text
    }
  }

  private static func priority(_ field: Field) throws(Problem) -> Int {
    let written = field.json.string?.trimmed.lowercased() ?? field.json.description
    if ["", "0"].contains(written) { return usualPriority }
    guard let level = priorityNames[written] ?? Int(written), priorityNames.values.contains(level) else {
      throw field.refusal("must be from 1 to 5, or min, low, default, high, max or urgent.")
    }
    return level
  }

  /// The body of the request to `/v1/alerts` that says the same.
  var alert: JSON {
    let audience: JSON = ["topics": [topic]]
    let alert: JSON = [
      "priority": priority, "title": title, "body": text, "url": link, "data": data, "audience": audience,
    ]
    return alert.compacted
  }
}
