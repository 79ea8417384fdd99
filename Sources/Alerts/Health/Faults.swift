import TocsinDatabase
import TocsinFormats
import TocsinSupport

extension Migration {
  package static let faults = Migration(
    13, "faults of background work, and the last time seen",
    """
    CREATE TABLE faults (
      kind TEXT NOT NULL, name TEXT NOT NULL, subject BIGINT NOT NULL, failures BIGINT NOT NULL, error TEXT NOT NULL,
      retry_at BIGINT NOT NULL, PRIMARY KEY (kind, name, subject));
    INSERT INTO counters VALUES ('last_seen_time', 0)
    """)
}

/// A piece of work that no request waits for, so that only a record of its fault can tell anyone that it fails.
package struct BackgroundWork: Sendable {
  /// The names are stored, and each is a part of a warning's code.
  enum Kind: String, SQLBindable {
    case timer, planning, sending, upkeep
  }

  let kind: Kind
  let name: String
  let subject: Int64

  static func timer(_ kind: TimerKind, for subject: Int64) -> BackgroundWork {
    BackgroundWork(kind: .timer, name: kind.name, subject: subject)
  }

  static func planning(revision: Int64) -> BackgroundWork {
    BackgroundWork(kind: .planning, name: "", subject: revision)
  }

  package static func sending(revision: Int64) -> BackgroundWork {
    BackgroundWork(kind: .sending, name: "", subject: revision)
  }

  package static func upkeep(_ name: String) -> BackgroundWork {
    BackgroundWork(kind: .upkeep, name: name, subject: 0)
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

/// Keeps the failure of one piece of background work from stopping the others.
extension Books {
  private static let longestRetryWait = 60.0
  /// Seconds after its retry was due for which a fault is still shown. Work that has not failed again by then is gone.
  private static let faultAfterlife = 30.0

  /// Runs `body`. If it throws, its writes are taken back and its fault is logged and recorded.
  /// - Throws: Only if the store itself cannot be used.
  package func attempt<Value>(_ work: BackgroundWork, _ body: () throws -> Value) throws -> Attempt<Value> {
    let value: Value
    do {
      value = try db.withSavepoint(body)
    } catch {
      if case DatabaseError.unavailable = error { throw error }
      return .failed(error, retryAt: try recordFault(error, of: work))
    }
    try db.run("DELETE FROM faults WHERE \(work.match)")
    return .done(value)
  }

  /// - Returns: When to try again. The wait doubles with each failure in a row.
  package func recordFault(_ error: any Error, of work: BackgroundWork) throws -> Instant {
    let earlier = try db.number("SELECT failures FROM faults WHERE \(work.match)") ?? 0
    let doublings = earlier.clamped(to: 0...10)
    let retryAt = now + min(Self.longestRetryWait, Double(1 << doublings))
    let reason = "\(error)".cut(to: 500)
    try db.run(
      """
      INSERT INTO faults VALUES (\(work.kind), \(work.name), \(work.subject), \(doublings + 1), \(reason), \(retryAt))
      ON CONFLICT (kind, name, subject) DO UPDATE
      SET failures = excluded.failures, error = excluded.error, retry_at = excluded.retry_at
      """)
    let facts: JSON = [
      "work": work.kind.rawValue, "name": work.name.nonEmpty, "subject": work.subject, "reason": reason,
      "retry_at": retryAt,
    ]
    db.afterCommit { [log = installation.log] in log.error("Background work failed", facts) }
    return retryAt
  }

  /// A condition that holds while the planning of the revision with that id waits for its retry.
  func planningBacksOff(for revision: SQL) -> SQL {
    """
    EXISTS (SELECT 1 FROM faults WHERE kind = \(BackgroundWork.Kind.planning) AND name = '' AND subject = \(revision)
      AND retry_at > \(now))
    """
  }

  package func pruneFaults() throws -> Bool {
    try db.run("DELETE FROM faults WHERE retry_at < \(now - Self.faultAfterlife)")
    return false
  }

  func faultWarnings() throws -> [Warning] {
    try db.all(
      """
      SELECT kind, name, COUNT(*), MAX(error) FROM faults WHERE retry_at >= \(now - Self.faultAfterlife)
      GROUP BY kind, name ORDER BY kind, name
      """
    ) { row in
      let kind: BackgroundWork.Kind = try row.choice(0)
      let name = row.text(1).quoted
      let count = row.int(2).grouped
      let summary =
        switch kind {
        case .timer: "Timers of the kind \(name) fail (\(count)), so what they should send is not sent"
        case .planning: "The recipients of some alerts cannot be listed (\(count)), so not all of them are told"
        case .sending: "Some alerts cannot be read (\(count)), so their pushes are not sent"
        case .upkeep: "The upkeep of \(name) fails"
        }
      return .breakdown("\(kind)_failing", "\(summary). Tocsin keeps trying. The last error was: \(row.text(3))")
    }
  }
}
