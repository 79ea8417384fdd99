import TocsinDatabase
import TocsinFormats
import TocsinModel
import TocsinSupport

/// Writes an alert's life: its revisions, their start and their end. It checks nobody's rights, and only
/// `PublishingGate`, `SenderChecks`, `RestoreHold` and the repeats may use it.
struct AlertLifecycle: TransactionScoped {
  static let highestAllClear = Priority.urgent
  private static let revisionLimit = 1000

  let transaction: AppTransaction

  /// - Parameter writtenBy: The id of the principal who may not approve the alert.
  func create(_ draft: Draft, by principal: Principal, writtenBy: String?) throws -> Alert {
    let author = draft.author ?? principal.name
    let wantedStart = draft.sendAt ?? now
    let expiry = wantedStart + (draft.lifetime ?? draft.priority.usualLifetime)
    var revision = Revision(draft.priority, draft.content, expiresAt: expiry)
    revision.startsAt = max(wantedStart, now)
    revision.audience = try transaction.zones.resolve(draft.audience)
    revision.escalation = draft.others
    revision.writer = principal.person

    var alert = Alert(revision: revision, author: author, createdAt: now, startsAt: revision.startsAt)
    alert.isPublic = draft.isPublic && !draft.isHeld
    alert.publicChoice = draft.publicChoice
    alert.isHeld = draft.isHeld
    alert.heldBecause = draft.heldBecause
    alert.writtenBy = writtenBy
    alert.sender = principal.kind == .system ? nil : principal.id
    alert.isConfined = principal.grant.scope != nil
    alert.isPersonal = draft.isPersonal
    alert.repetition = draft.repetition
    alert.repetition?.escalation = try draft.repetition?.escalation.map(transaction.zones.resolve)
    alert.revision.alert = try sql.insert(
      """
      INSERT INTO alerts (author, revision, priority, created_at, starts_at, expires_at, is_public, public_choice, is_held,
        written_by, is_personal, repetition, sender, is_confined, collapse_id, held_because)
      VALUES (\(author), 1, \(draft.priority), \(now), \(alert.startsAt), \(expiry), \(alert.isPublic), \(alert.publicChoice),
        \(alert.isHeld), \(writtenBy), \(alert.isPersonal), \(json: alert.repetition), \(alert.sender),
        \(alert.isConfined), \(draft.content.apple.collapseID), \(alert.heldBecause))
      """, as: Alert.self)

    try transaction.shapes.keep(of: [revision.audience, alert.repetition?.escalation], for: alert.id)
    if revision.audience.isLocated { try transaction.liveAreas.relist(alert) }
    if alert.isPublic { sql.afterCommit(installation.publicChanges.noteCommit) }
    try insertRevision(of: &alert)
    try transaction.repeats.scheduleFirst(of: alert)
    return alert
  }

  func update(_ alert: inout Alert, with change: Amendment, writer: Person.ID?) throws {
    guard !alert.isCancelled else {
      throw Problem.conflict("The alert is cancelled. Publish a new one.", code: "alert_cancelled")
    }
    guard change.lifetime != nil || now < alert.revision.expiresAt else {
      throw Problem.conflict("The alert has expired. Give a `ttl` to bring it back.", code: "alert_expired")
    }
    try Self.checkCanBeFollowed(alert)
    let content = try Self.content(of: alert.revision, after: change)
    let audience = try change.audience.map(transaction.zones.resolve)
    if let audience {
      let earlier: [Audience?] = try sql.values("SELECT audience FROM revisions WHERE alert_id = \(alert.id)")
      try Audience.checkLocatesNobody(earlier + [audience, alert.repetition?.escalation])
      try transaction.shapes.keep(of: [audience], for: alert.id)
    }
    let scope: Revision.Scope = change.restates ? .restated : (change.notifies ? .all : .newcomers)
    try supersede(&alert, scope: scope) { revision in
      revision.content = content
      revision.author = change.author
      revision.writer = writer
      revision.priority = change.priority ?? revision.priority
      revision.audience = audience ?? revision.audience
      revision.escalation = change.others ?? revision.escalation
      if let lifetime = change.lifetime { revision.expiresAt = revision.startsAt + lifetime }
    }
  }

  func cancel(_ alert: inout Alert, allClear: Amendment?, by principal: Principal) throws {
    if alert.isInterrupted {
      // Those who have it must learn of its end as they would have without the hold.
      try markUnheld(&alert)
      try save(&alert)
    }
    let hadBegun = !alert.isCancelled && !alert.isHeld && alert.startsAt <= now
    alert.isCancelled = true
    alert.changedAt = now
    if hadBegun { try transaction.notify(AlertCancelled(alert: alert, isAnnounced: allClear != nil)) }
    try transaction.timers.clear(.repetition, for: alert.id)
    guard let allClear else {
      try revoke(alert.revision)
      try sql.run(
        "UPDATE revisions SET stopper = \(principal.name), stopped_at = \(now) WHERE id = \(alert.revision.id)")
      try save(&alert)
      return try transaction.ladder.stop(alert)
    }
    try Self.checkCanBeFollowed(alert)
    let content = allClear.applied(to: Self.emptyAllClear(replacing: alert.revision.content))
    if content.url != nil || content.image != nil || !content.actions.isEmpty { try content.checkFitsPush() }
    try supersede(&alert, scope: .reached) { revision in
      revision.content = content
      revision.priority = min(allClear.priority ?? revision.priority, Self.highestAllClear)
      revision.escalation = nil
      revision.author = allClear.author
      revision.writer = principal.person
      revision.startsAt = now
      revision.expiresAt = now + (allClear.lifetime ?? revision.priority.usualLifetime)
    }
  }

  private static func content(of old: Revision, after change: Amendment) throws(Problem) -> Content {
    var content = change.applied(to: old.content)
    try content.checkFitsPush()
    if content.apple.isBackground, content.main != old.content.main {
      throw .conflict("A background push shows no words. Publish a new alert.", code: "push_type_fixed")
    }
    if old.content.verbatim != nil, content.main.body.isEmpty, !content.apple.isBackground {
      throw .invalid("`body` is required, since the alert has none.", code: "missing_field")
    }
    // The channel decides how Android sounds, and the publisher chose theirs for the lower priority.
    if change.priority ?? old.priority > old.priority { content.firebase.notification["channel_id"] = nil }
    return content
  }

  /// An update or an all-clear is an ordinary push, which the tokens of other push types do not take.
  private static func checkCanBeFollowed(_ alert: Alert) throws(Problem) {
    let type = alert.revision.content.apple.pushType
    guard type.hasOwnTokens else { return }
    throw .conflict(
      "A push of the type \(type.rawValue) has no updates and no all-clear. Publish a new one.", code: "push_type_fixed"
    )
  }

  /// An all-clear keeps only what makes it replace the alert on the phone.
  static func emptyAllClear(replacing old: Content) -> Content {
    var content = Content(Text(body: ""), kind: Content.allClearKind)
    content.data = old.data
    content.isDrill = old.isDrill
    content.apple.collapseID = old.apple.collapseID
    content.apple.threadID = old.apple.threadID
    return content
  }

  /// Makes an alert that has not begun wait for a person.
  func hold(_ alert: inout Alert, because reason: Alert.HoldReason?) throws {
    if alert.isPublic { sql.afterCommit(installation.publicChanges.noteCommit) }
    alert.isHeld = true
    alert.heldBecause = reason
    alert.isPublic = false
    alert.revision.plannedThrough = nil
    try sql.run("UPDATE alerts SET is_held = 1, held_because = \(reason) WHERE id = \(alert.id)")
    try sql.run("UPDATE revisions SET planned_through = NULL WHERE id = \(alert.revision.id)")
    try transaction.timers.clear(.repetition, for: alert.id)
    try save(&alert)
  }

  /// Makes an alert that is out wait for a person. All that is unsent is stopped, and a new revision waits in its place.
  /// - Parameter scope: Whom that revision is to tell.
  func interrupt(_ alert: inout Alert, toGoOnFor scope: Revision.Scope) throws {
    try hold(&alert, because: .restored)
    try replaceRevision(of: &alert, scope: scope) { _ in }
    try transaction.ladder.stop(alert)
  }

  private func markUnheld(_ alert: inout Alert) throws {
    alert.isHeld = false
    alert.heldBecause = nil
    try sql.run(
      "UPDATE alerts SET is_held = 0, held_because = NULL, starts_at = \(alert.startsAt) WHERE id = \(alert.id)")
  }

  /// Lets a held alert go.
  /// - Parameter approver: Nil if it needs no approval any more.
  func release(_ alert: inout Alert, approvedBy approver: Principal?) throws {
    if let approver {
      try sql.run(
        "UPDATE revisions SET approver = \(approver.name), approved_at = \(now) WHERE id = \(alert.revision.id)")
    }
    let start = max(now, alert.startsAt)
    if !alert.isInterrupted { alert.startsAt = start }
    try markUnheld(&alert)
    alert.revision.startsAt = start
    alert.revision.plannedThrough = .lowest
    try sql.run("UPDATE revisions SET planned_through = 0, starts_at = \(start) WHERE id = \(alert.revision.id)")
    try save(&alert)
    try transaction.planner.plan(&alert.revision)
    try transaction.repeats.scheduleFirst(of: alert)
  }

  /// Replaces the newest revision with a changed copy. News cancels all pending pushes. A repeat cancels only an older
  /// repeat that has not started, and leaves the rest to `QueueStore.startRepeats`.
  func supersede(_ alert: inout Alert, scope: Revision.Scope, _ change: (inout Revision) throws -> Void) throws {
    guard alert.revision.number < Self.revisionLimit || scope == .reached else {
      throw Problem.conflict(
        "The alert has \(Self.revisionLimit.grouped) revisions. Publish a new one.", code: "too_many_revisions")
    }
    try replaceRevision(of: &alert, scope: scope, change)
  }

  private func replaceRevision(of alert: inout Alert, scope: Revision.Scope, _ change: (inout Revision) throws -> Void)
    throws
  {
    let old = alert.revision
    var new = Revision(old.priority, old.content, expiresAt: old.expiresAt)
    new.alert = old.alert
    new.number = old.number + 1
    new.scope = scope
    new.startsAt = max(now, alert.startsAt)
    new.audience = old.audience
    new.escalation = old.escalation
    new.author = old.author
    try change(&new)
    alert.revision = new

    if scope.isRepeat {
      try transaction.queue.revokeWaitingRepeats(of: alert.id)
    } else {
      try revoke(old)
    }
    try save(&alert)
    try insertRevision(of: &alert)
  }

  private func save(_ alert: inout Alert) throws {
    let revision = alert.revision
    let wasPublic = alert.isPublic
    if alert.isCancelled || alert.isHeld {
      // An alert that is cancelled before its time never shows, and one that is cancelled later shows as before.
      alert.isPublic = alert.isPublic && alert.startsAt <= now
    } else {
      alert.isPublic = alert.publicChoice ?? revision.content.isPublicByDefault(for: revision.audience)
    }
    if wasPublic || alert.isPublic { sql.afterCommit(installation.publicChanges.noteCommit) }
    try sql.run(
      """
      UPDATE alerts SET revision = \(revision.number), priority = \(revision.priority), expires_at = \(revision.expiresAt),
        is_public = \(alert.isPublic), is_cancelled = \(alert.isCancelled), repeats = \(alert.repeats),
        written_by = \(alert.writtenBy), sender = \(alert.sender), is_confined = \(alert.isConfined), changed_at = \(now)
      WHERE id = \(alert.id)
      """)
    try transaction.liveAreas.relist(alert)
  }

  /// Stores the newest revision and lists the start of its audience, so that a small alert needs no second commit.
  private func insertRevision(of alert: inout Alert) throws {
    if alert.isHeld { alert.revision.plannedThrough = nil }
    let revision = alert.revision
    alert.revision.id = try sql.insert(
      """
      INSERT INTO revisions (alert_id, number, priority, scope, starts_at, expires_at, planned_through, nonce, content,
        audience, escalation, author, writer_id)
      VALUES (\(revision.alert), \(revision.number), \(revision.priority), \(revision.scope), \(revision.startsAt),
        \(revision.expiresAt), \(revision.plannedThrough), \(revision.nonce), \(revision.content.json),
        \(revision.audience), \(revision.escalation), \(revision.author), \(revision.writer))
      """, as: Revision.self)
    // An all-clear must not give the alert back to someone from whom it was withdrawn.
    if !alert.isConfined, revision.scope != .reached { try transaction.inbox.address(alert.revision) }
    if revision.number > 1 { try transaction.ladder.follow(alert) }
    try transaction.planner.plan(&alert.revision)
  }

  /// Stops the listing of an alert's newest revision, and cancels the pending pushes of all its revisions.
  private func revoke(_ newest: Revision) throws {
    try sql.run("UPDATE revisions SET planned_through = NULL WHERE id = \(newest.id)")
    try transaction.queue.revokeAll(of: newest.alert)
  }
}
