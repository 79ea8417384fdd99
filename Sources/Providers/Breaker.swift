/// Parks a channel whose provider refuses everything, and lets one push through now and then to find the cure.
struct Breaker {
  private static let longestPause = 15.0

  private(set) var reason: String?
  private(set) var isProbing = false
  private var probeAt = 0.0, pause = 0.5

  /// Nil for no limit.
  func allowance(at now: Double) -> Int? { reason == nil ? nil : !isProbing && now >= probeAt ? 1 : 0 }

  mutating func sent() { if reason != nil { isProbing = true } }

  /// The answers that were already on their way when it tripped do not lengthen the pause.
  mutating func trip(_ why: String, at now: Double) {
    if reason == nil || isProbing {
      pause = min(Self.longestPause, pause * 2)
      probeAt = now + pause
    }
    (reason, isProbing) = (why, false)
  }

  /// The probe ended without telling either way.
  mutating func learnedNothing() { isProbing = false }

  mutating func reset() { self = Breaker() }
}
