@Suite struct TableTests {
  private static let clean = "token,topics\nab,café\ncd,\"a,b\"\n"

  private func read(_ bytes: Bytes, by size: Int = 1 << 20) throws -> [String] {
    var reader = TableReader(columns: ["token": ["devicetoken"], "topics": []], key: "token")
    let records =
      try bytes.chunks(of: size).flatMap { try reader.read(Bytes($0), isLast: false) } + reader.read([], isLast: true)
    return records.map { record in (try? record.content.get().json.description) ?? "bad line \(record.line)" }
  }

  private static let saved: [Bytes] =
    [
      "\u{FEFF}" + clean, clean.replacing("\n", with: "\r\n"), clean.replacing("\n", with: "\r"),
      String(clean.dropLast()),
      "Devices, by token\n\n" + clean + ",\n\n", "sep=;\n Device Token ;TOPICS\nab;café\n;\ncd;a,b\n",
      "Token\tTopics\tNotes\nab\tcafé\tx\ncd\ta,b\n", "token,topics\nab,café\ntoken,topics\ncd,\"a,b\"",
      "{\"token\":\"ab\",\"topics\":\"café\"}\r\n\r\n{\"token\":\"cd\",\"topics\":\"a,b\"}",
    ].map(\.bytes) + [
      clean.unicodeScalars.map { UInt8($0.value) }, clean.utf16.flatMap(\.bigEndianBytes),
      [0xFF, 0xFE] + clean.utf16.flatMap { $0.bigEndianBytes.reversed() },
    ]

  @Test(arguments: saved.indices) func `a file as people save it gives the clean file's rows`(index: Int) throws {
    let expected = [#"{"token":"ab","topics":"café"}"#, #"{"token":"cd","topics":"a,b"}"#]
    #expect(try read(Self.saved[index]) == expected && read(Self.saved[index], by: 1) == expected)
  }

  @Test func `a bad row is named by its line, and costs no other row`() throws {
    let rows = try read(
      "token,topics\nab,\"two\nlines\"\ncd,a,b\nef,\"open\ngh,\n\(String(repeating: "x", count: 70_000))\nij".bytes)
    #expect(rows.dropFirst() == ["bad line 4", "bad line 5", #"{"token":"gh"}"#, "bad line 7", #"{"token":"ij"}"#])
  }

  @Test func `a file that is no table is refused with the cause`() {
    for (file, words) in [
      ("", "empty"), ("PK\u{3}\u{4}....", "workbook"), ("a,b\n1,2", "`token`"), ("token,Token\n", "Two"),
    ] {
      #expect(complaint { try read(file.bytes) }.contains(words))
    }
  }

  @Test func `any text splits into the same rows whole and in pieces, and written cells come back`() {
    var random = SeededRandom(seed: 3)
    func noise() -> String { String((0..<12).compactMap { _ in "ab,\"\n\r é".randomElement(using: &random) }) }
    for _ in 0..<2000 {
      let (text, cells) = (noise().bytes, ["x" + noise(), "y" + noise()])
      var (whole, pieces, back) = (CSVReader(separator: 44), CSVReader(separator: 44), CSVReader(separator: 44))
      let split = text.flatMap { pieces.read([$0], isLast: false) } + pieces.read([], isLast: true)
      #expect(whole.read(text, isLast: true) == split, "\(text.text.json)")
      #expect(back.read(CSVWriter.row(cells), isLast: true).map(\.cells) == [cells])
    }
  }
}
