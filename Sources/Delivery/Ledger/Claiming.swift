import Alerts
import TocsinDatabase
import TocsinSupport

extension Books {
  private struct Waiting {
    let lease: Lease
    let revision: Int64
    let priority: Int, pending: Int
    /// Whether a node held it and vanished.
    let wasHeld: Bool
  }

  /// Leases the next batches of a channel: the highest priority first, and within it by turn.
  func claim(_ demand: Demand, for request: LedgerRequest) throws -> [Claim] {
    var claims: [Claim] = []
    var taken = 0
    for item in try nextBatches(for: demand, on: request.node) {
      guard taken < demand.room[item.priority], !request.held.contains(item.lease) else { continue }
      do {
        guard let claim = try prepare(item, for: demand, reusing: claims.last?.revision) else { continue }
        claims.append(claim)
        taken += item.pending
      } catch DatabaseError.damaged(let reason) {
        let retryAt = try recordFault(DatabaseError.damaged(reason), of: .sending(revision: item.revision))
        try db.run("UPDATE queue SET ready_at = \(retryAt) WHERE batch_id = \(item.lease.batch)")
      }
    }
    guard !claims.isEmpty else { return [] }
    try db.run(
      """
      UPDATE queue SET owner = \(request.node), generation = generation + 1, ready_at = \(now + Lease.length)
      WHERE batch_id \(in: claims.map(\.lease.batch))
      """)
    return claims
  }

  private func nextBatches(for demand: Demand, on node: Int64) throws -> [Waiting] {
    guard let lowest = demand.room.firstIndex(where: { $0 > 0 }) else { return [] }
    let limit = demand.isSmall ? 200 : 12 + (demand.room.max() ?? 0) / 500
    func select(where condition: SQL) throws -> [Waiting] {
      try db.all(
        """
        SELECT batch_id, generation, revision_id, priority, pending, owner FROM queue
        WHERE channel_id = \(demand.channel) AND is_small = \(demand.isSmall) AND priority >= \(lowest)
          AND ready_at <= \(now) AND expires_at + 0 > \(now) AND is_waiting = 0 \(condition)
        ORDER BY priority DESC, turn, batch_id LIMIT \(limit) {skip locked}
        """
      ) { row in
        Waiting(
          lease: Lease(batch: row.int64(0), generation: row.int64(1)), revision: row.int64(2),
          priority: row.int(3).clamped(to: 0...5), pending: row.int(4), wasHeld: !row.isNull(5))
      }
    }
    let next = try select(where: "")
    guard !next.isEmpty else { return next }
    let barred = try batchesBehindOtherNodes(than: node, on: demand.channel)
    return barred.isEmpty ? next : try select(where: "AND NOT batch_id \(in: barred)")
  }

  /// The batches for whose devices another node may still send an older revision. That node may be slow or frozen, so
  /// the newer revision waits until it gives its batch back or its lease runs out. The node itself need not wait, since
  /// it keeps the order for each device.
  private func batchesBehindOtherNodes(than node: Int64, on channel: Int64) throws -> [Int64] {
    let held = try db.all(
      """
      SELECT r.alert_id, r.id, b.first_device, b.last_device FROM queue q
      JOIN batches b ON b.id = q.batch_id JOIN revisions r ON r.id = q.revision_id
      WHERE q.expires_at = \(Instant.revoked) AND q.channel_id + 0 = \(channel) AND q.owner <> \(node) AND q.ready_at > \(now)
      """
    ) { (alert: $0.int64(0), revision: $0.int64(1), firstDevice: $0.int64(2), lastDevice: $0.int64(3)) }
    return try held.flatMap { older in
      try db.numbers(
        """
        SELECT b.id FROM revisions r JOIN batches b ON b.revision_id = r.id
        WHERE r.alert_id = \(older.alert) AND r.id > \(older.revision)
        AND b.last_device >= \(older.firstDevice) AND b.first_device <= \(older.lastDevice)
        """)
    }
  }

  /// Reads all that sending a batch takes. `known` is a revision that need not be read again.
  private func prepare(_ item: Waiting, for demand: Demand, reusing known: Revision?) throws -> Claim? {
    guard let revision = known?.id == item.revision ? known : try revision(item.revision),
      let (devices, sheet) = try batch(item.lease.batch)
    else { return nil }
    var claim = Claim(
      lease: Lease(batch: item.lease.batch, generation: item.lease.generation &+ 1), channel: demand.channel,
      isSmall: demand.isSmall, revision: revision, alertID: ids.text(.alert, revision.alert), claimedAt: now,
      devices: devices, sheet: sheet)
    if item.wasHeld {
      claim.sheet.doubtPending()
      try store(claim.sheet, of: item.lease.batch)
    }
    try loadTokens(into: &claim)
    if let kind = revision.content.nearest {
      (claim.postscripts, claim.postscriptOffsets) = try directions(
        to: kind, for: devices, languages: claim.languages, languageOf: claim.languageOf)
    }
    return claim
  }

  /// Tokens are read now and not at planning, so a device that has changed its token since gets the push.
  private func loadTokens(into claim: inout Claim) throws {
    let (devices, sheet) = (claim.devices, claim.sheet)
    let wanted = devices.indices.compactMap { sheet.outcome(at: $0) == .pending ? devices[$0] : nil }
    let (low, high) = (wanted.first ?? 0, wanted.last ?? 0)
    let match: SQL = high - low < wanted.count * 4 ? "BETWEEN \(low) AND \(high)" : "\(in: wanted)"
    var (tokens, offsets) = (Bytes(), [Int32(0)])
    var (languages, languageOf) = (claim.languages, [UInt16](repeating: 0, count: devices.count))
    tokens.reserveCapacity(wanted.count * 32)
    offsets.reserveCapacity(devices.count + 1)
    let varies = claim.revision.content.variesByLanguage
    // What waited for a person is not for whoever has their phone now.
    let sameOwner: SQL =
      claim.revision.audience.people == nil
      ? ""
      : """
      AND (private_from < \(claim.revision.id) AND (SELECT is_personal FROM alerts WHERE id = \(claim.revision.alert)) = 0
        OR person_id IN (SELECT person_id FROM person_alerts WHERE alert_id = \(claim.revision.alert)))
      """
    try db.each(
      "SELECT id, token, language FROM devices WHERE id \(match) \(sameOwner) AND state = 0 AND channel_id = \(claim.channel) ORDER BY id"
    ) { row in
      let id = row.int64(0)
      while offsets.count <= devices.count, devices[offsets.count - 1] < id { offsets.append(Int32(tokens.count)) }
      let index = offsets.count - 1
      guard index < devices.count, devices[index] == id else { return }
      row.append(1, to: &tokens)
      offsets.append(Int32(tokens.count))
      guard varies, let language = row.optional(2, row.text) else { return }
      if !languages.contains(language) { languages.append(language) }
      languageOf[index] = UInt16(languages.firstIndex(of: language) ?? 0)
    }
    offsets += repeatElement(Int32(tokens.count), count: devices.count + 1 - offsets.count)
    for index in devices.indices where offsets[index] == offsets[index + 1] && sheet.outcome(at: index) == .pending {
      claim.sheet.note("DeviceInactive", at: index)
      claim.sheet.set(.failed, at: index)
    }
    (claim.tokens, claim.offsets, claim.languages, claim.languageOf) = (tokens, offsets, languages, languageOf)
    if claim.revision.priority.isRoutine { claim.yielding = try underEmergency(among: wanted) }
  }
}
