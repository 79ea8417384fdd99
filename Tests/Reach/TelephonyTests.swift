@testable import TocsinTelephone

/// Numbers, segments, replies and quiet hours, without a server.
@Suite struct TelephonyTests {
  private func read(_ cell: String, in region: String? = "ES") throws -> String {
    let home = region.flatMap(PhoneRegion.init(code:))
    return try PhoneNumber.Facts(written: Field(cell.json, at: "phone"), in: home).number.description
  }

  @Test(arguments: [
    "600000001", "600 00 00 01", "600.000.001", "+34 600-000-001", "0034600000001", "34600000001", "(+34) 600 000 001",
    "600000001.0", "34600000001,00", "Móvil: 600 000 001", "600000001 (madre)", "tel:+34600000001", "'+34600000001",
    "930000002 / 600000001", "600000001; 600000002", "600 000 001 o 930 000 002", "600\u{A0}000\u{A0}001",
    "\u{202A}+34 600 000 001\u{202C}",
  ])
  func `a number is read as offices write it`(cell: String) throws {
    #expect(try read(cell) == "+34600000001")
  }

  @Test func `a number takes its own country's habits`() throws {
    #expect(try read("+44 (0)7911 123456") == "+447911123456")
    #expect(try read("07911 123456", in: "GB") == "+447911123456")
    #expect(try read("(202) 555-0111", in: "US") == "+12025550111")
    #expect(try read("0171/1234567", in: "DE") == "+491711234567")
    #expect(try read("0034600000001", in: nil) == "+34600000001")
  }

  @Test(arguments: [
    ("3,46E+10", "rounded"), ("60000001", "not a whole"), ("6000000011234", "not a whole"),
    ("ask her mother", "not a whole"),
    ("6OO000001", "not a whole"), ("930000002 ext. 12", "extension"),
  ])
  func `what is no number is refused with its cause`(cell: String, cause: String) throws {
    let problem = try #require(throws: Problem.self) { try read(cell) }
    #expect(problem.detail.contains(cause))
  }

  @Test(arguments: [
    ("a", 160, 1), ("a", 161, 2), ("a", 306, 2), ("a", 307, 3), ("€", 80, 1), ("€", 81, 2), ("€", 153, 3),
    ("ñ", 160, 1),
    ("á", 70, 1), ("á", 71, 2), ("á", 134, 2), ("á", 135, 3), ("🔥", 35, 1), ("🔥", 67, 3),
  ])
  func `segments are counted as carriers bill them`(letter: String, count: Int, segments: Int) {
    let text = String(repeating: letter, count: count)
    #expect(SegmentedText(text).segments.count == segments)
    #expect(SegmentedText(text).segments.joined() == text)
  }

  @Test func `what Tocsin adds to a text never doubles its cost`() {
    let book = TelephoneProvider.phrases
    for key in book.keys where key.hasPrefix("text.") {
      for language in book.languages(of: key) {
        #expect(SegmentedText(book.fill(key, in: language)).isGSM, "\(key) \(language)")
      }
    }
  }

  @Test func `a reply is understood in each language, and a call for help wherever it stands`() {
    let replies: KeyValuePairs<String, TextReply> = [
      " Safe ": .safe, "I’m safe, thanks!": .safe, "Yes, I am safe": .safe, "Estoy bien": .safe, "BÉ": .safe,
      "ok": .seen, "D'acord": .seen, "👍": .seen, "Sí": .yes, "No": .no, "SOS": .help, "¡Ayuda!": .help, "ajuda": .help,
      "not safe": .help, "No estoy bien": .help, "stop the lift, we need help": .help, "STOP": .stop, "Baja": .stop,
      "start": .start, "when will it stop": .unknown, "is it safe outside": .unknown, "": .unknown,
      "All safe?": .unknown, "¿Seguro?": .unknown, "help?": .help,
    ]
    for (text, meaning) in replies {
      #expect(TextReply(text) == meaning, "\(text)")
    }
  }

  @Test(arguments: [
    ("2027-01-10T20:59:59Z", nil), ("2027-01-10T21:00:00Z", "2027-01-11T06:00:00Z"),
    ("2027-01-11T05:59:30Z", "2027-01-11T06:00:00Z"), ("2027-01-11T06:00:00Z", nil),
    // The clocks go forward in this night, and back in the next.
    ("2027-03-27T22:00:00Z", "2027-03-28T05:00:00Z"), ("2027-10-30T21:00:00Z", "2027-10-31T06:00:00Z"),
  ])
  func `quiet hours end by the person's own clock`(now: String, end: String?) throws {
    let night = QuietHours(from: TimeOfDay(minute: 22 * 60), to: TimeOfDay(minute: 7 * 60))
    let madrid = try #require(NamedTimeZone(named: "Europe/Madrid"))
    #expect(night.end(after: try #require(Instant(rfc3339: now)), in: madrid)?.description == end)
  }
}
