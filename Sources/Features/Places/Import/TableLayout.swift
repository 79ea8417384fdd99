import TocsinFormats
import TocsinSupport

/// How a table of places is written: its separator, its header and what its columns mean.
struct TableLayout {
  /// The first rows of a file, as one separator cuts them.
  private struct Sample {
    let separator: UInt8
    let rows: [CSVReader.Row]

    var widestFirst: [CSVReader.Row] { rows.sorted { $0.cells.count > $1.cells.count } }
    var medianWidth: Int { rows.isEmpty ? 0 : widestFirst[rows.count / 2].cells.count }
  }

  private static let separators = ",;\t|"
  private static let sampledBytes = 1 << 17
  private static let sampledRows = 100
  /// The first so many rows may be the header.
  private static let headerCandidates = 30
  /// Cells of a row that an error shows.
  private static let shownCells = 20
  private static let advice = """
    Name them with `columns`, by heading or by number from 1, as in name:2,lon:5,lat:6. \
    Two numbers in one cell are lat_lon or lon_lat.
    """

  let separator: UInt8
  let header: CSVReader.Row?
  let columns: Columns
  /// How many rows of the sample have a position under this layout.
  private let locatedRows: Int

  /// Tries each separator with each row as the header, and with none. The choice under which most rows have a position
  /// wins, and among equals the one that explains most columns.
  static func find(in text: Bytes, named: [String: String]) throws -> TableLayout {
    let samples = separators.utf8.map { separator in
      var reader = CSVReader(separator: separator)
      let rows = reader.read(Bytes(text.prefix(sampledBytes)), isLast: true)
      return Sample(separator: separator, rows: Array(rows.prefix(sampledRows)))
    }
    var best: TableLayout?
    for sample in samples {
      let headers: [CSVReader.Row?] = [nil] + sample.rows.prefix(headerCandidates).map(Optional.some)
      for header in headers {
        guard let layout = TableLayout(sample, header: header, named: named), layout.isBetter(than: best) else {
          continue
        }
        best = layout
      }
    }
    guard let best else {
      throw refusal("No heading says which column is the latitude and which the longitude.", samples: samples)
    }
    if let meaning = best.columns.ambiguousMeaning {
      throw refusal("Several columns could be `\(meaning)`.", samples: samples)
    }
    return best
  }

  /// Nil if no column is a position, or if the header itself has one and so is a place.
  private init?(_ sample: Sample, header: CSVReader.Row?, named: [String: String]) {
    let headings = header?.cells ?? []
    let columns = Columns(headings: Array(headings.prefix(Columns.headingLimit)), named: named)
    guard columns.hasPosition, !columns.hasPosition(in: headings) else { return nil }
    separator = sample.separator
    self.header = header
    self.columns = columns
    locatedRows = sample.rows.count { columns.hasPosition(in: $0.cells) }
  }

  private func isBetter(than other: TableLayout?) -> Bool {
    guard let other else { return true }
    return (locatedRows, columns.numbers.count) > (other.locatedRows, other.columns.numbers.count)
  }

  /// It shows a row with its cells numbered, from which the publisher can name the columns.
  private static func refusal(_ fault: String, samples: [Sample]) -> Problem {
    let likeliest = samples.max { $0.medianWidth < $1.medianWidth }
    let cells = likeliest?.widestFirst.first?.cells ?? []
    let numbered = zip(1..., cells.prefix(shownCells)).map { number, cell in "\(number) \(cell.trimmed.quoted)" }
    return .invalid("\(fault) \(advice) A row reads: \(numbered.joined(separator: ", ")).", code: "ambiguous_columns")
  }

  /// False for a blank row, for what comes up to the header, and for a header that is repeated.
  func holdsPlace(_ row: CSVReader.Row) -> Bool {
    row.line > header?.line ?? 0 && !row.isBlank && row.cells != header?.cells
  }
}
