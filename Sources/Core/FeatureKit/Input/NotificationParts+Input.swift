import TocsinFormats
import TocsinModel
import TocsinSupport

extension ActionButton {
  /// Android shows no more than three.
  private static let limit = 3

  static func list(_ field: Field) throws(Problem) -> [ActionButton] {
    var buttons: [ActionButton] = []
    for item in try field.list(limit: limit, mayBeEmpty: true) {
      let id = try item.only(["id", "title", "url"]).required("id")
      let button = try ActionButton(
        id: id.pushName(), title: item.required("title").pushName(limit: 100), url: item["url"]?.webAddress())
      guard !buttons.contains(where: { $0.id == button.id }) else { throw id.refusal("is given twice.") }
      buttons.append(button)
    }
    return buttons
  }
}

extension Localization {
  init(_ field: Field) throws(Problem) {
    try field.only(["title", "subtitle", "body"])
    try self.init(
      title: field["title"].read(Reference.init), subtitle: field["subtitle"].read(Reference.init),
      body: field["body"].read(Reference.init))
    guard (title ?? subtitle ?? body) != nil else { throw field.refusal("needs `title`, `subtitle` or `body`.") }
  }
}

extension Localization.Reference {
  fileprivate init(_ field: Field) throws(Problem) {
    try field.only(["key", "args"])
    let arguments = try field["args"]?.list(limit: 20, mayBeEmpty: true).map { item throws(Problem) in
      try item.string(limit: 500, mayBeEmpty: true)
    }
    self.init(key: try field.required("key").pushName(limit: 200), arguments: arguments)
  }
}

extension FirebaseOptions {
  /// Tocsin sets the rest itself, from the alert's words, priority and lifetime.
  private static let shape = FirebaseShape.object([
    "collapse_key": .text, "restricted_package_name": .text, "direct_boot_ok": .flag,
    "bandwidth_constrained_ok": .flag, "restricted_satellite_ok": .flag, "analytics_label": .label,
    "notification": .object(FirebaseShape.looks),
  ])

  init(_ field: Field) throws(Problem) {
    self.init()
    delivery = try Self.shape.checked(field)
    notification = delivery["notification"] ?? [:]
    if let channel = field["notification"]?["channel_id"], Priority(androidChannel: channel.json.string) != nil {
      throw channel.refusal("is one that the alert's priority chooses. Leave it out, or name a channel of your own.")
    }
    analyticsLabel = delivery["analytics_label"]?.string
    delivery["notification"] = nil
    delivery["analytics_label"] = nil
  }
}
