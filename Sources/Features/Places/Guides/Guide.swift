import TocsinDatabase
import TocsinModel
import TocsinStore

/// How much a reader knows, from least to most. The names are stored.
enum GuideLevel: String, CaseIterable, Sendable, SQLCodable, Encodable {
  case child, adult, student, advanced, expert

  /// Itself, then the simpler ones, then the harder ones.
  var fallbacks: [GuideLevel] {
    let simpler = Self.allCases.prefix { $0 != self }
    let harder = Self.allCases.dropFirst(simpler.count + 1)
    return [self] + Array(simpler.reversed()) + Array(harder)
  }
}

/// The language and the level in which a guide is written.
struct GuideEdition: Encodable, Sendable {
  /// How well a language fits a reader, the best first.
  enum Fit: Comparable {
    case closest, sameLanguage, english, other
  }

  let language: String
  let level: GuideLevel

  /// Lower is better, and the language counts before the level.
  /// - Parameter languages: Those of all editions of the subject.
  func rank(forLanguage wantedLanguage: String?, among languages: Set<String>, level wantedLevel: GuideLevel)
    -> (language: Fit, level: Int)
  {
    (fit(for: wantedLanguage, among: languages), wantedLevel.fallbacks.firstIndex(of: level) ?? 0)
  }

  private func fit(for wanted: String?, among languages: Set<String>) -> Fit {
    if language == Language.closest(to: wanted, among: languages) { return .closest }
    let base = Language.base(of: language)
    if base == wanted.map(Language.base) { return .sameLanguage }
    return base == "en" ? .english : .other
  }
}

/// What one edition says, as it is stored and answered.
struct GuideContent: Codable, Sendable {
  struct Fact: Codable, Sendable {
    let name: String
    let value: String
  }

  struct Attachment: Codable, Sendable {
    private enum CodingKeys: CodingKey {
      case id, type, caption
    }

    /// The file's public id, in the store too.
    let id: String
    let type: String
    let caption: String?

    /// A missing caption is written as null.
    func encode(to encoder: any Encoder) throws {
      var members = encoder.container(keyedBy: CodingKeys.self)
      try members.encode(id, forKey: .id)
      try members.encode(type, forKey: .type)
      try members.encode(caption, forKey: .caption)
    }
  }

  let title: String
  let text: String
  /// What to do, in order. Nil if it has none.
  let steps: [String]?
  let facts: [Fact]
  let media: [Attachment]
}

/// One edition of what a place or a topic has to say.
struct Guide: Encodable, Sendable {
  typealias ID = RowID<Guide>

  private struct Heading: Encodable {
    let subject: String
    let editions: [GuideEdition]?
  }

  let id: ID
  /// A place's public id, or the name of a topic.
  let subject: String
  let edition: GuideEdition
  let content: GuideContent
  /// All editions of the subject, if this one was chosen among them.
  var editions: [GuideEdition]?

  func encode(to encoder: any Encoder) throws {
    try Merged(content, edition, Heading(subject: subject, editions: editions)).encode(to: encoder)
  }
}
