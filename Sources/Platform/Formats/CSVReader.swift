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

  private enum Scan {
    /// A whole row, which took `lines` lines. The row after it starts at `next`.
    case row(cells: [String], next: Int, lines: Int)
    /// The bytes ended before the row did.
    case incomplete
    /// A quoted cell ran over several lines and has text after its closing quote, so its opening quote was a stray one.
    case brokenQuote
  }

  private struct QuotedText {
    let bytes: Bytes
    let lineBreaks: Int
    /// The position after the closing quote.
    let end: Int
  }

  /// The most bytes that a row may have.
  package static let rowLimit = 65536

  private let separator: UInt8
  private var buffer = Bytes()
  private var line = 1
  /// Whether the rest of a line that could not be read is being dropped.
  private var isSkipping = false

  package init(separator: UInt8) { self.separator = separator }

  package mutating func read(_ chunk: Bytes, isLast: Bool) -> [Row] {
    buffer += chunk
    // A final CR may be the first half of CRLF.
    let mayEndInHalfBreak = !isLast && buffer.last == .carriageReturn
    let end = mayEndInHalfBreak ? buffer.count - 1 : buffer.count
    var rows: [Row] = []
    var start = 0
    while start < end {
      if isSkipping {
        start = skipLine(in: start..<end)
        continue
      }
      let window = start..<min(end, start + Self.rowLimit)
      let endsFile = isLast && window.upperBound == end
      switch scanRow(in: window, endsFile: endsFile) {
      case .row(let cells, let next, let lines):
        rows.append(Row(line: line, cells: cells))
        start = next
        line += lines
      case .incomplete where !endsFile && window.count < Self.rowLimit:
        buffer.removeFirst(start)
        return rows
      case .incomplete, .brokenQuote:
        // Only this line is given up, so that a stray quote cannot swallow the rows after it.
        rows.append(Row(line: line, cells: [], fault: fault(in: window, endsFile: endsFile)))
        isSkipping = true
      }
    }
    buffer.removeFirst(min(start, buffer.count))
    return rows
  }

  /// Returns where the next line starts, or the end of `range` if the line goes on beyond it.
  private mutating func skipLine(in range: Range<Int>) -> Int {
    guard let lineBreak = buffer[range].firstIndex(where: \.isLineBreak) else { return range.upperBound }
    isSkipping = false
    line += 1
    return position(afterLineBreakAt: lineBreak)
  }

  private func fault(in window: Range<Int>, endsFile: Bool) -> String {
    let isAtLimit = !endsFile && window.count == Self.rowLimit
    if isAtLimit, !buffer[window].contains(where: \.isLineBreak) {
      return "The row is longer than \(Self.rowLimit.grouped) bytes."
    }
    return "A quote is never closed."
  }

  private func scanRow(in window: Range<Int>, endsFile: Bool) -> Scan {
    let end = window.upperBound
    var index = window.lowerBound
    var cells: [String] = []
    var lines = 1
    while true {
      var quoted: QuotedText?
      let firstVisible = buffer[index..<end].firstIndex { $0 != .space }
      if let firstVisible, buffer[firstVisible] == .quote {
        guard let text = quotedText(in: firstVisible + 1..<end) else { return .incomplete }
        quoted = text
        index = text.end
        lines += text.lineBreaks
      }

      let cellEnd = buffer[index..<end].firstIndex { $0 == separator || $0.isLineBreak } ?? end
      guard cellEnd < end || endsFile else { return .incomplete }
      let unquoted = buffer[index..<cellEnd]
      if let quoted {
        if quoted.lineBreaks > 0, !unquoted.allSatisfy(\.isBlank) { return .brokenQuote }
        cells.append((quoted.bytes + unquoted).text)
      } else {
        cells.append(unquoted.text)
      }

      guard cellEnd < end else { return .row(cells: cells, next: end, lines: lines) }
      guard buffer[cellEnd] == separator else {
        return .row(cells: cells, next: position(afterLineBreakAt: cellEnd), lines: lines)
      }
      index = cellEnd + 1
    }
  }

  /// Reads up to the closing quote, or returns nil if `range` has none. Two quotes in a row stand for one.
  private func quotedText(in range: Range<Int>) -> QuotedText? {
    var bytes = Bytes()
    var lineBreaks = 0
    var index = range.lowerBound
    while index < range.upperBound {
      let byte = buffer[index]
      index += 1
      let next: UInt8? = index < range.upperBound ? buffer[index] : nil
      if byte == .quote {
        guard next == .quote else { return QuotedText(bytes: bytes, lineBreaks: lineBreaks, end: index) }
        index += 1
      }
      let startsCRLF = byte == .carriageReturn && next == .lineFeed
      if byte.isLineBreak, !startsCRLF { lineBreaks += 1 }
      bytes.append(byte)
    }
    return nil
  }

  private func position(afterLineBreakAt index: Int) -> Int {
    let next = index + 1
    let isCRLF = buffer[index] == .carriageReturn && next < buffer.count && buffer[next] == .lineFeed
    return isCRLF ? next + 1 : next
  }
}
