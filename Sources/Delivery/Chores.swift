import Alerts
import TocsinDatabase
import TocsinSupport

/// The work that no request waits for: listing audiences, ending what has expired, and timers. Each part can fail
/// without stopping the others.
package struct Chores: Sendable {
  /// Removes a slice of what is too old, and returns whether there may be more.
  package typealias Pruner = @Sendable (Books) throws -> Bool

  package var timers: [TimerKind: TimerKind.Handler] = [.repetition: { try $0.repeatAlert($1) }]
  /// By the name of what each removes.
  package var pruners: [String: Pruner] = [
    "faults": { try $0.pruneFaults() }, "emails and webhooks": { try $0.pruneOutgoing() },
  ]

  package init() {}

  /// Does a few milliseconds of each. Returns how urgent the rest is, or nil if nothing is left.
  package func step(_ books: Books) throws -> Urgency? {
    let hasTimers = try books.fireTimers(timers)
    let hasEnded = try tendQueue(books)
    if let priority = try books.planNext() { return priority.isUrgent ? .urgent : .bulk }
    return hasTimers ? .normal : hasEnded ? .bulk : nil
  }

  /// - Returns: Whether more batches may have ended.
  private func tendQueue(_ books: Books) throws -> Bool {
    let result = try books.attempt(.upkeep("the queue")) {
      try books.startRepeats()
      return try books.settleEnded()
    }
    return result.value ?? false
  }
}

/// How long ended things are kept, in seconds.
package struct Retention: Sendable {
  package var alerts = 90.0 * 86400
  package var audit = 730.0 * 86400

  package init() {}

  /// Removes a slice of what is too old. Returns whether there may be more.
  package func prune(_ books: Books) throws -> Bool {
    try books.pruneAlerts(before: books.now - alerts) || books.pruneAudit(before: books.now - audit)
  }
}

/// What waits in one lane of one channel.
package struct Backlog: Sendable {
  package let channel: Int64
  package let priority: Int
  package let batches: Int, pushes: Int
}

extension Books {
  package func backlog() throws -> [Backlog] {
    try db.all("SELECT channel_id, priority, COUNT(*), SUM(pending) FROM queue GROUP BY channel_id, priority") {
      Backlog(channel: $0.int64(0), priority: $0.int(1), batches: $0.int(2), pushes: $0.int(3))
    }
  }
}
