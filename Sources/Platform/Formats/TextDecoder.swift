import TocsinSupport

/// Turns a file into UTF-8 as it arrives, whichever way it was saved: UTF-8, UTF-16 or Windows-1252.
///
/// A byte order mark or the pattern of zero bytes tells UTF-16. Otherwise valid UTF-8 is kept and every other byte is
/// read as Windows-1252, so the first accent may come a million rows in. Any other encoding has to be named.
package struct TextDecoder: Sendable {
  private enum Encoding {
    case utf8OrWindows1252
    case utf16LittleEndian
    case utf16BigEndian
    case named(Charset, Transcoder)
  }

  private struct ByteOrderMark {
    let bytes: Bytes
    let encoding: Encoding
  }

  /// A kind of file that people give by mistake, and the bytes with which it starts.
  private struct BinaryFormat {
    let signature: Bytes
    let name: String
  }

  static let utf8ByteOrderMark: Bytes = [0xEF, 0xBB, 0xBF]

  private static let byteOrderMarks = [
    ByteOrderMark(bytes: utf8ByteOrderMark, encoding: .utf8OrWindows1252),
    ByteOrderMark(bytes: [0xFF, 0xFE], encoding: .utf16LittleEndian),
    ByteOrderMark(bytes: [0xFE, 0xFF], encoding: .utf16BigEndian),
  ]

  private static let binaryFormats = [
    BinaryFormat(signature: [0x50, 0x4B, 0x03, 0x04], name: "a workbook (.xlsx, .ods) or a zip archive"),
    BinaryFormat(signature: [0xD0, 0xCF, 0x11, 0xE0], name: "an .xls workbook"),
    BinaryFormat(signature: [0x1F, 0x8B], name: "a gzip archive"),
    BinaryFormat(signature: "%PDF-".bytes, name: "a PDF"),
    BinaryFormat(signature: [0x89, 0x50, 0x4E, 0x47], name: "an image"),
    BinaryFormat(signature: [0xFF, 0xD8, 0xFF], name: "an image"),
    BinaryFormat(signature: [0xFF, 0xFE, 0x00, 0x00], name: "UTF-32"),
    BinaryFormat(signature: [0x00, 0x00, 0xFE, 0xFF], name: "UTF-32"),
  ]

  /// The encoding is told once this many bytes have come, which is more than any mark or signature has.
  private static let bytesToTellEncoding = 8

  private static let firstHighByte: UInt8 = 0x80

  /// The UTF-8 of each byte from `firstHighByte` on, read as Windows-1252. It is nil if iconv lacks that encoding.
  private static let windows1252: [Bytes]? = {
    guard let transcoder = Transcoder(from: "WINDOWS-1252") else { return nil }
    return (firstHighByte...UInt8.max).map { byte in
      var input: ArraySlice<UInt8> = [byte]
      var character = Bytes()
      if transcoder.convert(&input, into: &character) == .finished { return character }
      // Five bytes are undefined. Browsers read each as the control character with the same number.
      return Bytes(Unicode.Scalar(byte).utf8)
    }
  }()

  private let charset: Charset?
  private var encoding: Encoding?
  /// Whether some bytes were no UTF-8, and were taken for Windows-1252.
  package private(set) var hasGuessed = false
  private var linesInCharset = 0
  /// The bytes that have come and are not decoded yet, such as the first half of a character.
  private var pending = Bytes()

  /// - Parameter charset: The file's encoding, unless it starts with a byte order mark.
  package init(charset: Charset? = nil) { self.charset = charset }

  /// What the bytes so far have been read as.
  package var encodingName: String {
    switch encoding {
    case .utf8OrWindows1252, nil: hasGuessed ? "Windows-1252" : "UTF-8"
    case .utf16LittleEndian, .utf16BigEndian: "UTF-16"
    case .named(let charset, _): charset.name
    }
  }

  package static func decode(_ bytes: Bytes) throws(Problem) -> Bytes {
    var decoder = TextDecoder()
    return try decoder.decode(bytes, isLast: true)
  }

  package mutating func decode(_ chunk: Bytes, isLast: Bool) throws(Problem) -> Bytes {
    pending += chunk
    if encoding == nil, isLast || pending.count >= Self.bytesToTellEncoding {
      encoding = try detectEncoding()
    }
    guard let encoding else { return [] }
    var input = pending[...]
    var output = Bytes()
    output.reserveCapacity(input.count)
    switch encoding {
    case .utf8OrWindows1252: try decodeEightBit(&input, into: &output, isLast: isLast)
    case .utf16LittleEndian: try Self.decodeUTF16(&input, named: "UTF-16LE", into: &output, isLast: isLast)
    case .utf16BigEndian: try Self.decodeUTF16(&input, named: "UTF-16BE", into: &output, isLast: isLast)
    case .named(let charset, let transcoder):
      let stop = transcoder.convert(&input, into: &output)
      linesInCharset += output.count { $0 == UInt8(ascii: "\n") }
      guard stop == .finished || (stop == .incomplete && !isLast) else {
        throw .invalid("Line \(linesInCharset + 1) is not \(charset.name). Name another `charset`.", code: "not_text")
      }
    }
    pending = Bytes(input)
    return output
  }

  /// Tells the encoding by the first bytes, and removes a byte order mark.
  private mutating func detectEncoding() throws(Problem) -> Encoding {
    for format in Self.binaryFormats where pending.starts(with: format.signature) {
      throw .invalid(
        "This is \(format.name), not text. Save or unpack it as plain text, such as CSV.", code: "not_text")
    }
    for mark in Self.byteOrderMarks where pending.starts(with: mark.bytes) {
      pending.removeFirst(mark.bytes.count)
      return mark.encoding
    }
    if let charset, let transcoder = Transcoder(from: charset.iconvName) { return .named(charset, transcoder) }
    guard pending.count >= 2 else { return .utf8OrWindows1252 }
    // In UTF-16, one of the two bytes of an ASCII character is zero.
    if pending[0] == 0, pending[1] != 0 { return .utf16BigEndian }
    if pending[0] != 0, pending[1] == 0 { return .utf16LittleEndian }
    return .utf8OrWindows1252
  }

  /// Keeps what is valid UTF-8 and reads the other bytes as Windows-1252. Part of a character stays in `input`.
  ///
  /// Swift decides what is valid, because iconv lets sequences beyond U+10FFFF pass as UTF-8.
  private mutating func decodeEightBit(
    _ input: inout ArraySlice<UInt8>, into output: inout Bytes, isLast: Bool
  ) throws(Problem) {
    while true {
      let ascii = input.prefix(while: \.isASCII)
      output += ascii
      input.removeFirst(ascii.count)
      guard let first = input.first else { return }

      // The first byte of a UTF-8 sequence starts with as many one bits as the sequence has bytes.
      let length = (~first).leadingZeroBitCount
      let startsSequence = (2...4).contains(length)
      if startsSequence, input.count < length, !isLast { return }
      if startsSequence, String(validating: input.prefix(length), as: UTF8.self) != nil {
        output += input.prefix(length)
        input.removeFirst(length)
      } else {
        guard let windows1252 = Self.windows1252 else { throw Self.missingEncoding("WINDOWS-1252") }
        hasGuessed = true
        output += windows1252[Int(first - Self.firstHighByte)]
        input.removeFirst()
      }
    }
  }

  /// Reads half a surrogate pair as U+FFFD. Part of a character stays in `input`, as does an odd byte at the end.
  private static func decodeUTF16(
    _ input: inout ArraySlice<UInt8>, named name: String, into output: inout Bytes, isLast: Bool
  ) throws(Problem) {
    guard let transcoder = Transcoder(from: name) else { throw missingEncoding(name) }
    let bytesPerUnit = 2
    while true {
      let stop = transcoder.convert(&input, into: &output)
      if input.count < bytesPerUnit { return }
      if stop == .incomplete, !isLast { return }
      output += "\u{FFFD}".utf8
      input.removeFirst(bytesPerUnit)
    }
  }

  private static func missingEncoding(_ name: String) -> Problem {
    .invalid("This system's iconv cannot read \(name). Save the file as UTF-8.", code: "not_text")
  }
}
