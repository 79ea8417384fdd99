import Alerts
import TocsinSupport

extension Line {
  /// Enough unsent pushes in hand that the wire stays busy while the next batches are claimed. A narrow line holds
  /// fewer, and leaves the rest to other nodes.
  private var lookahead: Int { max((8 * carrier.streamLimit).clamped(to: 4000...8000), 2 * carrier.streamLimit) }
  /// A batch with one unanswered push stays in hand, and so counts against memory, until that push ends.
  private static let largeBatchLimit = 400, smallBatchLimit = 4000

  /// What to ask the store for. Only work of the same or a higher priority takes up a priority's room, so an urgent
  /// batch is claimed however many routine ones are in hand.
  /// - Returns: The demands, and whether one of them is for at least half of what the line can hold.
  func demands() -> (all: [Demand], isLow: Bool) {
    guard expected != [-1, -1], carrier.isAvailable else { return ([], false) }
    let (works, lookahead) = (works, lookahead)
    var (demands, isLow) = ([Demand](), false)
    for (isSmall, top) in [(true, expected[1]), (false, expected[0])] where top >= 0 {
      var (ready, batches) = ([Int](repeating: 0, count: 6), [Int](repeating: 0, count: 6))
      for work in works where work.claim.isSmall == isSmall {
        for level in 0...work.flow.priority.rawValue {
          ready[level] += work.ready.count
          batches[level] += 1
        }
      }
      let limit = isSmall ? Self.smallBatchLimit : Self.largeBatchLimit
      let room = (0...5).map { batches[$0] < limit ? lookahead - ready[$0] : 0 }
      guard room[top] > 0 else { continue }
      demands.append(Demand(channel: channel.id, isSmall: isSmall, room: room))
      isLow = isLow || room[top] >= lookahead / 2
    }
    return (demands, isLow)
  }
}

/// Pushes of one channel since the node started.
package struct PushTotals: Sendable {
  package var inFlight = 0
  package var accepted = 0, failed = 0, retried = 0
}

package struct ChannelStatus: Sendable {
  package let channel: Channel
  package let connections: Int
  /// Why nothing can be sent.
  package let trouble: String?
  /// Why all that is sent seems to fail.
  package let failure: String?
  package let lastError: (text: String, at: Instant)?
  /// A sign of a wrong configuration, from the last hour.
  package let warning: String?
  package let totals: PushTotals
}
