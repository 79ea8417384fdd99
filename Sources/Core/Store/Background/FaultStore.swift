import TocsinDatabase
import TocsinFormats
import TocsinModel
import TocsinSupport

extension AppTransaction {
  package var faults: FaultStore { FaultStore(transaction: self) }

  /// The warnings that follow from what is stored.
  package func warnings() throws -> [Warning] {
    var warnings = try faults.warnings() + approvalCalls.warnings()
    for app in try devices.abandonedApps() {
      let text = "The app \(app.quoted) has devices on a provider that is not configured. No alert reaches them."
      warnings.append(.gap("app_not_configured", text))
    }
    return try warnings + notify(WarningsWanted()).joined()
  }
}

/// A piece of work that no request waits for, so that only a record of its fault can tell anyone that it fails.
package struct BackgroundWork: Sendable {
  /// The names are stored, and each is a part of a warning's code.
  enum Kind: String, SQLCodable {
    case timer, planning, sending, ladder, upkeep
  }

  let kind: Kind
  var name = ""
  var subject: Int64 = 0

  static func timer(named name: String, subject: Int64) -> BackgroundWork {
    BackgroundWork(kind: .timer, name: name, subject: subject)
  }

  static func planning(_ revision: Revision.ID) -> BackgroundWork {
    BackgroundWork(kind: .planning, subject: revision.row)
  }

  static func sending(_ revision: Revision.ID) -> BackgroundWork {
    BackgroundWork(kind: .sending, subject: revision.row)
  }

  static func ladder(of alert: Alert.ID) -> BackgroundWork {
    BackgroundWork(kind: .ladder, subject: alert.row)
  }

  /// - Parameter name: What is kept up, to follow "The upkeep of".
  package static func upkeep(_ name: String) -> BackgroundWork {
    BackgroundWork(kind: .upkeep, name: name)
  }

  fileprivate var match: SQL { "kind = \(kind) AND name = \(name) AND subject = \(subject)" }
}

/// How a piece of background work went.
package enum Attempt<Value> {
  case done(Value)
  case failed(any Error, retryAt: Instant)

  package var value: Value? {
    guard case .done(let value) = self else { return nil }
    return value
  }
}

/// Keeps the failure of one piece of background work from stopping the others, and remembers it.
package struct FaultStore: TransactionScoped {
  /// Seconds.
  private static let longestRetryWait = 60.0
  /// Seconds after its retry was due for which a fault is still shown. Work that has not failed again by then is gone.
  private static let afterlife = 30.0
  /// Bytes of an error that are kept.
  private static let reasonLimit = 500

  package let transaction: AppTransaction

  /// Runs `body`. If it throws, its writes are taken back and its fault is logged and recorded.
  /// - Throws: Only if the store itself cannot be used.
  package func attempt<Value>(_ work: BackgroundWork, _ body: () throws -> Value) throws -> Attempt<Value> {
    let value: Value
    do {
      value = try sql.withSavepoint(body)
    } catch {
      if case DatabaseError.unavailable = error { throw error }
      return .failed(error, retryAt: try record(error, of: work))
    }
    try sql.run("DELETE FROM faults WHERE \(work.match)")
    return .done(value)
  }

  /// - Returns: When to try again. The wait doubles with each failure in a row.
  func record(_ error: any Error, of work: BackgroundWork) throws -> Instant {
    let doublings = try sql.count("SELECT failures FROM faults WHERE \(work.match)").clamped(to: 0...10)
    let retryAt = now + min(Self.longestRetryWait, Double(1 << doublings))
    let reason = "\(error)".cut(to: Self.reasonLimit)
    try sql.run(
      """
      INSERT INTO faults VALUES (\(work.kind), \(work.name), \(work.subject), \(doublings + 1), \(reason), \(retryAt))
      ON CONFLICT (kind, name, subject) DO UPDATE
      SET failures = excluded.failures, error = excluded.error, retry_at = excluded.retry_at
      """)
    let facts: JSON = [
      "work": work.kind.rawValue, "name": work.name.nonEmpty, "subject": work.subject, "reason": reason,
      "retry_at": retryAt,
    ]
    sql.afterCommit { [log = installation.log] in log.error("Background work failed", facts) }
    return retryAt
  }

  /// A condition that holds while the planning of the revision with that id waits for its retry.
  func isPlanningBackedOff(_ revision: SQL) -> SQL {
    """
    EXISTS (SELECT 1 FROM faults WHERE kind = \(BackgroundWork.Kind.planning) AND name = '' AND subject = \(revision)
      AND retry_at > \(now))
    """
  }

  /// Forgets the faults of work that is gone.
  package func prune() throws {
    try sql.run("DELETE FROM faults WHERE retry_at < \(now - Self.afterlife)")
  }

  fileprivate func warnings() throws -> [Warning] {
    try sql.all(
      """
      SELECT kind, name, COUNT(*) AS count, MAX(error) AS error FROM faults WHERE retry_at >= \(now - Self.afterlife)
      GROUP BY kind, name ORDER BY kind, name
      """
    ) { row in
      let kind: BackgroundWork.Kind = try row["kind"]
      let name: String = try row["name"]
      let count: Int = try row["count"]
      let error: String = try row["error"]
      let summary =
        switch kind {
        case .timer: "Timers of the kind \(name.quoted) fail (\(count.grouped)), so what they should send is not sent"
        case .planning: "The recipients of some alerts cannot be listed (\(count.grouped)), so not all of them are told"
        case .sending: "Some alerts cannot be read (\(count.grouped)), so their pushes are not sent"
        case .ladder:
          "The ladder of some alerts fails (\(count.grouped)), so their emails, texts and calls are not sent"
        case .upkeep: "The upkeep of \(name.quoted) fails"
        }
      return .breakdown("\(kind)_failing", "\(summary). Tocsin keeps trying. The last error was: \(error)")
    }
  }
}
