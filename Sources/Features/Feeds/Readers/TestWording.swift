import TocsinFormats

/// Tells a test from its wording. Dropping a real warning is the worse mistake, so the words must leave no doubt.
enum TestWording {
  /// The SAME codes of the weekly, the monthly and the national test, and of a demonstration.
  private static let testCodes = ["RWT", "RMT", "NPT", "DMO"]
  /// Names for a test, in an event or a headline.
  private static let names = [["test", "message"], ["weekly", "test"], ["monthly", "test"], ["probealarm"]]
  private static let openings = [["this", "is", "a", "test"], ["this", "is", "only", "a", "test"]]
  /// What a description must go on to name after "this is a test of".
  private static let thingsTested: Set = [
    "system", "systems", "siren", "sirens", "alert", "alerts", "alerting", "warning", "warnings", "broadcast",
    "service", "network", "eas", "wea",
  ]
  /// Words by which a heading speaks of a test only to set itself apart from it.
  private static let contrasts: Set = ["disregard", "previous", "earlier", "real", "actual", "correction"]
  /// What may follow such words while "test" stays the thing spoken of. In "weekly test site" it does not.
  private static let continuations: Set = [
    "of", "for", "from", "by", "issued", "only", "message", "alert", "der", "des", "für", "in", "im", "am",
  ]
  /// As in "This is not a test" and "Kein Probealarm".
  private static let negations: Set = ["not", "no", "isn", "kein", "keine", "nicht"]
  private static let testWords: Set = ["test", "drill", "exercise", "probealarm", "übung"]
  /// Words before a word for a test among which a negation counts.
  private static let negationReach = 3
  /// Characters of each text that are read.
  private static let textLimit = 4000

  /// Whether a CAP message with these `info` blocks says that it is a test.
  static func marksTest(_ infos: [Element]) -> Bool {
    let hasTestCode = infos.flatMap { $0.pairs("eventCode") }.contains { code in
      code.name == "SAME" && testCodes.contains(code.value)
    }
    guard !hasTestCode else { return true }
    let texts = infos.flatMap { info in ["event", "headline", "description", "instruction"].compactMap { info[$0] } }
    return infos.contains(where: isWordedAsTest) && !texts.flatMap(clauses).contains(where: deniesTest)
  }

  private static func isWordedAsTest(_ info: Element) -> Bool {
    let headings = ["event", "headline"].flatMap { clauses(of: info[$0] ?? "") }
    guard !headings.joined().contains(where: contrasts.contains) else { return false }
    let isNamed = headings.contains { clause in
      names.flatMap { clause.ranges(of: $0) }.contains { endsPhrase(clause[$0.upperBound...]) }
    }
    return isNamed || info.word("event") == "test" || opensAsTest(info["description"] ?? "")
  }

  private static func opensAsTest(_ description: String) -> Bool {
    guard let start = clauses(of: description).first, let opening = openings.first(where: start.starts) else {
      return false
    }
    let rest = start.dropFirst(opening.count)
    return rest.first == "of" ? rest.contains(where: thingsTested.contains) : endsPhrase(rest)
  }

  private static func endsPhrase(_ following: ArraySlice<String>) -> Bool {
    following.first.map { continuations.contains($0) || $0.allSatisfy(\.isNumber) } ?? true
  }

  /// Whether a negation stands shortly before a word for a test.
  private static func deniesTest(_ clause: [String]) -> Bool {
    clause.indices.contains { index in
      testWords.contains(clause[index]) && clause[..<index].suffix(negationReach).contains(where: negations.contains)
    }
  }

  /// The words of each clause, in lower case.
  private static func clauses(of text: String) -> [[String]] {
    let clauses = text.prefix(textLimit).lowercased().replacing(" - ", with: ".").split { ".,:;!?()–—".contains($0) }
    return clauses.map { clause in clause.split { !$0.isLetter && !$0.isNumber }.map(String.init) }
  }
}
