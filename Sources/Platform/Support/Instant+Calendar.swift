extension Instant {
  /// A time in UTC. It fails for a date that the calendar does not have, such as 30 February. A leap second, 60, is
  /// read as the start of the next minute.
  package init?(year: Int, month: Int, day: Int, hour: Int, minute: Int, second: Int) {
    guard (0...23).contains(hour), (0...59).contains(minute), (0...60).contains(second) else { return nil }
    guard let days = CalendarDate(year: year, month: month, day: day).daysSince1970 else { return nil }
    let minuteOfDay = hour * 60 + minute
    let secondOfDay = minuteOfDay * 60 + second
    let seconds = days * CalendarDate.secondsPerDay + secondOfDay
    self.init(milliseconds: Int64(seconds) * 1000)
  }

  /// The date in UTC.
  package var calendarDate: CalendarDate { CalendarDate(daysSince1970: daysSince1970) }

  /// The seconds since midnight in UTC.
  var secondOfDay: Int { Int(seconds) - daysSince1970 * CalendarDate.secondsPerDay }

  private var daysSince1970: Int { Int(seconds).dividedRoundingDown(by: CalendarDate.secondsPerDay) }
}
