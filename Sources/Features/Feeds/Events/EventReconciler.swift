import TocsinGeo
import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var reconciler: EventReconciler { EventReconciler(transaction: self) }
}

extension TimerKind<HazardEvent> {
  /// A hazard has come near, a zone that an event lacked has been loaded, or nobody has decided on a possible test.
  static let eventReview = TimerKind("event")
}

/// Brings the alerts of an event in line with its messages.
struct EventReconciler: TransactionScoped {
  /// Seconds from a new zone to the review, so that an import of many zones is looked at once.
  private static let zoneReviewDelay = 2.0

  /// Seconds for which a message that may be a test waits for an approver.
  private static let doubtWait = 120.0

  let transaction: AppTransaction

  private var store: EventStore { transaction.events }

  // MARK: Occasions

  /// The handler of `TimerKind.eventReview`.
  func review(_ event: HazardEvent.ID) throws {
    try store.lock()
    try reconcile(event, by: .system(id: "events", name: "official source"))
  }

  /// Gives an unplaced event the area that a person has chosen.
  func place(_ id: HazardEvent.ID, in area: Area, by principal: Principal) throws {
    try store.lock()
    guard let event = try store.findLive(id) else { throw Problem.notFound("live event") }
    guard event.status == .unplaced else {
      throw Problem.conflict("The event is \(event.status), not unplaced.", code: "event_placed")
    }
    try store.setChosenArea(area, of: id)
    try transaction.audit.record("event.place", subject: ids.text(id), detail: area.summary, by: principal)
    try reconcile(id, by: principal)
  }

  func scheduleReviewOfEventsThatLackZones() throws {
    for event in try store.liveAndLackingZones() {
      try transaction.timers.set(.eventReview, for: event, at: now + Self.zoneReviewDelay)
    }
  }

  func scheduleReviewOfAlertedEvents() throws {
    for event in try store.liveAndAlerted() {
      try transaction.timers.set(.eventReview, for: event, at: now)
    }
  }

  // MARK: Steps

  /// Changes nothing.
  func plan(for state: EventState, of events: [HazardEvent.ID], at time: Instant) throws -> EventPlan {
    let raised = try store.raisedAlerts(of: events)
    let desired = try state.desiredAlerts(at: time, chosenArea: store.chosenArea(of: events), zones: transaction.zones)
    return EventPlan(state: state, steps: Step.all(for: desired, raised: raised, end: state.end, at: time))
  }

  /// Takes the steps that an event needs, and returns them. The caller holds `EventStore.lock`.
  @discardableResult func reconcile(_ event: HazardEvent.ID, by principal: Principal) throws -> EventPlan {
    let filed = try store.bulletins(of: [event])
    let state = EventState(bulletins: filed.map(\.bulletin))
    var plan = try plan(for: state, of: [event], at: now)
    for index in plan.steps.indices {
      try take(&plan.steps[index], for: event, in: state, by: principal)
    }
    try store.dropBodies(of: filed.indices.filter(state.isReplaced).map { filed[$0].id })
    let releases = try store.raisedAlerts(of: [event]).compactMap { releaseTime(of: $0.alert) }.filter { $0 > now }
    if let time = (releases + [state.nextChange(after: now)].compactMap { $0 }).min() {
      try transaction.timers.set(.eventReview, for: event, at: time)
    }
    try store.save(plan.event(event, at: now, ids: ids), lacksZones: plan.lacksZones)
    return plan
  }

  private func take(_ step: inout Step, for event: HazardEvent.ID, in state: EventState, by principal: Principal) throws
  {
    switch step.action {
    case .send, .hold:
      try publish(&step, for: event, by: principal)
    case .update:
      guard let desired = step.desired, let alert = step.existing?.alert else { return }
      if isOvertakenByFeed(alert, wanting: desired, when: principal) {
        try transaction.publishing.cancel(alert.id, allClear: nil, by: principal)
        step.action = .send
        step.reason = "A feed confirms it, so it needs no approval."
        return try publish(&step, for: event, by: principal)
      }
      guard let revised = try reviseIfAllowed(alert, to: desired, notifies: step.notifies, by: principal) else {
        // The alert stays as it is, and the news waits for a person as an alert of its own.
        if step.notifies { try publish(&step, for: event, by: principal) }
        return
      }
      if revised.isHeld, revised.writtenBy != nil {
        step = .holding(desired, after: step.existing)
        step.published = alert.id
      }
      try store.record(alert.id, of: event, as: desired)
    case .cancel:
      guard let alert = step.existing?.alert else { return }
      let wording = alert.revision.content.allClear(by: state.end?.hazards.first?.content)
      var allClear = step.notifies && !alert.isWithheld ? Amendment(wording) : nil
      allClear?.author = alert.author
      try transaction.publishing.cancel(alert.id, allClear: allClear, by: principal)
      try store.record(alert.id, of: event, as: nil)
    case .ignore, .unplaced:
      return
    }
  }

  /// When an alert that is held as a possible test goes out by itself.
  private func releaseTime(of alert: Alert) -> Instant? {
    alert.isHeld && !alert.isCancelled && alert.heldBecause == .mayBeTest ? alert.createdAt + Self.doubtWait : nil
  }

  /// Whether an alert waits because a person posted its message, although a feed has since brought that too.
  private func isOvertakenByFeed(_ alert: Alert, wanting desired: DesiredAlert, when principal: Principal) -> Bool {
    let feedWouldSend = desired.isFromFeeds && !desired.isHeld && desired.mutedBecause == nil
    return principal.kind == .system && alert.isHeld && alert.writtenBy != nil && feedWouldSend
  }

  /// When Tocsin itself acts on a message that someone has posted, it has only that poster's rights.
  private func absentPoster(of desired: DesiredAlert, when principal: Principal) -> String? {
    principal.kind == .system ? desired.leader.poster : nil
  }

  private func publish(_ step: inout Step, for event: HazardEvent.ID, by principal: Principal) throws {
    guard let desired = step.desired, let audiences = desired.audiences else { return }
    if let replaced = step.existing { try store.retire(replaced.alert.id) }
    var draft = Draft(desired.priority, desired.hazard.content, to: audiences.main)
    draft.lifetime = desired.expires.seconds(since: now)
    draft.others = audiences.others
    draft.isHeld = desired.isHeld
    draft.author = desired.leader.author
    draft.publicChoice = true
    if desired.mayBeTest, !desired.isHeld { try holdAsPossibleTest(&draft, for: &step) }
    let alert =
      if let poster = absentPoster(of: desired, when: principal) {
        try transaction.publishing.publish(draft, onBehalfOf: poster)
      } else {
        try transaction.publishing.publish(draft, by: principal)
      }
    // The gate also holds what needs a second person.
    if alert.isHeld, alert.heldBecause != .mayBeTest { step = .holding(desired, after: step.existing) }
    step.published = alert.id
    try store.record(alert.id, of: event, as: desired)
  }

  private func holdAsPossibleTest(_ draft: inout Draft, for step: inout Step) throws {
    var revision = Revision(draft.priority, draft.content, expiresAt: now + Self.doubtWait)
    revision.audience = draft.audience
    revision.escalation = draft.others
    if try transaction.approvalCalls.reachableApprovers(of: revision, writtenBy: .system) > 0 {
      draft.isHeld = true
      draft.heldBecause = .mayBeTest
    } else {
      step.action = .send
      step.reason = "It may be a test, but no approver can be reached, so it goes out."
    }
  }

  /// Nil if the poster of the message is not there, and may not make the change.
  private func reviseIfAllowed(_ alert: Alert, to desired: DesiredAlert, notifies: Bool, by principal: Principal) throws
    -> Alert?
  {
    guard let poster = absentPoster(of: desired, when: principal) else {
      return try revise(alert, to: desired, notifies: notifies, by: principal)
    }
    return try transaction.publishing.ifAllowed(to: poster) {
      try revise(alert, to: desired, notifies: notifies, by: $0)
    }
  }

  private func revise(_ alert: Alert, to desired: DesiredAlert, notifies: Bool, by principal: Principal) throws -> Alert
  {
    let old = alert.revision
    var change = Amendment(desired.hazard.content)
    change.priority = desired.priority
    change.lifetime = desired.expires.seconds(since: now)
    change.notifies = notifies
    change.author = alert.author
    if let audiences = desired.audiences {
      let rights = transaction.rights(of: principal)
      if try transaction.zones.resolve(rights.confine(audiences.main)) != old.audience {
        change.audience = audiences.main
      }
      if try audiences.others.map(rights.confine) != old.escalation { change.others = audiences.others }
    }

    let saysTheSame = old.content == desired.hazard.content && old.priority == desired.priority
    let reachesTheSame = old.expiresAt == desired.expires && change.audience == nil && change.others == nil
    // A warning can become an emergency by its tag alone.
    let hasRisen = notifies && desired.hazard.grade == .highest
    var revised = alert
    if !saysTheSame || !reachesTheSame || hasRisen {
      revised = try transaction.publishing.update(alert.id, with: change, by: principal)
    }
    // What a person has written waits for another person, whatever later messages say.
    let isHeldOnlyByFeed = revised.isHeld && revised.writtenBy == nil
    let isStillInDoubt = desired.mayBeTest && releaseTime(of: revised).map { now < $0 } == true
    if isHeldOnlyByFeed, !desired.isHeld, !isStillInDoubt, desired.mutedBecause == nil {
      return try transaction.publishing.approve(alert.id, by: principal)
    }
    return revised
  }
}
