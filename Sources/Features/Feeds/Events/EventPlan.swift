import TocsinFormats
import TocsinModel
import TocsinStore
import TocsinSupport

/// The state of an event, with the steps that follow from it.
struct EventPlan {
  let state: EventState
  var steps: [Step]

  /// Whether a zone that is loaded later would change an alert.
  var lacksZones: Bool {
    steps.contains { $0.action != .ignore && $0.desired?.missingZones.isEmpty == false }
  }

  /// The event as it is once the steps are taken.
  func event(_ id: HazardEvent.ID, at now: Instant, ids: PublicIDs) -> HazardEvent {
    let expiry = steps.compactMap(\.desired?.expires).max() ?? now
    return HazardEvent(id: id, status: status, expiresAt: expiry, summary: summary(at: now, ids: ids))
  }

  /// The step that an operator most needs to see.
  private var leadingStep: Step? {
    steps.first { $0.action == .unplaced } ?? steps.first { $0.action != .ignore } ?? steps.first
  }

  private var status: HazardEvent.Status {
    guard let step = leadingStep, step.desired != nil else { return .ended }
    switch step.action {
    case .unplaced: return .unplaced
    case .ignore: return .ignored
    case .send, .update, .cancel, .hold: return .alerted
    }
  }

  private func summary(at now: Instant, ids: PublicIDs) -> JSON {
    let desired = leadingStep?.desired
    let bulletin = desired?.leader ?? state.bulletins.last
    let text = (desired?.hazard ?? bulletin?.hazards.first)?.content.main
    let alerts = steps.compactMap(\.alertID).map { ids.text($0) }
    return [
      "identifier": bulletin?.identifier, "author": desired?.leader.author, "title": text?.title, "body": text?.body,
      "priority": desired?.priority, "reason": leadingStep?.reason, "updated_at": now, "alerts": alerts,
    ]
  }
}
