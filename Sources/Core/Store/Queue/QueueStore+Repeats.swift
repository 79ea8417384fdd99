import TocsinDatabase
import TocsinModel
import TocsinSupport

/// On each channel, the untold go before anyone's repeat or reminder.
///
/// A repeat is listed when it is due, but its batches wait. On each channel they start once every push before them has
/// had a try, and then take the place of the older pushes that wait for a retry. So a slow provider delays only its own
/// repeats. Whoever a repeat tells for the first time, as by escalation, does not wait.
extension QueueStore {
  /// Starts the waiting repeats whose turn has come, of one revision or of all.
  package func startRepeats(of only: Revision.ID? = nil) throws {
    let isWanted: SQL = only.map { "AND revision_id = \($0)" } ?? ""
    let waiting = try sql.all("SELECT DISTINCT revision_id, channel_id FROM queue WHERE is_waiting = 1 \(isWanted)") {
      row -> (revision: Revision.ID, channel: Channel.ID) in
      try (row["revision_id"], row["channel_id"])
    }
    for round in waiting {
      try startIfDue(round.revision, on: round.channel)
    }
  }

  private func startIfDue(_ revision: Revision.ID, on channel: Channel.ID) throws {
    let listed = try sql.first(
      "SELECT alert_id, priority FROM revisions WHERE id = \(revision) AND planned_through IS NULL {skip locked}"
    ) { row -> (alert: Alert.ID, priority: Priority) in
      try (row["alert_id"], Priority(clamping: row["priority"]))
    }
    guard let listed else { return }
    let isOfAlertHere: SQL = "\(isQueued(for: listed.alert)) AND channel_id + 0 = \(channel)"
    guard try !sql.exists("SELECT 1 FROM queue WHERE \(isOfAlertHere) AND is_waiting = 0 AND is_tried = 0") else {
      return
    }

    let batches: [Batch.ID] = try sql.values(
      """
      SELECT batch_id FROM queue WHERE revision_id = \(revision) AND channel_id = \(channel) AND is_waiting = 1
      AND expires_at + 0 > \(now) ORDER BY batch_id
      """)
    guard !batches.isEmpty else { return }
    try revoke(where: "\(isOfAlertHere) AND revision_id < \(revision)")
    var turn = try nextTurn(of: revision, at: listed.priority, on: channel)
    for batch in batches {
      try sql.run(
        "UPDATE queue SET is_waiting = 0, turn = CASE WHEN is_small = 1 THEN 0 ELSE \(turn) END WHERE batch_id = \(batch)"
      )
      turn += 1
    }
    sql.afterCommit(installation.options.queueChanged)
  }

  /// Cancels the repeats of an alert that have not started, since a newer one takes their place.
  func revokeWaitingRepeats(of alert: Alert.ID) throws {
    try revoke(where: "\(isQueued(for: alert)) AND is_waiting = 1")
  }

  /// Whether a repeat would have to wait on every channel, so that it had better not be used up yet.
  func isEveryChannelBusy(with revision: Revision) throws -> Bool {
    let busy: [Channel.ID] = try sql.values(
      "SELECT DISTINCT channel_id FROM queue WHERE \(isQueued(for: revision.alert)) AND is_tried = 0")
    guard !busy.isEmpty else { return false }
    return try !sql.exists("SELECT 1 FROM batches WHERE revision_id = \(revision.id) AND NOT channel_id \(in: busy)")
  }
}
