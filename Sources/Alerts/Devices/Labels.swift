import TocsinFormats
import TocsinSupport

/// Language tags, such as `es-MX`.
package enum Language {
  /// Takes `es_MX` and any letter case, and gives the usual spelling.
  package static func tag(_ text: String) -> String? {
    let parts = text.trimmed.utf8.split(omittingEmptySubsequences: false) { $0 == 45 || $0 == 95 }
    guard text.utf8.count <= 35, let base = parts.first, (2...3).contains(base.count), base.allSatisfy(\.isLetter),
      parts.allSatisfy({ (1...8).contains($0.count) && $0.allSatisfy { $0.isLetter || $0.isDigit } })
    else { return nil }
    let rest = parts.dropFirst().map { $0.text.lowercased() }.map { part in
      part.count == 2 ? part.uppercased() : part.count == 4 ? part.prefix(1).uppercased() + part.dropFirst() : part
    }
    return ([base.text.lowercased()] + rest).joined(separator: "-")
  }

  package static func tag(_ field: Field) throws(Problem) -> String {
    guard let tag = tag(try field.string(limit: 100)) else {
      throw field.refusal("must be a language tag, such as en or es-MX.")
    }
    return tag
  }

  /// `zh-Hant-TW`, `zh-Hant`, `zh`.
  package static func fallbacks(of tag: String?) -> [String] {
    let parts = tag?.split(separator: "-") ?? []
    return parts.indices.reversed().map { parts[...$0].joined(separator: "-") }
  }
}

package enum Topic {
  package static let limit = 100

  /// A list of names without repeats. In a spreadsheet's cell, commas, semicolons or bars part them.
  package static func names(_ field: Field, mayBeEmpty: Bool) throws(Problem) -> [String] {
    var field = field
    if field.isTextual, let cell = field.json.string {
      let parts = cell.split { ",;|".contains($0) }.map(\.trimmed).filter { !$0.isEmpty }
      field = Field(parts.json, at: field.path)
    }
    var names: [String] = []
    for item in try field.list(limit: limit, mayBeEmpty: mayBeEmpty) {
      let name = try item.string(limit: 128).trimmed
      guard !name.utf8.contains(where: { $0 < 32 || ",;|".utf8.contains($0) }) else {
        throw item.refusal("must not hold a comma, a semicolon, a bar or a control character.")
      }
      if !names.contains(name) { names.append(name) }
    }
    return names
  }
}
