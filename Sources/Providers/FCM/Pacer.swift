/// Keeps the sends of any sixty seconds under a quota: a fifth of it at once, and the rest evenly.
struct Pacer {
  /// The most sends that can be saved up.
  private let burst: Double
  private let perSecond: Double
  /// The sends that are saved up, as of the uptime `refilledAt`.
  private var available: Double
  private var refilledAt: Double

  init(perMinute quota: Int, at now: Double) {
    let quota = Double(quota)
    burst = quota / 5
    perSecond = quota * 4 / 5 / 60
    available = burst
    refilledAt = now
  }

  /// Counts a send if one may go. What is not urgent leaves half of the burst to what is.
  mutating func take(isUrgent: Bool, at now: Double) -> Bool {
    let earned = (now - refilledAt) * perSecond
    available = min(burst, available + earned)
    refilledAt = now
    let reserve = isUrgent ? 0 : burst / 2
    guard available >= 1 + reserve else { return false }
    available -= 1
    return true
  }
}
