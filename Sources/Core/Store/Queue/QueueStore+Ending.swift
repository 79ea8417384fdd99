import TocsinDatabase
import TocsinModel
import TocsinSupport

/// Takes pushes out of the queue that must no longer go.
extension QueueStore {
  private static let batchesSettledAtOnce = 100

  /// A condition on `queue` that holds for the batches of an alert that may still be sent.
  func isQueued(for alert: Alert.ID) -> SQL {
    "revision_id IN (SELECT id FROM revisions WHERE alert_id = \(alert)) AND expires_at + 0 > \(now)"
  }

  /// Cancels the pending pushes of all revisions of an alert.
  func revokeAll(of alert: Alert.ID) throws {
    try revoke(where: isQueued(for: alert))
  }

  func revoke(where condition: SQL) throws {
    guard try sql.run("UPDATE queue SET expires_at = \(Instant.revoked) WHERE \(condition)") > 0 else { return }
    try settleEnded()
    sql.afterCommit(installation.options.queueChanged)
    sql.afterCommit(installation.options.workAdded)
  }

  private struct EndedBatch {
    let id: Batch.ID
    let revision: Revision.ID
    let expiresAt: Instant
    /// The node that held it and vanished, if one did.
    let owner: Int64?
  }

  /// Ends the pending pushes of some batches that have expired or were revoked, and that no node holds.
  /// - Returns: Whether there may be more.
  @discardableResult package func settleEnded() throws -> Bool {
    let ended = try sql.all(
      """
      SELECT batch_id, revision_id, expires_at, owner FROM queue
      WHERE expires_at <= \(now) AND (owner IS NULL OR ready_at <= \(now)) LIMIT \(Self.batchesSettledAtOnce) {skip locked}
      """
    ) { row in
      try EndedBatch(
        id: row["batch_id"], revision: row["revision_id"], expiresAt: row["expires_at"], owner: row["owner"])
    }
    guard !ended.isEmpty else { return false }
    var changes = CountChanges()
    for batch in ended {
      guard let before = try outcomesUnlessDamaged(of: batch.id) else { continue }
      var outcomes = before
      if batch.owner != nil { outcomes.doubtPending() }
      outcomes.endPending(as: batch.expiresAt == .revoked ? .cancelled : .expired)
      changes.note(from: before.counts, to: outcomes.counts, in: batch.revision)
      try transaction.deliveries.store(outcomes, of: batch.id)
    }
    try sql.run("DELETE FROM queue WHERE batch_id \(in: ended.map(\.id))")
    try transaction.deliveries.apply(changes)
    return ended.count == Self.batchesSettledAtOnce
  }

  /// A damaged batch has been reported for as long as it could have been sent, and must not stay in the queue for ever.
  private func outcomesUnlessDamaged(of batch: Batch.ID) throws -> BatchOutcomes? {
    do {
      return try transaction.deliveries.batch(batch)?.outcomes
    } catch DatabaseError.damaged {
      return nil
    }
  }
}
