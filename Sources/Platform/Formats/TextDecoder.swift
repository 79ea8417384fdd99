import TocsinSupport

/// Turns a file into UTF-8 as it arrives, whichever way it was saved: UTF-8, UTF-16 or Windows-1252.
///
/// A byte order mark or the pattern of zero bytes tells UTF-16. Otherwise valid UTF-8 is kept and every other byte is
/// read as Windows-1252, so the first accent may come a million rows in.
package struct TextDecoder: Sendable {
  private enum Encoding {
    case eightBit
    case utf16(bigEndian: Bool)
  }

  private var encoding: Encoding?
  private var held = Bytes()

  package init() {}

  package static func decode(_ bytes: Bytes) throws(Problem) -> Bytes {
    var decoder = TextDecoder()
    return try decoder.decode(bytes, isLast: true)
  }

  package mutating func decode(_ chunk: Bytes, isLast: Bool) throws(Problem) -> Bytes {
    held += chunk
    if encoding == nil {
      guard held.count >= 8 || isLast else { return [] }
      encoding = try sniff()
    }
    var output = Bytes()
    output.reserveCapacity(held.count)
    let used =
      if case .utf16(let bigEndian) = encoding {
        decodeUTF16(bigEndian: bigEndian, into: &output, isLast: isLast)
      } else {
        decodeEightBit(into: &output, isLast: isLast)
      }
    held.removeFirst(used)
    return output
  }

  private mutating func sniff() throws(Problem) -> Encoding {
    for (signature, kind) in Self.binaryFormats where held.starts(with: signature) {
      throw .invalid("This is \(kind), not text. Save or unpack it as plain text, such as CSV.", code: "not_text")
    }
    let marks: [(Bytes, Encoding)] = [
      ([0xEF, 0xBB, 0xBF], .eightBit), ([0xFF, 0xFE], .utf16(bigEndian: false)),
      ([0xFE, 0xFF], .utf16(bigEndian: true)),
    ]
    for (mark, encoding) in marks where held.starts(with: mark) {
      held.removeFirst(mark.count)
      return encoding
    }
    guard held.count >= 2, (held[0] == 0) != (held[1] == 0) else { return .eightBit }
    return .utf16(bigEndian: held[0] == 0)
  }

  private static let binaryFormats: [(Bytes, String)] = [
    ([0x50, 0x4B, 3, 4], "a workbook (.xlsx, .ods) or a zip archive"), ([0xD0, 0xCF, 0x11, 0xE0], "an .xls workbook"),
    ([0x1F, 0x8B], "a gzip archive"), ("%PDF-".bytes, "a PDF"), ([0x89, 0x50, 0x4E, 0x47], "an image"),
    ([0xFF, 0xD8, 0xFF], "an image"), ([0xFF, 0xFE, 0, 0], "UTF-32"), ([0, 0, 0xFE, 0xFF], "UTF-32"),
  ]

  private func decodeEightBit(into output: inout Bytes, isLast: Bool) -> Int {
    var index = 0
    while index < held.count {
      let plainEnd = held[index...].firstIndex { $0 >= 0x80 } ?? held.count
      output += held[index..<plainEnd]
      index = plainEnd
      guard index < held.count else { break }
      let length = (~held[index]).leadingZeroBitCount
      if (2...4).contains(length), index + length > held.count, !isLast { break }
      let sequence = held[index...].prefix(length)
      if (2...4).contains(length), sequence.count == length, String(validating: sequence, as: UTF8.self) != nil {
        output += sequence
        index += length
      } else {
        let byte = held[index]
        output += (byte < 0xA0 ? Self.windows1252[Int(byte) - 0x80] : Unicode.Scalar(byte)).utf8
        index += 1
      }
    }
    return index
  }

  /// Bytes 0x80 to 0x9F, where Windows-1252 differs from Latin-1.
  private static let windows1252 = Array("€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8D}Ž\u{8F}\u{90}‘’“”•–—˜™š›œ\u{9D}žŸ".unicodeScalars)

  private func decodeUTF16(bigEndian: Bool, into output: inout Bytes, isLast: Bool) -> Int {
    var units = stride(from: 0, to: held.count - 1, by: 2).map { index in
      UInt16(held[bigEndian ? index : index + 1]) << 8 | UInt16(held[bigEndian ? index + 1 : index])
    }
    if !isLast, let last = units.last, UTF16.isLeadSurrogate(last) { units.removeLast() }
    output += String(decoding: units, as: UTF16.self).utf8
    return units.count * 2
  }
}
