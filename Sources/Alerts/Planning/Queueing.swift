import TocsinDatabase
import TocsinSupport

extension Migration {
  /// A batch `is_waiting` while it is a repeat whose turn has not come, and `is_tried` once each of its pushes has had
  /// a try.
  package static let repeatOrder = Migration(
    14, "repeats wait for the untold",
    """
    ALTER TABLE queue ADD COLUMN is_waiting BIGINT NOT NULL DEFAULT 0;
    ALTER TABLE queue ADD COLUMN is_tried BIGINT NOT NULL DEFAULT 0;
    CREATE INDEX waiting_repeats ON queue (revision_id, channel_id) WHERE is_waiting = 1;
    ALTER TABLE batches ADD COLUMN channel_id BIGINT
    """)
}

/// Puts recipients into the queue in batches, and takes pushes out of it that must no longer go.
extension Books {
  static let batchSize = 1000
  /// An audience below this gets a row for each device, so that a device's list need not search every such alert.
  static let rowsBelow = 100
  /// The turn of a waiting batch: behind all others, so that the search for the next batch does not step over it.
  private static let lastTurn = Int64.max

  /// - Parameter repeated: The devices for which this is a repeat. Their batches wait for `startRepeats`.
  func enqueue(
    _ recipients: [Recipient], for revision: Revision, isRanged: Bool, isSmall: Bool, repeated: Set<Int64> = []
  ) throws {
    guard !recipients.isEmpty else { return }
    if isRanged { try db.run("UPDATE alerts SET is_wide = 1 WHERE id = \(revision.alert) AND is_wide = 0") }
    // The few whom a large repeat tells for the first time, as by escalation, must not queue behind a fan-out.
    let areUntoldFew = !repeated.isEmpty && recipients.count { !repeated.contains($0.device) } < Self.rowsBelow
    var turns: [Int64: Int64] = [:]

    for run in recipients.chunks(of: Self.batchSize) {
      for channel in installation.channels.lazy.map(\.id) {
        let devices = run.compactMap { $0.channel == channel ? $0.device : nil }
        let untold = repeated.isEmpty ? devices : devices.filter { !repeated.contains($0) }
        if !untold.isEmpty {
          var batch = NewBatch(devices: untold, channel: channel, run: run, isRanged: isRanged)
          batch.isSmall = isSmall || areUntoldFew
          if !batch.isSmall {
            batch.turn = try turns[channel] ?? nextTurn(of: revision.id, at: revision.priority, on: channel)
            turns[channel] = batch.turn + 1
          }
          try insert(batch, of: revision)
        }
        if untold.count < devices.count {
          var batch = NewBatch(
            devices: devices.filter(repeated.contains), channel: channel, run: run, isRanged: isRanged)
          batch.isSmall = isSmall
          batch.isWaiting = true
          batch.turn = Self.lastTurn
          try insert(batch, of: revision)
        }
      }
    }
    db.afterCommit(installation.queueChanged)
  }

  private struct NewBatch {
    let devices: [Int64]
    let channel: Int64
    /// The recipients on all channels that it was cut from. All batches of a run share its bounds.
    let run: ArraySlice<Recipient>
    let isRanged: Bool
    var isSmall = false
    var isWaiting = false
    var turn: Int64 = 0
  }

  private func insert(_ batch: NewBatch, of revision: Revision) throws {
    let id = try db.insert(
      """
      INSERT INTO batches (revision_id, channel_id, is_ranged, first_device, last_device, devices, outcomes)
      VALUES (\(revision.id), \(batch.channel), \(batch.isRanged), \(batch.run.first?.device), \(batch.run.last?.device),
        \(PackedIDs.pack(batch.devices)), \(Bytes()))
      """)
    for device in batch.isRanged ? [] : batch.devices {
      try db.run("INSERT INTO batch_members VALUES (\(device), \(revision.alert), \(revision.id), \(id))")
    }
    try db.run(
      """
      INSERT INTO queue (batch_id, revision_id, channel_id, is_small, priority, turn, pending, ready_at, expires_at, is_waiting)
      VALUES (\(id), \(revision.id), \(batch.channel), \(batch.isSmall), \(revision.priority), \(batch.turn),
        \(batch.devices.count), 0, \(revision.expiresAt), \(batch.isWaiting))
      """)
  }

  /// Batches leave a lane in order of turn. A revision numbers its own one after another, starting from the turn at
  /// which the lane stands, so a newcomer alternates with those before it (start-time fair queuing).
  func nextTurn(of revision: Int64, at priority: Priority, on channel: Int64) throws -> Int64 {
    let own = try db.number(
      """
      SELECT turn + 1 FROM queue WHERE revision_id = \(revision) AND channel_id + 0 = \(channel) AND is_waiting = 0
      ORDER BY batch_id DESC LIMIT 1
      """)
    let lane = try db.number(
      """
      SELECT turn FROM queue WHERE channel_id = \(channel) AND is_small = 0 AND priority = \(priority)
      AND turn < \(Self.lastTurn) AND generation = 0 ORDER BY turn LIMIT 1
      """)
    return max(own ?? 0, lane ?? 0).clamped(to: 0...Self.lastTurn / 2)
  }

  /// A condition on `queue` that holds for the batches of an alert that may still be sent.
  func isQueued(for alert: Int64) -> SQL {
    "revision_id IN (SELECT id FROM revisions WHERE alert_id = \(alert)) AND expires_at + 0 > \(now)"
  }

  /// Cancels the pending pushes of an alert's batches that meet `condition`.
  func revokeBatches(of alert: Int64, where condition: SQL = "1 = 1") throws {
    let revoked = try db.run(
      "UPDATE queue SET expires_at = \(Instant.revoked) WHERE \(isQueued(for: alert)) AND \(condition)")
    guard revoked > 0 else { return }
    try settleEnded()
    db.afterCommit(installation.queueChanged)
    db.afterCommit(installation.choresAdded)
  }
}
