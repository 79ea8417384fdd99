import TocsinDatabase
import TocsinSupport

/// The queue of all that is not push. It keeps the promises that pushes have: the urgent goes first, nothing is lost,
/// a newer message is never followed by an older one of its sequence, and each message ends in an outcome.
extension Books {
  /// The stored priority of a message that has none.
  private static let belowEveryPriority = -1

  package func enqueue(_ message: OutgoingMessage) throws {
    let priority = message.priority?.rawValue ?? Self.belowEveryPriority
    if let sequence = message.sequence, message.priority != nil {
      // What stands before it must not hold it up with a long back-off or a low priority.
      try db.run(
        """
        UPDATE outgoing SET due_at = {least}(due_at, \(now)), priority = {greatest}(priority, \(priority))
        WHERE outlet = \(message.outlet) AND sequence = \(sequence) AND outcome = 0
        """)
    }
    try db.run(
      """
      INSERT INTO outgoing (outlet, message_id, address, subject, body, purpose, person_id, alert_id, revision_id, sequence,
        priority, due_at, expires_at)
      VALUES (\(message.outlet), \(message.messageID), \(message.address), \(message.subject), \(message.body),
        \(message.purpose), \(message.person), \(message.alert), \(message.revision), \(message.sequence), \(priority),
        \(now), \(message.expiresAt))
      """)
  }

  /// Records that someone who should have got a message cannot be sent one.
  package func recordUnsendable(_ revision: Revision, to person: Int64, by outlet: Outlet, because reason: String)
    throws
  {
    try db.run(
      """
      INSERT INTO outgoing (outlet, message_id, body, person_id, alert_id, revision_id, priority, due_at, expires_at, error,
        outcome, ended_at)
      VALUES (\(outlet), '', '', \(person), \(revision.alert), \(revision.id), \(revision.priority), \(now), \(now),
        \(reason), \(Int(Outcome.failed.rawValue)), \(now))
      """)
  }

  /// The outcomes of the messages that carry an alert's newest wording.
  package func counts(of alert: Alert, by outlet: Outlet) throws -> Counts {
    let since = alert.revision.scope == .reached ? alert.revision.id : try lastNews(of: alert.id)
    var counts = Counts()
    try db.each(
      """
      SELECT outcome, COUNT(*) FROM outgoing WHERE alert_id = \(alert.id) AND outlet || '' = \(outlet)
      AND revision_id >= \(since) GROUP BY outcome
      """
    ) { row in
      let count = row.int(1)
      counts.targeted += count
      switch Outcome(rawValue: UInt8(clamping: row.int(0))) {
      case .pending: break
      case .accepted: counts.accepted += count
      case .expired: counts.expired += count
      case .cancelled: counts.cancelled += count
      case .failed, nil: counts.failed += count
      }
    }
    return counts
  }

  func pendingCount(inSequence sequence: String, of outlet: Outlet) throws -> Int64 {
    try db.number("SELECT COUNT(*) FROM outgoing WHERE outlet = \(outlet) AND sequence = \(sequence) AND outcome = 0")
      ?? 0
  }

  /// Cancels the pending messages that meet `condition`. One that is under way keeps its place until its try has ended.
  /// - Returns: The people whom they were for.
  @discardableResult package func withdrawMessages(of outlet: Outlet, where condition: SQL) throws -> [Int64] {
    let people = try db.numbers(
      """
      UPDATE outgoing SET expires_at = \(Instant.revoked)
      WHERE \(condition) AND outlet || '' = \(outlet) AND outcome + 0 = 0 AND expires_at + 0 > \(now) RETURNING person_id
      """)
    if !people.isEmpty { try endOverdueMessages() }
    return people
  }

  private func dueMessages(of outlet: Outlet) -> SQL {
    """
    FROM outgoing m WHERE outlet = \(outlet) AND outcome = 0 AND due_at <= \(now) AND leased_until <= \(now)
    AND expires_at + 0 > \(now) AND NOT EXISTS (
      SELECT 1 FROM outgoing e WHERE e.outlet = m.outlet AND e.sequence = m.sequence AND e.id < m.id AND e.outcome = 0
      AND (e.expires_at + 0 > \(now) OR e.leased_until > \(now)))
    """
  }

  package func hasDueMessages(for outlet: Outlet) throws -> Bool {
    try db.exists("SELECT 1 \(dueMessages(of: outlet))")
  }

  /// The most urgent messages that are due, and among equals those with the fewest tries.
  package func leaseMessages(for outlet: Outlet, upTo limit: Int, lasting seconds: Double) throws -> [LeasedMessage] {
    let rows = try db.numbers(
      "SELECT id \(dueMessages(of: outlet)) ORDER BY priority DESC, tries, id LIMIT \(limit) {skip locked}")
    return try db.all(
      """
      UPDATE outgoing SET leased_until = \(now + seconds), generation = generation + 1 WHERE id \(in: rows)
      RETURNING id, generation, tries, body, priority, expires_at, message_id, address, subject, purpose, person_id, sequence
      """
    ) { row in
      var message = OutgoingMessage(
        to: outlet, body: row.text(3), priority: Priority(rawValue: row.int(4)), expiresAt: row.instant(5))
      message.messageID = row.text(6)
      message.address = row.optional(7, row.text)
      message.subject = row.optional(8, row.text)
      message.purpose = row.optional(9, row.text)
      message.person = row.optional(10, row.int64)
      message.sequence = row.optional(11, row.text)
      return LeasedMessage(row: row.int64(0), generation: row.int64(1), failedTries: row.int(2), message: message)
    }
  }

  /// Records a try, and gives the lease back.
  package func settle(_ leased: LeasedMessage, as handover: Handover) throws {
    let isHeld: SQL = "id = \(leased.row) AND generation = \(leased.generation) AND outcome = 0"
    let reason: String
    let longestWait: Double
    switch handover {
    case .accepted:
      try db.run("UPDATE outgoing SET \(ending(as: .accepted)), error = NULL WHERE \(isHeld)")
      return
    case .refused(let refusal) where try holdsUpOthers(leased):
      try db.run("UPDATE outgoing SET \(ending(as: .failed)), error = \(refusal) WHERE \(isHeld)")
      return
    case .refused(let refusal):
      reason = refusal
      longestWait = leased.message.outlet == .email ? 900 : 120
    case .unavailable(let trouble):
      reason = trouble
      longestWait = leased.message.priority?.isUrgent == true ? 25 : 120
    }
    let doubled = Double(2 << leased.failedTries.clamped(to: 0...10))
    let wait = min(longestWait, doubled) * .random(in: 0.5...1)
    try db.run(
      "UPDATE outgoing SET leased_until = 0, tries = tries + 1, error = \(reason), due_at = \(now + wait) WHERE \(isHeld)"
    )
  }

  /// A message that its receiver will never take must not keep an all-clear from it.
  private func holdsUpOthers(_ leased: LeasedMessage) throws -> Bool {
    guard let sequence = leased.message.sequence else { return false }
    return try db.exists(
      """
      SELECT 1 FROM outgoing WHERE outlet = \(leased.message.outlet) AND sequence = \(sequence) AND id > \(leased.row)
      AND outcome = 0
      """)
  }

  /// The assignments that end a message. Its outcome is kept, and its words are not.
  private func ending(as outcome: Outcome) -> SQL {
    "outcome = \(Int(outcome.rawValue)), ended_at = \(now), body = '', subject = NULL, address = NULL"
  }

  private func endOverdueMessages() throws {
    let isFree: SQL = "outcome = 0 AND leased_until <= \(now)"
    try db.run("UPDATE outgoing SET \(ending(as: .cancelled)) WHERE \(isFree) AND expires_at = \(Instant.revoked)")
    try db.run("UPDATE outgoing SET \(ending(as: .expired)) WHERE \(isFree) AND expires_at <= \(now)")
  }

  /// Ends what has expired, and removes a slice of the outcomes that nobody needs any more.
  /// - Returns: Whether there may be more.
  package func pruneOutgoing() throws -> Bool {
    try endOverdueMessages()
    let ended = Outcome.allCases.filter { $0 != .pending }.map { Int($0.rawValue) }
    let removed = try db.run(
      """
      DELETE FROM outgoing WHERE id IN (SELECT id FROM outgoing
        WHERE outcome > 0 AND outcome IN \(list: ended) AND ended_at < \(now - OutletStatus.memory)
        AND alert_id IS NULL LIMIT 1000)
      """)
    return removed > 0
  }

  /// Right only where there can be no other node.
  package func endOutgoingLeases() throws {
    try db.run("UPDATE outgoing SET leased_until = 0 WHERE outcome = 0 AND leased_until > 0")
  }

  func moveOutgoingBack(by milliseconds: Int64) throws {
    try db.run(
      "UPDATE outgoing SET due_at = due_at - \(milliseconds), leased_until = leased_until - \(milliseconds) WHERE outcome = 0"
    )
  }
}
