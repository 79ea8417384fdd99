import TocsinDatabase
import TocsinFormats
import TocsinModel
import TocsinSupport

extension AppTransaction {
  package var publishing: PublishingGate { PublishingGate(transaction: self) }
}

/// The one way to publish, change, approve or end an alert. It applies the role, the highest priority, the second
/// person's approval and the audit log, so that no route and no feature can forget one of them.
package struct PublishingGate: TransactionScoped {
  /// Characters of an alert's body that the audit log keeps.
  private static let auditedBodyLength = 500

  package let transaction: AppTransaction

  private var lifecycle: AlertLifecycle { AlertLifecycle(transaction: transaction) }

  @discardableResult package func publish(_ draft: Draft, by principal: Principal) throws -> Alert {
    try authorize(principal, at: draft.priority)
    if let kind = draft.content.nearest, try transaction.directions.find(to: kind, in: []) == nil {
      throw Problem.invalid("`nearest` is \(kind.quoted), and no place is of that kind.", code: "unknown_kind")
    }
    let needsSecondPerson = needsSecondPerson(at: draft.priority, writtenBy: principal)
    var draft = draft
    draft.isHeld = draft.isHeld || needsSecondPerson
    let alert = try lifecycle.create(
      draft, author: draft.author ?? principal.name, writtenBy: needsSecondPerson ? principal.id : nil)
    try transaction.notify(AlertPublished(alert: alert, principal: principal))
    try audit(alert.isHeld ? "alert.hold" : "alert.send", of: alert, by: principal)
    return alert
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

  @discardableResult package func update(_ id: Alert.ID, with change: Amendment, by principal: Principal) throws
    -> Alert
  {
    var alert = try lock(id, for: principal)
    let old = alert.revision
    if needsSecondPerson(at: change.priority ?? old.priority, writtenBy: principal) {
      // An update must not do what would have needed a second person in a new alert.
      let wasApprovedAsItIs = needsSecondPerson(at: old.priority, writtenBy: principal) && change.audience == nil
      guard alert.isHeld || wasApprovedAsItIs else {
        throw Problem.forbidden(
          "That priority or audience needs a second person. Publish a new alert.", code: "needs_second_person")
      }
      if alert.isHeld { alert.writtenBy = principal.id }
    }
    try authorize(principal, at: max(old.priority, change.priority ?? .background))
    try lifecycle.update(&alert, with: change)
    try audit("alert.update", of: alert, by: principal)
    return alert
  }

  /// Stops what is unsent, and the repeats. An `allClear` then goes to all whom the alert may have reached.
  @discardableResult package func cancel(_ id: Alert.ID, allClear: Amendment?, by principal: Principal) throws -> Alert
  {
    var alert = try lock(id, for: principal)
    let allClearPriority = min(allClear?.priority ?? .background, AlertLifecycle.highestAllClear)
    try authorize(principal, at: max(alert.revision.priority, allClearPriority))
    // An all-clear has words of its own, so one above its alert would be a new alert that nobody has approved.
    if allClearPriority > alert.revision.priority, needsSecondPerson(at: allClearPriority, writtenBy: principal) {
      throw Problem.forbidden("That priority needs a second person. Publish a new alert.", code: "needs_second_person")
    }
    // Cancelling twice must not stop an all-clear that is on its way.
    guard allClear != nil || !alert.isCancelled else { return alert }
    try lifecycle.cancel(&alert, allClear: allClear)
    try audit(allClear == nil ? "alert.cancel" : "alert.all_clear", of: alert, by: principal)
    return try transaction.alerts.get(id)
  }

  /// Lets an alert go that was waiting for approval. Approving twice changes nothing.
  /// - Parameter revision: The number of the revision that the approver has read.
  @discardableResult package func approve(_ id: Alert.ID, revision: Int? = nil, by principal: Principal) throws -> Alert
  {
    var alert = try lock(id, for: principal)
    try authorize(principal, at: alert.revision.priority)
    guard !alert.isCancelled, now < alert.revision.expiresAt else {
      throw Problem.conflict("The alert is cancelled or has expired. Publish a new one.", code: "alert_ended")
    }
    guard alert.isHeld else { return alert }
    if let revision, revision != alert.revision.number {
      throw Problem.conflict("The alert has changed. Read it again.", code: "alert_changed")
    }
    if let writer = alert.writtenBy, writer == principal.id || principal.person == nil {
      throw Problem.forbidden("Another person must approve it.", code: "needs_second_person")
    }
    try lifecycle.release(&alert)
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

  private func authorize(_ principal: Principal, at priority: Priority) throws(Problem) {
    guard principal.grant.allows(.publisher) else { throw .forbidden("This needs the role publisher.") }
    try principal.checkMayUse(priority)
  }

  /// A key is a program, such as a fire panel, and waits for nobody.
  private func needsSecondPerson(at priority: Priority, writtenBy principal: Principal) -> Bool {
    guard let level = installation.options.approvalFrom, principal.person != nil else { return false }
    return priority >= level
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
    let text = revision.content.main
    let body = String(text.body.unicodeScalars.prefix(Self.auditedBodyLength))
    let detail: JSON = [
      "revision": revision.number, "priority": revision.priority, "title": text.title, "body": body,
      "drill": revision.content.isDrill, "audience": revision.audience.audited(ids: ids),
    ]
    try transaction.audit.record(action, subject: ids.text(alert.id), json: detail.compacted, by: principal)
  }
}
