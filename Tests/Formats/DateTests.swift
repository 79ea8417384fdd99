@Suite struct DateTests {
  @Test func `a time may have any offset and any fraction`() {
    #expect(Instant(rfc3339: "2027-01-01T00:30:00.25+01:00")?.precise == "2026-12-31T23:30:00.250Z")
    #expect(Instant(rfc3339: "2027-01-01 00:30:00.9999z")?.precise == "2027-01-01T00:30:00.999Z")
  }

  @Test(arguments: [
    "2027-02-29T00:00:00Z", "2100-02-29T00:00:00Z", "1500-02-29T00:00:00Z", "2027-04-31T00:00:00Z",
    "0000-01-01T00:00:00Z", "2027-01-01T24:00:00Z", "2027-01-01T00:00:00", "2027-01-01T00:00:00Zx",
    "2027-01-01T00:00:00.Z", "2027-01-01T00:00:00+24:00",
  ])
  func `a time that does not exist or is malformed is refused`(text: String) {
    #expect(Instant(rfc3339: text) == nil)
  }

  @Test(arguments: [
    "0001-01-01T00:00:00Z", "1582-10-10T12:00:00Z", "1969-12-31T23:59:59Z", "2000-02-29T00:00:00Z",
    "9999-12-31T23:59:59Z",
  ])
  func `a time of any year is printed as it was read`(text: String) {
    #expect(Instant(rfc3339: text)?.description == text)
  }

  @Test func `years before 1582 are counted by the Gregorian calendar`() {
    #expect(Instant(rfc3339: "0001-01-01T00:00:00Z")?.seconds == -62_135_596_800)
  }

  @Test func `a leap second is the start of the next minute`() {
    #expect(Instant(rfc3339: "2016-12-31T23:59:60Z")?.description == "2017-01-01T00:00:00Z")
  }

  @Test(arguments: [
    "Fri, 01 Jan 2027 09:00:00 GMT", "1 January 27 04:00 EST", "Fri, 01 Jan 2027 10:30 +0130", "2027-01-01T09:00:00",
    "2027-01-01 10:00:00 +0100",
  ])
  func `a time is read as feeds write it`(text: String) {
    #expect(Instant(lenient: text)?.description == "2027-01-01T09:00:00Z")
  }

  @Test func `days carry over into the next month and year`() throws {
    let leapDay = try #require(Day("2028-02-29"))
    #expect((leapDay + 1).description == "2028-03-01")
    #expect(Day(year: 2027, month: 13).description == "2028-01-01")
  }
}
