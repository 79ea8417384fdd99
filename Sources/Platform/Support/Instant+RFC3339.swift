extension Instant: CustomStringConvertible {
  /// Reads `2027-01-01T09:00:00Z`, with any fraction and any offset.
  package init?(rfc3339 text: some StringProtocol) {
    var scanner = RFC3339Scanner(rest: text.bytes[...])
    guard let local = scanner.dateAndTime(),
      let fraction = scanner.fractionInMilliseconds(),
      let offset = scanner.offsetInMinutes(),
      scanner.rest.isEmpty
    else { return nil }
    let offsetInMilliseconds = offset * 60_000
    self.init(milliseconds: local.milliseconds + Int64(fraction - offsetInMilliseconds))
  }

  /// RFC 3339 in UTC, to the second.
  package var description: String { dateAndTime + "Z" }

  /// RFC 3339 in UTC, to the millisecond.
  package var precise: String { "\(dateAndTime).\(millisecondOfSecond.padded(to: 3))Z" }

  private var dateAndTime: String {
    let hour = secondOfDay / 3600
    let minute = secondOfDay / 60 % 60
    let second = secondOfDay % 60
    return "\(calendarDate.description)T\(hour.padded(to: 2)):\(minute.padded(to: 2)):\(second.padded(to: 2))"
  }
}

/// Takes the parts of an RFC 3339 time off the front of a text. Each method returns nil if its part is malformed.
///
/// `Date.ISO8601FormatStyle` cannot stand in for it: that accepts 30 February and text after the offset, and refuses a
/// space in place of the `T`.
private struct RFC3339Scanner {
  var rest: ArraySlice<UInt8>

  /// Reads `2027-01-01T09:00:00` as if it were in UTC.
  mutating func dateAndTime() -> Instant? {
    guard let year = number(digits: 4), skip(oneOf: "-"),
      let month = number(digits: 2), skip(oneOf: "-"),
      let day = number(digits: 2), skip(oneOf: "Tt "),
      let hour = number(digits: 2), skip(oneOf: ":"),
      let minute = number(digits: 2), skip(oneOf: ":"),
      let second = number(digits: 2)
    else { return nil }
    return Instant(year: year, month: month, day: day, hour: hour, minute: minute, second: second)
  }

  /// Reads `.25` as 250, and no fraction as 0. Digits after the third are dropped.
  mutating func fractionInMilliseconds() -> Int? {
    guard skip(oneOf: ".") else { return 0 }
    guard rest.first?.isDigit == true else { return nil }
    var milliseconds = 0
    var placeValue = 100
    while let digit = number(digits: 1) {
      milliseconds += digit * placeValue
      placeValue /= 10
    }
    return milliseconds
  }

  /// Reads `Z` or `+01:00`. East of UTC is positive.
  mutating func offsetInMinutes() -> Int? {
    if skip(oneOf: "Zz") { return 0 }
    let isWest = rest.first == UInt8(ascii: "-")
    guard skip(oneOf: "+-"),
      let hours = number(digits: 2), hours < 24, skip(oneOf: ":"),
      let minutes = number(digits: 2), minutes < 60
    else { return nil }
    let size = hours * 60 + minutes
    return isWest ? -size : size
  }

  private mutating func number(digits count: Int) -> Int? {
    let digits = rest.prefix(count)
    guard digits.count == count, digits.allSatisfy(\.isDigit) else { return nil }
    rest.removeFirst(count)
    var value = 0
    for digit in digits {
      value = value * 10 + Int(digit - UInt8(ascii: "0"))
    }
    return value
  }

  private mutating func skip(oneOf characters: String) -> Bool {
    guard let next = rest.first, characters.utf8.contains(next) else { return false }
    rest.removeFirst()
    return true
  }
}
