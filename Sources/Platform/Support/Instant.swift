/// A moment on the wall clock, to the millisecond. Spans between instants are seconds.
package struct Instant: Hashable, Comparable, Sendable {
  /// Milliseconds since 1970-01-01T00:00:00Z.
  package var milliseconds: Int64

  package init(milliseconds: Int64) { self.milliseconds = milliseconds }

  /// A time that was read back from storage. One that is far outside the calendar is moved to its edge.
  package init(stored milliseconds: some BinaryInteger) {
    self.milliseconds = Int64(clamping: milliseconds).clamped(to: -Self.furthest...Self.furthest)
  }

  /// The end of the year 9999, in milliseconds.
  private static let furthest: Int64 = 253_402_300_799_999

  /// A span is cut to this many milliseconds. That is longer than the calendar, and too short for a sum to overflow.
  private static let longestSpan = 1e15

  package static let epoch = Instant(milliseconds: 0)

  /// Whole seconds since 1970.
  package var seconds: Int64 { (milliseconds - Int64(millisecondOfSecond)) / 1000 }

  /// The milliseconds since the whole second, from 0 to 999 even before 1970.
  var millisecondOfSecond: Int {
    let remainder = Int(milliseconds % 1000)
    return remainder < 0 ? remainder + 1000 : remainder
  }

  package static func < (left: Instant, right: Instant) -> Bool { left.milliseconds < right.milliseconds }

  package static func + (instant: Instant, seconds: Double) -> Instant {
    let start = Instant(stored: instant.milliseconds)
    guard !seconds.isNaN else { return start }
    let span = (seconds * 1000).rounded().clamped(to: -longestSpan...longestSpan)
    return Instant(stored: start.milliseconds + Int64(span))
  }

  package static func - (instant: Instant, seconds: Double) -> Instant { instant + -seconds }

  package func seconds(since earlier: Instant) -> Double {
    (Double(milliseconds) - Double(earlier.milliseconds)) / 1000
  }
}
