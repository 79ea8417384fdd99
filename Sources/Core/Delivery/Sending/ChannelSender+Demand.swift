import TocsinModel
import TocsinStore
import TocsinSupport

/// What a sender asks the store for.
extension ChannelSender {
  struct Wishes {
    var demands: [Demand] = []
    /// Whether one of them is for at least half of what the sender can hold, and so should not wait.
    var isRunningLow = false
  }

  /// A batch with one unanswered push stays in hand, and so counts against memory, until that push ends.
  private static let largeBatchLimit = 400
  private static let smallBatchLimit = 4000
  private static let usualLookahead = Demand.leastLookahead...8000

  /// Enough unsent pushes in hand that the wire stays busy while the next batches are claimed. A sender with few streams
  /// holds fewer, and leaves the rest to other nodes.
  private var lookahead: Int {
    let streams = transport.streamLimit
    return max((8 * streams).clamped(to: Self.usualLookahead), 2 * streams)
  }

  func wishes() -> Wishes {
    var wishes = Wishes()
    guard !expected.isEmpty, transport.isAvailable else { return wishes }
    for size in BatchSize.allCases {
      guard let highest = expected[size] else { continue }
      let demand = Demand(channel: channel.id, size: size, room: room(for: size))
      guard demand.room(at: highest) > 0 else { continue }
      wishes.demands.append(demand)
      if demand.room(at: highest) >= lookahead / 2 { wishes.isRunningLow = true }
    }
    return wishes
  }

  /// Only work of the same or a higher priority takes up a priority's room, so an urgent batch is claimed however many
  /// routine ones are in hand.
  private func room(for size: BatchSize) -> [Int] {
    var room = Array(repeating: lookahead, count: Priority.allCases.count)
    var batchCounts = Array(repeating: 0, count: room.count)
    for batch in batches where batch.claim.size == size {
      for level in 0...batch.queue.priority.rawValue {
        room[level] -= batch.ready.count
        batchCounts[level] += 1
      }
    }
    let batchLimit = size == .small ? Self.smallBatchLimit : Self.largeBatchLimit
    for level in room.indices where batchCounts[level] >= batchLimit {
      room[level] = 0
    }
    return room
  }
}
