import TocsinSupport

/// Splits UTF-8 into rows of cells as it arrives: RFC 4180, with any line ending and any one-byte separator.
package struct CSVReader: Sendable {
  package struct Row: Equatable, Sendable {
    /// The line of the file on which the row starts, from 1.
    package var line: Int
    package var cells: [String]
    /// Why the row could not be read. It then has no cells.
    package var fault: String?

    package var isBlank: Bool { fault == nil && cells.allSatisfy { $0.trimmed.isEmpty } }
  }

  package static let rowLimit = 65536

  private let separator: UInt8
  private var buffer = Bytes()
  private var line = 1
  /// Set while the rest of an overlong line is dropped.
  private var isSkipping = false

  package init(separator: UInt8) { self.separator = separator }

  package mutating func read(_ chunk: Bytes, isLast: Bool) -> [Row] {
    buffer += chunk
    // A final CR may be the first half of CRLF.
    let end = !isLast && buffer.last == 13 ? buffer.count - 1 : buffer.count
    var (rows, start) = ([Row](), 0)
    while start < end {
      if isSkipping {
        guard let stop = buffer[start..<end].firstIndex(where: { $0 == 10 || $0 == 13 }) else {
          start = end
          break
        }
        (start, isSkipping) = (afterLineBreak(at: stop), false)
        line += 1
        continue
      }
      let window = start..<min(end, start + Self.rowLimit)
      let isFinal = isLast && window.upperBound == end
      switch scan(window, isFinal: isFinal) {
      case .row(let cells, let next, let lines):
        rows.append(Row(line: line, cells: cells))
        (start, line) = (next, line + lines)
      case .incomplete where !isFinal && window.count < Self.rowLimit:
        buffer.removeFirst(start)
        return rows
      case .incomplete, .brokenQuote:
        // Only this line is given up, so that a stray quote cannot swallow the rows after it.
        let isOneLine = !isFinal && window.count == Self.rowLimit && !buffer[window].contains { $0 == 10 || $0 == 13 }
        let fault = isOneLine ? "The row is longer than \(Self.rowLimit.grouped) bytes." : "A quote is never closed."
        rows.append(Row(line: line, cells: [], fault: fault))
        isSkipping = true
      }
    }
    buffer.removeFirst(min(start, buffer.count))
    return rows
  }

  private enum Scan {
    case row([String], next: Int, lines: Int)
    case incomplete, brokenQuote
  }

  private func scan(_ window: Range<Int>, isFinal: Bool) -> Scan {
    var (cells, index, lines) = ([String](), window.lowerBound, 1)
    let end = window.upperBound
    while true {
      var quoted: Bytes?
      let opening = buffer[index..<end].firstIndex { $0 != 32 } ?? end
      let linesBefore = lines
      if opening < end, buffer[opening] == 34 {
        var text = Bytes()
        index = opening + 1
        while true {
          guard index < end else { return .incomplete }
          let (byte, next) = (buffer[index], index + 1 < end ? buffer[index + 1] : nil)
          index += byte == 34 && next == 34 ? 2 : 1
          if byte == 34, next != 34 { break }
          if byte == 10 || (byte == 13 && next != 10) { lines += 1 }
          text.append(byte)
        }
        quoted = text
      }
      let stop = buffer[index..<end].firstIndex { $0 == separator || $0 == 10 || $0 == 13 } ?? end
      guard stop < end || isFinal else { return .incomplete }
      if lines > linesBefore, !buffer[index..<stop].allSatisfy(\.isBlank) { return .brokenQuote }
      cells.append(quoted.map { ($0 + buffer[index..<stop]).text } ?? buffer[index..<stop].text)
      guard stop < end else { return .row(cells, next: end, lines: lines) }
      guard buffer[stop] == separator else { return .row(cells, next: afterLineBreak(at: stop), lines: lines) }
      index = stop + 1
    }
  }

  private func afterLineBreak(at index: Int) -> Int {
    buffer[index] == 13 && index + 1 < buffer.count && buffer[index + 1] == 10 ? index + 2 : index + 1
  }
}
