import TocsinFormats
import TocsinGeo
import TocsinModel
import TocsinSupport

extension HazardInfo {
  /// Of one message.
  private static let hazardLimit = 20
  /// Bytes of an event's name, of the instruction by which messages are compared, and of a list of places.
  private static let eventLimit = 200
  private static let instructionLimit = 4000
  private static let placesLimit = 1000
  /// Bytes of a description beyond which a push might be cut before its instruction.
  private static let longDescription = 1500

  /// A point of these hazards is an epicentre or a storm's eye, and the danger is in the zones that stand beside it.
  private static let travels = Sign { statement in
    let events = ["tsunami", "earthquake", "volcano", "cyclone", "hurricane", "typhoon"]
    return events.contains(where: (statement.info.word("event") ?? "").contains)
  }
  private static let isTentative = Sign.field("urgency", is: "future").or(
    .field("certainty", is: "possible", "unlikely"))
  private static let namesFireZones = Sign.anyVTEC(\.phenomenon, is: "fw").or(
    .parameter("affectedzones", holds: "fire")
  ).or(.field("event", is: "red flag warning", "fire weather watch"))

  static func all(in infos: [Element], of message: Element) throws(Problem) -> [HazardInfo] {
    let groups = try InfoGroup.all(in: infos)
    guard groups.count <= hazardLimit else { throw .tooLarge("It has more than \(hazardLimit) different info blocks.") }
    return try groups.map { group throws(Problem) in try HazardInfo(group, of: message) }
  }

  private init(_ group: InfoGroup, of message: Element) throws(Problem) {
    let info = group.info
    let event = (info["event"] ?? "").cut(to: Self.eventLimit)
    self.init(event: event, content: Content(Self.text(of: info), kind: Self.alertKind))
    severity = info.word("severity").flatMap(Severity.init) ?? .unknown
    languages = group.versions.map(\.language)
    if group.versions.count > 1 { content.translations = Self.translations(of: group.versions) }
    content.data = Self.pushData(link: info["web"])
    let plainInstruction = Markup.plain(info.word("instruction") ?? "", limit: Self.instructionLimit)
    instruction = plainInstruction.filter { $0.isLetter || $0.isNumber }
    onset = info.time("onset") ?? info.time("effective")
    expires =
      info.parameter("eventEndingTime").flatMap(Instant.init(lenient:))
      ?? info.all("expires").lazy.compactMap { Instant(lenient: $0.text) }.first
    if expires == nil, let text = info["expires"] { throw .invalid("It expires at \(text.quoted), which is no time.") }
    area = try Area(cap: group.areas)
    zones = ZoneName.schemes(in: group.areas)

    let statement = Statement(message: message, info: info)
    if Self.isTentative.isIn(statement) { grade = .tentative }
    if statement.meanings.contains(.rise) { grade = .highest }
    isFireWeather = Self.namesFireZones.isIn(statement)
    staysAtItsPoint = !Self.travels.or(.field("category", is: "geo")).isIn(statement)
  }

  /// A phone set to es-MX should get es-ES rather than another language, so one Spanish text is also under `es`.
  private static func translations(of versions: [InfoGroup.Version]) -> [String: Text] {
    var translations: [String: Text] = [:]
    for version in versions {
      translations[version.language] = text(of: version.info)
    }
    let languages = versions.map(\.language)
    for language in languages {
      for wider in Language.fallbacks(of: language) where translations[wider] == nil {
        translations[wider] = translations[Language.closest(to: wider, among: languages) ?? language]
      }
    }
    return translations
  }

  private static func text(of info: Element) -> Text {
    let title = (info["headline"] ?? info["event"]).map { Markup.plain($0, limit: Text.titleLimit) }
    let separator = "\n\n"
    let partLimit = Text.bodyLimit / 2 - separator.utf8.count
    let description = Markup.plain(info["description"] ?? "", limit: partLimit)
    let repeatsDescription = info["instruction"] == info["description"]
    let instruction = repeatsDescription ? "" : Markup.plain(info["instruction"] ?? "", limit: partLimit)
    // A push is cut at its end, which must not cost the instruction.
    let parts = description.utf8.count > longDescription ? [instruction, description] : [description, instruction]
    if let body = parts.compactMap(\.nonEmpty).joined(separator: separator).nonEmpty {
      return Text(title: title?.nonEmpty, body: body)
    }
    let places = info.all("area").compactMap { $0["areaDesc"] }.joined(separator: ", ")
    return Text(title: title?.nonEmpty, body: Markup.plain(places, limit: placesLimit).nonEmpty ?? title ?? "Warning")
  }
}
