import TocsinSupport

/// Where the data lives.
package enum DatabaseLocation: Sendable, Equatable {
  case sqlite(path: String)
  case postgres(url: String)

  package static func isPostgres(_ setting: String) -> Bool {
    setting.hasPrefix("postgres://") || setting.hasPrefix("postgresql://")
  }

  package var dialect: Dialect { if case .sqlite = self { .sqlite } else { .postgres } }
}

/// Runs transactions on one connection, on the caller's thread.
package final class Session {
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
    var triesLeft = 4
    while true {
      do {
        let transaction = Transaction(connection, now: try begin(writing: writing))
        let value = try body(transaction)
        try connection.commit()
        for hook in transaction.hooks { hook() }
        return value
      } catch {
        connection.rollback()
        triesLeft -= 1
        guard case DatabaseError.contended = error, triesLeft > 0 else { throw error }
      }
    }
  }

  private func begin(writing: Bool) throws -> Instant {
    let shared = try connection.begin(writing: writing)
    return clock?.now ?? shared ?? SystemClock().now
  }

  /// Runs many jobs under one commit. A job that throws takes back only its own changes.
  /// - Returns: The error, if the database could not be used.
  func run(_ jobs: [Job], writing: Bool) -> (any Error)? {
    var replies: [@Sendable () -> Void] = []
    var contended: [Job] = []
    do {
      try transaction(writing: writing) { outer in
        (replies, contended) = ([], [])
        for job in jobs {
          let transaction = Transaction(connection, now: outer.now)
          let isAlone = jobs.count == 1
          if !isAlone { try outer.run("SAVEPOINT job") }
          do {
            let reply = try job.perform(transaction)
            replies += transaction.hooks + [reply]
          } catch {
            if case DatabaseError.unavailable = error { throw error }
            if isAlone { throw error }
            try outer.run("ROLLBACK TO job")
            if case DatabaseError.contended = error {
              contended.append(job)
            } else {
              replies.append { job.fail(error) }
            }
          }
          if !isAlone { try outer.run("RELEASE job") }
        }
      }
    } catch {
      for job in jobs { job.fail(error) }
      if case DatabaseError.unavailable = error { return error }
      return nil
    }
    for reply in replies { reply() }
    for job in contended { _ = run([job], writing: writing) }
    return nil
  }
}
