import TocsinGeo
import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var filing: BulletinFiling { BulletinFiling(transaction: self) }
}

/// Files each message under its event, and says what came of it.
struct BulletinFiling: TransactionScoped {
  /// Another agency's earthquake is the same one within so many seconds and metres.
  private static let sameQuakeSeconds = 60.0
  private static let sameQuakeMetres = 100_000.0

  let transaction: AppTransaction

  private var store: EventStore { transaction.events }

  /// Stores a message, and brings its event's alerts in line.
  func file(_ bulletin: Bulletin, by principal: Principal) throws -> [Finding] {
    try store.lock()
    if let finding = try dismissal(of: bulletin, at: now) { return [finding] }
    let related = try events(of: bulletin)
    let event = try related.first ?? store.create()
    for other in related.dropFirst() {
      try store.merge(other, into: event)
    }
    if bulletin.poster == nil { try removePostedCopies(of: bulletin, from: event) }
    try store.add(bulletin, to: event)
    let plan = try transaction.reconciler.reconcile(event, by: principal)
    return findings(of: bulletin, in: plan, at: now)
  }

  /// A message from a feed needs nobody's rights, even if someone has posted the same one before.
  private func removePostedCopies(of bulletin: Bulletin, from event: HazardEvent.ID) throws {
    let copies = try store.bulletins(of: [event]).filter {
      $0.bulletin.poster != nil && $0.bulletin.version == bulletin.version
    }
    try store.remove(copies.map(\.id))
  }

  /// What `file` would do at `time`.
  func preview(_ bulletin: Bulletin, at time: Instant) throws -> [Finding] {
    if let finding = try dismissal(of: bulletin, at: time) { return [finding] }
    let related = try events(of: bulletin)
    let earlier = try store.bulletins(of: related).map(\.bulletin)
    let state = EventState(bulletins: earlier + [bulletin.dated(time)])
    return findings(of: bulletin, in: try transaction.reconciler.plan(for: state, of: related, at: time), at: time)
  }

  /// What is to be said of a message that need not be filed: one that is known, or that is stale and stands alone.
  func dismissal(of bulletin: Bulletin, at time: Instant) throws -> Finding? {
    if let event = try store.event(holding: bulletin) {
      guard event.status == .unplaced else {
        return Finding(identifier: bulletin.identifier, reason: "It has been read before.")
      }
      return Finding(identifier: bulletin.identifier, action: .unplaced, reason: event.reason ?? "")
    }
    let isStale = !bulletin.isEnd && bulletin.references.isEmpty && !bulletin.isLive(at: time)
    guard isStale, try events(of: bulletin).isEmpty else { return nil }
    return Finding(identifier: bulletin.identifier, reason: idleReason(of: bulletin, at: time))
  }

  /// The events that share a name with a message, or else the one that it reissues or whose earthquake it tells of.
  /// Oldest first.
  private func events(of bulletin: Bulletin) throws -> [HazardEvent.ID] {
    let named = try store.events(named: bulletin.eventNames)
    guard named.isEmpty else { return named.sorted() }
    let reissued = try store.events(ofIncidents: bulletin.incidents).filter { event in
      try store.bulletins(of: [event]).contains { bulletin.isReissue(of: $0.bulletin) }
    }
    // An end may be that of the whole incident. A warning must not make one alert of two.
    if let newest = reissued.first { return bulletin.isEnd ? reissued.sorted() : [newest] }
    return try sameEarthquake(as: bulletin)
  }

  private func sameEarthquake(as bulletin: Bulletin) throws -> [HazardEvent.ID] {
    guard let quake = bulletin.quake else { return [] }
    func distance(to other: EventStore.KnownQuake) -> Double { other.epicentre.distance(to: quake.epicentre) }
    let candidates = try store.quakes(within: Self.sameQuakeSeconds, of: quake.time, notFrom: bulletin.source)
    guard let nearest = candidates.min(by: { distance(to: $0) < distance(to: $1) }) else { return [] }
    return distance(to: nearest) < Self.sameQuakeMetres ? [nearest.event] : []
  }

  private func findings(of bulletin: Bulletin, in plan: EventPlan, at time: Instant) -> [Finding] {
    let isStanding = plan.state.standing.contains { $0.version == bulletin.version }
    let shown = plan.steps.filter { isStanding || $0.action == .cancel }
    guard !shown.isEmpty else {
      return [Finding(identifier: bulletin.identifier, reason: idleReason(of: bulletin, at: time))]
    }
    return shown.map { step in
      var finding = Finding(identifier: bulletin.identifier, action: step.action, reason: step.reason)
      let allClearPriority = step.existing.map { min(.urgent, $0.alert.revision.priority) }
      finding.priority = step.desired?.priority ?? allClearPriority
      finding.languages = step.desired?.hazard.languages ?? []
      finding.audiences = step.action == .ignore ? nil : step.desired?.audiences
      finding.alert = step.alertID
      return finding
    }
  }

  /// Why a message changes nothing.
  private func idleReason(of bulletin: Bulletin, at time: Instant) -> String {
    if bulletin.isEnd { return "It warns of nothing, and ends no alert that went out." }
    if bulletin.isLive(at: time) { return "A later message has replaced it." }
    return bulletin.quake == nil ? "It has expired." : "The earthquake is over an hour old."
  }
}
