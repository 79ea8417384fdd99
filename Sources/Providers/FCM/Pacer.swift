/// Keeps the sends of any sixty seconds under a quota: a fifth of it at once, and the rest evenly.
package struct Pacer {
  private let depth: Double, perSecond: Double
  private var level: Double, filledAt: Double

  package init(perMinute quota: Int, at now: Double) {
    (depth, perSecond) = (Double(quota) / 5, Double(quota) * 4 / 5 / 60)
    (level, filledAt) = (depth, now)
  }

  /// What is not urgent leaves half of the burst to what is.
  package mutating func take(isUrgent: Bool, at now: Double) -> Bool {
    (level, filledAt) = (min(depth, level + (now - filledAt) * perSecond), now)
    guard level >= 1 + (isUrgent ? 0 : depth / 2) else { return false }
    level -= 1
    return true
  }
}
