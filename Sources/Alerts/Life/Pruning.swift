import TocsinDatabase
import TocsinSupport

extension Books {
  /// Removes a slice of the alerts that expired before `cutoff`, with all that hangs on them.
  /// - Returns: Whether there may be more.
  package func pruneAlerts(before cutoff: Instant) throws -> Bool {
    let old = try db.numbers(
      """
      SELECT id FROM alerts a WHERE expires_at < \(cutoff) AND NOT EXISTS (SELECT 1 FROM revisions r
        WHERE r.alert_id = a.id AND (planned_through IS NOT NULL OR EXISTS (SELECT 1 FROM queue WHERE revision_id = r.id)))
      ORDER BY expires_at LIMIT 50 {skip locked}
      """)
    var budget = 200
    for alert in old {
      let batches = try db.all(
        """
        SELECT b.id, b.revision_id, b.is_ranged, b.devices FROM revisions r JOIN batches b ON b.revision_id = r.id
        WHERE r.alert_id = \(alert) LIMIT \(budget)
        """
      ) { (id: $0.int64(0), revision: $0.int64(1), members: $0.bool(2) ? [] : try PackedIDs.unpack($0.bytes(3))) }
      for batch in batches where !batch.members.isEmpty {
        try db.run(
          "DELETE FROM batch_members WHERE device_id \(in: batch.members) AND alert_id = \(alert) AND revision_id = \(batch.revision)"
        )
      }
      try db.run("DELETE FROM batches WHERE id \(in: batches.map(\.id))")
      budget -= batches.count
      let answers: SQL = "FROM acknowledgements WHERE alert_id = \(alert)"
      guard budget > 0, try db.run("DELETE \(answers) AND device_id IN (SELECT device_id \(answers) LIMIT 5000)") < 5000
      else {
        return true
      }
      for table: SQL in ["idempotency_keys", "areas", "area_cells", "revisions"] {
        try db.run("DELETE FROM \(table) WHERE alert_id = \(alert)")
      }
      try db.run("DELETE FROM alerts WHERE id = \(alert)")
    }
    return !old.isEmpty
  }

  /// Removes a slice of the audit log from before `cutoff`.
  /// - Returns: Whether there may be more.
  package func pruneAudit(before cutoff: Instant) throws -> Bool {
    try db.run("DELETE FROM audit WHERE id IN (SELECT id FROM audit ORDER BY id LIMIT 1000) AND at < \(cutoff)") > 0
  }
}
