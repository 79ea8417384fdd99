@Suite struct TextDecoderTests {
  private static let littleEndianMark: Bytes = [0xFF, 0xFE]
  private static let bigEndianMark: Bytes = [0xFE, 0xFF]

  /// Checks a file whole and one byte at a time.
  private func expect(
    _ file: Bytes, toReadAs expected: String, sourceLocation: SourceLocation = #_sourceLocation
  ) throws {
    #expect(try TextDecoder.decode(file) == expected.bytes, sourceLocation: sourceLocation)

    var decoder = TextDecoder()
    var streamed = Bytes()
    for byte in file {
      streamed += try decoder.decode([byte], isLast: false)
    }
    streamed += try decoder.decode([], isLast: true)
    #expect(streamed == expected.bytes, sourceLocation: sourceLocation)
  }

  @Test func `UTF-8 and Windows-1252 can share a file`() throws {
    try expect("café 😀 ".bytes + [0x80, 0xE9], toReadAs: "café 😀 €é")
  }

  @Test func `the five bytes that Windows-1252 leaves undefined become control characters`() throws {
    try expect([0x81, 0x8D, 0x8F, 0x90, 0x9D], toReadAs: "\u{81}\u{8D}\u{8F}\u{90}\u{9D}")
  }

  @Test func `a sequence that UTF-8 forbids is read as Windows-1252`() throws {
    let overlong: Bytes = [0xC0, 0xAF]
    let surrogate: Bytes = [0xED, 0xA1, 0x80]
    let beyondUnicode: Bytes = [0xF4, 0x91, 0x80, 0x80]
    let unfinished: Bytes = [0xE2, 0x82]
    try expect(overlong, toReadAs: "À¯")
    try expect(surrogate, toReadAs: "í¡€")
    try expect(beyondUnicode, toReadAs: "ô‘€€")
    try expect(unfinished, toReadAs: "â‚")
  }

  @Test func `a surrogate pair of UTF-16 survives the border of a chunk`() throws {
    let text = "Alert 😀"
    let bigEndian = text.utf16.flatMap(\.bigEndianBytes)
    let littleEndian = text.utf16.flatMap(\.byteSwapped.bigEndianBytes)
    try expect(bigEndian, toReadAs: text)
    try expect(Self.littleEndianMark + littleEndian, toReadAs: text)
  }

  @Test func `half a surrogate pair becomes the replacement character`() throws {
    let units: [UInt16] = [0xDE00, 0x61, 0xD83D, 0x62, 0xD83D]
    try expect(Self.bigEndianMark + units.flatMap(\.bigEndianBytes), toReadAs: "\u{FFFD}a\u{FFFD}b\u{FFFD}")
  }

  @Test func `an odd byte at the end of UTF-16 is dropped`() throws {
    try expect(Self.littleEndianMark + [0x61, 0x00, 0x62], toReadAs: "a")
  }
}
