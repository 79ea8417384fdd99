import TocsinDatabase
import TocsinModel
import TocsinSupport

/// Hands messages to a node for one try each, and records what came of it.
extension OutgoingStore {
  /// The longest waits between two tries while a server is down, in seconds.
  private static let longestUrgentWait = 25.0
  private static let longestRoutineWait = 120.0

  private func dueMessages(on outlet: Outlet) -> SQL {
    """
    FROM outgoing m WHERE outlet = \(outlet) AND outcome = 0 AND due_at <= \(now) AND leased_until <= \(now)
    AND expires_at + 0 > \(now) AND NOT EXISTS (
      SELECT 1 FROM outgoing e WHERE e.outlet = m.outlet AND e.sequence = m.sequence AND e.id < m.id AND e.outcome = 0
      AND (e.expires_at + 0 > \(now) OR e.leased_until > \(now)))
    """
  }

  package func hasDueMessages(on outlet: Outlet) throws -> Bool {
    try sql.exists("SELECT 1 \(dueMessages(on: outlet))")
  }

  /// The most urgent messages that are due, and among equals those with the fewest tries.
  package func lease(on outlet: Outlet, upTo limit: Int, lasting seconds: Double) throws -> [LeasedMessage] {
    let due: [RowID<OutgoingMessage>] = try sql.values(
      "SELECT id \(dueMessages(on: outlet)) ORDER BY priority DESC, tries, id LIMIT \(limit) {skip locked}")
    return try sql.all(
      """
      UPDATE outgoing SET leased_until = \(now + seconds), generation = generation + 1 WHERE id \(in: due)
      RETURNING id, generation, tries, body, priority, expires_at, message_id, address, subject, purpose, person_id, sequence
      """
    ) { row in
      var message = try OutgoingMessage(
        to: outlet, body: row["body"], priority: Priority(rawValue: row["priority"]), expiresAt: row["expires_at"])
      message.messageID = try row["message_id"]
      message.address = try row["address"]
      message.subject = try row["subject"]
      message.purpose = try row["purpose"]
      message.person = try row["person_id"]
      message.sequence = try row["sequence"]
      return try LeasedMessage(
        id: row["id"], generation: row["generation"], failedTries: row["tries"], message: message)
    }
  }

  /// Records a try, and gives the lease back.
  /// - Parameter longestWaitAfterRefusal: The most seconds until a message that was refused is tried again.
  package func settle(_ leased: LeasedMessage, as handover: Handover, longestWaitAfterRefusal: Double) throws {
    let isHeld: SQL = "id = \(leased.id) AND generation = \(leased.generation) AND outcome = 0"
    func retry(because reason: String, after longestWait: Double) throws {
      let doubled = Double(2 << leased.failedTries.clamped(to: 0...10))
      let wait = min(longestWait, doubled) * .random(in: 0.5...1)
      try sql.run(
        "UPDATE outgoing SET leased_until = 0, tries = tries + 1, error = \(reason), due_at = \(now + wait) WHERE \(isHeld)"
      )
    }
    switch handover {
    case .accepted:
      try sql.run("UPDATE outgoing SET \(ending(as: .accepted)), error = NULL WHERE \(isHeld)")
    case .refused(let reason) where try holdsUpOthers(leased):
      try sql.run("UPDATE outgoing SET \(ending(as: .failed)), error = \(reason) WHERE \(isHeld)")
    case .refused(let reason):
      try retry(because: reason, after: longestWaitAfterRefusal)
    case .unavailable(let reason):
      let isUrgent = leased.message.priority?.isUrgent ?? false
      try retry(because: reason, after: isUrgent ? Self.longestUrgentWait : Self.longestRoutineWait)
    }
  }

  /// A message that its receiver will never take must not keep an all-clear from it.
  private func holdsUpOthers(_ leased: LeasedMessage) throws -> Bool {
    guard let sequence = leased.message.sequence else { return false }
    return try sql.exists(
      """
      SELECT 1 FROM outgoing WHERE outlet = \(leased.message.outlet) AND sequence = \(sequence) AND id > \(leased.id)
      AND outcome = 0
      """)
  }

  func endAllLeases() throws {
    try sql.run("UPDATE outgoing SET leased_until = 0 WHERE outcome = 0 AND leased_until > 0")
  }
}
