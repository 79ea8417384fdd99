import TocsinDatabase
import TocsinModel
import TocsinSupport

extension AppTransaction {
  package var queue: QueueStore { QueueStore(transaction: self) }
}

/// Up to a thousand pushes of one revision on one channel, which are stored, leased and recorded together.
package struct Batch: Sendable {
  package typealias ID = RowID<Batch>

  static let size = 1000

  package let devices: [Device.ID]
  package var outcomes: BatchOutcomes
}

extension Instant {
  /// The expiry of a queued batch or message that was cancelled or replaced.
  static let revoked = Instant.epoch
}

/// The batches that have pending pushes. The table `queue` has a row for each, and stays small however long the history
/// in `batches` grows.
package struct QueueStore: TransactionScoped {
  /// What a list of recipients is to its revision.
  enum Portion {
    case wholeAudience
    /// One of several pages, which do not overlap.
    case page
    /// Someone who has come to match after the audience was listed.
    case latecomer
  }

  /// An audience below this gets a row for each device, so that a device's list need not search every such alert.
  private static let rowsForAudienceBelow = 100
  /// The turn of a waiting batch: behind all others, so that the search for the next batch does not step over it.
  private static let lastTurn = Int64.max

  package let transaction: AppTransaction

  private struct NewBatch {
    var devices: [Device.ID]
    let channel: Channel.ID
    let run: RecipientRun
    /// Whether its devices are found by the bounds of its run. If not, each has a row in `batch_members`.
    let isRanged: Bool
    /// Whether it goes into a lane of small alerts, which do not queue behind a fan-out.
    var isSmall = false
    var isWaiting = false
    var turn: Int64 = 0
    /// The end of the quiet hours that it waits out.
    var heldUntil: Instant?
  }

  /// - Parameter repeated: The devices for which this is a repeat. Their batches wait for `startRepeats`.
  func enqueue(_ recipients: [Recipient], for revision: Revision, as portion: Portion, repeated: Set<Device.ID> = [])
    throws
  {
    guard !recipients.isEmpty else { return }
    let isRanged = portion == .page || recipients.count >= Self.rowsForAudienceBelow
    let isSmall = portion != .page && recipients.count <= Batch.size
    if isRanged { try sql.run("UPDATE alerts SET is_wide = 1 WHERE id = \(revision.alert) AND is_wide = 0") }
    if isRanged { try transaction.wideAlerts.add(recipients, to: revision.alert) }
    // The few whom a large repeat tells for the first time, as by escalation, must not queue behind a fan-out.
    let areUntoldFew =
      !repeated.isEmpty && recipients.count { !repeated.contains($0.device) } < Self.rowsForAudienceBelow
    var nextTurns: [Channel.ID: Int64] = [:]
    let quiet = revision.waitsOutQuietHours ? try transaction.quietDevices.endsOfQuiet(among: recipients) : [:]

    for run in RecipientRun.all(in: recipients) {
      for (channel, listed) in run.devicesByChannel {
        let devices = quiet.isEmpty ? listed : listed.filter { quiet[$0] == nil }
        if devices.count < listed.count {
          let whole = NewBatch(devices: listed, channel: channel, run: run, isRanged: isRanged)
          try insertQuietParts(of: whole, until: quiet, repeated: repeated, of: revision)
        }
        let untold = repeated.isEmpty ? devices : devices.filter { !repeated.contains($0) }
        if !untold.isEmpty {
          var batch = NewBatch(devices: untold, channel: channel, run: run, isRanged: isRanged)
          batch.isSmall = isSmall || areUntoldFew
          if !batch.isSmall {
            batch.turn = try nextTurns[channel] ?? nextTurn(of: revision.id, at: revision.priority, on: channel)
            nextTurns[channel] = batch.turn + 1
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
    sql.afterCommit(installation.options.queueChanged)
  }

  /// Makes a batch for each time at which some of the devices' quiet hours end. They take the lane of small alerts, where
  /// waiting for hours upsets nobody's turn.
  private func insertQuietParts(
    of whole: NewBatch, until ends: [Device.ID: Instant], repeated: Set<Device.ID>, of revision: Revision
  ) throws {
    for case (let end?, let sleeping) in Dictionary(grouping: whole.devices, by: { ends[$0] }) {
      for (isRepeat, devices) in Dictionary(grouping: sleeping, by: repeated.contains) {
        var batch = whole
        batch.devices = devices
        batch.isSmall = true
        batch.isWaiting = isRepeat
        batch.heldUntil = end
        try insert(batch, of: revision)
      }
    }
  }

  /// A held batch counts as tried, so that it holds up no repeat to those who are awake.
  private func insert(_ batch: NewBatch, of revision: Revision) throws {
    let isHeld = batch.heldUntil != nil
    let outcomes = isHeld ? BatchOutcomes(count: batch.devices.count, waitingFor: QuietDevices.reason).stored : []
    let id = try sql.insert(
      """
      INSERT INTO batches (revision_id, channel_id, is_ranged, first_device, last_device, devices, outcomes)
      VALUES (\(revision.id), \(batch.channel), \(batch.isRanged), \(batch.run.firstDevice), \(batch.run.lastDevice),
        \(PackedIDs.pack(batch.devices)), \(outcomes))
      """, as: Batch.self)
    if !batch.isRanged {
      for device in batch.devices {
        try sql.run("INSERT INTO batch_members VALUES (\(device), \(revision.alert), \(revision.id), \(id))")
      }
    }
    try sql.run(
      """
      INSERT INTO queue (batch_id, revision_id, channel_id, is_small, priority, turn, pending, ready_at, expires_at,
        is_waiting, is_tried)
      VALUES (\(id), \(revision.id), \(batch.channel), \(batch.isSmall), \(revision.priority), \(batch.turn),
        \(batch.devices.count), \(batch.heldUntil ?? .epoch), \(revision.expiresAt), \(batch.isWaiting), \(isHeld))
      """)
  }

  /// Batches leave a lane in order of turn. A revision numbers its own one after another, starting from the turn at
  /// which the lane stands, so a newcomer alternates with those before it (start-time fair queuing).
  func nextTurn(of revision: Revision.ID, at priority: Priority, on channel: Channel.ID) throws -> Int64 {
    let ownNext: Int64? = try sql.value(
      """
      SELECT turn + 1 FROM queue WHERE revision_id = \(revision) AND channel_id + 0 = \(channel) AND is_waiting = 0
      ORDER BY batch_id DESC LIMIT 1
      """)
    let laneTurn: Int64? = try sql.value(
      """
      SELECT turn FROM queue WHERE channel_id = \(channel) AND is_small = 0 AND priority = \(priority)
      AND turn < \(Self.lastTurn) AND generation = 0 ORDER BY turn LIMIT 1
      """)
    return max(ownNext ?? 0, laneTurn ?? 0).clamped(to: 0...Self.lastTurn / 2)
  }

  /// Whether a node holds a batch of one of these revisions.
  func isAnyBatchHeld(of revisions: [Revision.ID]) throws -> Bool {
    try sql.exists("SELECT 1 FROM queue WHERE revision_id \(in: revisions) AND owner IS NOT NULL")
  }

  /// What waits in one lane of one channel.
  package struct Backlog: Sendable {
    package let channel: Channel.ID
    package let priority: Priority
    package let batches: Int
    package let pushes: Int
  }

  package func backlog() throws -> [Backlog] {
    try sql.all(
      "SELECT channel_id, priority, COUNT(*) AS batches, SUM(pending) AS pushes FROM queue GROUP BY channel_id, priority"
    ) { row in
      try Backlog(
        channel: row["channel_id"], priority: Priority(clamping: row["priority"]), batches: row["batches"],
        pushes: row["pushes"])
    }
  }
}
