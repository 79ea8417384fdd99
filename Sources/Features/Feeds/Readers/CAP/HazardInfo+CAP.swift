import TocsinFormats
import TocsinGeo
import TocsinModel
import TocsinSupport

extension HazardInfo {
  /// Of one message.
  private static let hazardLimit = 20
  private static let languageLimit = 50
  /// Bytes of an event's name, of the instruction by which messages are compared, and of a list of places.
  private static let eventLimit = 200
  private static let instructionLimit = 4000
  private static let placesLimit = 1000
  /// Bytes of a description beyond which a push might be cut before its instruction.
  private static let longDescription = 1500

  /// An `info` block with its language.
  private struct Version {
    let language: String
    let info: Element
  }

  /// The `info` blocks that tell of one hazard.
  private struct Group {
    /// The values that tell one hazard from another.
    let key: [String?]
    /// One for each language. It is never empty.
    let versions: [Version]
    var areas: [Element]
  }

  /// Each language is a sequence of infos. Those at the same place in their sequences are one hazard, and so are those
  /// that differ only in their area.
  static func all(inCAP infos: [Element]) throws(Problem) -> [HazardInfo] {
    let sequences = sequencesByLanguage(infos)
    var groups: [Group] = []
    for position in 0..<(sequences.map(\.count).max() ?? 0) {
      let versions = sequences.compactMap { $0.dropFirst(position).first }
      let key = ["event", "severity", "instruction", "onset"].map { versions[0].info[$0] }
      let areas = versions.flatMap { $0.info.all("area") }
      if let index = groups.firstIndex(where: { $0.key == key }) {
        groups[index].areas += areas
      } else {
        groups.append(Group(key: key, versions: versions, areas: areas))
      }
    }
    guard groups.count <= hazardLimit else { throw .tooLarge("It has more than \(hazardLimit) different info blocks.") }
    return try groups.map { group throws(Problem) in try HazardInfo(group) }
  }

  /// In the order in which the languages first appear.
  private static func sequencesByLanguage(_ infos: [Element]) -> [[Version]] {
    var sequences: [[Version]] = []
    for info in infos {
      let version = Version(language: info["language"].flatMap(Language.tag) ?? "en-US", info: info)
      if let index = sequences.firstIndex(where: { $0.first?.language == version.language }) {
        sequences[index].append(version)
      } else if sequences.count < languageLimit {
        sequences.append([version])
      }
    }
    return sequences
  }

  private init(_ group: Group) throws(Problem) {
    let info = group.versions[0].info
    let event = (info["event"] ?? "").cut(to: Self.eventLimit)
    self.init(event: event, content: Content(Self.text(of: info), kind: Self.alertKind))
    severity = info.word("severity").flatMap(Severity.init) ?? .unknown
    languages = group.versions.map(\.language)
    if group.versions.count > 1 { content.translations = Self.translations(of: group.versions) }
    content.data = Self.pushData(link: info["web"])
    let plainInstruction = Markup.plain(info.word("instruction") ?? "", limit: Self.instructionLimit)
    instruction = plainInstruction.filter { $0.isLetter || $0.isNumber }
    onset = info.time("onset") ?? info.time("effective")
    expires = info.parameter("eventEndingTime").flatMap(Instant.init(lenient:)) ?? info.time("expires")
    if expires == nil, let text = info["expires"] { throw .invalid("It expires at \(text.quoted), which is no time.") }
    area = try Area(cap: group.areas)
    zones = ZoneName.schemes(in: group.areas)
  }

  /// A phone set to es-MX should get es-ES rather than another language, so the first Spanish text is also under `es`.
  private static func translations(of versions: [Version]) -> [String: Text] {
    let languages = versions.map(\.language)
    var translations: [String: Text] = [:]
    for version in versions.reversed() {
      for tag in Language.fallbacks(of: version.language) where tag == version.language || !languages.contains(tag) {
        translations[tag] = text(of: version.info)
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
