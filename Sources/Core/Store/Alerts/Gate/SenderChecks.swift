import TocsinDatabase
import TocsinFormats
import TocsinModel
import TocsinSupport

extension AppTransaction {
  package var senderChecks: SenderChecks { SenderChecks(transaction: self) }
}

extension TimerKind<Alert> {
  /// The rights on which a scheduled alert is to go out may have ended.
  static let senderCheck = TimerKind("sender")
}

/// Holds a scheduled alert whose sender may no longer send it.
package struct SenderChecks: TransactionScoped {

  package static let timerHandler = TimerHandler(.senderCheck) { alert, transaction in
    try transaction.senderChecks.check(alert)
  }

  package let transaction: AppTransaction

  /// A key's expiry is no event, so an alert that is to start after it gets a timer.
  func watch(_ alert: Alert, sentBy principal: Principal) throws {
    guard alert.isWaitingForStart, alert.sender == principal.id, let expiry = principal.grant.expiresAt,
      expiry <= alert.startsAt
    else { return }
    try transaction.timers.set(.senderCheck, for: alert.id, at: expiry)
  }

  /// Follows a change of a principal's grant, or their end.
  func checkAlerts(of sender: String) throws {
    let scheduled: [Alert.ID] = try sql.values(
      """
      SELECT id FROM alerts WHERE sender = \(sender) AND starts_at > created_at AND starts_at > \(now)
      AND is_held = 0 AND is_cancelled = 0
      """)
    // A damaged alert must not keep a key from being revoked. It cannot be sent either.
    for id in scheduled where try transaction.alerts.findReadable(id) != nil {
      try check(id)
    }
  }

  func senderMayStillSend(_ alert: Alert) throws -> Bool {
    guard let sender = alert.sender else { return true }
    guard let principal = try transaction.principals.find(sender) else { return false }
    return try transaction.rights(of: principal).mayChange(alert)
  }

  private func check(_ id: Alert.ID) throws {
    var alert = try transaction.alerts.lock(id)
    guard alert.isWaitingForStart, try !senderMayStillSend(alert) else { return }
    // An approval was of these words, so any one publisher can let the alert go again.
    alert.writtenBy = nil
    try hold(&alert, because: .senderLostRights)
  }

  func hold(_ alert: inout Alert, because reason: Alert.HoldReason) throws {
    try AlertLifecycle(transaction: transaction).hold(&alert, because: reason)
    let detail: JSON = ["reason": reason.rawValue, "sender": alert.sender ?? alert.writtenBy]
    try transaction.audit.record("alert.withhold", subject: ids.text(alert.id), json: detail, by: .system)
    try transaction.approvalCalls.schedule(for: alert)
  }
}
