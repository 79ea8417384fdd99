import TocsinFormats
import TocsinSupport

/// The sentences of `Templates/phrases.yaml`.
package enum Phrases {
  private static let all = (try? YAML.parse(Templates.file("phrases.yaml"))) ?? [:]

  package static func languages(of key: String) -> [String] { all[key]?.members?.map(\.name) ?? [] }

  /// The language in which a reader of `wanted` gets the pages.
  package static func language(for wanted: String?) -> String {
    languages(of: "page.password").first { $0 == wanted?.prefix { $0 != "-" }.lowercased() } ?? "en"
  }

  /// Puts `values` in place of `{name}`. A value is never searched for further names.
  package static func fill(_ key: String, in language: String?, _ values: [String: String] = [:]) -> String {
    let base = language?.prefix { $0 != "-" }.lowercased() ?? "en"
    let phrase = (all[key]?[base] ?? all[key]?["en"])?.string ?? key
    return phrase.split(separator: "{", omittingEmptySubsequences: false)
      .map { part in part.cut(at: "}").map { (values[$0.before] ?? "") + $0.after } ?? String(part) }.joined().trimmed
  }
}
