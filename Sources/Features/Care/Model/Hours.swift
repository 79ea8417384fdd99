import TocsinFormats
import TocsinSupport

/// When a zone counts or a journey takes place, on the person's own clock. A span that ends before it starts runs past midnight.
struct Hours: Equatable, Sendable {
  private enum Weekday: String, CaseIterable, Encodable {
    case mon, tue, wed, thu, fri, sat, sun
  }

  private let days: [Weekday]
  /// Minutes since midnight.
  private let from: Int
  private let to: Int

  init(_ field: Field) throws(Problem) {
    try field.only(["days", "from", "to"])
    days = try field["days"]?.list(limit: 7).map { day throws(Problem) in try day.choice() } ?? Weekday.allCases
    from = try TimeOfDay(field.required("from")).minute
    to = try TimeOfDay(field.required("to")).minute
    guard from != to else { throw field.refusal("starts when it ends. For the whole day, write 00:00 to 24:00.") }
  }

  func include(_ instant: Instant, in zone: NamedTimeZone) -> Bool {
    let (day, minute) = zone.local(instant)
    if from < to { return starts(on: day) && (from..<to).contains(minute) }
    if minute >= from { return starts(on: day) }
    return minute < to && starts(on: day + -1)
  }

  /// The length of one span.
  var minutes: Int { from < to ? to - from : to + TimeOfDay.minutesInDay - from }

  /// The spans that start from two days before an instant to a week after it, in order.
  func spans(around instant: Instant, in zone: NamedTimeZone) -> [Range<Instant>] {
    let today = zone.local(instant).day
    return (-2...7).map { today + $0 }.filter(starts).map { day in
      let start = Self.instant(ofMinute: from, on: day, in: zone)
      return start..<max(start, Self.instant(ofMinute: from + minutes, on: day, in: zone))
    }
  }

  private static func instant(ofMinute minute: Int, on day: Day, in zone: NamedTimeZone) -> Instant {
    let midnight = zone.start(of: day)
    let withoutChangeOfClocks = midnight + Double(minute) * Seconds.minute
    return withoutChangeOfClocks + Double(zone.offset(at: midnight) - zone.offset(at: withoutChangeOfClocks))
  }

  private func starts(on day: Day) -> Bool {
    days.contains(Weekday.allCases[day.weekday])
  }
}

/// It is answered and stored in the form that `init` reads.
extension Hours: Encodable {
  private struct Members: Encodable {
    let days: [Weekday]
    let from: String
    let to: String
  }

  func encode(to encoder: any Encoder) throws {
    let members = Members(days: days, from: TimeOfDay(minute: from).description, to: TimeOfDay(minute: to).description)
    try members.encode(to: encoder)
  }
}
