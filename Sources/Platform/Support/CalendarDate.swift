import FoundationEssentials

/// A year, a month and a day of the Gregorian calendar, which RFC 3339 also applies to the years before it was adopted.
package struct CalendarDate: Equatable, Sendable, CustomStringConvertible {
  package static let secondsPerDay = 86400

  private static let calendar: Calendar = {
    var calendar = Calendar(identifier: .gregorian)
    calendar.timeZone = .gmt
    return calendar
  }()

  // `Calendar` follows the Julian calendar before October 1582. The Gregorian one repeats every 400 years, so a date is
  // moved by whole cycles to a later year before `Calendar` sees it, and the answer is moved back.
  private static let yearsPerCycle = 400
  private static let daysPerCycle = 146_097
  /// This many cycles take the year 1 to 2001.
  private static let cyclesPastJulianYears = 5

  private struct Conversion {
    let daysSince1970: Int
    let date: CalendarDate
  }

  /// Every request prints times, nearly all of them today's, and `Calendar` takes half a microsecond for each. So its
  /// latest answer is kept.
  private static let latestConversion = Mutex<Conversion?>(nil)

  package let year: Int
  /// January is 1.
  package let month: Int
  package let day: Int

  init(year: Int, month: Int, day: Int) {
    self.year = year
    self.month = month
    self.day = day
  }

  init(daysSince1970 days: Int) {
    let latest = Self.latestConversion.withLock { $0 }
    if let latest, latest.daysSince1970 == days {
      self = latest.date
      return
    }
    let date = Self.convert(daysSince1970: days)
    Self.latestConversion.withLock { $0 = Conversion(daysSince1970: days, date: date) }
    self = date
  }

  private static func convert(daysSince1970 days: Int) -> CalendarDate {
    let cycles = days.dividedRoundingDown(by: daysPerCycle)
    let dayOfCycle = days - cycles * daysPerCycle
    let midnight = Date(timeIntervalSince1970: Double(dayOfCycle * secondsPerDay))
    let parts = calendar.dateComponents([.year, .month, .day], from: midnight)
    let year = (parts.year ?? 0) + cycles * yearsPerCycle
    return CalendarDate(year: year, month: parts.month ?? 0, day: parts.day ?? 0)
  }

  /// The days since 1970-01-01, or nil for a date that does not exist or lies outside the years 1 to 9999.
  var daysSince1970: Int? {
    guard (1...9999).contains(year), (1...12).contains(month), (1...31).contains(day) else { return nil }
    let laterYear = year + Self.cyclesPastJulianYears * Self.yearsPerCycle
    guard let midnight = Self.calendar.date(from: DateComponents(year: laterYear, month: month, day: day)) else {
      return nil
    }
    let laterDays = Int(midnight.timeIntervalSince1970) / Self.secondsPerDay
    let days = laterDays - Self.cyclesPastJulianYears * Self.daysPerCycle
    // `Calendar` reads 30 February as a day in March.
    let isInEveryMonth = day <= 28
    guard isInEveryMonth || CalendarDate(daysSince1970: days) == self else { return nil }
    return days
  }

  /// The date in the form `2027-01-31`.
  package var description: String { "\(year.padded(to: 4))-\(month.padded(to: 2))-\(day.padded(to: 2))" }
}

extension Int {
  /// The quotient by a positive divisor, rounded down where `/` would round towards zero.
  func dividedRoundingDown(by divisor: Int) -> Int {
    let quotient = self / divisor
    return self % divisor < 0 ? quotient - 1 : quotient
  }
}
