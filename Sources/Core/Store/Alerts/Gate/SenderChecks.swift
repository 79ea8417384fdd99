import TocsinDatabase
import TocsinFormats
import TocsinModel
import TocsinSupport
import TocsinWording

extension AppTransaction {
  package var senderChecks: SenderChecks { SenderChecks(transaction: self) }
}

extension TimerKind<Alert> {
  /// The rights on which a scheduled alert is to go out may have ended.
  static let senderCheck = TimerKind("sender")
}

/// Holds a scheduled alert whose sender may no longer send it, and tells the admins.
package struct SenderChecks: TransactionScoped {
  /// Bytes of a body that stand in for a missing title.
  private static let headingLength = 100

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
    let publicID = ids.text(alert.id)
    let detail: JSON = ["reason": reason.rawValue, "sender": alert.sender ?? alert.writtenBy]
    try transaction.audit.record("alert.withhold", subject: publicID, json: detail, by: .system)

    let admins = try transaction.people.staff().filter { $0.grant.allows(.admin) }.map(\.id)
    guard !admins.isEmpty else { return }
    let text = alert.revision.content.main
    let values = ["title": text.title ?? text.body.cut(to: Self.headingLength), "author": alert.author]
    var content = Content(phrase: reason.rawValue, from: Self.phrases, kind: "approval", values)
    content.data = ["url": "\(installation.url)/console#/review", "alert": publicID]
    let notice = try transaction.publishing.sendPersonalAlert(content, to: Audience(people: admins), priority: .high)
    try transaction.letters.send(notice, to: admins)
  }

  func warnings() throws -> [Warning] {
    let held = try sql.count(
      "SELECT COUNT(*) FROM alerts WHERE is_held = 1 AND held_because IS NOT NULL AND is_cancelled = 0 AND expires_at + 0 > \(now)"
    )
    guard held > 0 else { return [] }
    let text = """
      Alerts that will not go out unless someone approves them, since their sender may not send them now: \
      \(held.grouped). See Review in the console.
      """
    return [.gap("alert_held", text)]
  }

  private static let phrases = PhraseBook(
    yaml: #"""
      sender_lost_rights.title: {en: An alert is held, ca: Hi ha una alerta retinguda, es: Hay una alerta retenida}
      sender_lost_rights.body:
        en: "“{title}” by {author} will not go out, because its sender may no longer send it. Approve or cancel it."
        ca: "«{title}», de {author}, no sortirà, perquè qui l’envia ja no hi té permís. Aproveu-la o cancel·leu-la."
        es: "«{title}», de {author}, no saldrá, porque quien la envía ya no tiene permiso. Apruébela o cancélela."
      needs_second_person.title: {en: An alert is held, ca: Hi ha una alerta retinguda, es: Hay una alerta retenida}
      needs_second_person.body:
        en: "“{title}” by {author} has become urgent, and needs a second person. Approve or cancel it."
        ca: "«{title}», de {author}, ara és urgent i necessita una segona persona. Aproveu-la o cancel·leu-la."
        es: "«{title}», de {author}, ahora es urgente y necesita a una segunda persona. Apruébela o cancélela."
      """#)
}
