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
    if event == "test" || TestVocabulary.all.contains(where: namesTest) { return .certain }
    return TestVocabulary.all.contains(where: hintsAtTest) ? .possible : .none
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
    if headingsHave(language.names, in: language) { return true }
    return description.prefix(1).contains { Self.clause($0, callsItselfTestIn: language) }
  }

  private func hintsAtTest(in language: TestVocabulary) -> Bool {
    if headingsHave(language.hints.map { [$0] }, in: language) { return true }
    // A clause such as "EXERCICE EXERCICE" marks the whole text.
    let body = description + instruction
    let isMarked = body.contains { $0.words.allSatisfy(language.hints.contains) }
    return isMarked || body.contains { Self.clause($0, callsItselfTestIn: language) }
  }

  private func headingsHave(_ phrases: [[String]], in language: TestVocabulary) -> Bool {
    headings.contains { clause in
      phrases.flatMap(clause.words(after:)).contains { following in
        following.first.map { language.continuations.contains($0) || $0.allSatisfy(\.isNumber) } ?? true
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
