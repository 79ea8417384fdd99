import TocsinSupport

/// Splits UTF-8 into one JSON value per line as it arrives. Blank lines are skipped.
struct JSONLinesReader {
  /// The line so far. It stops growing one byte past the limit, which is enough to tell that it is too long.
  private var current = Bytes()
  private var line = 1
  private var followsCarriageReturn = false

  mutating func read(_ chunk: Bytes, isLast: Bool) -> [TableReader.Record] {
    var records: [TableReader.Record] = []
    for byte in chunk {
      if byte.isLineBreak {
        let endsCRLF = byte == .lineFeed && followsCarriageReturn
        if !endsCRLF { endLine(into: &records) }
      } else if current.count <= CSVReader.rowLimit {
        current.append(byte)
      }
      followsCarriageReturn = byte == .carriageReturn
    }
    if isLast { endLine(into: &records) }
    return records
  }

  private mutating func endLine(into records: inout [TableReader.Record]) {
    if !current.allSatisfy(\.isBlank) {
      records.append(TableReader.Record(line: line, content: parseLine()))
    }
    current.removeAll(keepingCapacity: true)
    line += 1
  }

  private func parseLine() -> Result<Field, Problem> {
    guard current.count <= CSVReader.rowLimit else {
      return .failure(.invalid("The line is longer than \(CSVReader.rowLimit.grouped) bytes."))
    }
    do {
      return .success(Field(try JSON(parsing: current)))
    } catch {
      return .failure(error)
    }
  }
}
