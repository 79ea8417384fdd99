import TocsinFormats
import TocsinSupport

/// When a zone counts, on the person's own clock. A span that ends before it starts runs past midnight.
struct Hours: Sendable {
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
