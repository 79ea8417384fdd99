import TocsinDatabase
import TocsinSupport

extension Instant {
  /// The expiry of a queued batch whose revision was cancelled or replaced.
  package static let revoked = Instant.epoch
}

extension Books {
  /// Ends the pending pushes of some batches that have expired or were revoked, and that no node holds.
  /// - Returns: Whether there may be more.
  @discardableResult package func settleEnded() throws -> Bool {
    let limit = 100
    let ended = try db.all(
      """
      SELECT batch_id, revision_id, expires_at, owner FROM queue
      WHERE expires_at <= \(now) AND (owner IS NULL OR ready_at <= \(now)) LIMIT \(limit) {skip locked}
      """
    ) { (batch: $0.int64(0), revision: $0.int64(1), isRevoked: $0.instant(2) == .revoked, wasHeld: !$0.isNull(3)) }
    var changes: [Int64: Counts] = [:]
    for item in ended {
      guard var sheet = try sheetUnlessDamaged(of: item.batch) else { continue }
      changes[item.revision, default: Counts()].add(sheet.counts, times: -1)
      if item.wasHeld { sheet.doubtPending() }
      sheet.endPending(as: item.isRevoked ? .cancelled : .expired)
      changes[item.revision]?.add(sheet.counts)
      try store(sheet, of: item.batch)
    }
    try db.run("DELETE FROM queue WHERE batch_id \(in: ended.map(\.batch))")
    try add(changes)
    return ended.count == limit
  }

  /// A damaged batch has been reported for as long as it could have been sent, and must not stay in the queue for ever.
  private func sheetUnlessDamaged(of id: Int64) throws -> Sheet? {
    do {
      return try batch(id)?.sheet
    } catch DatabaseError.damaged {
      return nil
    }
  }

  package func batch(_ id: Int64) throws -> (devices: [Int64], sheet: Sheet)? {
    try db.first("SELECT devices, outcomes FROM batches WHERE id = \(id)") { row in
      let devices = try PackedIDs.unpack(row.bytes(0))
      return (devices, Sheet(count: devices.count, stored: row.bytes(1)))
    }
  }

  package func store(_ sheet: Sheet, of batch: Int64) throws {
    try db.run("UPDATE batches SET outcomes = \(sheet.stored) WHERE id = \(batch)")
  }

  /// Adds to the counts of revisions, in order of id so that two nodes do not deadlock.
  package func add(_ changes: [Int64: Counts]) throws {
    for (revision, change) in changes.sorted(by: { $0.key < $1.key }) where change != Counts() {
      try db.run(
        """
        UPDATE revisions SET accepted = accepted + \(change.accepted), failed = failed + \(change.failed),
          expired = expired + \(change.expired), cancelled = cancelled + \(change.cancelled) WHERE id = \(revision)
        """)
    }
  }
}
