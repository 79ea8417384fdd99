/// The words between two marks of punctuation, in lower case.
struct Clause {
  /// Characters of a text that are read.
  private static let textLimit = 4000
  private static let marks = ".,:;!?¡¿()[]*–—"

  let words: [String]

  static func all(in text: some StringProtocol) -> [Clause] {
    let parts = String(text.prefix(textLimit)).replacing(" - ", with: ".").split(whereSeparator: marks.contains)
    return parts.map { Clause(words: $0.lowercasedWords) }.filter { !$0.words.isEmpty }
  }
}

extension StringProtocol {
  var lowercasedWords: [String] { lowercased().split { !$0.isLetter && !$0.isNumber }.map(String.init) }
}
