/// The machine's clock plus what a test adds. A frozen one moves only by that.
final class TestClock: TimeSource {
  /// The seconds that a test has added.
  private struct Offsets {
    var wall = 0.0
    var uptime = 0.0
  }

  private static let frozenTime = Instant(milliseconds: 1_800_000_000_000)
  private static let frozenUptime = 1000.0
  /// Seconds after which a sleeper looks whether the test has moved the clock.
  private static let longestNap = 0.01

  private let offsets = Shared(Offsets())
  private let isFrozen: Bool

  init(isFrozen: Bool = false) { self.isFrozen = isFrozen }

  var now: Instant {
    let base = isFrozen ? Self.frozenTime : SystemClock().now
    return base + offsets.value.wall
  }

  var uptime: Double {
    let base = isFrozen ? Self.frozenUptime : SystemClock().uptime
    return base + offsets.value.uptime
  }

  /// Ends early when the test moves either clock past its end.
  func sleep(for seconds: Double) async throws {
    let wallEnd = now + seconds
    let uptimeEnd = uptime + seconds
    while now < wallEnd, uptime < uptimeEnd {
      try await Task.sleep(for: .seconds(min(seconds, Self.longestNap)))
    }
  }

  func advance(by seconds: Double) {
    offsets.change { offsets in
      offsets.wall += seconds
      offsets.uptime += seconds
    }
  }

  /// Sets only the wall clock, so that no connection times out.
  func jump(by seconds: Double) { offsets.change { $0.wall += seconds } }
}

/// The seconds that a test waits for anything, which is ample on a busy machine.
#if SANITIZER
  let patience = 300.0
#else
  let patience = 90.0
#endif

/// The size of a crowd of devices in a test. A sanitizer makes each push so slow that the provider's answers to a whole
/// crowd would come after the gateway's time limit, so under one the crowd is a tenth.
func crowd(of devices: Int) -> Int {
  #if SANITIZER
    devices / 10
  #else
    devices
  #endif
}

/// Waits until `condition` holds. With `hurrying`, that clock runs about twenty times as fast meanwhile.
func until(
  hurrying clock: TestClock? = nil, sourceLocation: SourceLocation = #_sourceLocation,
  _ condition: () async throws -> Bool
) async throws {
  let deadline = SystemClock().uptime + patience
  while try await !condition() {
    try #require(SystemClock().uptime < deadline, "It never happened", sourceLocation: sourceLocation)
    try await Task.sleep(for: .milliseconds(10))
    clock?.advance(by: 0.2)
  }
}
