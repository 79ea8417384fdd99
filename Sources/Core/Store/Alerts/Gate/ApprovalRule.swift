import TocsinModel
import TocsinSupport

/// What `approval_from` means for one principal: no person alone puts new words before new readers at such a priority.
struct ApprovalRule {
  /// The lowest priority that needs a second person. Nil if none does.
  private let level: Priority?

  /// A key is a program, such as a fire panel, and waits for nobody.
  init(from level: Priority?, for principal: Principal) {
    self.level = principal.person == nil ? nil : level
  }

  func applies(at priority: Priority) -> Bool {
    level.map { priority >= $0 } ?? false
  }

  /// Whether an alert waits for a second person after an update. An emergency that is under way can be reworded at once,
  /// since a correction must not wait.
  /// - Throws: If the update would do to an alert that is out what needs a second person in a new one.
  func holds(_ alert: Alert, after change: Amendment, at now: Instant) throws(Problem) -> Bool {
    let old = alert.revision
    guard applies(at: change.priority ?? old.priority) else { return false }
    if alert.isHeld { return true }
    guard applies(at: old.priority), change.audience == nil, change.others == nil else {
      throw Self.refusal("That priority or audience")
    }
    guard now < old.expiresAt else { throw Self.refusal("Bringing back an alert of that priority") }
    return alert.isWaitingForStart
  }

  /// Whether an alert that waited only for its priority goes out, now that a person has lowered that.
  func releases(_ alert: Alert, loweredFrom old: Priority) -> Bool {
    let waitsForSecondPerson = alert.isHeld && alert.writtenBy != nil && alert.heldBecause != .senderLostRights
    return waitsForSecondPerson && applies(at: old) && !applies(at: alert.revision.priority)
  }

  /// An all-clear has words of its own. So it may reach the level only if it ends an alert that is live at that level.
  func priority(ofAllClear wanted: Amendment, of alert: Alert, at now: Instant) throws(Problem) -> Priority {
    let own = alert.revision.priority
    let priority = min(wanted.priority ?? own, AlertLifecycle.highestAllClear)
    guard let level, priority >= level else { return priority }
    guard priority <= own else { throw Self.refusal("That priority") }
    return alert.isLive(at: now) ? priority : Priority(clamping: level.rawValue - 1)
  }

  private static func refusal(_ subject: String) -> Problem {
    .forbidden("\(subject) needs a second person. Publish a new alert.", code: "needs_second_person")
  }
}
