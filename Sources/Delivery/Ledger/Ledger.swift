import Alerts
import TocsinDatabase
import TocsinSupport

/// The store's side of delivery: it records outcomes, keeps leases and hands out batches.
extension Books {
  package func exchange(_ request: LedgerRequest) throws -> LedgerReply {
    var reply = LedgerReply()
    var changes: [Int64: Counts] = [:]
    var finished: [Int64] = []
    for report in request.reports {
      if try !record(report, of: request.node, changes: &changes, finished: &finished) {
        reply.lost.append(report.lease)
      }
    }
    if !finished.isEmpty { try db.run("DELETE FROM queue WHERE batch_id \(in: finished)") }
    try add(changes)
    if !request.held.isEmpty {
      reply.revoked = try db.numbers(
        "SELECT batch_id FROM queue WHERE expires_at = \(Instant.revoked) AND owner = \(request.node)")
      if request.renews { reply.lost += request.held.subtracting(try renew(request)) }
    }
    for demand in request.demands { reply.claims += try claim(demand, for: request) }
    return reply
  }

  /// Counts change by the difference from what is stored, so a report that is made twice counts once.
  private func record(_ report: Report, of node: Int64, changes: inout [Int64: Counts], finished: inout [Int64]) throws
    -> Bool
  {
    let batch = report.lease.batch
    let held = try db.first(
      """
      SELECT revision_id, expires_at, (SELECT outcomes FROM batches WHERE id = batch_id) FROM queue
      WHERE batch_id = \(batch) AND generation = \(report.lease.generation) AND owner = \(node) {for update}
      """
    ) { (revision: $0.int64(0), expiry: $0.instant(1), sheet: Sheet(count: report.sheet.count, stored: $0.bytes(2))) }
    guard let held else { return false }
    var sheet = report.sheet
    if report.releaseAfter != nil, held.expiry <= now {
      sheet.endPending(as: held.expiry == .revoked ? .cancelled : .expired)
    }
    let counts = sheet.counts
    changes[held.revision, default: Counts()].add(held.sheet.counts, times: -1)
    changes[held.revision]?.add(counts)
    try store(sheet, of: batch)
    for dead in report.retirements { try retire(dead.device, token: dead.token, as: dead.state, since: dead.since) }
    if counts.pending > 0, sheet.isEveryPushTried {
      try db.run("UPDATE queue SET is_tried = 1 WHERE batch_id = \(batch) AND is_tried = 0")
    }
    if let wait = report.releaseAfter, counts.pending > 0 {
      try db.run(
        "UPDATE queue SET owner = NULL, ready_at = \(now + wait), pending = \(counts.pending) WHERE batch_id = \(batch)"
      )
    } else if report.releaseAfter != nil {
      finished.append(batch)
    }
    if report.releaseAfter != nil, held.expiry == .revoked { db.afterCommit(installation.choresAdded) }
    return true
  }

  private func renew(_ request: LedgerRequest) throws -> [Lease] {
    try db.all(
      """
      UPDATE queue SET ready_at = \(now + Lease.length) WHERE batch_id \(in: request.held.map(\.batch))
      AND owner = \(request.node) RETURNING batch_id, generation
      """
    ) { Lease(batch: $0.int64(0), generation: $0.int64(1)) }
  }

  /// Ends every lease. Right only where there can be no other node.
  package func endAllLeases() throws {
    try db.run("UPDATE queue SET ready_at = 0 WHERE owner IS NOT NULL")
    try endOutgoingLeases()
  }
}
