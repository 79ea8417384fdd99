import TocsinDatabase
import TocsinFormats
import TocsinSupport

/// What a durable timer is for. The name is stored.
package struct TimerKind: Hashable, Sendable {
  package typealias Handler = @Sendable (Books, _ subject: Int64) throws -> Void

  package let name: String

  package init(_ name: String) { self.name = name }
}

extension Books {
  /// A subject has one timer of a kind, which this sets or moves.
  package func setTimer(_ kind: TimerKind, for subject: Int64, at time: Instant) throws {
    try db.run(
      """
      INSERT INTO timers VALUES (\(kind.name), \(subject), \(time))
      ON CONFLICT (kind, subject) DO UPDATE SET due_at = excluded.due_at
      """)
  }

  package func clearTimer(_ kind: TimerKind, for subject: Int64) throws {
    try db.run("DELETE FROM timers WHERE kind = \(kind.name) AND subject = \(subject)")
  }

  /// Runs some timers that are due. Each is removed in the transaction that does its work, so it runs once.
  /// One that fails leaves no trace of its work, holds up no other, and runs again later.
  /// - Returns: Whether there may be more.
  package func fireTimers(_ handlers: [TimerKind: TimerKind.Handler]) throws -> Bool {
    let limit = 20
    let due = try db.all(
      "SELECT kind, subject FROM timers WHERE due_at <= \(now) ORDER BY due_at LIMIT \(limit) {skip locked}"
    ) {
      (kind: TimerKind($0.text(0)), subject: $0.int64(1))
    }
    for timer in due {
      try clearTimer(timer.kind, for: timer.subject)
      let result = try attempt(.timer(timer.kind, for: timer.subject)) {
        try fire(timer.kind, for: timer.subject, with: handlers[timer.kind])
      }
      if case .failed(_, let retryAt) = result {
        try setTimer(timer.kind, for: timer.subject, at: retryAt)
      }
    }
    return due.count == limit
  }

  private func fire(_ kind: TimerKind, for subject: Int64, with handler: TimerKind.Handler?) throws {
    guard let handler else { throw DatabaseError.damaged("This release knows no such timer") }
    do {
      try db.withSavepoint { try handler(self, subject) }
    } catch let refusal as Problem where refusal.status == 404 {
      installation.log.debug("A timer's subject is gone", ["name": kind.name, "subject": subject])
    }
  }
}
