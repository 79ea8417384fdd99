import TocsinDatabase
import TocsinModel
import TocsinSupport

/// Hands messages to a node for one try each, and records what came of it.
extension OutgoingStore {
  /// The longest waits between two tries while a server is down, in seconds.
  private static let longestUrgentWait = 25.0
  private static let longestRoutineWait = 120.0
  /// One lease gives up once it has ended so many messages, since every other write waits for it.
  private static let mostEndedAtOnce = 200
  private static let overDailyLimit = "The `daily_limit` is used up."

  private func dueMessages(on outlet: Outlet) -> SQL {
    """
    FROM outgoing m WHERE outlet = \(outlet) AND outcome = 0 AND due_at <= \(now) AND leased_until <= \(now)
    AND expires_at + 0 > \(now) AND NOT EXISTS (
      SELECT 1 FROM outgoing e WHERE e.outlet = m.outlet AND e.sequence = m.sequence AND e.id < m.id AND e.outcome = 0
      AND (e.expires_at + 0 > \(now) OR e.leased_until > \(now)))
    """
  }

  package func hasDueMessages(on outlet: Outlet) throws -> Bool {
    try OutletMeter(of: outlet, in: transaction)?.isFree != false && sql.exists("SELECT 1 \(dueMessages(on: outlet))")
  }

  /// The most urgent messages that are due, and among equals those with the fewest tries, as far as the outlet's pace
  /// allows. Those that turn out to be needless or impossible are ended on the way.
  /// - Parameter prepare: Completes a message that is about to leave.
  package func lease(
    on outlet: Outlet, upTo limit: Int, lasting seconds: Double,
    prepare: (inout OutgoingMessage) throws -> Void = { _ in }
  ) throws -> [LeasedMessage] {
    var meter = try OutletMeter(of: outlet, in: transaction, locking: true)
    var clerk = MessageClerk(transaction: transaction)
    var leases: [LeasedMessage] = []
    var ended = 0
    while leases.count < limit, ended < Self.mostEndedAtOnce, meter?.isFree != false {
      let candidates = try nextMessages(on: outlet, limit: limit - leases.count + ended)
      guard !candidates.isEmpty else { break }
      for var leased in candidates where leases.count < limit && meter?.isFree != false {
        var clearance = try clerk.clear(&leased)
        if case .granted = clearance {
          try prepare(&leased.message)
          if meter?.draw(for: leased.message, isFirstTry: leased.failedTries == 0) == false {
            clearance = .impossible(Self.overDailyLimit)
          }
        }
        try record(clearance, of: leased, leasingUntil: now + seconds)
        if case .granted = clearance { leases.append(leased) } else { ended += 1 }
      }
    }
    if !leases.isEmpty { try meter?.save() }
    return leases
  }

  /// Each with the generation that it would have once it is leased.
  private func nextMessages(on outlet: Outlet, limit: Int) throws -> [LeasedMessage] {
    try sql.all(
      """
      SELECT id, generation, tries, body, priority, expires_at, message_id, address, subject, purpose, person_id, alert_id,
        revision_id, sequence, excuse
      \(dueMessages(on: outlet)) ORDER BY lane DESC, tries, id LIMIT \(limit) {skip locked}
      """
    ) { row in
      let attempt = try MessageAttempt(message: row["id"], generation: (row["generation"] as Int64) &+ 1)
      var message = try OutgoingMessage(
        to: outlet, body: row["body"], priority: Priority(rawValue: row["priority"]), expiresAt: row["expires_at"])
      message.messageID = try row["message_id"]
      message.address = try row["address"]
      message.subject = try row["subject"]
      message.purpose = try row["purpose"]
      message.person = try row["person_id"]
      message.alert = try row["alert_id"]
      message.revision = try row["revision_id"]
      message.sequence = try row["sequence"]
      message.excuse = try row["excuse"]
      message.reportPath = attempt.path(ids: ids)
      return try LeasedMessage(
        id: attempt.message, generation: attempt.generation, failedTries: row["tries"], message: message)
    }
  }

  private func record(_ clearance: Clearance, of leased: LeasedMessage, leasingUntil end: Instant) throws {
    let id = leased.id
    switch clearance {
    case .granted:
      try sql.run("UPDATE outgoing SET leased_until = \(end), generation = \(leased.generation) WHERE id = \(id)")
    case .impossible(let reason):
      try sql.run("UPDATE outgoing SET \(ending(as: .failed)), error = \(reason) WHERE id = \(id)")
    case .needless where leased.generation == 1:
      try sql.run("DELETE FROM outgoing WHERE id = \(id)")
    case .needless, .outdated:
      try sql.run("UPDATE outgoing SET \(ending(as: .cancelled)) WHERE id = \(id)")
    }
  }

  /// Records a try, and gives the lease back.
  /// - Parameter longestWaitAfterRefusal: The most seconds until a message that was refused is tried again.
  package func settle(_ leased: LeasedMessage, as handover: Handover, longestWaitAfterRefusal: Double) throws {
    let isHeld: SQL = "id = \(leased.id) AND generation = \(leased.generation) AND outcome = 0"
    func retry(because reason: String, after longestWait: Double) throws {
      let doubled = Double(2 << leased.failedTries.clamped(to: 0...10))
      // The message and its try choose the spread, so that a simulation can be repeated from its seed.
      var spread = SeededRandom(seed: UInt64(truncatingIfNeeded: leased.id.row &<< 16 &+ leased.generation))
      let wait = min(longestWait, doubled) * .random(in: 0.5...1, using: &spread)
      try sql.run(
        "UPDATE outgoing SET leased_until = 0, tries = tries + 1, error = \(reason), due_at = \(now + wait) WHERE \(isHeld)"
      )
      try sql.run("UPDATE outgoing SET \(ending(as: .cancelled)) WHERE \(isHeld) AND expires_at = \(Instant.revoked)")
    }
    switch handover {
    case .accepted:
      try sql.run("UPDATE outgoing SET \(ending(as: .accepted)), error = NULL WHERE \(isHeld)")
    case .refused(let reason) where try holdsUpOthers(leased), .rejected(let reason):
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
