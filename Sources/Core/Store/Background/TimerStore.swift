import TocsinDatabase
import TocsinFormats
import TocsinModel
import TocsinSupport

extension AppTransaction {
  package var timers: TimerStore { TimerStore(transaction: self) }
}

/// What a durable timer is for, and what kind of thing it is about.
package struct TimerKind<Subject>: Sendable {
  /// It is stored, so it never changes.
  package let name: String

  package init(_ name: String) {
    self.name = name
  }
}

/// What happens when a timer of one kind is due.
package struct TimerHandler: Sendable {
  package let name: String
  fileprivate let fire: @Sendable (Int64, AppTransaction) throws -> Void

  /// If `fire` refuses with a 404, the subject counts as gone. After any other error it is tried again later.
  package init<Subject>(
    _ kind: TimerKind<Subject>, _ fire: @escaping @Sendable (RowID<Subject>, AppTransaction) throws -> Void
  ) {
    name = kind.name
    self.fire = { row, transaction in try fire(RowID(row: row), transaction) }
  }
}

/// Timers that outlast a restart. A subject has one timer of each kind.
package struct TimerStore: TransactionScoped {
  private static let timersInSlice = 20

  package let transaction: AppTransaction

  /// Sets a timer, or moves it.
  package func set<Subject>(_ kind: TimerKind<Subject>, for subject: RowID<Subject>, at time: Instant) throws {
    try set(kind.name, for: subject.row, at: time)
  }

  /// Sets a timer unless it is set already. With `atTheLatest`, one that is set is moved forward to that time.
  package func setIfAbsent<Subject>(
    _ kind: TimerKind<Subject>, for subject: RowID<Subject>, at time: Instant, atTheLatest latest: Instant? = nil
  ) throws {
    let conflict: SQL = latest.map { "UPDATE SET due_at = {least}(timers.due_at, \($0))" } ?? "NOTHING"
    try sql.run(
      "INSERT INTO timers VALUES (\(kind.name), \(subject), \(time)) ON CONFLICT (kind, subject) DO \(conflict)")
    if time <= now { sql.afterCommit(installation.options.workAdded) }
  }

  package func clear<Subject>(_ kind: TimerKind<Subject>, for subject: RowID<Subject>) throws {
    try clear(kind.name, for: subject.row)
  }

  /// Runs some timers that are due. Each is removed in the transaction that does its work, so it runs once. One that
  /// fails leaves no trace of its work, holds up no other, and runs again later.
  /// - Returns: Whether there may be more.
  package func fireDue(with handlers: [TimerHandler]) throws -> Bool {
    let due = try sql.all(
      "SELECT kind, subject FROM timers WHERE due_at <= \(now) ORDER BY due_at LIMIT \(Self.timersInSlice) {skip locked}"
    ) { row -> (name: String, subject: Int64) in
      try (row["kind"], row["subject"])
    }
    for timer in due {
      try clear(timer.name, for: timer.subject)
      let result = try transaction.faults.attempt(.timer(named: timer.name, subject: timer.subject)) {
        try fire(handlers.first { $0.name == timer.name }, for: timer.subject)
      }
      if case .failed(_, let retryAt) = result {
        try set(timer.name, for: timer.subject, at: retryAt)
      }
    }
    return due.count == Self.timersInSlice
  }

  private func fire(_ handler: TimerHandler?, for subject: Int64) throws {
    guard let handler else { throw DatabaseError.damaged("This release knows no such timer") }
    do {
      try sql.withSavepoint { try handler.fire(subject, transaction) }
    } catch let refusal as Problem where refusal.status == 404 {
      installation.log.debug("A timer's subject is gone", ["name": handler.name, "subject": subject])
    }
  }

  private func set(_ name: String, for subject: Int64, at time: Instant) throws {
    try sql.run(
      """
      INSERT INTO timers VALUES (\(name), \(subject), \(time))
      ON CONFLICT (kind, subject) DO UPDATE SET due_at = excluded.due_at
      """)
  }

  private func clear(_ name: String, for subject: Int64) throws {
    try sql.run("DELETE FROM timers WHERE kind = \(name) AND subject = \(subject)")
  }
}
