/// How fast and how much an outlet may send, in units of its own, such as the segments of texts.
package struct Tariff: Sendable {
  /// How much of a day's limit a message may draw on.
  package enum Allowance: Sendable {
    /// The limit never stops it, and it does not count against the limit.
    case exempt
    case whole
    /// Strangers can cause it, so it leaves the second half of the day's limit to alerts.
    case half
  }

  package let perSecond: Double
  /// For each day in UTC.
  package let dailyLimit: Int

  package init(perSecond: Double, dailyLimit: Int) {
    self.perSecond = perSecond
    self.dailyLimit = dailyLimit
  }
}
