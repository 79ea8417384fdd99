import TocsinSupport

/// A zone of the system's time zone database, such as `Europe/Madrid`.
package struct NamedTimeZone: Sendable {
  private struct Rule {
    let month: Int, week: Int, weekday: Int, second: Int
  }

  private static let loaded = Mutex<[String: NamedTimeZone]>([:])

  package static let utc = NamedTimeZone(name: "UTC")

  package let name: String
  private var changes: [(at: Int64, offset: Int)] = []
  /// What holds after the last change.
  private var standard = 0
  private var summer: (offset: Int, start: Rule, end: Rule)?

  private init(name: String) { self.name = name }

  package init?(named name: String) {
    guard name.utf8.allSatisfy({ $0.isLetter || $0.isDigit || "/_+-".utf8.contains($0) }) else { return nil }
    guard let known = name == "UTC" ? .utc : Self.loaded.withLock({ $0[name] }) ?? Self(file: name) else { return nil }
    Self.loaded.withLock { if $0.count < 1000 { $0[name] = known } }
    self = known
  }

  /// Reads TZif (RFC 8536): the second, 64-bit block and the footer.
  private init?(file name: String) {
    guard let bytes = try? File.contents(of: "/usr/share/zoneinfo/" + name), bytes.starts(with: "TZif".utf8) else {
      return nil
    }
    func number<Value: FixedWidthInteger>(_ at: Int, _: Value.Type) -> Int {
      Int(Value(bigEndianBytes: bytes.dropFirst(at).prefix(Value.bitWidth / 8)))
    }
    let sizes = (0..<6).map { number(20 + $0 * 4, UInt32.self) }
    let start = 44 + zip(sizes, [1, 1, 8, 5, 6, 1]).reduce(0) { $0 + $1.0 * $1.1 }
    let (count, times) = (min(10_000, number(start + 32, UInt32.self)), start + 44)
    self.init(name: name)
    changes = (0..<count).map { index in
      let type = number(times + count * 8 + index, UInt8.self)
      return (Int64(number(times + index * 8, Int64.self)), number(times + count * 9 + type * 6, Int32.self))
    }
    read(footer: bytes.split(separator: 10).last?.text ?? "")
  }

  /// Such as `CET-1CEST,M3.5.0,M10.5.0/3`, where offsets count westwards.
  private mutating func read(footer: String) {
    func seconds(_ text: some StringProtocol) -> Int {
      let size = zip(text.split(separator: ":"), [3600, 60, 1]).reduce(0) { $0 + abs(Int($1.0) ?? 0) * $1.1 }
      return text.hasPrefix("-") ? -size : size
    }
    func rule(_ text: Substring) -> Rule? {
      let (date, time) = text.cut(at: "/") ?? (String(text), "2")
      let parts = date.dropFirst().split(separator: ".").compactMap { Int($0) }
      return parts.count == 3 ? Rule(month: parts[0], week: parts[1], weekday: parts[2], second: seconds(time)) : nil
    }
    let fields = footer.replacing(/<[^>]*>/, with: "X").split(separator: ",")
    let offsets = fields.first?.split(whereSeparator: \.isLetter).map { -seconds($0) } ?? []
    standard = offsets.first ?? changes.last?.offset ?? 0
    guard fields.count == 3, let start = rule(fields[1]), let end = rule(fields[2]) else { return }
    summer = (offsets.dropFirst().first ?? standard + 3600, start, end)
  }

  /// Seconds east of UTC.
  package func offset(at instant: Instant) -> Int {
    if let last = changes.last, instant.seconds < last.at {
      return changes.last { $0.at <= instant.seconds }?.offset ?? standard
    }
    guard let summer else { return standard }
    func moment(_ rule: Rule, offset: Int) -> Int {
      let first = Day(year: Day(number: Int(instant.seconds) / 86400).year, month: rule.month)
      var day = first + (rule.weekday - first.weekday - 1 + 14) % 7 + (rule.week - 1) * 7
      if day.month != rule.month { day = day + -7 }
      return day.number * 86400 + rule.second - offset
    }
    let (start, end, now) = (
      moment(summer.start, offset: standard), moment(summer.end, offset: summer.offset), Int(instant.seconds)
    )
    return (start < end ? now >= start && now < end : now >= start || now < end) ? summer.offset : standard
  }

  package func local(_ instant: Instant) -> (day: Day, minute: Int) {
    let seconds = Int(instant.seconds) + offset(at: instant)
    return (Day(number: seconds / 86400), seconds % 86400 / 60)
  }

  package func start(of day: Day) -> Instant {
    let midnight = Instant.epoch + Double(day.number * 86400)
    let guesses = [-86400.0, 86400].map { midnight - Double(offset(at: midnight + $0)) }
    return guesses.filter { local($0).day == day }.min() ?? guesses[0]
  }
}

/// A date in the calendar, from 1970 on.
package struct Day: Hashable, Sendable, CustomStringConvertible {
  /// Days since 1970-01-01.
  let number: Int

  init(number: Int) { self.number = number }

  /// The first of a month. Month 13 is January of the next year.
  package init(year: Int, month: Int) {
    let first = Instant(
      year: year + (month - 1) / 12, month: (month - 1) % 12 + 1, day: 1, hour: 0, minute: 0, second: 0)
    number = Int(first?.seconds ?? 0) / 86400
  }

  /// Reads `2027-01-31`.
  package init?(_ text: String) {
    guard let instant = Instant(rfc3339: text + "T00:00:00Z"), instant > .epoch else { return nil }
    number = Int(instant.seconds) / 86400
  }

  package var description: String { String((Instant.epoch + Double(number * 86400)).description.prefix(10)) }
  package var year: Int { Int(description.prefix(4)) ?? 0 }
  package var month: Int { Int(description.dropFirst(5).prefix(2)) ?? 0 }
  /// 0 is Monday.
  package var weekday: Int { ((number + 3) % 7 + 7) % 7 }

  package static func + (day: Day, days: Int) -> Day { Day(number: day.number + days) }
}
