@Suite struct TableTests {
  private static let clean = "token,topics\nab,café\ncd,\"a,b\"\n"

  /// The clean file, as various programs and people save it.
  private static let savedFiles: [String: Bytes] = [
    "byte order mark": "\u{FEFF}\(clean)".bytes,
    "CRLF": clean.replacing("\n", with: "\r\n").bytes,
    "CR": clean.replacing("\n", with: "\r").bytes,
    "no final line break": clean.dropLast().bytes,
    "title and blank rows": "Devices, by token\n\n\(clean),\n\n".bytes,
    "semicolons": "sep=;\n Device Token ;TOPICS\nab;café\n;\ncd;a,b\n".bytes,
    "tabs and a further column": "Token\tTopics\tNotes\nab\tcafé\tx\ncd\ta,b\n".bytes,
    "two files joined": "token,topics\nab,café\ntoken,topics\ncd,\"a,b\"".bytes,
    "JSON Lines": "{\"token\":\"ab\",\"topics\":\"café\"}\r\n\r\n{\"token\":\"cd\",\"topics\":\"a,b\"}".bytes,
    "Latin-1": clean.unicodeScalars.map { UInt8($0.value) },
    "UTF-16, big-endian": clean.utf16.flatMap(\.bigEndianBytes),
    "UTF-16, little-endian with a mark": "\u{FEFF}\(clean)".utf16.flatMap(\.byteSwapped.bigEndianBytes),
  ]

  /// Returns each row as JSON, or the number of its line if it is bad.
  private func read(_ file: Bytes, chunkSize: Int = 1 << 20) throws -> [String] {
    var reader = TableReader(columns: ["token": ["devicetoken"], "topics": []], key: "token")
    var records: [TableReader.Record] = []
    for chunk in file.chunks(of: chunkSize) {
      records += try reader.read(Bytes(chunk), isLast: false)
    }
    records += try reader.read([], isLast: true)
    return records.map { record in
      switch record.content {
      case .success(let field): field.json.description
      case .failure: "bad line \(record.line)"
      }
    }
  }

  private func splitWhole(_ text: Bytes) -> [CSVReader.Row] {
    var reader = CSVReader(separator: UInt8(ascii: ","))
    return reader.read(text, isLast: true)
  }

  private func splitByteByByte(_ text: Bytes) -> [CSVReader.Row] {
    var reader = CSVReader(separator: UInt8(ascii: ","))
    let rows = text.flatMap { byte in reader.read([byte], isLast: false) }
    return rows + reader.read([], isLast: true)
  }

  /// A short text that is full of the characters that mean something in CSV.
  private func noise(using random: inout SeededRandom) -> String {
    String((0..<12).compactMap { _ in "ab,\"\n\r é".randomElement(using: &random) })
  }

  @Test(arguments: savedFiles.keys.sorted())
  func `a file as people save it gives the clean file's rows`(name: String) throws {
    let file = try #require(Self.savedFiles[name])
    let expected = [#"{"token":"ab","topics":"café"}"#, #"{"token":"cd","topics":"a,b"}"#]
    #expect(try read(file) == expected)
    #expect(try read(file, chunkSize: 1) == expected)
  }

  @Test func `a bad row is named by its line, and costs no other row`() throws {
    let file = """
      token,topics
      ab,"two
      lines"
      cd,a,b
      ef,"open
      gh,
      \(String(repeating: "x", count: 70_000))
      ij
      """
    let rows = try read(file.bytes)
    #expect(rows.dropFirst() == ["bad line 4", "bad line 5", #"{"token":"gh"}"#, "bad line 7", #"{"token":"ij"}"#])
  }

  @Test func `a file that is no table is refused with the cause`() {
    func refusal(_ file: String) -> String { complaint { try read(file.bytes) } }
    #expect(refusal("").contains("empty"))
    #expect(refusal("PK\u{3}\u{4}....").contains("workbook"))
    #expect(refusal("a,b\n1,2").contains("`token`"))
    #expect(refusal("token,Token\n").contains("Two"))
  }

  @Test func `any text splits into the same rows whole and in pieces`() {
    var random = SeededRandom(seed: 3)
    for _ in 0..<2000 {
      let text = noise(using: &random)
      #expect(splitWhole(text.bytes) == splitByteByByte(text.bytes), "\(text.json)")
    }
  }

  @Test func `written cells come back unchanged`() {
    var random = SeededRandom(seed: 3)
    for _ in 0..<2000 {
      let cells = ["x" + noise(using: &random), "y" + noise(using: &random)]
      let rows = splitWhole(CSVWriter.row(cells))
      #expect(rows.map(\.cells) == [cells])
    }
  }
}
