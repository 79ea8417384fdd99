import TocsinSupport

extension Instant {
  /// A count of seconds since 1970 must be below this, which falls shortly before the year 10,000.
  private static let epochSecondsLimit = 2.5e11

  /// Reads RFC 3339 and RFC 822 as other programs write them. A time with no zone is taken as UTC.
  package init?(lenient text: String) {
    let text = text.trimmed
    guard let instant = Self.looseRFC3339(text) ?? RFC822.instant(from: text) else { return nil }
    self = instant
  }

  /// From a count since 1970, if that is a time before the year 10,000.
  package init?(epochSeconds: Double) {
    guard (0..<Self.epochSecondsLimit).contains(epochSeconds) else { return nil }
    self = .epoch + epochSeconds
  }

  /// The offset may be missing, may follow a space, and may lack its colon.
  private static func looseRFC3339(_ text: String) -> Instant? {
    if let instant = Instant(rfc3339: text) { return instant }
    let withPlainOffset = text.replacing(/\s?(?<hours>[+-]\d\d):?(?<minutes>\d\d)$/) { offset in
      "\(offset.hours):\(offset.minutes)"
    }
    return Instant(rfc3339: withPlainOffset) ?? Instant(rfc3339: text + "Z")
  }
}

/// Reads times such as `Fri, 01 Jan 2027 09:00:00 +0100`.
///
/// `Date.HTTPFormatStyle` knows only GMT and one spelling. Feeds also write offsets, American zones, whole names of
/// months, years of two digits and times without seconds.
private enum RFC822 {
  private static let months = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]

  /// The offsets are written as in a date, with two digits of hours and two of minutes.
  private static let namedZones: [String: Int] = [
    "est": -500, "edt": -400, "cst": -600, "cdt": -500, "mst": -700, "mdt": -600, "pst": -800, "pdt": -700,
  ]
  private static let largestOffset = 2400

  static func instant(from text: String) -> Instant? {
    let allWords = text.split { " ,:".contains($0) }
    // The weekday is whatever stands before the first number.
    var words = allWords.drop { Int($0) == nil }.map { $0.lowercased() }[...]
    func nextNumber() -> Int? { words.popFirst().flatMap { Int($0) } }

    guard let day = nextNumber(),
      let month = words.popFirst().flatMap(monthNumber),
      let writtenYear = nextNumber(),
      let hour = nextNumber(),
      let minute = nextNumber()
    else { return nil }
    var second = 0
    // An offset is a number too, but it starts with a sign.
    if let word = words.first, word.first?.isNumber == true, let number = Int(word) {
      second = number
      words.removeFirst()
    }
    let year = (0..<100).contains(writtenYear) ? writtenYear + 2000 : writtenYear
    guard let local = Instant(year: year, month: month, day: day, hour: hour, minute: minute, second: second) else {
      return nil
    }
    return local - Double(secondsEast(ofZone: words.joined()))
  }

  private static func monthNumber(of word: String) -> Int? {
    guard let index = months.firstIndex(where: word.hasPrefix) else { return nil }
    return index + 1
  }

  /// An unknown zone counts as UTC.
  private static func secondsEast(ofZone zone: String) -> Int {
    let written = Int(zone) ?? namedZones[zone] ?? 0
    let offset = written.clamped(to: -largestOffset...largestOffset)
    let hours = offset / 100
    let minutes = offset % 100
    return (hours * 60 + minutes) * 60
  }
}
