/// Parks a channel whose provider refuses everything, and lets one push through now and then to find the cure.
package struct Breaker {
  /// Seconds between two probes at most.
  private static let longestPause = 15.0

  /// Why the channel is parked. Nil while it works.
  package private(set) var reason: String?
  /// Whether a probe is on its way.
  package private(set) var isProbing = false
  /// The uptime at which the next probe may go.
  private var nextProbeAt = 0.0
  /// Seconds between probes. It is doubled before each use.
  private var pause = 0.5

  package init() {}

  package var isTripped: Bool { reason != nil }

  /// How many pushes may go at the uptime `now`.
  package func allowance(at now: Double) -> Int {
    guard isTripped else { return .max }
    return !isProbing && now >= nextProbeAt ? 1 : 0
  }

  /// Whether a push may go at the uptime `now`, or a probe is about to tell.
  package func isWorthWaitingFor(at now: Double) -> Bool {
    isProbing || allowance(at: now) > 0
  }

  package mutating func pushWasSent() {
    if isTripped { isProbing = true }
  }

  /// The answers that were already on their way when the breaker tripped do not lengthen the pause.
  package mutating func trip(_ reason: String, at now: Double) {
    if !isTripped || isProbing {
      pause = min(Self.longestPause, pause * 2)
      nextProbeAt = now + pause
    }
    self.reason = reason
    isProbing = false
  }

  /// The probe has ended without telling either way.
  package mutating func learnedNothing() {
    isProbing = false
  }

  package mutating func reset() {
    self = Breaker()
  }
}
