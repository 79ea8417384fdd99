@Suite struct DocumentTests {
  @Test func `JSON comes back as it was written, in its shortest form`() throws {
    let text = #"{"b":[1,2.5,true,null],"a":"é\"\n\u0001/😀"}"#
    #expect(try JSON(parsing: text).description == text)
  }

  @Test func `JSON that programs would read differently is refused`() {
    let deep = String(repeating: "[", count: 70) + String(repeating: "]", count: 70)
    for (text, words) in [
      (#"{"a":1,"a":2}"#, "duplicate"), (deep, "nested"), (#""\u0000""#, "u0000"), ("1 2", "column 3"),
    ] {
      #expect(complaint { try JSON(parsing: text) }.contains(words))
    }
  }

  @Test func `YAML keeps ids as text, merges, and refuses twins and bombs`() throws {
    let document = try YAML.parse("a: &a {id: 12E4567890}\nb: {<<: *a, other: no}".bytes)
    #expect(document["b"] == ["other": "no", "id": "12E4567890"])
    #expect(complaint { try YAML.parse("a: 1\na: 2".bytes) }.contains("twice"))
    #expect(complaint { try YAML.parse("a:\n\tb: 1".bytes) }.contains("tabs"))
    #expect(complaint { try YAML.parse("&a [*a]".bytes) }.contains("too deeply"))
  }

  @Test func `times take any offset, and only dates that exist`() {
    #expect(Instant(rfc3339: "2027-01-01T00:30:00.25+01:00")?.precise == "2026-12-31T23:30:00.250Z")
    for text in ["2027-02-29T00:00:00Z", "2027-01-01T00:00:00", "2027-01-01T24:00:00Z", "2027-01-01T00:00:00Zx"] {
      #expect(Instant(rfc3339: text) == nil)
    }
  }
}
