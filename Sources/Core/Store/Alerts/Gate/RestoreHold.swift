import TocsinDatabase
import TocsinFormats
import TocsinModel
import TocsinSupport

/// Holds the alerts of a restored database for a person, since any of them may have been cancelled after the backup.
///
/// Personal alerts go on. Nobody but their recipients may see them, and an alarm about a patient that is over does less
/// harm than one that is withheld.
package struct RestoreHold: TransactionScoped {
  /// The row of `counters` that tells the next server of the restore.
  private static let mark = "unchecked_restore"
  /// Approvers are called about so many alerts, the most urgent first. The rest wait in the same list.
  private static let mostCalls = 3

  package let transaction: AppTransaction

  package init(in transaction: AppTransaction) {
    self.transaction = transaction
  }

  /// Marks a database that is being restored.
  package static func request(in sql: Transaction) throws {
    try sql.run("INSERT INTO counters VALUES (\(mark), 1) ON CONFLICT DO NOTHING")
  }

  /// Every node calls it before it sends anything.
  package func applyIfRequested() throws {
    guard try sql.run("DELETE FROM counters WHERE name = \(Self.mark)") == 1 else { return }
    let unended: [Alert.ID] = try sql.values(
      """
      SELECT id FROM alerts WHERE expires_at > \(now) AND is_cancelled = 0 AND is_personal = 0
      AND (is_held = 0 OR held_because = \(Alert.HoldReason.mayBeTest)) ORDER BY priority DESC, id DESC
      """)
    var heldCount = 0
    for id in unended {
      guard var alert = try transaction.alerts.findReadable(id), try hold(&alert) else { continue }
      let detail: JSON = ["reason": Alert.HoldReason.restored.rawValue, "sender": alert.sender]
      try transaction.audit.record("alert.withhold", subject: ids.text(id), json: detail, by: .system)
      heldCount += 1
      if heldCount <= Self.mostCalls { try transaction.approvalCalls.schedule(for: alert) }
    }
    guard heldCount > 0 else { return }
    installation.log.warning("Alerts from the backup are held until someone approves them", ["count": heldCount])
  }

  /// - Returns: False for a routine push to named recipients that is done with, of which an app can have very many.
  private func hold(_ alert: inout Alert) throws -> Bool {
    let lifecycle = AlertLifecycle(transaction: transaction)
    guard alert.isLive(at: now), !alert.isWaitingForStart else {
      try lifecycle.hold(&alert, because: .restored)
      return true
    }
    let isUnderWay = try isUnderWay(alert)
    let isPassing = alert.revision.audience.isNamed && !alert.revision.priority.isUrgent && !alert.isPublic
    if isPassing, !isUnderWay, alert.repetition == nil { return false }
    try lifecycle.interrupt(&alert, toGoOnFor: isUnderWay ? .all : .newcomers)
    return true
  }

  /// Whether a push, a step of its ladder or a message is still to come.
  private func isUnderWay(_ alert: Alert) throws -> Bool {
    if alert.revision.plannedThrough != nil { return true }
    if try sql.exists("SELECT 1 FROM queue WHERE \(transaction.queue.isQueued(for: alert.id))") { return true }
    let messageCounts = try transaction.alertMessages.counts(of: alert).values
    return try messageCounts.contains { $0.pending > 0 } || !transaction.ladderJobs.all(of: alert.id).isEmpty
  }
}
