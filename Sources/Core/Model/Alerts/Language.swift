import TocsinSupport

/// Language tags, such as `es-MX`.
package enum Language {
  private static let longestTag = 35

  /// Takes `es_MX` and any letter case, and gives the usual spelling. Nil for what is no tag.
  package static func tag(_ text: String) -> String? {
    let parts = text.trimmed.utf8.split(omittingEmptySubsequences: false) { byte in
      byte == UInt8(ascii: "-") || byte == UInt8(ascii: "_")
    }
    guard text.utf8.count <= longestTag, let base = parts.first else { return nil }
    guard (2...3).contains(base.count), base.allSatisfy(\.isLetter), parts.allSatisfy(isSubtag) else { return nil }
    let rest = parts.dropFirst().map { usualSpelling(ofSubtag: $0.text.lowercased()) }
    return ([base.text.lowercased()] + rest).joined(separator: "-")
  }

  /// The tags to try for a reader, the closest first: `zh-Hant-TW`, `zh-Hant`, `zh`.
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
