import TocsinDatabase
import TocsinModel
import TocsinSupport

extension AppTransaction {
  package var outgoing: OutgoingStore { OutgoingStore(transaction: self) }
}

/// The queue of all that is not push. It keeps the promises that pushes have: the urgent goes first, nothing is lost, a
/// newer message is never followed by an older one of its sequence, and each message ends in an outcome.
///
/// Its queries write `outcome = 0` for a pending message, since a partial index serves only a literal.
package struct OutgoingStore: TransactionScoped {
  /// The stored priority of a message that has none.
  private static let belowEveryPriority = -1
  private static let messagesInSlice = 1000

  package let transaction: AppTransaction

  /// - Parameter dueAt: Without it, the message is due at once.
  package func enqueue(_ message: OutgoingMessage, dueAt: Instant? = nil) throws {
    let priority = message.priority?.rawValue ?? Self.belowEveryPriority
    let lane = OutgoingMessage.lane(for: message.priority, isBulk: message.isBulk)
    if let sequence = message.sequence, message.priority != nil {
      // What stands before it must not hold it up with a long back-off or a low priority.
      try sql.run(
        """
        UPDATE outgoing SET due_at = {least}(due_at, \(dueAt ?? now)), priority = {greatest}(priority, \(priority)),
          lane = {greatest}(lane, \(lane))
        WHERE outlet = \(message.outlet) AND sequence = \(sequence) AND outcome = 0
        """)
    }
    try sql.run(
      """
      INSERT INTO outgoing (outlet, message_id, address, subject, body, purpose, person_id, alert_id, revision_id, sequence,
        priority, lane, due_at, expires_at, rung, excuse)
      VALUES (\(message.outlet), \(message.messageID), \(message.address), \(message.subject), \(message.body),
        \(message.purpose), \(message.person), \(message.alert), \(message.revision), \(message.sequence), \(priority),
        \(lane), \(dueAt ?? now), \(message.expiresAt), \(message.rung), \(message.excuse))
      """)
  }

  /// Records a message that someone is owed and that cannot be sent. It has no `message_id`.
  func recordUnsendable(_ message: OutgoingMessage, because reason: String) throws {
    try sql.run(
      """
      INSERT INTO outgoing (outlet, message_id, body, person_id, alert_id, revision_id, priority, due_at, expires_at, error,
        outcome, ended_at, rung)
      VALUES (\(message.outlet), '', '', \(message.person), \(message.alert), \(message.revision), \(message.priority),
        \(now), \(now), \(reason), \(Outcome.failed), \(now), \(message.rung))
      """)
  }

  package func pendingCount(inSequence sequence: String, on outlet: Outlet) throws -> Int {
    try sql.count("SELECT COUNT(*) FROM outgoing WHERE outlet = \(outlet) AND sequence = \(sequence) AND outcome = 0")
  }

  // MARK: Ending

  /// Cancels the pending letters to a person's own address.
  func withdraw(to person: Person.ID, on outlet: Outlet) throws {
    // The other terms are written so that only the person can choose the index.
    try withdraw(where: "person_id = \(person) AND outlet || '' = \(outlet) AND address IS NOT NULL")
  }

  package func withdraw(to person: Person.ID, for purpose: String) throws {
    try withdraw(where: "person_id = \(person) AND purpose = \(purpose)")
  }

  /// A message that is under way keeps its place in its sequence until its try has ended.
  func withdraw(where condition: SQL) throws {
    let isPending: SQL = "\(condition) AND outcome + 0 = 0"
    try sql.run("UPDATE outgoing SET \(ending(as: .cancelled)) WHERE \(isPending) AND leased_until <= \(now)")
    try sql.run("UPDATE outgoing SET expires_at = \(Instant.revoked) WHERE \(isPending)")
  }

  /// The assignments that end a message. Its outcome is kept, and its words are not.
  func ending(as outcome: Outcome) -> SQL {
    "outcome = \(outcome), ended_at = \(now), body = '', subject = NULL, address = NULL"
  }

  private func endOverdue() throws {
    let isFree: SQL = "outcome = 0 AND leased_until <= \(now)"
    try sql.run("UPDATE outgoing SET \(ending(as: .cancelled)) WHERE \(isFree) AND expires_at = \(Instant.revoked)")
    try sql.run("UPDATE outgoing SET \(ending(as: .expired)) WHERE \(isFree) AND expires_at <= \(now)")
  }

  /// Ends what has expired, and removes a slice of the outcomes that nobody needs any more.
  /// - Returns: Whether there may be more.
  package func prune() throws -> Bool {
    try endOverdue()
    let ended = Outcome.allCases.filter { $0 != .pending }
    let removed = try sql.run(
      """
      DELETE FROM outgoing WHERE id IN (SELECT id FROM outgoing WHERE outcome > 0 AND outcome IN \(list: ended)
        AND ended_at < \(now - OutletStatus.memory) AND alert_id IS NULL LIMIT \(Self.messagesInSlice))
      """)
    return removed > 0
  }
}
