import TocsinDatabase
import TocsinFormats
import TocsinSupport

/// Accepts, changes and ends alerts. Each call is part of its caller's transaction.
extension Books {
  @discardableResult package func publish(_ draft: Draft, by actor: Actor) throws -> Alert {
    try actor.checkMayUse(draft.priority)
    if let kind = draft.content.nearest, try installation.hooks.signpost(self, kind, []) == nil {
      throw Problem.invalid("`nearest` is \(kind.quoted), and no place is of that kind.", code: "unknown_kind")
    }
    var draft = draft
    draft.audience = try resolved(draft.audience)
    if let escalation = draft.repetition?.escalation { draft.repetition?.escalation = try resolved(escalation) }
    let start = max(draft.sendAt ?? now, now)
    let expiry = (draft.sendAt ?? now) + (draft.lifetime ?? draft.priority.usualLifetime)
    var alert = Alert(
      revision: Revision(
        priority: draft.priority, startsAt: start, expiresAt: expiry, content: draft.content, audience: draft.audience,
        escalation: draft.others),
      author: draft.author ?? actor.name, createdAt: now, startsAt: start, isPublic: draft.isPublic && !draft.isHeld,
      publicChoice: draft.publicChoice, isHeld: draft.isHeld, isPersonal: draft.isPersonal, repetition: draft.repetition
    )
    alert.revision.alert = try db.insert(
      """
      INSERT INTO alerts (author, revision, priority, created_at, starts_at, expires_at, is_public, public_choice, is_held,
        is_personal, repetition)
      VALUES (\(alert.author), 1, \(draft.priority), \(now), \(start), \(expiry), \(alert.isPublic), \(draft.publicChoice),
        \(draft.isHeld), \(draft.isPersonal), \(draft.repetition?.json(audience: \.stored).description))
      """)
    try keep([draft.audience, draft.repetition?.escalation], for: alert.id)
    if draft.audience.isLocated { try relist(alert) }
    try open(&alert)
    try scheduleRepeats(of: alert)
    try installation.hooks.published(self, alert, actor)
    try audit(draft.isHeld ? "alert.hold" : "alert.send", of: alert, by: actor)
    return alert
  }

  @discardableResult package func update(_ id: Int64, with change: Amendment, by actor: Actor) throws -> Alert {
    var alert = try lockedAlert(id)
    try actor.checkMayUse(max(alert.revision.priority, change.priority ?? .background))
    guard !alert.isCancelled else {
      throw Problem.conflict("The alert is cancelled. Publish a new one.", code: "alert_cancelled")
    }
    guard change.lifetime != nil || now < alert.revision.expiresAt else {
      throw Problem.conflict("The alert has expired. Give a `ttl` to bring it back.", code: "alert_expired")
    }
    let audience = try change.audience.map(resolved)
    if audience != nil {
      let earlier = try db.all("SELECT audience FROM revisions WHERE alert_id = \(id)") {
        try Audience(stored: $0.json(0))
      }
      try Audience.checkLocatesNobody(earlier + [audience, alert.repetition?.escalation])
      try keep([audience], for: id)
    }
    try supersede(&alert, scope: change.notifies ? .all : .newcomers) { revision in
      revision.content = try change.applied(to: revision.content)
      revision.priority = change.priority ?? revision.priority
      (revision.audience, revision.escalation) = (audience ?? revision.audience, change.others ?? revision.escalation)
      if let lifetime = change.lifetime { revision.expiresAt = revision.startsAt + lifetime }
    }
    try audit("alert.update", of: alert, by: actor)
    return alert
  }

  /// Stops what is unsent and the repeats. An `allClear` then goes to all whom the alert may have reached.
  @discardableResult package func cancel(_ id: Int64, allClear: Amendment?, by actor: Actor) throws -> Alert {
    var alert = try lockedAlert(id)
    try actor.checkMayUse(max(alert.revision.priority, min(allClear?.priority ?? .background, .urgent)))
    // Cancelling twice must not stop an all-clear that is on its way.
    guard allClear != nil || !alert.isCancelled else { return alert }
    let isNews = !alert.isCancelled && !alert.isHeld && alert.startsAt <= now
    alert.isCancelled = true
    if isNews { try announce(.cancelled, about: alert) }
    try installation.hooks.instructionChanged(self, alert)
    try clearTimer(.repetition, for: id)
    if let allClear {
      try supersede(&alert, scope: .reached) { revision in
        var content = Content(Text(body: ""), kind: "all_clear")
        (content.data, content.isDrill) = (revision.content.data, revision.content.isDrill)
        (content.apple.collapseID, content.apple.threadID) = (
          revision.content.apple.collapseID, revision.content.apple.threadID
        )
        revision.content = try allClear.applied(to: content)
        revision.priority = min(allClear.priority ?? revision.priority, .urgent)
        (revision.startsAt, revision.escalation) = (now, nil)
        revision.expiresAt = now + (allClear.lifetime ?? revision.priority.usualLifetime)
      }
    } else {
      try revoke(alert.revision)
      try save(&alert)
    }
    try audit(allClear == nil ? "alert.cancel" : "alert.all_clear", of: alert, by: actor)
    return try self.alert(id)
  }

  /// Replaces the newest revision with a changed copy. News cancels all pending pushes. A repeat cancels only an older
  /// repeat that has not started, and leaves the rest to `startRepeats`.
  func supersede(_ alert: inout Alert, scope: Revision.Scope, _ change: (inout Revision) throws -> Void) throws {
    let old = alert.revision
    guard old.number < 1000 || scope == .reached else {
      throw Problem.conflict("The alert has 1,000 revisions. Publish a new one.", code: "too_many_revisions")
    }
    alert.revision = Revision(
      alert: old.alert, number: old.number + 1, priority: old.priority, scope: scope,
      startsAt: max(now, alert.startsAt),
      expiresAt: old.expiresAt, content: old.content, audience: old.audience, escalation: old.escalation)
    try change(&alert.revision)
    if scope.isRepeat {
      try revokeBatches(of: alert.id, where: "is_waiting = 1")
    } else {
      try revoke(old)
    }
    try save(&alert)
    try open(&alert)
  }

  func save(_ alert: inout Alert) throws {
    let revision = alert.revision
    // An alert that is cancelled before its time never shows, and one that is cancelled later shows as before.
    alert.isPublic =
      alert.isCancelled || alert.isHeld
      ? alert.isPublic && alert.startsAt <= now
      : alert.publicChoice ?? (revision.audience.isOpen && !revision.content.apple.isBackground)
    try db.run(
      """
      UPDATE alerts SET revision = \(revision.number), priority = \(revision.priority), expires_at = \(revision.expiresAt),
        is_public = \(alert.isPublic), is_cancelled = \(alert.isCancelled), repeats = \(alert.repeats),
        changed_at = \(now) WHERE id = \(alert.id)
      """)
    try relist(alert)
  }

  /// Stores a revision and lists the start of its audience, so that a small alert needs no second commit.
  private func open(_ alert: inout Alert) throws {
    var revision = alert.revision
    defer { alert.revision = revision }
    if alert.isHeld { revision.plannedThrough = nil }
    revision.id = try db.insert(
      """
      INSERT INTO revisions (alert_id, number, priority, scope, starts_at, expires_at, planned_through, nonce, content,
        audience, escalation)
      VALUES (\(revision.alert), \(revision.number), \(revision.priority), \(revision.scope), \(revision.startsAt),
        \(revision.expiresAt), \(revision.plannedThrough), \(revision.nonce), \(revision.content.json.description),
        \(revision.audience.stored.description), \(revision.escalation?.stored.description))
      """)
    try address(revision)
    if revision.number > 1, !revision.scope.isRepeat {
      alert.revision = revision
      try installation.hooks.instructionChanged(self, alert)
    }
    try plan(&revision)
  }

  /// Stops the listing of an alert's newest revision, and cancels the pending pushes of all its revisions.
  private func revoke(_ newest: Revision) throws {
    try db.run("UPDATE revisions SET planned_through = NULL WHERE id = \(newest.id)")
    try revokeBatches(of: newest.alert)
  }

  func audit(_ action: String, of alert: Alert, by actor: Actor) throws {
    guard !alert.isPersonal else { return }
    let (revision, text) = (alert.revision, alert.revision.content.main)
    var audience = revision.audience.view(ids)
    (audience["devices"], audience["people"]) = (
      revision.audience.devices?.count.json, revision.audience.people?.count.json
    )
    let detail: JSON = [
      "revision": revision.number, "priority": revision.priority, "title": text.title,
      "body": String(text.body.unicodeScalars.prefix(500)), "drill": revision.content.isDrill,
      "audience": audience,
    ]
    try audit(action, subject: ids.text(.alert, alert.id), detail: detail.compacted, by: actor)
  }
}
