import TocsinFeeds

/// A document is refused if it would take memory out of proportion to its size, and dense real ones are not.
@Suite struct DocumentSizeTests {
  /// A JSON list of about `size` bytes.
  private func list(of item: String, size: Int) -> Bytes {
    ("[" + String(repeating: item + ",", count: size / (item.utf8.count + 1)) + item + "]").bytes
  }

  @Test(arguments: ["{}", "[]", "0", #""""#, #"{"a":0}"#, "[[0]]", #""\"",{}"#])
  func `JSON of nothing but tiny values is refused`(item: String) {
    let text = list(of: item, size: 1 << 20)
    #expect(complaint { try JSON(parsing: text) }.contains("too many values"))
    #expect(complaint { try JSON(parsing: Bytes(text.dropLast())) }.contains("too many values"))
  }

  @Test func `JSON may have as many of the shortest positions as an area, and not many more`() throws {
    #expect(try JSON(parsing: list(of: "[1,2,3]", size: 8 * 500_000)).array?.count == 500_001)
    #expect(complaint { try JSON(parsing: list(of: "[1,2,3]", size: 8 * 1_500_000)) }.contains("too many values"))
  }

  @Test(arguments: [
    #"{"type":"Feature","properties":{"name":"A1"},"geometry":{"type":"Point","coordinates":[1.5,2.5]}}"#,
    #"{"_type":"location","lat":40.3325,"lon":-3.766,"tst":1700000000,"acc":5,"alt":650,"batt":80,"vel":0,"tid":"an"}"#,
    #""{}{}{}[][][],,,\"{}{}{}[][][]\\""#,
  ])
  func `dense places, fixes and texts are read`(item: String) throws {
    let items = try JSON(parsing: list(of: item, size: 8 << 20)).array
    #expect(try items?.last == JSON(parsing: item))
  }

  @Test func `a long JSON text keeps the limit on its depth`() throws {
    func nested(_ levels: Int) -> String {
      String(repeating: "[", count: levels) + String(repeating: " ", count: 100_000)
        + String(repeating: "]", count: levels)
    }
    #expect(try JSON(parsing: nested(65)).array?.count == 1)
    #expect(complaint { try JSON(parsing: nested(66)) }.contains("nested"))
  }

  @Test func `YAML cannot multiply a long text by aliases`() {
    let text = "[&a \(String(repeating: "x", count: 100_000))\(String(repeating: ", *a", count: 1000))]"
    #expect(complaint { try YAML.parse(text.bytes) }.contains("repeats too often"))
  }

  @Test func `the parts of broken XML are limited, and share the limit on elements`() {
    func refusal(_ text: String) -> String { complaint { try XMLReader.read(text.bytes, salvaging: ["item"]) } }
    let largeItem = "<item>" + String(repeating: "<a/>", count: 400_000) + "</item>"
    #expect(refusal(String(repeating: "<item/>", count: 100_001)).contains("100,000 parts"))
    #expect(refusal("</broken>" + String(repeating: largeItem, count: 3)).contains("1,000,000 elements"))
  }

  @Test func `a feed's entries are counted before they are read`() {
    let document = #"{"features":"#.bytes + list(of: "null", size: 200_000) + "}".bytes
    #expect(complaint { try Document.entries(in: document) }.contains("20,000 entries"))
  }
}
