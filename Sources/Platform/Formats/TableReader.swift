import TocsinSupport

/// Reads records from CSV as spreadsheets save it, or from JSON Lines, in bounded memory.
///
/// It finds the encoding, the separator and the header row by itself. Rows above the header are titles.
package struct TableReader: Sendable {
  package struct Record: Sendable {
    package let line: Int
    /// An object of the row's filled cells by column name, or why the row cannot be read.
    package let content: Result<Field, Problem>
  }

  private enum Layout {
    case csv(CSVReader, headerLine: Int, columns: [String?])
    case jsonLines(JSONLinesReader)
  }

  /// The header must lie within this many bytes of the start.
  private static let searchLimit = 65536

  private let known: [String: String]
  private let key: String
  private var decoder = TextDecoder()
  private var start = Bytes()
  private var layout: Layout?

  /// The headings that name no known column, and whose cells are left out.
  package private(set) var ignoredColumns: [String] = []

  /// - Parameters:
  ///   - columns: Each column's name and its other spellings, in lower-case letters and digits only.
  ///   - key: The column by which the header row is recognised.
  package init(columns: [String: [String]], key: String) {
    known = Dictionary(columns.flatMap { name, others in ([name] + others).map { ($0, name) } }) { first, _ in first }
    self.key = key
  }

  package mutating func read(_ chunk: Bytes, isLast: Bool) throws(Problem) -> [Record] {
    var text = try decoder.decode(chunk, isLast: isLast)
    if layout == nil {
      start += text
      guard isLast || start.count >= Self.searchLimit else { return [] }
      layout = try findLayout()
      (text, start) = (start, [])
    }
    switch layout {
    case .csv(var reader, let headerLine, let columns):
      let rows = reader.read(text, isLast: isLast).filter { $0.line > headerLine && !$0.isBlank }
      layout = .csv(reader, headerLine: headerLine, columns: columns)
      return rows.filter { !repeatsHeader($0, columns) }.map { Record(line: $0.line, content: content($0, columns)) }
    case .jsonLines(var reader):
      defer { layout = .jsonLines(reader) }
      return reader.read(text, isLast: isLast)
    case nil: return []
    }
  }

  private mutating func findLayout() throws(Problem) -> Layout {
    guard let first = start.first(where: { !$0.isBlank }) else {
      throw .invalid("The file is empty.", code: "empty_file")
    }
    if first == UInt8(ascii: "{") { return .jsonLines(JSONLinesReader()) }
    let candidates = ",;\t|".utf8.flatMap { separator in
      var reader = CSVReader(separator: separator)
      return reader.read(Bytes(start.prefix(Self.searchLimit)), isLast: true).prefix(100)
        .map { (separator: separator, row: $0, columns: $0.cells.map(column)) }
        .filter { $0.columns.contains(key) }
    }
    // A title may hold the key's word too, so the row that names the most columns wins, and then the first.
    let ranks = candidates.map { (-$0.columns.count { $0 != nil }, $0.row.line) }
    guard let header = ranks.indices.min(by: { ranks[$0] < ranks[$1] }).map({ candidates[$0] }) else {
      let hint = first == UInt8(ascii: "[") ? "Write one JSON object per line, not a JSON list." : "Add a header row."
      throw .invalid("No column is named `\(key)` in the first 100 rows. \(hint)", code: "missing_column")
    }
    var seen = Set<String>()
    for case let name? in header.columns where !seen.insert(name).inserted {
      throw .invalid("Two columns on line \(header.row.line) mean `\(name)`. Remove one.", code: "duplicate_column")
    }
    ignoredColumns = zip(header.row.cells, header.columns).filter { $1 == nil }.map(\.0.trimmed).filter { !$0.isEmpty }
    return .csv(CSVReader(separator: header.separator), headerLine: header.row.line, columns: header.columns)
  }

  private func column(_ heading: String) -> String? {
    known[heading.lowercased().utf8.filter { $0.isLetter || $0.isDigit }.text]
  }

  /// Files that were joined end to end have their header more than once.
  private func repeatsHeader(_ row: CSVReader.Row, _ columns: [String?]) -> Bool {
    zip(row.cells, columns).contains { $1 == key && $0.utf8.count < 32 && column($0) == key }
  }

  private func content(_ row: CSVReader.Row, _ columns: [String?]) -> Result<Field, Problem> {
    if let fault = row.fault { return .failure(.invalid(fault)) }
    guard row.cells.dropFirst(columns.count).allSatisfy({ $0.trimmed.isEmpty }) else {
      let counts = "The row has \(row.cells.count) cells and the header \(columns.count)."
      return .failure(.invalid("\(counts) Put quotes around a cell that holds the separator."))
    }
    var members: [JSON.Member] = []
    for case (let cell, let name?) in zip(row.cells, columns) {
      guard !cell.utf8.contains(0) else { return .failure(.invalid("`\(name)` holds a zero byte.")) }
      let text = CSVWriter.unguarded(cell.trimmed)
      if !text.isEmpty { members.append(JSON.Member(name, .string(text))) }
    }
    return .success(Field(.object(members), isTextual: true))
  }
}
