import TocsinDatabase
import TocsinModel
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
  let undeliveredError: String?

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
      let text = "\(name) has given up on messages in the last day: \(undelivered.grouped). \(cause)"
      warnings.append(.gap("\(code)_undelivered", text))
    }
    return warnings
  }
}

extension OutgoingStore {
  package func status(of outlet: Outlet) throws -> OutletStatus {
    let pending: SQL = "FROM outgoing WHERE outlet = \(outlet) AND outcome = 0"
    let givenUp: SQL = """
      FROM outgoing WHERE outcome > 0 AND outcome IN \(list: [Outcome.failed, .expired])
      AND ended_at > \(now - OutletStatus.memory) AND outlet = \(outlet)
      """
    func lastError(_ rows: SQL) throws -> String? {
      try sql.value("SELECT error \(rows) AND error IS NOT NULL ORDER BY id + 0 DESC LIMIT 1")
    }
    return try OutletStatus(
      waiting: sql.count("SELECT COUNT(*) \(pending)"), error: lastError(pending),
      undelivered: sql.count("SELECT COUNT(*) \(givenUp)"), undeliveredError: lastError(givenUp))
  }
}
