import TocsinDatabase
import TocsinFormats
import TocsinModel
import TocsinSupport
import TocsinWording

extension AppTransaction {
  package var approvalCalls: ApprovalCalls { ApprovalCalls(transaction: self) }
}

extension TimerKind<Alert> {
  /// An alert has just been held, or its time has run out while it was.
  static let approvalCall = TimerKind("approval")
}

/// Sees to it that a held alert waits for nobody who does not know of it. Those who can approve it are told, and its
/// writer is told if it expires without having gone out.
package struct ApprovalCalls: TransactionScoped {
  /// Seconds for which an alert that expired while it was held is warned of.
  private static let lapseMemory = 86400.0

  package static let timerHandler = TimerHandler(.approvalCall) { alert, transaction in
    try transaction.approvalCalls.follow(alert)
  }

  package let transaction: AppTransaction

  /// The call goes out after this transaction, so that several reasons to hold one alert make one call.
  func schedule(for alert: Alert) throws {
    try transaction.timers.set(.approvalCall, for: alert.id, at: now)
    sql.afterCommit(installation.options.workAdded)
  }

  private func follow(_ id: Alert.ID) throws {
    let alert = try transaction.alerts.get(id)
    guard alert.isHeld, !alert.isCancelled else { return }
    guard now < alert.revision.expiresAt else { return try tellWriterOfLapse(of: alert) }
    try transaction.timers.set(.approvalCall, for: id, at: alert.revision.expiresAt)
    try tell(approvers(of: alert), phrase: alert.heldBecause?.rawValue ?? "waiting", about: alert)
  }

  private func approvers(of alert: Alert) throws -> [Person.ID] {
    let approvers = try transaction.people.staff().filter { person in
      try transaction.rights(of: Principal(person, ids: ids)).mayApprove(alert)
    }
    return approvers.map(\.id)
  }

  /// How many of those who could approve a held alert can be told of it.
  package func reachableApprovers(of alert: Alert) throws -> Int {
    try transaction.reachability.byAnyMeans(among: approvers(of: alert)).count
  }

  /// The same for an alert that is not published yet.
  package func reachableApprovers(of revision: Revision, writtenBy writer: Principal) throws -> Int {
    var alert = Alert(revision: revision, author: writer.name, createdAt: now, startsAt: now)
    alert.isHeld = true
    alert.writtenBy = writer.id
    return try reachableApprovers(of: alert)
  }

  private func tellWriterOfLapse(of alert: Alert) throws {
    guard alert.isWithheld, let writer = try alert.sender.flatMap(transaction.principals.find)?.person else { return }
    try tell([writer], phrase: "lapsed", about: alert)
  }

  private func tell(_ people: [Person.ID], phrase: String, about alert: Alert) throws {
    guard !people.isEmpty else { return }
    let values = ["title": alert.revision.content.main.heading, "author": alert.latestAuthor]
    var content = Content(phrase: phrase, from: Self.phrases, kind: "approval", values)
    content.data = ["url": "\(installation.url)/console#/review", "alert": ids.text(alert.id)]
    let priority = priority(ofCallAbout: alert)
    let notice = try transaction.publishing.sendPersonalAlert(content, to: Audience(people: people), priority: priority)
    if priority.isRoutine {
      try transaction.letters.send(notice, toThoseWithoutPushAmong: people)
    } else {
      try transaction.letters.send(notice, to: people)
    }
  }

  /// A call is as urgent as its alert. Nobody expects Tocsin itself to hold one, so that is never routine.
  private func priority(ofCallAbout alert: Alert) -> Priority {
    let lowest: Priority = alert.heldBecause == nil ? .normal : .high
    return alert.revision.priority.clamped(to: lowest...Priority.urgent)
  }

  func warnings() throws -> [Warning] {
    let held: SQL = "SELECT COUNT(*) FROM alerts WHERE is_held = 1 AND is_cancelled = 0"
    let waiting = try sql.count("\(held) AND expires_at + 0 > \(now)")
    let lapsed = try sql.count("\(held) AND expires_at + 0 BETWEEN \(now - Self.lapseMemory) AND \(now)")
    var warnings: [Warning] = []
    if waiting > 0 {
      let text =
        "Alerts that will not go out unless someone approves them: \(waiting.grouped). See Review in the console."
      warnings.append(.gap("alert_held", text))
    }
    if lapsed > 0 {
      let text = "Alerts of the last day that expired while they waited for approval: \(lapsed.grouped)."
      warnings.append(.gap("alert_never_approved", text))
    }
    return warnings
  }

  private static let phrases = PhraseBook(
    yaml: #"""
      waiting.title: {en: An alert needs approval, ca: Cal aprovar una alerta, es: Hay que aprobar una alerta}
      waiting.body:
        en: "“{title}” by {author} has not gone out. Approve or cancel it."
        ca: "«{title}», de {author}, no ha sortit. Aproveu-la o cancel·leu-la."
        es: "«{title}», de {author}, no ha salido. Apruébela o cancélela."
      lapsed.title: {en: Your alert never went out, ca: La vostra alerta no ha sortit, es: Su alerta no ha salido}
      lapsed.body:
        en: "“{title}” has expired without approval. Nobody got it."
        ca: "«{title}» ha caducat sense aprovació. No l’ha rebuda ningú."
        es: "«{title}» ha caducado sin aprobación. No la ha recibido nadie."
      sender_lost_rights.title: {en: An alert is held, ca: Hi ha una alerta retinguda, es: Hay una alerta retenida}
      sender_lost_rights.body:
        en: "“{title}” by {author} will not go out, because its sender may no longer send it. Approve or cancel it."
        ca: "«{title}», de {author}, no sortirà, perquè qui l’envia ja no hi té permís. Aproveu-la o cancel·leu-la."
        es: "«{title}», de {author}, no saldrá, porque quien la envía ya no tiene permiso. Apruébela o cancélela."
      may_be_test.title: {en: "Is this warning a test?", ca: "Aquest avís és una prova?", es: "¿Este aviso es una prueba?"}
      may_be_test.body:
        en: "“{title}” by {author} may be a test. It goes out in two minutes unless you cancel it. Approve it to send it now."
        ca: "«{title}», de {author}, pot ser una prova. Sortirà d’aquí a dos minuts si no el cancel·leu. Aproveu-lo per enviar-lo ara."
        es: "«{title}», de {author}, puede ser una prueba. Saldrá en dos minutos si no lo cancela. Apruébelo para enviarlo ya."
      restored.title: {en: An alert is held, ca: Hi ha una alerta retinguda, es: Hay una alerta retenida}
      restored.body:
        en: "“{title}” by {author} has come back from a backup, and may be over. Approve or cancel it, and any others that wait."
        ca: "«{title}», de {author}, ve d’una còpia de seguretat i pot haver acabat. Aproveu-la o cancel·leu-la, i també les altres que esperen."
        es: "«{title}», de {author}, viene de una copia de seguridad y puede haber terminado. Apruébela o cancélela, y también las demás que esperan."
      needs_second_person.title: {en: An alert is held, ca: Hi ha una alerta retinguda, es: Hay una alerta retenida}
      needs_second_person.body:
        en: "“{title}” by {author} has become urgent, and needs a second person. Approve or cancel it."
        ca: "«{title}», de {author}, ara és urgent i necessita una segona persona. Aproveu-la o cancel·leu-la."
        es: "«{title}», de {author}, ahora es urgente y necesita a una segunda persona. Apruébela o cancélela."
      """#)
}
