import TocsinSupport

/// A time on the clock, from 00:00 to 24:00.
package struct TimeOfDay: Equatable, Sendable, CustomStringConvertible {
  package static let minutesInDay = 1440

  /// Minutes since midnight.
  package let minute: Int

  package init(minute: Int) {
    self.minute = minute
  }

  package init(_ field: Field) throws(Problem) {
    guard let parts = try field.string(limit: 5).cut(at: ":"), let hour = UInt(parts.before),
      let minute = UInt(parts.after), minute < 60, hour * 60 + minute <= Self.minutesInDay
    else { throw field.refusal("must be a time of day, such as 08:30.") }
    self.minute = Int(hour * 60 + minute)
  }

  package var description: String { "\((minute / 60).padded(to: 2)):\((minute % 60).padded(to: 2))" }
}
