import TocsinDatabase
import TocsinSupport

/// On each channel, the untold go before anyone's repeat or reminder.
///
/// A repeat is listed when it is due, but its batches wait. On each channel they start once every push before them has
/// had a try, and then take the place of the older pushes that wait for a retry. So a slow provider delays only its own
/// repeats. Whoever a repeat tells for the first time, as by escalation, does not wait.
extension Books {
  /// Starts the waiting repeats whose turn has come, of one revision or of all.
  package func startRepeats(of only: Int64? = nil) throws {
    let filter: SQL = only.map { "AND revision_id = \($0)" } ?? ""
    let waiting = try db.all("SELECT DISTINCT revision_id, channel_id FROM queue WHERE is_waiting = 1 \(filter)") {
      (revision: $0.int64(0), channel: $0.int64(1))
    }
    for round in waiting {
      try startIfDue(revision: round.revision, on: round.channel)
    }
  }

  private func startIfDue(revision: Int64, on channel: Int64) throws {
    let listed = try db.first(
      "SELECT alert_id, priority FROM revisions WHERE id = \(revision) AND planned_through IS NULL {skip locked}"
    ) { (alert: $0.int64(0), priority: Priority(clamping: $0.int(1))) }
    guard let listed else { return }
    let isOnChannel: SQL = "channel_id + 0 = \(channel)"
    let hasUntold = try db.exists(
      "SELECT 1 FROM queue WHERE \(isQueued(for: listed.alert)) AND \(isOnChannel) AND is_waiting = 0 AND is_tried = 0")
    guard !hasUntold else { return }

    let batches = try db.numbers(
      """
      SELECT batch_id FROM queue WHERE revision_id = \(revision) AND channel_id = \(channel) AND is_waiting = 1
      AND expires_at + 0 > \(now) ORDER BY batch_id
      """)
    guard !batches.isEmpty else { return }
    try revokeBatches(of: listed.alert, where: "\(isOnChannel) AND revision_id < \(revision)")
    let firstTurn = try nextTurn(of: revision, at: listed.priority, on: channel)
    for (offset, batch) in batches.enumerated() {
      try db.run(
        """
        UPDATE queue SET is_waiting = 0, turn = CASE WHEN is_small = 1 THEN 0 ELSE \(firstTurn + Int64(offset)) END
        WHERE batch_id = \(batch)
        """)
    }
    db.afterCommit(installation.queueChanged)
  }

  /// Whether a repeat would have to wait on every channel, so that it had better not be used up yet.
  func isEveryChannelBusy(with revision: Revision) throws -> Bool {
    let busy = try db.numbers(
      "SELECT DISTINCT channel_id FROM queue WHERE \(isQueued(for: revision.alert)) AND is_tried = 0")
    guard !busy.isEmpty else { return false }
    return try !db.exists("SELECT 1 FROM batches WHERE revision_id = \(revision.id) AND NOT channel_id \(in: busy)")
  }
}
