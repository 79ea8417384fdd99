import TocsinDatabase
import TocsinModel
import TocsinStore

/// The work that no request waits for: timers, ending what has expired, listing audiences, and the ladder. Each part can fail
/// without stopping the others.
package struct Scheduler: Sendable {
  package var timers: [TimerHandler]

  /// - Parameter timers: Those of the plug-ins. The core's own are added.
  package init(timers: [TimerHandler] = []) {
    self.timers = [Repeats.timerHandler, SenderChecks.timerHandler, ApprovalCalls.timerHandler] + timers
  }

  /// Does one bounded slice of each kind of work. Returns how urgent the rest is, or nil if nothing is left.
  package func step(_ transaction: AppTransaction) throws -> Urgency? {
    let hasMoreTimers = try transaction.timers.fireDue(with: timers)
    let hasMoreEndedBatches = try tendQueue(transaction)
    let priorities = try [transaction.planner.planNext(), transaction.ladder.advanceNext()]
    if let priority = priorities.compactMap({ $0 }).max() {
      return priority.isUrgent ? .urgent : .bulk
    }
    if hasMoreTimers { return .normal }
    return hasMoreEndedBatches ? .bulk : nil
  }

  /// - Returns: Whether more batches may have ended.
  private func tendQueue(_ transaction: AppTransaction) throws -> Bool {
    let result = try transaction.faults.attempt(.upkeep("the queue")) {
      try transaction.queue.startRepeats()
      return try transaction.queue.settleEnded()
    }
    return result.value ?? false
  }
}
