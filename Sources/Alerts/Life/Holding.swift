import Database
import Support

extension Books {
  /// Lets an alert go that was waiting for a person's approval. Approving twice changes nothing.
  package func approve(_ id: Int64, by actor: Actor) throws -> Alert {
    var alert = try lockedAlert(id)
    try actor.checkMayUse(alert.revision.priority)
    guard !alert.isCancelled, now < alert.revision.expiresAt else {
      throw Problem.conflict("The alert is cancelled or has expired. Publish a new one.", code: "alert_ended")
    }
    guard alert.isHeld else { return alert }
    (alert.isHeld, alert.startsAt) = (false, max(now, alert.startsAt))
    (alert.revision.startsAt, alert.revision.plannedThrough) = (alert.startsAt, 0)
    try db.run("UPDATE alerts SET is_held = 0, starts_at = \(alert.startsAt) WHERE id = \(id)")
    try db.run(
      "UPDATE revisions SET planned_through = 0, starts_at = \(alert.startsAt) WHERE id = \(alert.revision.id)")
    try save(&alert)
    try plan(&alert.revision)
    try scheduleRepeats(of: alert)
    try audit("alert.approve", of: alert, by: actor)
    return alert
  }
}
