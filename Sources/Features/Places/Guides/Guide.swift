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
  // How badly a language fits when it is none of the reader's own tags, which take the ranks from 0.
  private static let sameFamilyRank = 10
  private static let englishRank = 11
  private static let anyLanguageRank = 12

  let language: String
  let level: GuideLevel

  /// Lower is better, and the language counts before the level.
  func rank(forLanguage wantedLanguage: String?, level wantedLevel: GuideLevel) -> (language: Int, level: Int) {
    (languageRank(among: Language.fallbacks(of: wantedLanguage)), wantedLevel.fallbacks.firstIndex(of: level) ?? 0)
  }

  private func languageRank(among wanted: [String]) -> Int {
    if let rank = wanted.firstIndex(of: language) { return rank }
    let family = Language.fallbacks(of: language).last
    if family == wanted.last { return Self.sameFamilyRank }
    return family == "en" ? Self.englishRank : Self.anyLanguageRank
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
