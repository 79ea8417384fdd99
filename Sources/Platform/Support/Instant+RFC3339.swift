import Glibc

extension Instant: CustomStringConvertible {
  /// Fails for a date that the calendar does not have, such as 30 February.
  package init?(year: Int, month: Int, day: Int, hour: Int, minute: Int, second: Int) {
    guard (1...9999).contains(year), (1...12).contains(month), (1...31).contains(day), (0...23).contains(hour),
      (0...59).contains(minute), (0...60).contains(second)
    else { return nil }
    var parts = tm()
    (parts.tm_year, parts.tm_mon, parts.tm_mday) = (Int32(year - 1900), Int32(month - 1), Int32(day))
    (parts.tm_hour, parts.tm_min) = (Int32(hour), Int32(minute))
    let start = timegm(&parts)
    guard parts.tm_mday == day else { return nil }
    self.init(milliseconds: Int64(start + second) * 1000)
  }

  /// Reads `2027-01-01T09:00:00Z`, with any fraction and any offset.
  package init?(rfc3339 text: some StringProtocol) {
    var rest = Array(text.utf8)[...]
    func number(_ digits: Int, then separators: String = "") -> Int? {
      guard rest.count >= digits, rest.prefix(digits).allSatisfy(\.isDigit) else { return nil }
      let value = rest.prefix(digits).reduce(0) { $0 * 10 + Int($1 - 48) }
      rest.removeFirst(digits)
      return separators.isEmpty || rest.popFirst().map(separators.utf8.contains) == true ? value : nil
    }
    guard let year = number(4, then: "-"), let month = number(2, then: "-"), let day = number(2, then: "Tt "),
      let hour = number(2, then: ":"), let minute = number(2, then: ":"), let second = number(2),
      let local = Instant(year: year, month: month, day: day, hour: hour, minute: minute, second: second)
    else { return nil }
    var fraction = 0
    if rest.first == UInt8(ascii: ".") {
      let digits = rest.dropFirst().prefix(while: \.isDigit)
      guard !digits.isEmpty else { return nil }
      fraction = (Array(digits) + [48, 48]).prefix(3).reduce(0) { $0 * 10 + Int($1 - 48) }
      rest.removeFirst(digits.count + 1)
    }
    var offset = 0
    switch rest.popFirst().map(Unicode.Scalar.init) {
    case "Z", "z": break
    case let sign? where sign == "+" || sign == "-":
      guard let hours = number(2, then: ":"), let minutes = number(2), hours < 24, minutes < 60 else { return nil }
      offset = (hours * 60 + minutes) * (sign == "-" ? -60_000 : 60_000)
    default: return nil
    }
    guard rest.isEmpty else { return nil }
    self.init(milliseconds: local.milliseconds + Int64(fraction - offset))
  }

  /// RFC 3339 in UTC, to the second.
  package var description: String { dateAndTime + "Z" }

  /// RFC 3339 in UTC, to the millisecond.
  package var precise: String { "\(dateAndTime).\(millisecondOfSecond.padded(to: 3))Z" }

  private var dateAndTime: String {
    var (time, parts) = (time_t(seconds), tm())
    gmtime_r(&time, &parts)
    let date =
      "\((parts.tm_year + 1900).padded(to: 4))-\((parts.tm_mon + 1).padded(to: 2))-\(parts.tm_mday.padded(to: 2))"
    return "\(date)T\(parts.tm_hour.padded(to: 2)):\(parts.tm_min.padded(to: 2)):\(parts.tm_sec.padded(to: 2))"
  }
}
