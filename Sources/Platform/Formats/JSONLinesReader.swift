import TocsinSupport

/// Splits UTF-8 into one JSON value per line as it arrives. Blank lines are skipped.
struct JSONLinesReader {
  private var current = Bytes()
  private var line = 1
  private var followsReturn = false

  mutating func read(_ chunk: Bytes, isLast: Bool) -> [TableReader.Record] {
    var records: [TableReader.Record] = []
    for byte in chunk {
      if byte == 13 || (byte == 10 && !followsReturn) {
        endLine(into: &records)
      } else if byte != 10, current.count <= CSVReader.rowLimit {
        current.append(byte)
      }
      followsReturn = byte == 13
    }
    if isLast { endLine(into: &records) }
    return records
  }

  private mutating func endLine(into records: inout [TableReader.Record]) {
    if !current.allSatisfy(\.isBlank) {
      let content = Result { [current] () throws(Problem) in
        guard current.count <= CSVReader.rowLimit else {
          throw .invalid("The line is longer than \(CSVReader.rowLimit.grouped) bytes.")
        }
        return Field(try JSON(parsing: current))
      }
      records.append(TableReader.Record(line: line, content: content))
    }
    current.removeAll(keepingCapacity: true)
    line += 1
  }
}
