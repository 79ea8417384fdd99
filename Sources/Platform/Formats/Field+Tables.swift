import TocsinSupport

extension Field {
  /// Reads a list such as `name:2,lon:5`, by which a user says which column of a table has which meaning.
  package func namedColumns(among meanings: [String]) throws(Problem) -> [String: String] {
    var named: [String: String] = [:]
    for item in try list(limit: 20) {
      guard let (meaning, column) = try item.string(limit: 200).cut(at: ":"), meanings.contains(meaning.trimmed) else {
        throw item.refusal("must be MEANING:COLUMN, with one of \(meanings.joined(separator: ", ")).")
      }
      named[meaning.trimmed] = column.trimmed
    }
    return named
  }

  /// Refuses a long number that a spreadsheet has written as `3,46E+10`.
  package func checkNotRounded() throws(Problem) {
    guard let text = json.string, text.utf8.contains(UInt8(ascii: "+")),
      text.wholeMatch(of: /[0-9]([.,][0-9]+)?[Ee]\+[0-9]+/) != nil
    else { return }
    throw refusal("was rounded by a spreadsheet, and has lost digits. Format the column as text.")
  }
}
