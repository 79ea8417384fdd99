import TocsinModel
import TocsinStore
import TocsinSupport

/// Decides whose push goes next on one channel. Each priority has a lane for small alerts and one for large ones.
///
/// The highest priority with work has the turn. Within it, small and large alerts alternate, and alerts of one size
/// go round. Small urgent alerts may take a tenth of the pushes even while a higher priority has work.
struct Lanes {
  private struct Lane {
    let priority: Priority
    let size: BatchSize

    static let count = 2 * Priority.allCases.count
    var index: Int { 2 * priority.rawValue + (size == .small ? 1 : 0) }
  }

  /// Pushes in one turn: few, so that nobody waits, and enough that taking turns costs nothing.
  static let turnLength = 32
  /// Others send this many pushes for each one that a small urgent alert may put before them.
  private static let othersForEachExpress = 9
  private static let fullCredit = othersForEachExpress * turnLength
  private static let highestFirst = Array(Priority.allCases.reversed())

  private var lanes = Array(repeating: Deque<RevisionQueue>(), count: Lane.count)
  private var prefersSmall = true
  /// What small urgent alerts have earned. They may send one push for every nine that other alerts send.
  private var credit = Lanes.fullCredit

  /// Nil if no lane has work.
  var highestPriority: Priority? {
    Self.highestFirst.first { hasWork(Lane(priority: $0, size: .small)) || hasWork(Lane(priority: $0, size: .large)) }
  }

  mutating func offer(_ batch: ActiveBatch) {
    batch.queue.sendable.append(batch)
    rejoin(batch.queue)
  }

  /// Takes the queue whose turn it is out of its lane. `charge` puts it back.
  mutating func next(expressOnly: Bool) -> RevisionQueue? {
    guard let lane = nextLane(expressOnly: expressOnly) else { return nil }
    let queue = lanes[lane.index].popFirst()
    queue?.isInLane = false
    return queue
  }

  mutating func charge(_ queue: RevisionQueue, pushes: Int) {
    credit += queue.isExpress ? -Self.othersForEachExpress * pushes : pushes
    credit = credit.clamped(to: -Self.fullCredit...Self.fullCredit)
    rejoin(queue)
  }

  private mutating func nextLane(expressOnly: Bool) -> Lane? {
    let smallEmergency = Lane(priority: .emergency, size: .small)
    let smallUrgent = Lane(priority: .urgent, size: .small)
    if credit > 0, hasWork(smallUrgent), !hasWork(smallEmergency) { return smallUrgent }
    if expressOnly {
      if hasWork(smallEmergency) { return smallEmergency }
      return hasWork(smallUrgent) ? smallUrgent : nil
    }
    for priority in Self.highestFirst {
      let small = Lane(priority: priority, size: .small)
      let large = Lane(priority: priority, size: .large)
      if hasWork(small), hasWork(large) {
        defer { prefersSmall.toggle() }
        return prefersSmall ? small : large
      }
      if hasWork(small) { return small }
      if hasWork(large) { return large }
    }
    return nil
  }

  private func hasWork(_ lane: Lane) -> Bool { !lanes[lane.index].isEmpty }

  private mutating func rejoin(_ queue: RevisionQueue) {
    guard !queue.isInLane, !queue.sendable.isEmpty else { return }
    queue.isInLane = true
    lanes[Lane(priority: queue.priority, size: queue.size).index].append(queue)
  }
}
