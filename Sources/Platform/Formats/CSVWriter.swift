import TocsinSupport

/// Writes CSV that a spreadsheet shows as text and `TableReader` reads back unchanged.
package enum CSVWriter {
  package static func row(_ cells: [String]) -> Bytes { (cells.map(cell).joined(separator: ",") + "\r\n").bytes }

  private static func cell(_ text: String) -> String {
    let guarded = looksLikeFormula(text) && !isNegativeNumber(text) ? "'" + text : text
    guard guarded.utf8.contains(where: ",;\"\r\n\t".utf8.contains) else { return guarded }
    return ([34] + guarded.utf8.flatMap { $0 == 34 ? [34, 34] : [$0] } + [34]).text
  }

  /// Removes the apostrophe that `row` puts before a formula.
  package static func unguarded(_ text: String) -> String {
    text.utf8.first == 39 && looksLikeFormula(text) ? text.utf8.dropFirst().text : text
  }

  private static func isNegativeNumber(_ text: String) -> Bool {
    text.wholeMatch(of: /-[0-9]+\.[0-9]+(e-[0-9]+)?|-[0-9]+/) != nil
  }

  private static func looksLikeFormula(_ text: String) -> Bool {
    text.utf8.first { $0 != 39 }.map("=+-@\t\r".utf8.contains) ?? false
  }
}
