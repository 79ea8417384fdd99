import TocsinDatabase
import TocsinSupport

extension Books {
  /// Notes who last wrote a held alert, and so cannot approve it.
  package func awaitSecondPerson(for alert: Alert, writtenBy actor: Actor) throws {
    try db.run("UPDATE alerts SET written_by = \(actor.id) WHERE id = \(alert.id) AND is_held = 1")
  }

  /// An update must not do what would have needed a second person in a new alert.
  package func update(_ id: Int64, with change: Amendment, by actor: Actor, approvalFrom level: Priority?) throws
    -> Alert
  {
    let old = try lockedAlert(id)
    guard let level, change.priority ?? old.revision.priority >= level else {
      return try update(id, with: change, by: actor)
    }
    guard old.isHeld || (old.revision.priority >= level && change.audience == nil) else {
      throw Problem.forbidden(
        "That priority or audience needs a second person. Publish a new alert.", code: "needs_second_person")
    }
    try awaitSecondPerson(for: old, writtenBy: actor)
    return try update(id, with: change, by: actor)
  }
  /// Lets an alert go that was waiting for a person's approval. Approving twice changes nothing.
  /// - Parameter revision: The one that the approver has read.
  package func approve(_ id: Int64, revision: Int? = nil, by actor: Actor) throws -> Alert {
    var alert = try lockedAlert(id)
    try actor.checkMayUse(alert.revision.priority)
    guard !alert.isCancelled, now < alert.revision.expiresAt else {
      throw Problem.conflict("The alert is cancelled or has expired. Publish a new one.", code: "alert_ended")
    }
    guard alert.isHeld else { return alert }
    guard revision ?? alert.revision.number == alert.revision.number else {
      throw Problem.conflict("The alert has changed. Read it again.", code: "alert_changed")
    }
    if let writer = try db.first(
      "SELECT written_by FROM alerts WHERE id = \(id) AND written_by IS NOT NULL", { $0.text(0) }),
      writer == actor.id || !actor.id.hasPrefix("person:")
    {
      throw Problem.forbidden("Another person must approve it.", code: "needs_second_person")
    }
    (alert.isHeld, alert.startsAt) = (false, max(now, alert.startsAt))
    (alert.revision.startsAt, alert.revision.plannedThrough) = (alert.startsAt, 0)
    try db.run("UPDATE alerts SET is_held = 0, starts_at = \(alert.startsAt) WHERE id = \(id)")
    try db.run(
      "UPDATE revisions SET planned_through = 0, starts_at = \(alert.startsAt) WHERE id = \(alert.revision.id)")
    try save(&alert)
    try plan(&alert.revision)
    try scheduleRepeats(of: alert)
    try installation.hooks.published(self, alert, actor)
    try audit("alert.approve", of: alert, by: actor)
    return alert
  }
}
