import TocsinFormats
import TocsinGeo
import TocsinSupport

struct SafeZone: Sendable {
  var id: Int64 = 0
  var name: String
  var area: Area
  var hours: Hours?
}

/// When a zone counts, on the person's own clock. A span that ends before it starts runs past midnight.
struct Hours: Sendable, JSONRepresentable {
  private enum Weekday: String, CaseIterable, JSONRepresentable { case mon, tue, wed, thu, fri, sat, sun }

  private let days: [Weekday]
  private let from: Int, to: Int

  init(_ field: Field) throws(Problem) {
    try field.only(["days", "from", "to"])
    func minute(_ name: String) throws(Problem) -> Int {
      let time = try field.required(name)
      guard let (hours, minutes) = try time.string(limit: 5).cut(at: ":"), let hour = UInt(hours),
        let minute = UInt(minutes),
        minute < 60, hour * 60 + minute <= 1440
      else { throw time.refusal("must be a time of day, such as 08:30.") }
      return Int(hour * 60 + minute)
    }
    days = try field["days"]?.list(limit: 7).map { day throws(Problem) in try day.choice() } ?? Weekday.allCases
    (from, to) = try (minute("from"), minute("to"))
    guard from != to else { throw field.refusal("starts when it ends. For the whole day, write 00:00 to 24:00.") }
  }

  func include(_ instant: Instant, in zone: NamedTimeZone) -> Bool {
    let (day, minute) = zone.local(instant)
    func starts(on day: Day) -> Bool { days.contains(Weekday.allCases[day.weekday]) }
    return from < to
      ? starts(on: day) && (from..<to).contains(minute)
      : (starts(on: day) && minute >= from) || (starts(on: day + -1) && minute < to)
  }

  var json: JSON {
    func text(_ minute: Int) -> String { "\((minute / 60).padded(to: 2)):\((minute % 60).padded(to: 2))" }
    return ["days": days, "from": text(from), "to": text(to)]
  }
}
