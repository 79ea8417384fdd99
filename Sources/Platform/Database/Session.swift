import TocsinSupport

/// Runs transactions on one connection, on the caller's thread.
package final class Session {
  /// What is left to do for a group of jobs once their transaction is committed.
  private struct FollowUp {
    /// The jobs' hooks and replies, in order.
    var callbacks: [@Sendable () -> Void] = []
    /// The jobs that lost to another transaction, and run again alone.
    var contended: [Job] = []
  }

  /// A transaction that loses to another one is tried this many times in all.
  private static let attemptLimit = 4

  private let connection: any Connection
  private let clock: (any TimeSource)?

  /// Without a `clock`, time is PostgreSQL's or else the machine's.
  /// - Parameter allowsStandby: Whether a PostgreSQL standby will do, although it may lag behind the primary.
  package init(
    _ location: DatabaseLocation, writing: Bool = true, allowsStandby: Bool = false, clock: (any TimeSource)? = nil
  ) throws {
    self.clock = clock
    switch location {
    case .sqlite(let path): connection = try SQLiteConnection(path: path, writing: writing)
    case .postgres(let url): connection = try PostgresConnection(url: url, allowsStandby: allowsStandby)
    }
  }

  package func transaction<Value>(writing: Bool = true, _ body: (Transaction) throws -> Value) throws -> Value {
    var attempts = 0
    while true {
      attempts += 1
      do {
        let transaction = try begin(writing: writing)
        let value = try body(transaction)
        try connection.commit()
        for hook in transaction.hooks { hook() }
        return value
      } catch {
        connection.rollback()
        guard case DatabaseError.contended = error, attempts < Self.attemptLimit else { throw error }
      }
    }
  }

  private func begin(writing: Bool) throws -> Transaction {
    let databaseTime = try connection.begin(writing: writing)
    return Transaction(connection, now: clock?.now ?? databaseTime ?? SystemClock().now)
  }

  /// Runs many jobs under one commit. A job that throws takes back only its own changes.
  /// - Returns: The error, if the database could not be used.
  func run(_ jobs: [Job], writing: Bool) -> (any Error)? {
    let followUp: FollowUp
    do {
      followUp = try transaction(writing: writing) { group in try perform(jobs, in: group) }
    } catch {
      for job in jobs { job.fail(error) }
      if case DatabaseError.unavailable = error { return error }
      return nil
    }
    for callback in followUp.callbacks { callback() }
    for job in followUp.contended { _ = run([job], writing: writing) }
    return nil
  }

  private func perform(_ jobs: [Job], in group: Transaction) throws -> FollowUp {
    var followUp = FollowUp()
    // A job that is alone needs no savepoint, since its failure can take back the whole transaction.
    if jobs.count == 1 {
      try perform(jobs[0], at: group.now, followUp: &followUp)
      return followUp
    }
    for job in jobs {
      try group.run("SAVEPOINT job")
      do {
        try perform(job, at: group.now, followUp: &followUp)
      } catch {
        if case DatabaseError.unavailable = error { throw error }
        try group.run("ROLLBACK TO job")
        if case DatabaseError.contended = error {
          followUp.contended.append(job)
        } else {
          followUp.callbacks.append { job.fail(error) }
        }
      }
      try group.run("RELEASE job")
    }
    return followUp
  }

  /// The job gets a `Transaction` of its own, so that its hooks are dropped if it fails.
  private func perform(_ job: Job, at now: Instant, followUp: inout FollowUp) throws {
    let transaction = Transaction(connection, now: now)
    let reply = try job.perform(transaction)
    followUp.callbacks += transaction.hooks
    followUp.callbacks.append(reply)
  }
}
