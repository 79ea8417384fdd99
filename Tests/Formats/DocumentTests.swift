@Suite struct DocumentTests {
  @Test func `JSON comes back as it was written, in its shortest form`() throws {
    let text = #"{"b":[1,2.5,true,null],"a":"é\"\n\u0001/😀"}"#
    #expect(try JSON(parsing: text).description == text)
  }

  @Test func `JSON that programs would read differently is refused`() {
    func refusal(_ text: String) -> String { complaint { try JSON(parsing: text) } }
    let deep = String(repeating: "[", count: 70) + String(repeating: "]", count: 70)
    #expect(refusal(#"{"a":1,"a":2}"#).contains("duplicate"))
    #expect(refusal(deep).contains("nested"))
    #expect(refusal(#""\u0000""#).contains("u0000"))
    #expect(refusal("1 2").contains("column 3"))
  }

  @Test func `YAML merges blocks and keeps ids as text`() throws {
    let document = try YAML.parse("a: &a {id: 12E4567890}\nb: {<<: *a, other: no}".bytes)
    #expect(document["b"] == ["other": "no", "id": "12E4567890"])
  }

  @Test func `YAML with a repeated key, a tab or an endless alias is refused`() {
    func refusal(_ text: String) -> String { complaint { try YAML.parse(text.bytes) } }
    #expect(refusal("a: 1\na: 2").contains("twice"))
    #expect(refusal("a:\n\tb: 1").contains("tabs"))
    #expect(refusal("&a [*a]").contains("too deeply"))
  }

  @Test func `XML is read in the encoding that it declares`() throws {
    let euroSign: UInt8 = 0xA4
    var document = #"<?xml version="1.0" encoding="ISO-8859-15"?><price>"#.bytes
    document.append(euroSign)
    document += "</price>".bytes
    #expect(try XMLReader.read(document).text == "€")
  }
}
