import Glibc

/// The source of time. Tests pass one that they move by hand.
package protocol TimeSource: Sendable {
  /// The wall clock, which can jump either way. Stored times use it.
  var now: Instant { get }
  /// Seconds on a clock that never jumps. Timeouts use it.
  var uptime: Double { get }
  /// Returns once `seconds` have passed on this clock, and throws if the task is cancelled.
  func sleep(for seconds: Double) async throws
}

/// The machine's own clocks.
package struct SystemClock: TimeSource {
  package init() {}

  package func sleep(for seconds: Double) async throws {
    try await Task.sleep(for: .seconds(seconds))
  }

  package var now: Instant {
    var time = timespec()
    clock_gettime(CLOCK_REALTIME, &time)
    return Instant(milliseconds: Int64(time.tv_sec) * 1000 + Int64(time.tv_nsec) / 1_000_000)
  }

  package var uptime: Double {
    var time = timespec()
    clock_gettime(CLOCK_MONOTONIC, &time)
    return Double(time.tv_sec) + Double(time.tv_nsec) / 1e9
  }
}
