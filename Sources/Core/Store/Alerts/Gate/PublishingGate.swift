import TocsinDatabase
import TocsinFormats
import TocsinModel
import TocsinSupport

extension AppTransaction {
  package var publishing: PublishingGate { PublishingGate(transaction: self) }
}

/// The one way to publish, change, approve or end an alert. It applies `SendingRights`, the `ApprovalRule` and the audit
/// log, so that no route and no feature can forget one of them.
package struct PublishingGate: TransactionScoped {
  /// Characters of an alert's body that the audit log keeps.
  private static let auditedBodyLength = 500
  private static let changed = Problem.conflict("The alert has changed. Read it again.", code: "alert_changed")

  package let transaction: AppTransaction

  private var lifecycle: AlertLifecycle { AlertLifecycle(transaction: transaction) }

  // MARK: New alerts

  @discardableResult package func publish(_ wanted: Draft, by principal: Principal) throws -> Alert {
    let rights = transaction.rights(of: principal)
    var draft = try rights.admit(wanted)
    try rights.checkReplacesOnlyOwn(draft.content, at: draft.priority, to: draft.audience)
    if let kind = draft.content.nearest, try transaction.directions.find(to: kind, in: []) == nil {
      throw Problem.invalid("`nearest` is \(kind.quoted), and no place is of that kind.", code: "unknown_kind")
    }
    if !draft.tokens.isEmpty { draft.audience.nameByToken(try draft.tokens.map(transaction.devices.device(for:))) }
    let needsSecondPerson = needsApproval(at: draft.priority, by: principal)
    if needsSecondPerson {
      draft.isHeld = true
      draft.heldBecause = nil
    }
    return try create(draft, by: principal, writtenBy: needsSecondPerson ? principal.id : nil)
  }

  /// Whether a new alert of that priority would wait for a second person.
  package func needsApproval(at priority: Priority, by principal: Principal) -> Bool {
    approvalRule(for: principal).applies(at: priority)
  }

  /// Publishes on the rights of someone who is not there to hear a refusal. What they may not send now is held, and the
  /// admins are told.
  /// - Parameter sender: The id of a principal.
  package func publish(_ draft: Draft, onBehalfOf sender: String) throws -> Alert {
    if var alert = try ifAllowed(to: sender, { try publish(draft, by: $0) }) {
      if alert.writtenBy != nil { try transaction.senderChecks.hold(&alert, because: .needsSecondPerson) }
      return alert
    }
    var held = draft
    held.isHeld = true
    var alert = try create(held, by: .system, writtenBy: sender)
    try transaction.senderChecks.hold(&alert, because: .senderLostRights)
    return alert
  }

  /// Runs `work` as the principal of that id. Nil, and nothing is changed, if they are gone or are refused.
  package func ifAllowed(to sender: String, _ work: (Principal) throws -> Alert) throws -> Alert? {
    guard let principal = try transaction.principals.find(sender) else { return nil }
    do {
      return try sql.withSavepoint { try work(principal) }
    } catch let refusal as Problem where refusal.status == 403 {
      return nil
    }
  }

  /// Sends an alert of Tocsin's own that only its recipients can see. It is in no publisher's list, and not in the
  /// audit log.
  @discardableResult package func sendPersonalAlert(
    _ content: Content, to audience: Audience, priority: Priority, lifetime: Double? = nil
  ) throws -> Alert {
    var draft = Draft(priority, content, to: audience)
    draft.isPersonal = true
    draft.lifetime = lifetime
    return try publish(draft, by: .system)
  }

  private func create(_ draft: Draft, by principal: Principal, writtenBy: String?) throws -> Alert {
    let alert = try lifecycle.create(draft, by: principal, writtenBy: writtenBy)
    try transaction.senderChecks.watch(alert, sentBy: principal)
    if alert.isHeld { try transaction.approvalCalls.schedule(for: alert) }
    try transaction.notify(AlertPublished(alert: alert, principal: principal))
    try audit(alert.isHeld ? "alert.hold" : "alert.send", of: alert, by: principal)
    return alert
  }

  // MARK: Changes

  @discardableResult package func update(_ id: Alert.ID, with wanted: Amendment, by principal: Principal) throws
    -> Alert
  {
    var alert = try lock(id, for: principal)
    let old = alert.revision
    let rights = transaction.rights(of: principal)
    var change = try rights.admit(wanted, of: alert)
    if let read = wanted.basedOn, try transaction.history(of: alert).hasChanged(since: read) { throw Self.changed }
    change.author = change.author ?? author(of: alert, changedBy: principal)
    let priority = change.priority ?? old.priority
    try rights.checkReplacesOnlyOwn(old.content, at: priority, to: change.audience ?? old.audience)
    let rule = approvalRule(for: principal)
    if try rule.holds(alert, after: change, at: now) {
      if !alert.isHeld || alert.writtenBy != principal.id { try transaction.approvalCalls.schedule(for: alert) }
      alert.writtenBy = principal.id
      if !alert.isHeld { try lifecycle.hold(&alert, because: nil) }
    }
    if principal.kind != .system { alert.sender = principal.id }
    if principal.grant.scope != nil { alert.isConfined = true }
    try lifecycle.update(&alert, with: change, writer: principal.person)
    if rule.releases(alert, loweredFrom: old.priority) {
      try lifecycle.release(&alert, approvedBy: nil)
      try transaction.notify(AlertPublished(alert: alert, principal: principal))
    }
    try transaction.senderChecks.watch(alert, sentBy: principal)
    try audit("alert.update", of: alert, by: principal)
    return alert
  }

  /// Stops what is unsent, and the repeats. An `allClear` then goes to all whom the alert may have reached.
  @discardableResult package func cancel(_ id: Alert.ID, allClear: Amendment?, by principal: Principal) throws -> Alert
  {
    var alert = try lock(id, for: principal)
    let rights = transaction.rights(of: principal)
    try rights.checkMayChange(alert)
    // Cancelling twice must not stop an all-clear that is on its way.
    guard allClear != nil || !alert.isCancelled else { return alert }
    var allClear = allClear
    if let wanted = allClear {
      let priority = try approvalRule(for: principal).priority(ofAllClear: wanted, of: alert, at: now)
      try rights.checkMaySend(at: priority)
      try rights.checkReplacesOnlyOwn(alert.revision.content, at: priority, to: alert.revision.audience)
      allClear?.priority = priority
      allClear?.author = wanted.author ?? author(of: alert, changedBy: principal)
    }
    try lifecycle.cancel(&alert, allClear: allClear, by: principal)
    let announcement = allClear?.content?.kind == Content.retractionKind ? "alert.retract" : "alert.all_clear"
    try audit(allClear == nil ? "alert.cancel" : announcement, of: alert, by: principal)
    return try transaction.alerts.get(id)
  }

  /// Tells all whom an alert may have reached that it was a mistake. Retracting twice changes nothing.
  /// - Parameter language: That of whoever retracts it.
  package func retract(_ id: Alert.ID, writingIn language: String?, by principal: Principal) throws -> Alert {
    let alert = try lock(id, for: principal)
    let hasBegun = !alert.isWithheld && alert.startsAt <= now
    guard hasBegun, alert.revision.content.kind != Content.retractionKind else {
      return try cancel(id, allClear: nil, by: principal)
    }
    let words = try transaction.history(of: alert).latestWarning().content
      .retraction(writtenIn: language, amidOtherAlerts: transaction.alerts.isEmergencyLive(beside: id))
    var content = AlertLifecycle.emptyAllClear(replacing: alert.revision.content)
    content.kind = words.kind
    content.main = words.main
    content.translations = words.translations
    return try cancel(id, allClear: Amendment(content), by: principal)
  }

  /// Lets an alert go that was waiting for approval. Approving twice changes nothing.
  /// - Parameter revision: The number of the revision that the approver has read.
  @discardableResult package func approve(_ id: Alert.ID, revision: Int? = nil, by principal: Principal) throws -> Alert
  {
    var alert = try lock(id, for: principal)
    try transaction.rights(of: principal).checkMayChange(alert)
    guard !alert.isCancelled, now < alert.revision.expiresAt else {
      throw Problem.conflict("The alert is cancelled or has expired. Publish a new one.", code: "alert_ended")
    }
    guard alert.isHeld else { return alert }
    if let revision, revision != alert.revision.number { throw Self.changed }
    guard transaction.rights(of: principal).isSecondPerson(for: alert) else {
      throw Problem.forbidden("Another person must approve it.", code: "needs_second_person")
    }
    // The alert goes out on the approver's rights if its writer has none left.
    if try !transaction.senderChecks.senderMayStillSend(alert) { alert.sender = principal.id }
    try lifecycle.release(&alert, approvedBy: principal)
    try transaction.senderChecks.watch(alert, sentBy: principal)
    try transaction.notify(AlertPublished(alert: alert, principal: principal))
    try audit("alert.approve", of: alert, by: principal)
    return alert
  }

  /// Ends a personal alert and removes its words at once. The rest is left to pruning. One that is gone needs nothing.
  package func erasePersonalAlert(_ id: Alert.ID) throws {
    guard try sql.exists("SELECT 1 FROM alerts WHERE id = \(id)") else { return }
    try cancel(id, allClear: nil, by: .system)
    try sql.run("DELETE FROM person_alerts WHERE alert_id = \(id)")
    try sql.run("UPDATE revisions SET content = '{}' WHERE alert_id = \(id)")
  }

  // MARK: Shared steps

  private func approvalRule(for principal: Principal) -> ApprovalRule {
    ApprovalRule(from: installation.options.approvalFrom, for: principal)
  }

  /// Nil stands for the alert's own author. A program that corrects its own alert keeps the name that it has given.
  private func author(of alert: Alert, changedBy principal: Principal) -> String? {
    switch principal.kind {
    case .system: alert.revision.author
    case .key where alert.sender == principal.id: alert.revision.author
    default: principal.name
    }
  }

  /// To anyone but Tocsin itself, a personal alert does not exist.
  private func lock(_ id: Alert.ID, for principal: Principal) throws -> Alert {
    let alert = try transaction.alerts.lock(id)
    guard !alert.isPersonal || principal.kind == .system else { throw Problem.notFound("alert") }
    return alert
  }

  private func audit(_ action: String, of alert: Alert, by principal: Principal) throws {
    guard !alert.isPersonal else { return }
    let revision = alert.revision
    let text = revision.content.main.flattened
    let body = String(text.body.unicodeScalars.prefix(Self.auditedBodyLength))
    let detail: JSON = [
      "revision": revision.number, "priority": revision.priority, "title": text.title, "body": body,
      "url": revision.content.url, "drill": revision.content.isDrill, "audience": revision.audience.audited(ids: ids),
    ]
    try transaction.audit.record(action, subject: ids.text(alert.id), json: detail.compacted, by: principal)
  }
}
