import TocsinFormats
import TocsinModel

// An alert's content is written by hand and not through `Codable`, for two reasons. The digests by which official
// messages are known again are made from exactly these bytes. And a publisher's `data` must reach the phone with its
// members in their order and its numbers as they were written.

extension Text: JSONRepresentable {
  fileprivate init(stored json: JSON) {
    self.init(title: json["title"]?.string, subtitle: json["subtitle"]?.string, body: json["body"]?.string ?? "")
  }

  package var json: JSON {
    let members: JSON = ["title": title, "subtitle": subtitle, "body": body]
    return members.compacted
  }
}

extension LadderStep: JSONRepresentable {
  init?(stored json: JSON) {
    guard let way = json["by"]?.string.flatMap(ContactWay.init) else { return nil }
    self.init(by: way, after: json["after"]?.int ?? 0, unless: json["unless"]?.string.flatMap(Excuse.init))
  }

  package var json: JSON {
    let members: JSON = ["by": way.rawValue, "after": after, "unless": unless?.rawValue]
    return members.compacted
  }
}

extension Content: JSONRepresentable {
  /// Reads `json` back without the checks on input, whose limits may change between releases. An alert whose words were
  /// erased is stored as `{}`.
  package init(stored json: JSON) {
    self.init(Text(stored: json), kind: json["kind"]?.string ?? "notice")
    for member in json["translations"]?.members ?? [] {
      translations[member.name] = Text(stored: member.value)
    }
    data = json["data"] ?? [:]
    isDrill = json["drill"]?.bool ?? false
    isMailed = json["email"]?.bool ?? false
    reach = json["reach"]?.array?.compactMap(LadderStep.init(stored:)) ?? []
    breaksQuietHours = json["breaks_quiet_hours"]?.bool ?? false
    asksCheckIn = json["check_in"]?.bool ?? false
    nearest = json["nearest"]?.string
    url = json["url"]?.string
    image = json["image"]?.string
    actions = json["actions"]?.array?.map(ActionButton.init(stored:)) ?? []
    localization = json["localization"].map(Localization.init(stored:))
    apple = AppleOptions(stored: json["apns"] ?? [:])
    if let options = json["fcm"] { firebase = FirebaseOptions(stored: options) }
    verbatim = json["verbatim"].map(VerbatimPush.init(stored:))
  }

  package var json: JSON {
    var json: JSON = [
      "kind": kind, "title": main.title, "body": main.body, "translations": translations, "data": data,
      "drill": isDrill, "apns": apple, "email": isMailed, "check_in": asksCheckIn, "nearest": nearest,
    ]
    // These are left out unless they are set, so that other official messages keep their digests.
    if !reach.isEmpty { json["reach"] = reach.json }
    if breaksQuietHours { json["breaks_quiet_hours"] = true.json }
    if let subtitle = main.subtitle { json["subtitle"] = subtitle.json }
    if let url { json["url"] = url.json }
    if let image { json["image"] = image.json }
    if !actions.isEmpty { json["actions"] = actions.json }
    if let localization { json["localization"] = localization.json }
    if firebase != FirebaseOptions() { json["fcm"] = firebase.json }
    if let verbatim { json["verbatim"] = verbatim.json }
    return json
  }
}

extension Priority: JSONRepresentable {}
extension Platform: JSONRepresentable {}
extension Environment: JSONRepresentable {}
