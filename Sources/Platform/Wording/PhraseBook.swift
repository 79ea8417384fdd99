import TocsinFormats
import TocsinSupport

/// A set of sentences in several languages, by key. Each part of Tocsin has its own.
package struct PhraseBook: Sendable {
  /// The languages that every phrase is written in. The first stands in for all others.
  package static let languages = ["en", "es", "ca"]

  private let phrases: JSON

  /// - Parameter yaml: A map from each key to its sentence by language, such as `hello: {en: Hello, es: Hola}`.
  package init(yaml: String) {
    phrases = (try? YAML.parse(yaml.bytes)) ?? [:]
  }

  package var keys: [String] { phrases.members?.map(\.name) ?? [] }

  /// The language in which a reader of `wanted` gets Tocsin's own words.
  package static func language(for wanted: String?) -> String {
    let base = wanted.map(LanguageProfile.of)?.language
    return languages.first { $0 == base } ?? languages[0]
  }

  /// Empty for a key that the book does not have.
  package func languages(of key: String) -> [String] {
    phrases[key]?.members?.map(\.name) ?? []
  }

  /// The sentence with `values` in place of each `{name}`. A value is never searched for further names.
  package func fill(_ key: String, in language: String?, _ values: [String: String] = [:]) -> String {
    let translations = phrases[key]
    let base = language.map(LanguageProfile.of)?.language ?? Self.languages[0]
    let sentence = translations?[base] ?? translations?[Self.languages[0]]
    var text = ""
    for part in (sentence?.string ?? key).split(separator: "{", omittingEmptySubsequences: false) {
      if let (name, rest) = part.cut(at: "}") {
        text += (values[name] ?? "") + rest
      } else {
        text += part
      }
    }
    return text.trimmed
  }
}
