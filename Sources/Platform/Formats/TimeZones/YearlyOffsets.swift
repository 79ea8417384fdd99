import TocsinSupport

/// A zone's offsets after its last listed transition: standard time, and perhaps summer time for part of each year.
struct YearlyOffsets: Sendable {
  private struct SummerTime {
    let offset: Int
    let start: ClockChange
    let end: ClockChange
  }

  /// Summer time is this many seconds ahead of standard time, unless the footer says otherwise.
  private static let usualSummerShift = 3600

  static let utc = YearlyOffsets(footer: "", fallback: 0)

  /// Seconds east of UTC.
  let standard: Int
  private var summer: SummerTime?

  /// Reads the footer of a TZif file, such as `CET-1CEST,M3.5.0,M10.5.0/3`, in which offsets count westwards.
  /// - Parameter fallback: The standard offset if the footer gives none.
  init(footer: String, fallback: Int) {
    // A name in angle brackets, such as <+03>, would be taken for an offset.
    let fields = footer.replacing(/<[^>]*>/, with: "X").split(separator: ",")
    let writtenOffsets = fields.first?.split(whereSeparator: \.isLetter) ?? []
    let offsets = writtenOffsets.map { -seconds(in: $0) }
    standard = offsets.first ?? fallback
    guard fields.count == 3, let start = ClockChange(fields[1]), let end = ClockChange(fields[2]) else { return }
    let summerOffset = offsets.dropFirst().first ?? standard + Self.usualSummerShift
    summer = SummerTime(offset: summerOffset, start: start, end: end)
  }

  /// Seconds east of UTC.
  func offset(at instant: Instant) -> Int {
    guard let summer else { return standard }
    let now = Int(instant.seconds)
    let year = Day(secondsSince1970: now).year
    let start = summer.start.localSeconds(in: year) - standard
    let end = summer.end.localSeconds(in: year) - summer.offset
    let hasStarted = now >= start
    let hasEnded = now >= end
    // South of the equator, one summer ends early in the year and the next starts late in it.
    let isSummer = start < end ? hasStarted && !hasEnded : hasStarted || !hasEnded
    return isSummer ? summer.offset : standard
  }
}

/// When the clocks change each year. `M10.5.0/3` is the last Sunday of October, at three o'clock.
private struct ClockChange {
  private static let usualTime = "2"

  private let month: Int
  /// The week counts from 1, and 5 means the last.
  private let week: Int
  /// The day of the week, where 0 is Sunday.
  private let weekday: Int
  private let secondOfDay: Int

  init?(_ text: Substring) {
    let parts = text.cut(at: "/")
    let date = parts?.before ?? String(text)
    let numbers = date.dropFirst().split(separator: ".").compactMap { Int($0) }
    guard numbers.count == 3 else { return nil }
    month = numbers[0]
    week = numbers[1]
    weekday = numbers[2]
    secondOfDay = seconds(in: parts?.after ?? Self.usualTime)
  }

  /// The time of the change, in seconds since 1970 on the local clock.
  func localSeconds(in year: Int) -> Int {
    let firstOfMonth = Day(year: year, month: month)
    let firstWeekdayFromSunday = (firstOfMonth.weekday + 1) % 7
    let daysToWeekday = (weekday - firstWeekdayFromSunday + 7) % 7
    let daysToWeek = (week - 1) * 7
    var day = firstOfMonth + (daysToWeekday + daysToWeek)
    if day.month != month { day = Day(number: day.number - 7) }
    return day.secondsSince1970 + secondOfDay
  }
}

/// Reads hours with optional minutes and seconds, such as `-3:30`.
private func seconds(in text: some StringProtocol) -> Int {
  var total = 0
  for (part, secondsEach) in zip(text.split(separator: ":"), [3600, 60, 1]) {
    total += abs(Int(part) ?? 0) * secondsEach
  }
  return text.hasPrefix("-") ? -total : total
}
