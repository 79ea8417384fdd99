/// A moment on the wall clock, to the millisecond. Spans between instants are seconds.
package struct Instant: Hashable, Comparable, Sendable {
  /// Milliseconds since 1970-01-01T00:00:00Z.
  package var milliseconds: Int64

  package init(milliseconds: Int64) { self.milliseconds = milliseconds }

  package static let epoch = Instant(milliseconds: 0)

  /// Whole seconds since 1970.
  package var seconds: Int64 { (milliseconds - Int64(millisecondOfSecond)) / 1000 }

  var millisecondOfSecond: Int { Int((milliseconds % 1000 + 1000) % 1000) }

  package static func < (left: Instant, right: Instant) -> Bool { left.milliseconds < right.milliseconds }

  package static func + (instant: Instant, seconds: Double) -> Instant {
    Instant(milliseconds: instant.milliseconds + Int64((seconds * 1000).rounded()))
  }

  package static func - (instant: Instant, seconds: Double) -> Instant { instant + -seconds }

  package func seconds(since earlier: Instant) -> Double { Double(milliseconds - earlier.milliseconds) / 1000 }
}
