import TocsinDatabase
import TocsinFormats
import TocsinSupport

/// How one outlet is doing.
package struct OutletStatus: Sendable {
  /// Seconds for which an outcome is reported. It is kept that long, or as long as its alert.
  static let memory = 86400.0

  package let waiting: Int
  /// Why the newest message that waits has failed so far.
  package let error: String?
  /// The messages of the last day that were given up, and the last error among them.
  package let undelivered: Int
  package let undeliveredError: String?

  /// - Parameters:
  ///   - code: The start of the warnings' codes.
  ///   - name: The outlet in words, to start a sentence with.
  package func warnings(code: String, name: String) -> [Warning] {
    var warnings: [Warning] = []
    if let error {
      warnings.append(
        .breakdown("\(code)_failing", "\(name) fails. Waiting: \(waiting.grouped). The error is: \(error)"))
    }
    if undelivered > 0 {
      let cause = undeliveredError.map { "The last error was: \($0)" } ?? "They expired before their turn."
      warnings.append(
        .gap(
          "\(code)_undelivered", "\(name) has given up on messages in the last day: \(undelivered.grouped). \(cause)"))
    }
    return warnings
  }
}

extension Books {
  package func status(of outlet: Outlet) throws -> OutletStatus {
    let pending: SQL = "FROM outgoing WHERE outlet = \(outlet) AND outcome = 0"
    let givenUp: SQL = """
      FROM outgoing WHERE outcome > 0 AND outcome IN \(list: [Outcome.failed, .expired].map { Int($0.rawValue) })
      AND ended_at > \(now - OutletStatus.memory) AND outlet = \(outlet)
      """
    func count(_ rows: SQL) throws -> Int { Int(try db.number("SELECT COUNT(*) \(rows)") ?? 0) }
    func lastError(_ rows: SQL) throws -> String? {
      try db.first("SELECT error \(rows) AND error IS NOT NULL ORDER BY id + 0 DESC LIMIT 1") { $0.text(0) }
    }
    return try OutletStatus(
      waiting: count(pending), error: lastError(pending), undelivered: count(givenUp),
      undeliveredError: lastError(givenUp))
  }
}
