import TocsinSupport
import TocsinWording

/// Language tags, such as `es-MX`.
package enum Language {
  private static let longestTag = 35

  /// Readers of the first language also read the second, and their phones often have no word for the difference.
  private static let relatives = ["nn": "nb", "yue": "zh"]

  /// Takes `es_MX`, `es_MX.UTF-8`, Java's `zh_TW_#Hant` and any letter case, and gives the usual spelling. Nil for what
  /// is no tag.
  package static func tag(_ written: String) -> String? {
    let text = withoutSettings(written.trimmed)
    let parts = text.utf8.split(omittingEmptySubsequences: false) { byte in
      byte == UInt8(ascii: "-") || byte == UInt8(ascii: "_")
    }
    guard text.utf8.count <= longestTag, let base = parts.first else { return nil }
    guard (2...3).contains(base.count), base.allSatisfy(\.isLetter), parts.allSatisfy(isSubtag) else { return nil }
    let rest = parts.dropFirst().map { usualSpelling(ofSubtag: $0.text.lowercased()) }
    return ([base.text.lowercased()] + rest).joined(separator: "-")
  }

  /// Drops what a locale says of encodings and calendars, and puts a script in its place.
  private static func withoutSettings(_ locale: String) -> String {
    var text = String(locale.prefix { $0 != "@" && $0 != "." })
    if let (before, after) = text.cut(at: "#") {
      var parts = before.split(separator: "_")
      if let script = after.split(separator: "_").first, script.count == 4, !parts.isEmpty {
        parts.insert(script, at: 1)
      }
      text = parts.joined(separator: "_")
    }
    guard text.utf8.count > longestTag, let settings = text.firstRange(of: "-u-") else { return text }
    return String(text[..<settings.lowerBound])
  }

  /// The language alone, by today's code: `he` for `iw-IL`.
  package static func base(of tag: String) -> String { LanguageProfile.of(tag).language }

  /// The tag that suits a reader best. Nil if none is in their language, or only one that is meant for another country.
  package static func closest(to wanted: String?, among tags: some Collection<String>) -> String? {
    guard let wanted, !tags.isEmpty else { return nil }
    guard !tags.contains(wanted) else { return wanted }
    let reader = LanguageProfile.of(wanted)
    let ranked = tags.compactMap { tag in distance(from: reader, to: LanguageProfile.of(tag)).map { ($0, tag) } }
    return ranked.min(by: <)?.1
  }

  /// The language counts most, then the script, then the region. Nil for a text that is not meant for the reader.
  private static func distance(from reader: LanguageProfile, to text: LanguageProfile) -> Int? {
    let isOwnLanguage = text.language == reader.language
    guard isOwnLanguage || text.language == relatives[reader.language] else { return nil }
    let isOwnRegion = text.namesRegion && text.region == reader.region
    // A Chinese text is named by a region for the sake of its script.
    let regionStandsForScript = text.language == "zh" || (reader.namesScript && text.script == reader.script)
    guard isOwnRegion || !text.namesRegion || regionStandsForScript else { return nil }
    let regionDistance = isOwnRegion ? 0 : (text.namesRegion ? 3 : (text.namesScript ? 1 : 2))
    return (isOwnLanguage ? 0 : 100) + (text.script == reader.script ? 0 : 10) + regionDistance
  }

  /// A tag and the wider ones that it belongs to: `zh-Hant-TW`, `zh-Hant`, `zh`.
  package static func fallbacks(of tag: String?) -> [String] {
    let parts = tag?.split(separator: "-") ?? []
    return parts.indices.reversed().map { parts[...$0].joined(separator: "-") }
  }

  private static func isSubtag(_ part: some Collection<UInt8>) -> Bool {
    (1...8).contains(part.count) && part.allSatisfy { $0.isLetter || $0.isDigit }
  }

  /// A region is written in capitals, and a script with one.
  private static func usualSpelling(ofSubtag part: String) -> String {
    switch part.count {
    case 2: part.uppercased()
    case 4: part.prefix(1).uppercased() + part.dropFirst()
    default: part
    }
  }
}
