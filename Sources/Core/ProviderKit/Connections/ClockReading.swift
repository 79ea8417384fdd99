import TocsinSupport

/// One moment by both clocks. The wall clock can be set back, and the uptime stands still while a machine sleeps.
package struct ClockReading: Sendable {
  private let wall: Instant
  private let uptime: Double

  package init(_ clock: any TimeSource) {
    wall = clock.now
    uptime = clock.uptime
  }

  /// The seconds since an earlier reading, by the clock that has gone further.
  package func seconds(since earlier: ClockReading) -> Double {
    max(wall.seconds(since: earlier.wall), uptime - earlier.uptime)
  }
}
