import TocsinFormats
import TocsinSupport

/// When a zone counts, on the person's own clock. A span that ends before it starts runs past midnight.
struct Hours: Sendable {
  private enum Weekday: String, CaseIterable, Encodable {
    case mon, tue, wed, thu, fri, sat, sun
  }

  private static let minutesInDay: UInt = 1440

  private let days: [Weekday]
  /// Minutes since midnight.
  private let from: Int
  private let to: Int

  init(_ field: Field) throws(Problem) {
    try field.only(["days", "from", "to"])
    days = try field["days"]?.list(limit: 7).map { day throws(Problem) in try day.choice() } ?? Weekday.allCases
    from = try Self.minuteOfDay(field.required("from"))
    to = try Self.minuteOfDay(field.required("to"))
    guard from != to else { throw field.refusal("starts when it ends. For the whole day, write 00:00 to 24:00.") }
  }

  func include(_ instant: Instant, in zone: NamedTimeZone) -> Bool {
    let (day, minute) = zone.local(instant)
    if from < to { return starts(on: day) && (from..<to).contains(minute) }
    if minute >= from { return starts(on: day) }
    return minute < to && starts(on: day + -1)
  }

  private func starts(on day: Day) -> Bool {
    days.contains(Weekday.allCases[day.weekday])
  }

  private static func minuteOfDay(_ field: Field) throws(Problem) -> Int {
    guard let parts = try field.string(limit: 5).cut(at: ":"), let hour = UInt(parts.before),
      let minute = UInt(parts.after), minute < 60, hour * 60 + minute <= minutesInDay
    else { throw field.refusal("must be a time of day, such as 08:30.") }
    return Int(hour * 60 + minute)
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
    try Members(days: days, from: Self.clockTime(from), to: Self.clockTime(to)).encode(to: encoder)
  }

  private static func clockTime(_ minute: Int) -> String {
    "\((minute / 60).padded(to: 2)):\((minute % 60).padded(to: 2))"
  }
}
