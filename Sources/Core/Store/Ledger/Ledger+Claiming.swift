import TocsinDatabase
import TocsinModel
import TocsinSupport

extension Ledger {
  /// Bytes that are reserved for each token.
  private static let usualTokenSize = 32

  private struct QueuedBatch {
    let lease: Lease
    let revision: Revision.ID
    let priority: Priority
    let pending: Int
    /// The node that held it and vanished, if one did.
    let owner: Int64?
  }

  /// A condition on `queue` that holds for a batch which can be claimed.
  var isReady: SQL { "ready_at <= \(now) AND expires_at + 0 > \(now) AND is_waiting = 0" }

  /// Leases the next batches of a lane: the highest priority first, and within it by turn.
  /// - Parameter limit: It stops once it has so many pushes.
  /// - Returns: How many pushes it has taken.
  func claim(_ demand: Demand, upTo limit: Int, for request: LedgerRequest, into reply: inout LedgerReply) throws -> Int
  {
    let candidates = try nextBatches(for: demand, on: request.node)
    var leases: [Lease] = []
    var pushesTaken = 0
    var priorityLeft: Priority?
    for queued in candidates where !request.held.contains(queued.lease) {
      guard pushesTaken < min(limit, demand.room(at: queued.priority)) else {
        priorityLeft = queued.priority
        break
      }
      do {
        guard let claim = try prepare(queued, for: demand, reusing: reply.claims.last?.revision) else { continue }
        reply.claims.append(claim)
        leases.append(claim.lease)
        pushesTaken += queued.pending
      } catch DatabaseError.damaged(let reason) {
        let retryAt = try transaction.faults.record(DatabaseError.damaged(reason), of: .sending(queued.revision))
        try sql.run("UPDATE queue SET ready_at = \(retryAt) WHERE batch_id = \(queued.lease.batch)")
      }
    }
    let mayHaveMore = !leases.isEmpty && candidates.count == Self.candidateLimit(for: demand.size)
    if let priority = priorityLeft ?? (mayHaveMore ? candidates.last?.priority : nil) {
      reply.waiting.append(WaitingLane(channel: demand.channel, size: demand.size, priority: priority))
    }
    guard !leases.isEmpty else { return 0 }
    try sql.run(
      """
      UPDATE queue SET owner = \(request.node), generation = generation + 1, ready_at = \(now + Lease.length)
      WHERE batch_id \(in: leases.map(\.batch))
      """)
    return pushesTaken
  }

  /// Rows that one demand looks at.
  private static func candidateLimit(for size: BatchSize) -> Int { size == .small ? 200 : 20 }

  private func nextBatches(for demand: Demand, on node: NodeID) throws -> [QueuedBatch] {
    let barred = try batchesBehindOtherNodes(than: node, on: demand.channel)
    return try readyBatches(for: demand, where: barred.isEmpty ? "" : "AND NOT batch_id \(in: barred)")
  }

  private func readyBatches(for demand: Demand, where condition: SQL) throws -> [QueuedBatch] {
    guard let lowest = demand.lowestPriorityWithRoom else { return [] }
    return try sql.all(
      """
      SELECT batch_id, generation, revision_id, priority, pending, owner FROM queue
      WHERE channel_id = \(demand.channel) AND is_small = \(demand.size) AND priority >= \(lowest)
        AND \(isReady) \(condition)
      ORDER BY priority DESC, turn, batch_id LIMIT \(Self.candidateLimit(for: demand.size)) {skip locked}
      """
    ) { row in
      try QueuedBatch(
        lease: Lease(batch: row["batch_id"], generation: row["generation"]), revision: row["revision_id"],
        priority: Priority(clamping: row["priority"]), pending: row["pending"], owner: row["owner"])
    }
  }

  private struct RevokedBatch {
    let alert: Alert.ID
    let revision: Revision.ID
    let firstDevice: Device.ID
    let lastDevice: Device.ID
  }

  /// The batches for whose devices another node may still send an older revision. That node may be slow or frozen, so
  /// the newer revision waits until it gives its batch back or its lease runs out. The node itself need not wait, since
  /// it keeps the order for each device.
  private func batchesBehindOtherNodes(than node: NodeID, on channel: Channel.ID) throws -> [Batch.ID] {
    let heldElsewhere = try sql.all(
      """
      SELECT r.alert_id, r.id, b.first_device, b.last_device FROM queue q
      JOIN batches b ON b.id = q.batch_id JOIN revisions r ON r.id = q.revision_id
      WHERE q.expires_at = \(Instant.revoked) AND q.channel_id + 0 = \(channel) AND q.owner <> \(node) AND q.ready_at > \(now)
      """
    ) { row in
      try RevokedBatch(
        alert: row["alert_id"], revision: row["id"], firstDevice: row["first_device"], lastDevice: row["last_device"])
    }
    var barred: [Batch.ID] = []
    for older in heldElsewhere {
      barred += try sql.values(
        """
        SELECT b.id FROM revisions r JOIN batches b ON b.revision_id = r.id
        WHERE r.alert_id = \(older.alert) AND r.id > \(older.revision)
        AND b.last_device >= \(older.firstDevice) AND b.first_device <= \(older.lastDevice)
        """, as: Batch.ID.self)
    }
    return barred
  }

  /// Reads all that sending a batch takes. `known` is a revision that need not be read again.
  private func prepare(_ queued: QueuedBatch, for demand: Demand, reusing known: Revision?) throws -> Claim? {
    let revision = known?.id == queued.revision ? known : try transaction.alerts.revision(queued.revision)
    guard let revision, let batch = try transaction.deliveries.batch(queued.lease.batch) else { return nil }
    var claim = Claim(
      lease: Lease(batch: queued.lease.batch, generation: queued.lease.generation &+ 1), channel: demand.channel,
      size: demand.size, revision: revision, alertID: ids.text(revision.alert), claimedAt: now, devices: batch.devices,
      outcomes: batch.outcomes)
    if queued.owner != nil {
      claim.outcomes.doubtPending()
      try transaction.deliveries.store(claim.outcomes, of: queued.lease.batch)
    }
    let pending = batch.devices.indices.compactMap {
      batch.outcomes.outcome(at: $0) == .pending ? batch.devices[$0] : nil
    }
    try loadTokens(of: pending, into: &claim)
    if revision.priority.isRoutine {
      claim.yielding = try transaction.deliveries.underEmergency(among: pending)
    }
    if let kind = revision.content.nearest {
      claim.postscripts = try transaction.directions.lines(
        to: kind, for: batch.devices, languages: claim.languages, languageOf: claim.languageOf)
    }
    return claim
  }

  /// Tokens are read now and not at planning, so a device that has changed its token since gets the push.
  private func loadTokens(of pending: [Device.ID], into claim: inout Claim) throws {
    let revision = claim.revision
    let isAlive: SQL = "state IN (\(Device.State.active), \(Device.State.direct))"
    var isWanted: SQL = "id \(around: pending) AND \(isAlive) AND channel_id = \(claim.channel)"
    if revision.audience.people != nil {
      // What waited for a person is not for whoever has their phone now.
      isWanted += " AND \(transaction.ownership.isStillEntitled(to: revision.alert, since: revision.id))"
    }

    if !revision.audience.isOpen {
      isWanted += " AND \(transaction.ownership.isConfirmedUnlessPublic(revision.alert))"
    }
    let variesByLanguage = revision.content.variesByLanguage
    var tokens = DeviceStrings.Builder(for: claim.devices, bytesForEach: Self.usualTokenSize)
    var languages = claim.languages
    var languageOf = [UInt16](repeating: 0, count: claim.devices.count)
    try sql.each("SELECT id, token, language FROM devices WHERE \(isWanted) ORDER BY id") { row in
      try tokens.add(for: row["id"]) { index, bytes in
        row.append(try row.position(of: "token"), to: &bytes)
        guard variesByLanguage, let language: String = try row["language"] else { return }
        if !languages.contains(language) { languages.append(language) }
        languageOf[index] = UInt16(languages.firstIndex(of: language) ?? 0)
      }
    }
    claim.tokens = tokens.finish()
    claim.languages = languages
    claim.languageOf = languageOf

    for index in claim.devices.indices
    where claim.tokens.isEmpty(at: index) && claim.outcomes.outcome(at: index) == .pending {
      claim.outcomes.fail(index, because: "DeviceInactive")
    }
  }
}
