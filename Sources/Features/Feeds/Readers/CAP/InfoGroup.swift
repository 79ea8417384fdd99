import TocsinFormats
import TocsinModel
import TocsinSupport

/// The `info` blocks of a message that tell of one hazard. Not every block is translated, so its place among those of
/// its language tells nothing, and blocks are paired by what they describe.
struct InfoGroup {
  /// An `info` block with its language.
  struct Version {
    let language: String
    let info: Element
  }

  /// Of one message.
  private static let infoLimit = 2000
  private static let languageLimit = 50

  /// One for each language. It is never empty.
  private(set) var versions: [Version]
  private(set) var areas: [Element]
  private let subject: Subject
  private var place: Place

  var info: Element { versions[0].info }

  private init(_ info: Element) {
    versions = [Version(language: info["language"].flatMap(Language.tag) ?? "en-US", info: info)]
    areas = info.all("area")
    subject = Subject(info)
    place = Place(areas)
  }

  static func all(in infos: [Element]) throws(Problem) -> [InfoGroup] {
    guard infos.count <= infoLimit else { throw .tooLarge("It has more than \(infoLimit.grouped) info blocks.") }
    let translated = pairingTranslations(infos.map(InfoGroup.init))
    // One language may give in a single block what another gives area by area, so the joined groups are paired again.
    return pairingTranslations(joiningAreas(translated))
  }

  // MARK: Translations

  private static func pairingTranslations(_ groups: [InfoGroup]) -> [InfoGroup] {
    var paired: [InfoGroup] = []
    for (index, group) in groups.enumerated() {
      if let original = group.original(among: paired, before: groups[(index + 1)...]) {
        paired[original].add(group)
      } else {
        paired.append(group)
      }
    }
    return paired
  }

  /// The index of the group that this one translates. In doubt there is none: two alerts are better than a wrong text.
  private func original(among earlier: [InfoGroup], before later: ArraySlice<InfoGroup>) -> Int? {
    var candidates = earlier.indices.filter { !sharesLanguage(with: earlier[$0]) && describesSame(as: earlier[$0]) }
    for detail in Subject.details where candidates.count > 1 {
      let closer = candidates.filter { earlier[$0].info.word(detail) == info.word(detail) }
      if !closer.isEmpty { candidates = closer }
    }
    guard candidates.count > 1 else { return candidates.first }
    // Nothing tells these hazards apart. Their order counts only if this language has a block for each.
    let alike = later.count { sharesLanguage(with: $0) && describesSame(as: $0) }
    return alike + 1 == candidates.count ? candidates.first : nil
  }

  private func sharesLanguage(with other: InfoGroup) -> Bool {
    versions.contains { version in other.versions.contains { $0.language == version.language } }
  }

  private func describesSame(as other: InfoGroup) -> Bool {
    subject.agrees(with: other.subject) && place.agrees(with: other.place)
  }

  // MARK: Areas

  /// Makes one group of those that differ only in their area.
  private static func joiningAreas(_ groups: [InfoGroup]) -> [InfoGroup] {
    var joined: [InfoGroup] = []
    var indexOfKey: [[String?]: Int] = [:]
    for group in groups {
      let key = ["event", "severity", "instruction", "onset", "urgency", "certainty"].map { group.info[$0] }
      if let index = indexOfKey[key] {
        joined[index].add(group)
      } else {
        indexOfKey[key] = joined.count
        joined.append(group)
      }
    }
    return joined
  }

  private mutating func add(_ other: InfoGroup) {
    let known = versions.map(\.language)
    versions += other.versions.filter { !known.contains($0.language) }.prefix(Self.languageLimit - versions.count)
    areas += other.areas
    place.add(other.place)
  }
}

/// What a block says that no translation changes. What one of two blocks leaves out does not set them apart.
private struct Subject {
  /// The fields that choose among several hazards of one subject and place.
  static let details = ["event", "urgency", "certainty", "expires", "effective"]

  private let severity: String?
  private let onset: Instant?
  private let categories: Set<String>
  /// By scheme.
  private let codes: [String: Set<String>]

  init(_ info: Element) {
    severity = info.word("severity")
    onset = info.time("onset")
    categories = Set(info.all("category").map { $0.text.lowercased() })
    // An event code with spaces in it, such as a licence, is prose and may be translated.
    let kinds = info.pairs("eventCode").filter { !$0.value.contains(" ") }
    // MeteoAlarm numbers the kind of hazard in a parameter.
    let awareness = info.parameter("awareness_type")?.lowercasedWords.prefix(1) ?? []
    let pairs = kinds.map { ($0.name, Set([$0.value.lowercased()])) } + awareness.map { ("awareness", Set([$0])) }
    codes = Dictionary(pairs) { $0.union($1) }
  }

  func agrees(with other: Subject) -> Bool {
    let hasSameSeverity = severity == nil || other.severity == nil || severity == other.severity
    let hasSameOnset = onset == nil || other.onset == nil || onset == other.onset
    guard hasSameSeverity, hasSameOnset, categories.agrees(with: other.categories) else { return false }
    return codes.allSatisfy { scheme, values in values.agrees(with: other.codes[scheme] ?? []) }
  }
}

/// Digests of the shapes and the codes of some areas. Their names are translated, and do not count.
private struct Place {
  private var shapes: Set<String>
  private var codes: Set<String>

  init(_ areas: [Element]) {
    let outlines = areas.flatMap { $0.all("polygon") + $0.all("circle") }.filter { !$0.text.isEmpty }
    shapes = Set(outlines.map { shortDigest($0.text.utf8.filter { !$0.isBlank }) })
    codes = Set(areas.flatMap { $0.pairs("geocode") }.map { shortDigest("\($0.name) \($0.value)".bytes) })
  }

  mutating func add(_ other: Place) {
    shapes.formUnion(other.shapes)
    codes.formUnion(other.codes)
  }

  func agrees(with other: Place) -> Bool {
    shapes.isEmpty || other.shapes.isEmpty ? codes.agrees(with: other.codes) : shapes == other.shapes
  }
}

extension Set {
  fileprivate func agrees(with other: Set) -> Bool { isEmpty || other.isEmpty || self == other }
}
