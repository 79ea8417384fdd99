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

  private struct Header {
    let separator: UInt8
    let row: CSVReader.Row
    /// The column that each heading means, or nil for an unknown heading.
    let columns: [String?]

    /// A title may hold the key's word too, so the row that names the most columns wins, and then the first.
    func isBetter(than other: Header) -> Bool {
      if knownCount != other.knownCount { return knownCount > other.knownCount }
      return row.line < other.row.line
    }

    private var knownCount: Int { columns.count { $0 != nil } }
  }

  private enum Layout {
    case csv(CSVReader, Header)
    case jsonLines(JSONLinesReader)
  }

  /// The header must lie within this many bytes of the start, and within this many rows.
  private static let searchedBytes = 65536
  private static let searchedRows = 100
  private static let separators = ",;\t|".bytes
  /// A cell of this many bytes is not taken for a heading. That saves normalising every token of a long file.
  private static let headingLimit = 32

  private let columnsBySpelling: [String: String]
  private let key: String
  private var decoder = TextDecoder()
  /// The start of the file, which is kept until the layout is known.
  private var opening = Bytes()
  private var layout: Layout?

  /// The headings that name no known column, and whose cells are left out.
  package private(set) var ignoredColumns: [String] = []

  /// - Parameters:
  ///   - columns: Each column's name and its other spellings, in lower-case letters and digits only.
  ///   - key: The column by which the header row is recognised.
  package init(columns: [String: [String]], key: String) {
    var columnsBySpelling: [String: String] = [:]
    for (name, otherSpellings) in columns {
      for spelling in [name] + otherSpellings where columnsBySpelling[spelling] == nil {
        columnsBySpelling[spelling] = name
      }
    }
    self.columnsBySpelling = columnsBySpelling
    self.key = key
  }

  package mutating func read(_ chunk: Bytes, isLast: Bool) throws(Problem) -> [Record] {
    var text = try decoder.decode(chunk, isLast: isLast)
    if layout == nil {
      opening += text
      guard isLast || opening.count >= Self.searchedBytes else { return [] }
      layout = try findLayout()
      text = opening
      opening = []
    }
    switch layout {
    case .csv(var reader, let header):
      let rows = reader.read(text, isLast: isLast)
      layout = .csv(reader, header)
      let dataRows = rows.filter { holdsData($0, under: header) }
      return dataRows.map { Record(line: $0.line, content: content(of: $0, columns: header.columns)) }
    case .jsonLines(var reader):
      let records = reader.read(text, isLast: isLast)
      layout = .jsonLines(reader)
      return records
    case nil:
      return []
    }
  }

  private mutating func findLayout() throws(Problem) -> Layout {
    guard let first = opening.first(where: { !$0.isBlank }) else {
      throw .invalid("The file is empty.", code: "empty_file")
    }
    if first == UInt8(ascii: "{") { return .jsonLines(JSONLinesReader()) }
    guard let header = findHeader() else {
      let hint = first == UInt8(ascii: "[") ? "Write one JSON object per line, not a JSON list." : "Add a header row."
      throw .invalid(
        "No column is named `\(key)` in the first \(Self.searchedRows) rows. \(hint)", code: "missing_column")
    }
    var seen = Set<String>()
    for case let name? in header.columns {
      guard seen.insert(name).inserted else {
        throw .invalid("Two columns on line \(header.row.line) mean `\(name)`. Remove one.", code: "duplicate_column")
      }
    }
    for (heading, column) in zip(header.row.cells, header.columns) where column == nil {
      if let name = heading.trimmed.nonEmpty { ignoredColumns.append(name) }
    }
    return .csv(CSVReader(separator: header.separator), header)
  }

  /// Tries each separator on the first rows.
  private func findHeader() -> Header? {
    let searched = Bytes(opening.prefix(Self.searchedBytes))
    var candidates: [Header] = []
    for separator in Self.separators {
      var reader = CSVReader(separator: separator)
      for row in reader.read(searched, isLast: true).prefix(Self.searchedRows) {
        let columns = row.cells.map(column(forHeading:))
        if columns.contains(key) { candidates.append(Header(separator: separator, row: row, columns: columns)) }
      }
    }
    return candidates.min { $0.isBetter(than: $1) }
  }

  private func column(forHeading heading: String) -> String? {
    let spelling = heading.lowercased().utf8.filter { $0.isLetter || $0.isDigit }
    return columnsBySpelling[spelling.text]
  }

  private func holdsData(_ row: CSVReader.Row, under header: Header) -> Bool {
    guard row.line > header.row.line, !row.isBlank else { return false }
    // Files that were joined end to end have their header more than once.
    let repeatsHeader = zip(row.cells, header.columns).contains { cell, name in
      name == key && cell.utf8.count < Self.headingLimit && column(forHeading: cell) == key
    }
    return !repeatsHeader
  }

  private func content(of row: CSVReader.Row, columns: [String?]) -> Result<Field, Problem> {
    if let fault = row.fault { return .failure(.invalid(fault)) }
    let extraCells = row.cells.dropFirst(columns.count)
    guard extraCells.allSatisfy({ $0.trimmed.isEmpty }) else {
      let counts = "The row has \(row.cells.count) cells and the header \(columns.count)."
      return .failure(.invalid("\(counts) Put quotes around a cell that holds the separator."))
    }
    var members: [JSON.Member] = []
    for (cell, column) in zip(row.cells, columns) {
      guard let column else { continue }
      guard !cell.utf8.contains(0) else { return .failure(.invalid("`\(column)` holds a zero byte.")) }
      let text = CSVWriter.unguarded(cell.trimmed)
      if !text.isEmpty { members.append(JSON.Member(column, .string(text))) }
    }
    return .success(Field(.object(members), isTextual: true))
  }
}
