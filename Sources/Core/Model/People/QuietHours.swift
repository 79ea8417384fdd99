import TocsinFormats
import TocsinSupport

/// The part of each day in which a person wants only what is urgent. If it ends before it starts, it runs past midnight.
package struct QuietHours: Equatable, Sendable {
  package let from: TimeOfDay
  package let to: TimeOfDay

  package init(from: TimeOfDay, to: TimeOfDay) {
    self.from = from
    self.to = to
  }

  /// When they end. Nil if it is not quiet at `now`.
  package func end(after now: Instant, in zone: NamedTimeZone) -> Instant? {
    let minute = zone.local(now).minute
    let minutesLeft = Self.minutes(from: minute, to: to.minute)
    guard minutesLeft > 0, minutesLeft <= Self.minutes(from: from.minute, to: to.minute) else { return nil }
    let startOfMinute = Instant(milliseconds: now.seconds / 60 * 60_000)
    let byPresentOffset = startOfMinute + Double(60 * minutesLeft)
    // The clocks may change in the night.
    let shift = zone.offset(at: byPresentOffset) - zone.offset(at: now)
    return max(now, byPresentOffset - Double(shift))
  }

  package var isEmpty: Bool { Self.minutes(from: from.minute, to: to.minute) == 0 }

  private static func minutes(from start: Int, to end: Int) -> Int {
    (end - start + TimeOfDay.minutesInDay) % TimeOfDay.minutesInDay
  }
}
