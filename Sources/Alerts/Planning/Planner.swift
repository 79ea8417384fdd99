import TocsinDatabase
import TocsinSupport

/// Turns a revision's audience into batches in the queue, behind a stored cursor.
extension Books {
  /// How long a revision that depends on who was reached waits for the answers to the one before.
  private static let patience = 2.0

  /// Lists one more stretch of the most urgent revision that is due. Equals take turns. A revision whose planning
  /// fails holds up no other, and is tried again later.
  /// - Returns: That revision's priority, or nil if there was nothing to do.
  package func planNext() throws -> Priority? {
    let due = try db.numbers(
      """
      SELECT id FROM revisions r WHERE planned_through IS NOT NULL AND starts_at <= \(now)
      AND NOT \(planningBacksOff(for: "r.id")) ORDER BY priority DESC, targeted, starts_at LIMIT 20
      """)
    for id in due {
      switch try attempt(.planning(revision: id), { try planIfFree(id) }) {
      case .done(let priority?):
        return priority
      case .failed(DatabaseError.damaged, _):
        // It cannot even be cancelled, so only its expiry can end the tries.
        try db.run("UPDATE revisions SET planned_through = NULL WHERE id = \(id) AND expires_at <= \(now)")
      case .done, .failed:
        continue
      }
    }
    return nil
  }

  private func planIfFree(_ id: Int64) throws -> Priority? {
    guard var revision = try db.first("\(Revision.selection) WHERE r.id = \(id) {skip locked}", Revision.init) else {
      return nil
    }
    return try plan(&revision) ? revision.priority : nil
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

    let (stretch, repeated) = try recipients(of: revision, after: after, earlier: earlier)
    let isLast = stretch.through == .max
    let isWhole = after == 0 && isLast
    let count = stretch.recipients.count
    try enqueue(
      stretch.recipients, for: revision, isRanged: !isWhole || count >= Self.rowsBelow,
      isSmall: isWhole && count <= Self.batchSize, repeated: repeated)
    try installation.hooks.listed(self, revision, stretch.recipients, after == 0)
    if after == 0 { try announce(revision) }
    revision.counts.targeted += count
    revision.plannedThrough = isLast ? nil : stretch.through
    try db.run(
      """
      UPDATE revisions SET targeted = targeted + \(count), planned_through = \(revision.plannedThrough)
      WHERE id = \(revision.id)
      """)
    if !isLast {
      db.afterCommit(installation.choresAdded)
    } else if revision.scope.isRepeat {
      try startRepeats(of: revision.id)
    }
    return true
  }

  /// - Returns: The next stretch of a revision's recipients, and those among them for whom it is a mere repeat.
  private func recipients(of revision: Revision, after: Int64, earlier: [Int64]) throws -> (
    stretch: Stretch, repeated: Set<Int64>
  ) {
    var stretch = revision.scope == .reached ? Stretch() : try stretch(of: revision.audience, after: after)
    let escalated = try revision.escalation.map { try self.stretch(of: $0, after: after) }
    if let escalated { stretch.unite(with: escalated) }
    guard !earlier.isEmpty else { return (stretch, []) }

    for id in earlier { stretch.cut(at: try horizon(of: id, after: after, batches: 4)) }
    let range = after + 1...stretch.through
    let past = try pastOutcomes(of: earlier, since: lastNews(of: revision.alert), in: range)
    if revision.scope == .newcomers {
      stretch.recipients.removeAll { past.accepted.contains($0.device) }
      return (stretch, [])
    }

    var reachedOnly = past.reached.subtracting(stretch.recipients.lazy.map(\.device))
    if revision.audience.people != nil {
      reachedOnly = try stillEntitled(reachedOnly, to: revision.alert, since: earlier.min())
    }
    stretch.unite(with: try reachable(Array(reachedOnly), on: pushChannels()))
    guard revision.scope.isRepeat else { return (stretch, []) }

    // A repeat takes the place of older retries, so it must also carry the news to those who answered an older text.
    let owedNews = past.listed.subtracting(past.accepted).subtracting(past.failed)
    let excused = try answered(revision, among: stretch, in: range).subtracting(owedNews)
    stretch.recipients.removeAll { excused.contains($0.device) }

    var repeated = past.listed
    if let escalated, try startsEscalation(revision) {
      repeated.subtract(escalated.recipients.lazy.map(\.device).filter { !past.pending.contains($0) })
    }
    return (stretch, repeated)
  }

  /// What the earlier revisions of an alert came to, for one range of devices.
  private struct PastOutcomes {
    /// Those whom any revision may have reached.
    var reached = Set<Int64>()
    // The rest count only from the last revision that told everyone something new.
    var listed = Set<Int64>()
    var pending = Set<Int64>()
    var accepted = Set<Int64>()
    var failed = Set<Int64>()
  }

  private func pastOutcomes(of revisions: [Int64], since lastNews: Int64, in range: ClosedRange<Int64>) throws
    -> PastOutcomes
  {
    var past = PastOutcomes()
    for id in revisions {
      for entry in try entries(of: id, in: range) {
        if entry.mayHaveReached { past.reached.insert(entry.device) }
        guard id >= lastNews else { continue }
        past.listed.insert(entry.device)
        switch entry.outcome {
        case .pending: past.pending.insert(entry.device)
        case .accepted: past.accepted.insert(entry.device)
        case .failed: past.failed.insert(entry.device)
        case .expired, .cancelled: break
        }
      }
    }
    return past
  }

  /// Leaves out a phone that has changed hands since `revision`, and someone who may no longer see the alert.
  private func stillEntitled(_ devices: Set<Int64>, to alert: Int64, since revision: Int64?) throws -> Set<Int64> {
    Set(
      try db.numbers(
        """
        SELECT id FROM devices WHERE id \(in: devices)
        AND (person_id IN (SELECT person_id FROM person_alerts WHERE alert_id = \(alert))
          OR private_from < \(revision) AND (SELECT is_personal FROM alerts WHERE id = \(alert)) = 0)
        """))
  }

  /// The devices that have given the answer which a repeat or a reminder asks for.
  private func answered(_ revision: Revision, among stretch: Stretch, in range: ClosedRange<Int64>) throws -> Set<Int64>
  {
    guard revision.scope == .unacknowledged else {
      return Set(try installation.hooks.answered(self, revision.alert, stretch.recipients.map(\.device)))
    }
    return Set(
      try db.numbers(
        """
        SELECT device_id FROM acknowledgements
        WHERE alert_id = \(revision.alert) AND device_id BETWEEN \(range.lowerBound) AND \(range.upperBound)
        """))
  }

  private func startsEscalation(_ revision: Revision) throws -> Bool {
    try !db.exists(
      """
      SELECT 1 FROM revisions WHERE alert_id = \(revision.alert) AND number = \(revision.number - 1)
      AND escalation IS NOT NULL
      """)
  }
}
