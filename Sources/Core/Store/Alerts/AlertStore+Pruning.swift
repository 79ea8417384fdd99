import TocsinDatabase
import TocsinModel
import TocsinSupport

extension AlertStore {
  /// How much one slice of pruning removes at most, so that it holds up no alert.
  private static let alertsInSlice = 50
  private static let batchesInSlice = 200
  private static let rowsInSlice = 5000
  /// The tables that can have a row for each recipient of an alert, with the column that tells those apart.
  private static let largeTables: [(name: SQL, key: SQL)] = [
    ("acknowledgements", "device_id"), ("receipts", "device_id"), ("alert_people", "person_id"),
    ("outgoing", "person_id"),
  ]

  /// Removes a slice of the alerts that expired before `cutoff`, with all that hangs on them.
  /// - Returns: Whether there may be more.
  package func prune(before cutoff: Instant) throws -> Bool {
    let expired: [Alert.ID] = try sql.values(
      """
      SELECT id FROM alerts a WHERE expires_at < \(cutoff) AND NOT EXISTS (SELECT 1 FROM revisions r
        WHERE r.alert_id = a.id AND (planned_through IS NOT NULL OR EXISTS (SELECT 1 FROM queue WHERE revision_id = r.id)))
      ORDER BY expires_at LIMIT \(Self.alertsInSlice) {skip locked}
      """)
    guard !expired.isEmpty else { return false }
    let kept = Set(try transaction.notify(AlertsToKeepWanted(alerts: expired)).joined())
    let old = expired.filter { !kept.contains($0) }
    var batchesLeft = Self.batchesInSlice
    for alert in old {
      batchesLeft -= try removeBatches(of: alert, upTo: batchesLeft)
      guard batchesLeft > 0 else { return true }
      for table in Self.largeTables {
        guard try removeRows(of: alert, from: table.name, by: table.key) < Self.rowsInSlice else { return true }
      }
      for table: SQL in ["idempotency_keys", "areas", "area_cells", "wide_alert_spans", "revisions"] {
        try sql.run("DELETE FROM \(table) WHERE alert_id = \(alert)")
      }
      try sql.run("DELETE FROM alerts WHERE id = \(alert)")
    }
    return !old.isEmpty
  }

  private func removeBatches(of alert: Alert.ID, upTo limit: Int) throws -> Int {
    let batches = try sql.all(
      """
      SELECT b.id, b.revision_id, b.is_ranged, b.devices FROM revisions r JOIN batches b ON b.revision_id = r.id
      WHERE r.alert_id = \(alert) LIMIT \(limit)
      """
    ) { row -> (id: Batch.ID, revision: Revision.ID, members: [Device.ID]) in
      let isRanged: Bool = try row["is_ranged"]
      return try (row["id"], row["revision_id"], isRanged ? [] : PackedIDs.unpack(row["devices"]))
    }
    for batch in batches where !batch.members.isEmpty {
      try sql.run(
        """
        DELETE FROM batch_members
        WHERE device_id \(in: batch.members) AND alert_id = \(alert) AND revision_id = \(batch.revision)
        """)
    }
    try sql.run("DELETE FROM batches WHERE id \(in: batches.map(\.id))")
    return batches.count
  }

  private func removeRows(of alert: Alert.ID, from table: SQL, by key: SQL) throws -> Int {
    let rows: SQL = "FROM \(table) WHERE alert_id = \(alert)"
    return try sql.run("DELETE \(rows) AND \(key) IN (SELECT \(key) \(rows) LIMIT \(Self.rowsInSlice))")
  }
}
