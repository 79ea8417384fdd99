import TocsinDatabase
import TocsinModel
import TocsinSupport

extension AppTransaction {
  package var planner: Planner { Planner(transaction: self) }
}

/// Turns a revision's audience into batches in the queue, a page at a time behind a stored cursor.
package struct Planner: TransactionScoped {
  /// Seconds for which a revision that depends on who was reached waits for the answers to the one before.
  private static let patience = 2.0
  /// Revisions that one call looks at, in case the first ones have to wait.
  private static let candidateLimit = 20

  package let transaction: AppTransaction

  /// Lists one more page of the most urgent revision that is due. Equals take turns. A revision whose planning fails
  /// holds up no other, and is tried again later.
  /// - Returns: That revision's priority, or nil if there was nothing to do.
  package func planNext() throws -> Priority? {
    let due: [Revision.ID] = try sql.values(
      """
      SELECT id FROM revisions r WHERE planned_through IS NOT NULL AND starts_at <= \(now)
      AND NOT \(transaction.faults.isPlanningBackedOff("r.id"))
      ORDER BY priority DESC, targeted, starts_at LIMIT \(Self.candidateLimit)
      """)
    for id in due {
      switch try transaction.faults.attempt(.planning(id), { try planUnlessTaken(id) }) {
      case .done(let priority?):
        return priority
      case .failed(DatabaseError.damaged, _):
        // A damaged alert cannot even be cancelled, so only its expiry can end the tries.
        try sql.run("UPDATE revisions SET planned_through = NULL WHERE id = \(id) AND expires_at <= \(now)")
      case .done, .failed:
        continue
      }
    }
    return nil
  }

  private func planUnlessTaken(_ id: Revision.ID) throws -> Priority? {
    guard var revision = try sql.first("\(Revision.selection) WHERE r.id = \(id) {skip locked}", Revision.init) else {
      return nil
    }
    return try plan(&revision) ? revision.priority : nil
  }

  /// Lists the next page. False if the revision has to wait, or is done.
  @discardableResult func plan(_ revision: inout Revision) throws -> Bool {
    guard let after = revision.plannedThrough, revision.startsAt <= now else { return false }
    let earlier = try earlierRevisions(than: revision)
    if revision.scope.needsFinalOutcomes, now < revision.startsAt + Self.patience,
      try transaction.queue.isAnyBatchHeld(of: earlier)
    {
      return false
    }

    let selection = try RecipientSelection(transaction: transaction, revision: revision, earlier: earlier).next(
      after: after)
    let page = selection.page
    let isFirst = after == .lowest
    try transaction.queue.enqueue(
      page.recipients, for: revision, as: isFirst && page.isLast ? .wholeAudience : .page, repeated: selection.repeated)
    try transaction.notify(RecipientsListed(revision: revision, recipients: page.recipients, isFirst: isFirst))

    revision.counts.targeted += page.recipients.count
    revision.plannedThrough = page.isLast ? nil : page.through
    try sql.run(
      """
      UPDATE revisions SET targeted = targeted + \(page.recipients.count), planned_through = \(revision.plannedThrough)
      WHERE id = \(revision.id)
      """)
    if page.isLast, !isFirst { try transaction.deliveries.noteMilestones(of: revision.id) }
    if isFirst { try transaction.ladder.start(revision, firstPage: page) }
    if !page.isLast {
      sql.afterCommit(installation.options.workAdded)
    } else if revision.scope.isRepeat {
      try transaction.queue.startRepeats(of: revision.id)
    }
    return true
  }

  private func earlierRevisions(than revision: Revision) throws -> [Revision.ID] {
    guard revision.number > 1 else { return [] }
    return try sql.values("SELECT id FROM revisions WHERE alert_id = \(revision.alert) AND number < \(revision.number)")
  }
}
