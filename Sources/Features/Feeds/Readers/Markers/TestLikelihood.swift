import TocsinFormats

/// Whether a message that calls itself actual is a test. Dropping a real warning is the worse mistake, so only codes
/// and words that leave no doubt make it certain.
enum TestLikelihood: Comparable {
  case none, possible, certain

  init(of message: Element) {
    let infos = message.all("info")
    let wordings = infos.map(Wording.init)
    let isDenied = wordings.contains(where: \.deniesTest)
    var byLanguage: [String?: [TestLikelihood]] = [:]
    for (info, wording) in zip(infos, wordings) {
      let coded = Self.byCodes(Statement(message: message, info: info))
      byLanguage[info.word("language"), default: []].append(max(coded, isDenied ? .none : wording.likelihood))
    }
    // One language is enough, since the others may be unknown here. A test beside a real hazard settles nothing.
    let isCertain = byLanguage.values.contains { $0.allSatisfy { $0 == .certain } }
    self = isCertain ? .certain : min(.possible, byLanguage.values.joined().max() ?? .none)
  }

  private static func byCodes(_ statement: Statement) -> TestLikelihood {
    let meanings = statement.meanings
    if meanings.contains(.test) { return .certain }
    return meanings.contains(.possibleTest) ? .possible : .none
  }
}

/// The words of one `info` block.
private struct Wording {
  /// Words before a word for a test among which a negation counts.
  private static let negationReach = 3
  /// Words of a heading that can stand before a mere hint. Further on it is a name, as in "Flood on the River Test".
  private static let hintReach = 2

  private let event: String?
  private let headings: [Clause]
  private let description: [Clause]
  private let instruction: [Clause]

  init(_ info: Element) {
    event = info.word("event")
    headings = ["event", "headline"].flatMap { Clause.all(in: info[$0] ?? "") }
    description = Clause.all(in: info["description"] ?? "")
    instruction = Clause.all(in: info["instruction"] ?? "")
  }

  var likelihood: TestLikelihood {
    let words = headings.flatMap(\.words)
    guard !TestVocabulary.all.contains(where: { !$0.contrasts.isDisjoint(with: words) }) else { return .none }
    if event == "test" || TestVocabulary.all.contains(where: namesTest) { return isQualified ? .possible : .certain }
    return TestVocabulary.all.contains(where: hintsAtTest) ? .possible : .none
  }

  /// Whether something real may have happened beside the test.
  private var isQualified: Bool {
    let isCorrected = description.contains { !TestVocabulary.corrections.isDisjoint(with: $0.words) }
    return isCorrected
      || TestVocabulary.all.contains { language in
        headings.contains { clause in
          let starts = language.names.flatMap { clause.words.ranges(of: $0) }.map(\.lowerBound)
          return starts.contains { !language.occasions.isDisjoint(with: clause.words[..<$0]) }
        }
      }
  }

  /// As in "This is not a test" and "Kein Probealarm".
  var deniesTest: Bool {
    (headings + description + instruction).contains { clause in
      TestVocabulary.all.contains { Self.clause(clause, deniesTestIn: $0) }
    }
  }

  private static func clause(_ clause: Clause, deniesTestIn language: TestVocabulary) -> Bool {
    clause.words.indices.contains { index in
      let word = clause.words[index]
      guard language.hints.contains(word) || language.names.contains([word]) else { return false }
      return clause.words[..<index].suffix(negationReach).contains(where: language.negations.contains)
    }
  }

  private func namesTest(in language: TestVocabulary) -> Bool {
    if headingsHave(language.names, in: language, afterAtMost: .max) { return true }
    let statements = description.drop { $0.words.allSatisfy(language.hints.contains) }
    return statements.prefix(1).contains { Self.clause($0, callsItselfTestIn: language) }
  }

  private func hintsAtTest(in language: TestVocabulary) -> Bool {
    if headingsHave(language.hints.map { [$0] }, in: language, afterAtMost: Self.hintReach) { return true }
    // A clause such as "EXERCICE EXERCICE" marks the whole text.
    let body = description + instruction
    let isMarked = body.contains { $0.words.allSatisfy(language.hints.contains) }
    return isMarked || body.contains { Self.clause($0, callsItselfTestIn: language) }
  }

  private func headingsHave(_ phrases: [[String]], in language: TestVocabulary, afterAtMost lead: Int) -> Bool {
    headings.contains { clause in
      phrases.flatMap { clause.words.ranges(of: $0) }.contains { place in
        let next = clause.words[place.upperBound...].first
        let endsPhrase = next.map { language.continuations.contains($0) || $0.allSatisfy(\.isNumber) } ?? true
        return place.lowerBound <= lead && endsPhrase
      }
    }
  }

  private static func clause(_ clause: Clause, callsItselfTestIn language: TestVocabulary) -> Bool {
    language.openings.contains { opening in
      guard clause.words.starts(with: opening) else { return false }
      let rest = clause.words.dropFirst(opening.count)
      guard let next = rest.first else { return true }
      let endsHere = rest.count == 1 && language.continuations.contains(next)
      return endsHere || (language.continuations.contains(next) && rest.contains(where: language.thingsTested.contains))
    }
  }
}
