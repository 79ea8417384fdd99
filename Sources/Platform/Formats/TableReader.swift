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
  /// The columns that the user has chosen by their number, by position.
  private let columnsByPosition: [Int: String]
  package private(set) var decoder: TextDecoder
  /// The start of the file, which is kept until the layout is known.
  private var opening = Bytes()
  private var layout: Layout?

  /// The headings that name no known column, and whose cells are left out.
  package private(set) var ignoredColumns: [String] = []

  /// The heading under which each column was found. Nil until the header has been read, and for JSON Lines.
  package private(set) var headings: [String: String]?

  /// - Parameters:
  ///   - columns: Each column's name and its other spellings, in lower-case letters and digits only.
  ///   - key: The column by which the header row is recognised.
  ///   - named: The headings, or the numbers from 1, that the user has chosen for some columns.
  package init(columns: [String: [String]], key: String, named: [String: String] = [:], charset: Charset? = nil) {
    decoder = TextDecoder(charset: charset)
    var columnsBySpelling: [String: String] = [:]
    for (name, otherSpellings) in columns where named[name] == nil {
      for spelling in [name] + otherSpellings where columnsBySpelling[Self.spelling(of: spelling)] == nil {
        columnsBySpelling[Self.spelling(of: spelling)] = name
      }
    }
    var columnsByPosition: [Int: String] = [:]
    for (name, heading) in named {
      if let number = UInt16(heading) {
        columnsByPosition[Int(number) - 1] = name
      } else {
        columnsBySpelling[Self.spelling(of: heading)] = name
      }
    }
    self.columnsByPosition = columnsByPosition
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
    var headings: [String: String] = [:]
    for case (let heading, let name?) in zip(header.row.cells, header.columns) {
      guard headings.updateValue(heading.trimmed, forKey: name) == nil else {
        throw .invalid("Two columns on line \(header.row.line) mean `\(name)`. Remove one.", code: "duplicate_column")
      }
    }
    self.headings = headings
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
        let columns = row.cells.enumerated().map { columnsByPosition[$0.offset] ?? column(forHeading: $0.element) }
        if columns.contains(key) { candidates.append(Header(separator: separator, row: row, columns: columns)) }
      }
    }
    return candidates.min { $0.isBetter(than: $1) }
  }

  private func column(forHeading heading: String) -> String? {
    columnsBySpelling[Self.spelling(of: heading)]
  }

  /// Case, accents, spaces and punctuation make no difference in a heading.
  private static func spelling(of heading: String) -> String {
    let kept = heading.folded.unicodeScalars.filter { $0.properties.isAlphabetic || ("0"..."9").contains($0) }
    return String(String.UnicodeScalarView(kept))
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
      // A row cannot do without its key, so its reader gets to say what is wrong with that.
      if !text.isEmpty, column == key || !EmptyCell.isMark(text) { members.append(JSON.Member(column, .string(text))) }
    }
    return .success(Field(.object(members), isTextual: true))
  }
}
