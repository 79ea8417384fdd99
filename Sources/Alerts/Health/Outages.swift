import TocsinSupport

/// The ways out that this node has just seen fail. Tocsin still tries them, but promises nobody that they work.
package final class Outages: Sendable {
  /// Seconds for which a failed try counts, if no other follows. It is longer than any wait between two tries.
  private static let outletMemory = 180.0

  private let channels = Mutex<Set<Int64>>([])
  /// The uptime at which each outlet last found its server down.
  private let outlets = Mutex<[Outlet: Double]>([:])

  package func setFailingChannels(_ ids: Set<Int64>) {
    channels.withLock { $0 = ids }
  }

  package func note(_ outlet: Outlet, isDown: Bool) {
    outlets.withLock { $0[outlet] = isDown ? SystemClock().uptime : nil }
  }

  func isFailing(channel: Int64) -> Bool {
    channels.withLock { $0.contains(channel) }
  }

  package func isDown(_ outlet: Outlet) -> Bool {
    guard let failedAt = outlets.withLock({ $0[outlet] }) else { return false }
    return SystemClock().uptime - failedAt < Self.outletMemory
  }
}
