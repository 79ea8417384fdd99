import TocsinDatabase
import TocsinModel
import TocsinSupport

extension AppTransaction {
  package var repeats: Repeats { Repeats(transaction: self) }
}

extension TimerKind<Alert> {
  static let repetition = TimerKind("repeat")
}

/// Sends an alert again to those who have not answered it.
package struct Repeats: TransactionScoped {
  /// Seconds after which a repeat that had to be put off is looked at again.
  private static let recheckInterval = 1.0
  /// Seconds, so that two people who press the same button wake nobody twice.
  private static let pauseBetweenReminders = 60.0

  package static let timerHandler = TimerHandler(.repetition) { alert, transaction in
    try transaction.repeats.repeatUnacknowledged(alert)
  }

  package let transaction: AppTransaction

  func scheduleFirst(of alert: Alert) throws {
    guard let rule = alert.repetition, !alert.isHeld else { return }
    try transaction.timers.set(.repetition, for: alert.id, at: alert.startsAt + Double(rule.interval))
  }

  private func repeatUnacknowledged(_ id: Alert.ID) throws {
    var alert = try transaction.alerts.lock(id)
    // After the clock was set back, the timer of a scheduled alert comes too early.
    guard alert.startsAt <= now else { return try scheduleFirst(of: alert) }
    guard let rule = alert.repetition, alert.isLive(at: now), alert.repeats < rule.limit else { return }
    guard rule.until == .each || alert.acknowledged == 0 else { return }

    let last = alert.revision
    // Someone with no device is not among the recipients, and may still be owed the email.
    let awaitsEmail = rule.emailAfter.map { $0 >= alert.repeats } ?? false
    let awaitsEscalation = rule.escalation != nil && rule.escalateAfter >= alert.repeats
    // Escalation and email count repeats, so no repeat before them is put off.
    let mustKeepTime = awaitsEmail || awaitsEscalation
    guard last.plannedThrough == nil, try mustKeepTime || !transaction.queue.isEveryChannelBusy(with: last) else {
      return try transaction.timers.set(.repetition, for: id, at: now + Self.recheckInterval)
    }
    if alert.acknowledged > 0, !awaitsEmail, try transaction.acknowledgements.isComplete(for: last) { return }

    let escalation = alert.repeats >= rule.escalateAfter ? rule.escalation : nil
    alert.repeats += 1
    try AlertLifecycle(transaction: transaction).supersede(&alert, scope: .unacknowledged) { revision in
      revision.escalation = escalation
    }
    if alert.repeats < rule.limit {
      try transaction.timers.set(.repetition, for: id, at: now + Double(rule.interval))
    }
  }

  /// Sends a live alert once more, to those who have not answered its question.
  /// - Returns: False if it is too early, since the alert has not begun or no channel has tried all its devices.
  package func remindSilent(of id: Alert.ID) throws -> Bool {
    var alert = try transaction.alerts.lock(id)
    guard alert.startsAt <= now || alert.isCancelled else { return false }
    guard alert.isLive(at: now) else { return true }
    let last = alert.revision
    guard last.plannedThrough == nil, try !transaction.queue.isEveryChannelBusy(with: last) else { return false }
    try AlertLifecycle(transaction: transaction).supersede(&alert, scope: .silent) { _ in }
    return true
  }

  /// Asks the silent of a live alert again at once, by push and by each way of its ladder.
  package func askSilentAgain(_ id: Alert.ID) throws {
    let alert = try transaction.alerts.lock(id)
    guard alert.isLive(at: now) else {
      throw Problem.conflict("The alert is not in force. Extend it, or publish a new one.", code: "alert_ended")
    }
    let last = alert.revision
    let wait = last.startsAt.seconds(since: now) + Self.pauseBetweenReminders
    guard last.scope != .silent || wait <= 0 else {
      throw Problem.conflict("The silent have just been asked. Wait \(Int(wait) + 1) s.", code: "just_asked")
    }
    guard try remindSilent(of: id) else {
      throw Problem.conflict("The alert is still going out for the first time.", code: "still_sending")
    }
    try transaction.ladder.askAgain(with: transaction.alerts.get(id).revision)
  }
}
