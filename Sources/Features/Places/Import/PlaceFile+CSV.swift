import TocsinFormats
import TocsinSupport

extension PlaceFile {
  /// Bytes that are parsed at a time, so that the cells of a large file are never all in memory.
  private static let chunkSize = 1 << 16

  mutating func read(table text: Bytes) throws {
    let layout = try TableLayout.find(in: text, named: named)
    try use(layout.columns, headings: layout.header?.cells ?? [])
    var reader = CSVReader(separator: layout.separator)
    for chunk in text.chunks(of: Self.chunkSize) {
      try add(reader.read(Bytes(chunk), isLast: false), in: layout)
    }
    try add(reader.read([], isLast: true), in: layout)
  }

  private mutating func add(_ rows: [CSVReader.Row], in layout: TableLayout) throws {
    for row in rows where layout.holdsPlace(row) {
      try add(line: row.line, details: layout.columns.details(in: row.cells)) {
        if let fault = row.fault { throw Problem.invalid(fault) }
        if let width = layout.header?.cells.count, !row.cells.dropFirst(width).allSatisfy(\.trimmed.isEmpty) {
          let cure = "Put quotes around a cell that holds the separator."
          throw Problem.invalid("The row has \(row.cells.count) cells and the header \(width). \(cure)")
        }
        return try layout.columns.geometry(in: row.cells)
      }
    }
  }
}
