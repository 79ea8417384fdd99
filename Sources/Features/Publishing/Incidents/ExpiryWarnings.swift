import TocsinFormats
import TocsinModel
import TocsinStore
import TocsinSupport
import TocsinWording

extension AppTransaction {
  var expiryWarnings: ExpiryWarnings { ExpiryWarnings(transaction: self) }
}

extension TimerKind<Alert> {
  static let expiryWarning = TimerKind("expiry")
}

/// Tells the people who have written an emergency that it is about to expire, since that looks like its end.
struct ExpiryWarnings: TransactionScoped {
  /// Seconds before the expiry. An alert with a short life is warned of when a quarter of that is left.
  private static let longestLead = 600.0

  let transaction: AppTransaction

  /// A revision has begun to go out.
  func follow(_ revision: Revision) throws {
    guard revision.priority.isUrgent, !revision.scope.isRepeat, revision.scope != .reached else { return }
    guard revision.writer != nil || revision.number > 1 else { return }
    let lead = min(Self.longestLead, revision.expiresAt.seconds(since: revision.startsAt) / 4)
    try transaction.timers.set(.expiryWarning, for: revision.alert, at: revision.expiresAt - lead)
  }

  /// It also warns late, after an outage.
  func warn(of id: Alert.ID) throws {
    let alert = try transaction.alerts.get(id)
    let revision = alert.revision
    guard !alert.isCancelled, !alert.isHeld, revision.priority.isUrgent else { return }
    let writers = try transaction.people.all(transaction.history(of: alert).writers()).filter { person in
      let rights = transaction.rights(of: Principal(person, ids: ids))
      return try person.grant.allows(.publisher) && rights.covers(alert)
    }.map(\.id)
    guard !writers.isEmpty else { return }
    let secondsLeft = revision.expiresAt.seconds(since: now)
    let values = ["title": revision.content.main.heading, "minutes": String(Int((secondsLeft / 60).rounded(.up)))]
    var content = Content(
      phrase: secondsLeft > 0 ? "expiring" : "expired", from: Self.phrases, kind: "expiring", values)
    content.isDrill = revision.content.isDrill
    content.data = ["url": "\(installation.url)/console#/alerts/\(ids.text(id))", "alert": ids.text(id)]
    let warning = try transaction.publishing.sendPersonalAlert(
      content, to: Audience(people: writers), priority: .urgent, lifetime: Priority.emergency.usualLifetime)
    try transaction.letters.send(warning, to: writers)
  }

  private static let phrases = PhraseBook(
    yaml: #"""
      expiring.title: {en: Your alert is about to expire, ca: La vostra alerta és a punt de caducar, es: Su alerta está a punto de caducar}
      expiring.body:
        en: "“{title}” expires in {minutes} min. Extend it, or send the all-clear."
        ca: "«{title}» caduca d’aquí a {minutes} min. Prorrogueu-la o envieu la fi de l’alerta."
        es: "«{title}» caduca en {minutes} min. Prorróguela o envíe el fin de la alerta."
      expired.title: {en: Your alert has expired, ca: La vostra alerta ha caducat, es: Su alerta ha caducado}
      expired.body:
        en: "“{title}” has expired with no all-clear. Extend it, or send the all-clear."
        ca: "«{title}» ha caducat sense fi de l’alerta. Prorrogueu-la o envieu la fi de l’alerta."
        es: "«{title}» ha caducado sin fin de la alerta. Prorróguela o envíe el fin de la alerta."
      """#)
}
