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

  package func enqueue(_ message: OutgoingMessage) throws {
    let priority = message.priority?.rawValue ?? Self.belowEveryPriority
    if let sequence = message.sequence, message.priority != nil {
      // What stands before it must not hold it up with a long back-off or a low priority.
      try sql.run(
        """
        UPDATE outgoing SET due_at = {least}(due_at, \(now)), priority = {greatest}(priority, \(priority))
        WHERE outlet = \(message.outlet) AND sequence = \(sequence) AND outcome = 0
        """)
    }
    try sql.run(
      """
      INSERT INTO outgoing (outlet, message_id, address, subject, body, purpose, person_id, alert_id, revision_id, sequence,
        priority, due_at, expires_at)
      VALUES (\(message.outlet), \(message.messageID), \(message.address), \(message.subject), \(message.body),
        \(message.purpose), \(message.person), \(message.alert), \(message.revision), \(message.sequence), \(priority),
        \(now), \(message.expiresAt))
      """)
  }

  /// Records that someone who should have got a revision cannot be sent it.
  package func recordUnsendable(_ revision: Revision, to person: Person.ID, on outlet: Outlet, because reason: String)
    throws
  {
    try sql.run(
      """
      INSERT INTO outgoing (outlet, message_id, body, person_id, alert_id, revision_id, priority, due_at, expires_at, error,
        outcome, ended_at)
      VALUES (\(outlet), '', '', \(person), \(revision.alert), \(revision.id), \(revision.priority), \(now), \(now),
        \(reason), \(Outcome.failed), \(now))
      """)
  }

  package func pendingCount(inSequence sequence: String, on outlet: Outlet) throws -> Int {
    try sql.count("SELECT COUNT(*) FROM outgoing WHERE outlet = \(outlet) AND sequence = \(sequence) AND outcome = 0")
  }

  // MARK: Ending

  /// Cancels an alert's pending messages, and returns the people whom they were for.
  package func withdraw(of alert: Alert.ID, on outlet: Outlet) throws -> [Person.ID] {
    try withdraw(where: "alert_id = \(alert)", on: outlet)
  }

  func withdraw(to person: Person.ID, on outlet: Outlet) throws {
    _ = try withdraw(where: "person_id = \(person)", on: outlet)
  }

  /// A message that is under way keeps its place in its sequence until its try has ended.
  private func withdraw(where condition: SQL, on outlet: Outlet) throws -> [Person.ID] {
    // The other terms are written so that only `condition` can choose the index.
    let people: [Person.ID?] = try sql.values(
      """
      UPDATE outgoing SET expires_at = \(Instant.revoked)
      WHERE \(condition) AND outlet || '' = \(outlet) AND outcome + 0 = 0 AND expires_at + 0 > \(now) RETURNING person_id
      """)
    if !people.isEmpty { try endOverdue() }
    return people.compactMap { $0 }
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
