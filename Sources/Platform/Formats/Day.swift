import TocsinSupport

/// A date in the calendar, from 1970 on.
package struct Day: Hashable, Sendable, CustomStringConvertible {
  /// 1970-01-01 was a Thursday.
  private static let firstWeekday = 3

  /// Days since 1970-01-01.
  let number: Int

  init(number: Int) { self.number = number }

  init(secondsSince1970 seconds: Int) { number = seconds / CalendarDate.secondsPerDay }

  /// The first of a month. Month 13 is January of the next year.
  package init(year: Int, month: Int) {
    let monthsAfterJanuary = month - 1
    let fullYear = year + monthsAfterJanuary / 12
    let monthOfYear = monthsAfterJanuary % 12 + 1
    let midnight = Instant(year: fullYear, month: monthOfYear, day: 1, hour: 0, minute: 0, second: 0) ?? .epoch
    self.init(secondsSince1970: Int(midnight.seconds))
  }

  /// Reads `2027-01-31`.
  package init?(_ text: String) {
    guard let midnight = Instant(rfc3339: text + "T00:00:00Z"), midnight > .epoch else { return nil }
    self.init(secondsSince1970: Int(midnight.seconds))
  }

  var secondsSince1970: Int { number * CalendarDate.secondsPerDay }
  var midnightInUTC: Instant { Instant.epoch + Double(secondsSince1970) }

  package var description: String { midnightInUTC.calendarDate.description }
  package var year: Int { midnightInUTC.calendarDate.year }
  package var month: Int { midnightInUTC.calendarDate.month }

  /// The day of the week, where 0 is Monday.
  package var weekday: Int {
    let remainder = (number + Self.firstWeekday) % 7
    return remainder < 0 ? remainder + 7 : remainder
  }

  package static func + (day: Day, days: Int) -> Day { Day(number: day.number + days) }
}
