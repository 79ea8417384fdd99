/// What spreadsheets, databases and people write where there is no value.
package enum EmptyCell {
  /// In this very spelling, since Null and Nan are also names.
  private static let marks: Set = [
    "NULL", "null", "(null)", "(NULL)", "<null>", "<NULL>", "<Null>", "\\N", "NaN", "<NA>", "N/A", "n/a", "undefined",
    "#N/A", "#N/D", "#NV", "#VALUE!", "#REF!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#¡VALOR!", "#¡REF!", "#WERT!",
    "#VALEUR!",
  ]
  /// In lower case.
  private static let words: Set = [
    "-", "--", "—", "–", "?", "n/a", "n.a.", "na", "n/d", "#n/a", "nan", "nil", "none", "null", "unknown", "no tiene",
    "no consta", "no en té",
  ]
  /// Bytes of the longest of them.
  private static let longest = 11

  /// For a cell that may hold any text.
  package static func isMark(_ text: String) -> Bool { text.utf8.count <= longest && marks.contains(text) }

  /// For a cell of a number, a position or an address, where no word could be a value.
  package static func isMarkOrWord(_ text: String) -> Bool {
    guard text.utf8.count <= longest else { return false }
    return text.isEmpty || marks.contains(text) || words.contains(text.lowercased())
  }
}
