import TocsinDatabase
import TocsinModel
import TocsinSupport

/// Chooses the lanes that one exchange takes batches from.
extension Ledger {
  /// An exchange stops claiming once it has taken this many pushes, since every other write waits for it. Small urgent
  /// batches are claimed even then.
  private static let pushesPerExchange = 4000

  private struct Order {
    let lane: WaitingLane
    let demand: Demand

    var isExpress: Bool { lane.size == .small && lane.priority.isUrgent }

    /// The more urgent goes first, then the small, and then the channel that has least in hand.
    func precedes(_ other: Order) -> Bool {
      if lane.priority != other.lane.priority { return lane.priority > other.lane.priority }
      if lane.size != other.lane.size { return lane.size == .small }
      return demand.room(at: lane.priority) > other.demand.room(at: lane.priority)
    }
  }

  func claim(for request: LedgerRequest, into reply: inout LedgerReply) throws {
    guard request.asksForWork else { return }
    let orders = try waitingLanes().compactMap { lane in
      request.demand(on: lane.channel, for: lane.size).map { Order(lane: lane, demand: $0) }
    }
    // A small urgent batch leaves only once the whole exchange has ended, so little is taken beside it.
    var pushesLeft = orders.contains(where: \.isExpress) ? Batch.size : Self.pushesPerExchange
    for order in orders.sorted(by: { $0.precedes($1) }) {
      let limit = order.isExpress ? Self.pushesPerExchange : pushesLeft
      guard limit > 0, order.demand.room(at: order.lane.priority) > 0 else {
        reply.waiting.append(order.lane)
        continue
      }
      let taken = try claim(order.demand, upTo: limit, for: request, into: &reply)
      if !order.isExpress { pushesLeft -= taken }
    }
  }

  /// The lanes that have a batch to take. The query steps from one channel in the queue's index to the next, so a
  /// channel with no work costs nothing.
  private func waitingLanes() throws -> [WaitingLane] {
    func highestPriority(_ size: BatchSize) -> SQL {
      """
      (SELECT priority FROM queue WHERE channel_id = busy.id AND is_small = \(size) AND \(isReady)
        ORDER BY priority DESC LIMIT 1)
      """
    }
    var lanes: [WaitingLane] = []
    try sql.each(
      """
      WITH RECURSIVE busy (id) AS (
        SELECT MIN(channel_id) FROM queue
        UNION ALL SELECT (SELECT MIN(channel_id) FROM queue WHERE channel_id > busy.id) FROM busy WHERE id IS NOT NULL)
      SELECT id, \(highestPriority(.small)) AS small, \(highestPriority(.large)) AS large FROM busy WHERE id IS NOT NULL
      """
    ) { row in
      for (size, column) in [(BatchSize.small, "small"), (.large, "large")] {
        guard let level: Int = try row[column] else { continue }
        lanes.append(WaitingLane(channel: try row["id"], size: size, priority: Priority(clamping: level)))
      }
    }
    return lanes
  }
}
