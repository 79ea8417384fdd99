import TocsinSupport

/// Writes CSV that a spreadsheet shows as text and `TableReader` reads back unchanged.
package enum CSVWriter {
  /// A cell that holds one of these is put in quotes.
  private static let specialCharacters = ",;\"\r\n\t".bytes
  /// A spreadsheet runs a cell that starts with one of these as a formula.
  private static let formulaStarts = "=+-@\t\r".bytes

  package static func row(_ cells: [String]) -> Bytes {
    let line = cells.map(cell).joined(separator: ",")
    return (line + "\r\n").bytes
  }

  /// Removes the apostrophe that `row` puts before a formula.
  package static func unguarded(_ text: String) -> String {
    guard text.utf8.first == .apostrophe, looksLikeFormula(text) else { return text }
    return text.utf8.dropFirst().text
  }

  private static func cell(_ text: String) -> String {
    let needsGuard = looksLikeFormula(text) && !isNegativeNumber(text)
    let guarded = needsGuard ? "'" + text : text
    guard guarded.utf8.contains(where: specialCharacters.contains) else { return guarded }
    return inQuotes(guarded)
  }

  private static func inQuotes(_ text: String) -> String {
    var output: Bytes = [.quote]
    for byte in text.utf8 {
      if byte == .quote { output.append(.quote) }
      output.append(byte)
    }
    output.append(.quote)
    return output.text
  }

  private static func isNegativeNumber(_ text: String) -> Bool {
    text.wholeMatch(of: /-[0-9]+\.[0-9]+(e-[0-9]+)?|-[0-9]+/) != nil
  }

  /// Apostrophes in front are passed over, so that text which starts with its own comes back with them.
  private static func looksLikeFormula(_ text: String) -> Bool {
    guard let first = text.utf8.first(where: { $0 != .apostrophe }) else { return false }
    return formulaStarts.contains(first)
  }
}
