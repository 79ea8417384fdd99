import TocsinDatabase
import TocsinModel
import TocsinSupport

extension AppTransaction {
  package var ledger: Ledger { Ledger(transaction: self) }
}

/// The store's side of sending: it records outcomes, keeps leases and hands out batches.
package struct Ledger: TransactionScoped {
  package let transaction: AppTransaction

  package func exchange(_ request: LedgerRequest) throws -> LedgerReply {
    var reply = LedgerReply()
    var recorded = RecordedReports()
    for report in request.reports where try !record(report, of: request.node, into: &recorded) {
      reply.lost.append(report.lease)
    }
    if !recorded.finished.isEmpty {
      try sql.run("DELETE FROM queue WHERE batch_id \(in: recorded.finished)")
    }
    try transaction.deliveries.apply(recorded.changes)

    if !request.held.isEmpty {
      reply.revoked = try sql.values(
        "SELECT batch_id FROM queue WHERE expires_at = \(Instant.revoked) AND owner = \(request.node)")
      if request.renews { reply.lost += request.held.subtracting(try renew(request)) }
    }
    try claim(for: request, into: &reply)
    return reply
  }

  /// Ends the lease of every batch and message. That is right only where there can be no other node.
  package func endAllLeases() throws {
    try sql.run("UPDATE queue SET ready_at = 0 WHERE owner IS NOT NULL")
    try transaction.outgoing.endAllLeases()
  }

  /// What is left to write once all reports of a request are in.
  private struct RecordedReports {
    var changes = CountChanges()
    var finished: [Batch.ID] = []
  }

  private struct HeldBatch {
    let revision: Revision.ID
    let expiresAt: Instant
    let storedOutcomes: Bytes
  }

  /// Counts change by the difference from what is stored, so a report that is made twice counts once.
  /// - Returns: False if the node has lost the lease.
  private func record(_ report: BatchReport, of node: NodeID, into recorded: inout RecordedReports) throws -> Bool {
    let batch = report.lease.batch
    let held = try sql.first(
      """
      SELECT revision_id, expires_at, (SELECT outcomes FROM batches WHERE id = batch_id) AS outcomes FROM queue
      WHERE batch_id = \(batch) AND generation = \(report.lease.generation) AND owner = \(node) {for update}
      """
    ) { row in
      try HeldBatch(revision: row["revision_id"], expiresAt: row["expires_at"], storedOutcomes: row["outcomes"])
    }
    guard let held else { return false }

    let isRevoked = held.expiresAt == .revoked
    var outcomes = report.outcomes
    if report.releaseAfter != nil, held.expiresAt <= now {
      outcomes.endPending(as: isRevoked ? .cancelled : .expired)
    }
    let counts = outcomes.counts
    let before = BatchOutcomes(count: outcomes.count, stored: held.storedOutcomes)
    recorded.changes.note(from: before.counts, to: counts, in: held.revision)
    try transaction.deliveries.store(outcomes, of: batch)
    for retirement in report.retirements {
      try transaction.devices.retire(retirement)
    }
    if counts.pending > 0, outcomes.isEveryPushTried {
      try sql.run("UPDATE queue SET is_tried = 1 WHERE batch_id = \(batch) AND is_tried = 0")
    }

    guard let wait = report.releaseAfter else { return true }
    if counts.pending > 0 {
      try sql.run(
        "UPDATE queue SET owner = NULL, ready_at = \(now + wait), pending = \(counts.pending) WHERE batch_id = \(batch)"
      )
    } else {
      recorded.finished.append(batch)
    }
    // A newer revision may be waiting for these outcomes.
    if isRevoked { sql.afterCommit(installation.options.workAdded) }
    return true
  }

  /// - Returns: The leases that the node still has.
  private func renew(_ request: LedgerRequest) throws -> [Lease] {
    try sql.all(
      """
      UPDATE queue SET ready_at = \(now + Lease.length) WHERE batch_id \(in: request.held.map(\.batch))
      AND owner = \(request.node) RETURNING batch_id, generation
      """
    ) { row in
      try Lease(batch: row["batch_id"], generation: row["generation"])
    }
  }
}
