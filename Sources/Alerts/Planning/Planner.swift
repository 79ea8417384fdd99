import Database
import Support

/// Turns a revision's audience into batches in the queue, behind a stored cursor.
extension Books {
  private static let batchSize = 1000
  /// An audience below this gets a row for each device, so that a device's list need not search every such alert.
  private static let rowsBelow = 100
  /// How long a revision that depends on who was reached waits for the answers to the one before.
  private static let patience = 2.0

  /// Lists one more stretch of the most urgent revision that is due. Equals take turns.
  /// - Returns: That revision's priority, or nil if there was nothing to do.
  package func planNext() throws -> Priority? {
    let due = try db.numbers(
      """
      SELECT id FROM revisions WHERE planned_through IS NOT NULL AND starts_at <= \(now)
      ORDER BY priority DESC, targeted, starts_at LIMIT 20
      """)
    for id in due {
      guard var revision = try db.first("\(Revision.selection) WHERE r.id = \(id) {skip locked}", Revision.init),
        try plan(&revision)
      else { continue }
      return revision.priority
    }
    return nil
  }

  /// Lists the next stretch. False if the revision has to wait, or is done.
  @discardableResult func plan(_ revision: inout Revision) throws -> Bool {
    guard let after = revision.plannedThrough, revision.startsAt <= now else { return false }
    let earlier =
      revision.number == 1
      ? []
      : try db.numbers("SELECT id FROM revisions WHERE alert_id = \(revision.alert) AND number < \(revision.number)")
    if revision.scope.needsFinalOutcomes, now < revision.startsAt + Self.patience,
      try db.exists("SELECT 1 FROM queue WHERE revision_id \(in: earlier) AND owner IS NOT NULL")
    {
      return false
    }
    let stretch = try stretch(of: revision, after: after, earlier: earlier)
    let isWhole = after == 0 && stretch.through == .max
    let count = stretch.recipients.count
    try enqueue(
      stretch.recipients, for: revision, isRanged: !isWhole || count >= Self.rowsBelow,
      isSmall: isWhole && count <= Self.batchSize)
    try installation.hooks.listed(self, revision, stretch.recipients, after == 0)
    if after == 0 { try announce(revision) }
    revision.counts.targeted += count
    revision.plannedThrough = stretch.through < .max ? stretch.through : nil
    try db.run(
      """
      UPDATE revisions SET targeted = targeted + \(count), planned_through = \(revision.plannedThrough)
      WHERE id = \(revision.id)
      """)
    if stretch.through < .max { db.afterCommit(installation.choresAdded) }
    return true
  }

  private func stretch(of revision: Revision, after: Int64, earlier: [Int64]) throws -> Stretch {
    var stretch = revision.scope == .reached ? Stretch() : try stretch(of: revision.audience, after: after)
    if let escalation = revision.escalation { stretch.unite(with: try self.stretch(of: escalation, after: after)) }
    guard !earlier.isEmpty else { return stretch }
    for id in earlier { stretch.cut(at: try horizon(of: id, after: after, batches: 4)) }
    let range = after + 1...stretch.through
    // Whoever the last revision for all did not get to is still owed its news.
    let owed =
      try db.number("SELECT MAX(id) FROM revisions WHERE id \(in: earlier) AND scope = \(Revision.Scope.all)") ?? 0
    var (reached, served) = (Set<Int64>(), Set<Int64>())
    for id in earlier {
      for entry in try entries(of: id, in: range) where entry.mayHaveReached {
        reached.insert(entry.device)
        if entry.outcome == .accepted, id >= owed { served.insert(entry.device) }
      }
    }
    if revision.scope == .newcomers {
      stretch.recipients.removeAll { served.contains($0.device) }
      return stretch
    }
    reached.subtract(stretch.recipients.lazy.map(\.device))
    if revision.audience.people != nil {
      // Not to a phone that has changed hands since, nor to someone who may no longer see the alert.
      reached = Set(
        try db.numbers(
          """
          SELECT id FROM devices WHERE id \(in: reached) AND (person_id IN (SELECT person_id FROM person_alerts WHERE alert_id = \(revision.alert))
            OR private_from < \(earlier.min()) AND (SELECT is_personal FROM alerts WHERE id = \(revision.alert)) = 0)
          """))
    }
    stretch.unite(with: try reachable(Array(reached), on: pushChannels()))
    if revision.scope == .silent {
      let answered = Set(try installation.hooks.answered(self, revision.alert, stretch.recipients.map(\.device)))
      stretch.recipients.removeAll { answered.contains($0.device) }
    }
    guard revision.scope == .unacknowledged else { return stretch }
    let answered = Set(
      try db.numbers(
        """
        SELECT device_id FROM acknowledgements
        WHERE alert_id = \(revision.alert) AND device_id BETWEEN \(range.lowerBound) AND \(range.upperBound)
        """))
    stretch.recipients.removeAll { answered.contains($0.device) }
    return stretch
  }

  func enqueue(_ recipients: [Recipient], for revision: Revision, isRanged: Bool, isSmall: Bool) throws {
    guard !recipients.isEmpty else { return }
    if isRanged { try db.run("UPDATE alerts SET is_wide = 1 WHERE id = \(revision.alert) AND is_wide = 0") }
    var turns: [Int64: Int64] = [:]
    for run in recipients.chunks(of: Self.batchSize) {
      for channel in installation.channels.lazy.map(\.id) {
        let devices = run.compactMap { $0.channel == channel ? $0.device : nil }
        guard !devices.isEmpty else { continue }
        let batch = try db.insert(
          """
          INSERT INTO batches (revision_id, is_ranged, first_device, last_device, devices, outcomes)
          VALUES (\(revision.id), \(isRanged), \(run.first?.device), \(run.last?.device), \(PackedIDs.pack(devices)), \(Bytes()))
          """)
        for device in isRanged ? [] : devices {
          try db.run("INSERT INTO batch_members VALUES (\(device), \(revision.alert), \(revision.id), \(batch))")
        }
        let turn = isSmall ? 0 : try turns[channel] ?? nextTurn(of: revision, on: channel)
        turns[channel] = turn + 1
        try db.run(
          """
          INSERT INTO queue (batch_id, revision_id, channel_id, is_small, priority, turn, pending, ready_at, expires_at)
          VALUES (\(batch), \(revision.id), \(channel), \(isSmall), \(revision.priority), \(turn), \(devices.count), 0,
            \(revision.expiresAt))
          """)
      }
    }
    db.afterCommit(installation.queueChanged)
  }

  /// Batches leave a lane in order of turn. A revision numbers its own one after another, starting from the turn at
  /// which the lane stands, so a newcomer alternates with those before it (start-time fair queuing).
  private func nextTurn(of revision: Revision, on channel: Int64) throws -> Int64 {
    let own = try db.number(
      "SELECT turn + 1 FROM queue WHERE revision_id = \(revision.id) AND channel_id + 0 = \(channel) ORDER BY batch_id DESC LIMIT 1"
    )
    let lane = try db.number(
      """
      SELECT turn FROM queue WHERE channel_id = \(channel) AND is_small = 0 AND priority = \(revision.priority)
      AND generation = 0 ORDER BY turn LIMIT 1
      """)
    return max(own ?? 0, lane ?? 0)
  }
}
