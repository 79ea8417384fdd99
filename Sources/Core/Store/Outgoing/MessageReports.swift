import TocsinDatabase
import TocsinModel
import TocsinSupport

extension AppTransaction {
  package var messageReports: MessageReports { MessageReports(transaction: self) }
}

/// What providers say of a message after they have taken it. Reports come in any order, more than once, and even
/// before the try itself is recorded. Only the arrival of a whole message is final.
package struct MessageReports: TransactionScoped {
  /// Further calls after one that nobody has answered, and the seconds before each.
  private static let redialLimit = 2
  private static let redialDelay = 15.0
  /// Seconds after which a report is overdue. The longest call is over by then.
  private static let reportingTime = 600.0
  private static let lostPart = "The network could not deliver a part of it."

  package let transaction: AppTransaction

  package func noteArrival(of message: OutgoingMessage.ID) throws {
    let accepted = transaction.outgoing.ending(as: .accepted)
    let isWhole: SQL = "COALESCE(error, '') <> \(Self.lostPart)"
    try sql.run("UPDATE outgoing SET \(accepted), is_received = 1, error = NULL WHERE id = \(message) AND \(isWhole)")
  }

  /// A text counts as failed if one of its segments is lost, whatever becomes of the last.
  package func noteLostPart(of attempt: MessageAttempt) throws {
    try sql.run(
      """
      UPDATE outgoing SET \(transaction.outgoing.ending(as: .failed)), is_received = 0, error = \(Self.lostPart)
      WHERE id = \(attempt.message) AND generation = \(attempt.generation)
      """)
  }

  package func noteFailure(of attempt: MessageAttempt, because reason: String) throws {
    let failed = transaction.outgoing.ending(as: .failed)
    try sql.run("UPDATE outgoing SET \(failed), error = \(reason) WHERE \(isOpen(attempt))")
  }

  /// Puts a call back into the queue, unless it has had all its tries. It is dropped if the person answers meanwhile.
  package func redial(_ attempt: MessageAttempt, because reason: String) throws {
    let excuse = LadderStep.Excuse.acknowledged
    let requeued = try sql.run(
      """
      UPDATE outgoing SET outcome = 0, ended_at = NULL, leased_until = 0, due_at = \(now + Self.redialDelay),
        generation = generation + 1, redials = redials + 1, tries = 0, error = NULL,
        excuse = COALESCE(excuse, CASE WHEN rung >= 0 THEN \(excuse) END)
      WHERE \(isOpen(attempt)) AND redials < \(Self.redialLimit) AND expires_at > \(now + Self.redialDelay)
      """)
    if requeued == 0 { try noteFailure(of: attempt, because: reason) }
  }

  /// The messages of the last day whose report is overdue, and since which no other was reported to have arrived.
  /// The query writes `outcome = 1` for an accepted message, since a partial index serves only a literal.
  package func overdueCount(on outlet: Outlet) throws -> Int {
    let accepted: SQL = "FROM outgoing WHERE outcome = 1 AND outlet = \(outlet)"
    let lastArrival: Instant? = try sql.value("SELECT MAX(ended_at) \(accepted) AND is_received = 1")
    let start = max(lastArrival ?? .epoch, now - OutletStatus.memory)
    return try sql.count(
      """
      SELECT COUNT(*) \(accepted) AND is_received = 0 AND ended_at > \(start) AND ended_at < \(now - Self.reportingTime)
      """)
  }

  /// A condition on `outgoing` that holds while a try is the message's last, and nothing final is known of it.
  private func isOpen(_ attempt: MessageAttempt) -> SQL {
    """
    id = \(attempt.message) AND generation = \(attempt.generation) AND is_received = 0
    AND outcome IN \(list: [Outcome.pending, .accepted])
    """
  }
}
