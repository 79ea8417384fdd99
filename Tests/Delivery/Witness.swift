/// Sees a simulation from the providers' side, and holds the invariants against what they saw.
final class Witness {
  private struct Recipient: Hashable {
    let alert: Alert.ID
    let device: Device.ID
  }

  private struct Expectation {
    /// For each channel, the living devices of the audience that nothing was sent to yet.
    var untried: [Int: Set<Device.ID>]
    let escalation: Set<Device.ID>
    /// The living devices that must get it. Nil if it may expire or was changed.
    var promised: Set<Device.ID>?
    let isRepeated: Bool
  }

  private(set) var violation: String?
  private(set) var repeats = 0
  private(set) var reminders = 0
  /// Crashes and freezes. After each, a node may send again what it had not recorded.
  var lostMemories = 0

  private let world: World
  private var expectations: [Alert.ID: Expectation] = [:]
  /// How often the provider took each push, and how often the sender could not know.
  private var taken: [World.Push: Int] = [:]
  private var doubted: [World.Push: Int] = [:]
  private var newestTaken: [Recipient: Revision.ID] = [:]

  init(of world: World) {
    self.world = world
    for provider in world.nodes.flatMap(\.providers) {
      provider.onSend = { [unowned self] revision, push in noteSent(push, of: revision) }
    }
  }

  static func isDead(_ device: Device.ID) -> Bool { device.row.isMultiple(of: 17) }

  func demand(_ holds: Bool, _ text: @autoclosure () -> String) {
    if !holds { violation = violation ?? text() }
  }

  func expect(
    _ alert: Alert.ID, toReach devices: Set<Device.ID>, escalatingTo escalation: [Device.ID], outlastsRun: Bool,
    isRepeated: Bool
  ) {
    let living = devices.filter { !Self.isDead($0) }
    expectations[alert] = Expectation(
      untried: Dictionary(grouping: living, by: world.channel).mapValues(Set.init), escalation: Set(escalation),
      promised: outlastsRun ? living : nil, isRepeated: isRepeated)
  }

  func withdrawPromise(of alert: Alert.ID) { expectations[alert]?.promised = nil }

  private func noteSent(_ push: World.Push, of revision: Revision) {
    demand(world.clock.now < revision.expiresAt, "\(push) was sent after its expiry")
    let channel = world.channel(of: push.device)
    if revision.scope.isRepeat, expectations[push.alert]?.escalation.contains(push.device) == false {
      let untried = expectations[push.alert]?.untried[channel]?.count ?? 0
      demand(untried == 0, "\(push) is a repeat, and \(untried) devices of its provider were never tried")
      if revision.scope == .silent { reminders += 1 } else { repeats += 1 }
    }
    expectations[push.alert]?.untried[channel]?.remove(push.device)
  }

  func take(_ push: World.Push) {
    guard !Self.isDead(push.device) else { return }
    taken[push, default: 0] += 1
    let recipient = Recipient(alert: push.alert, device: push.device)
    demand(newestTaken[recipient, default: .lowest] <= push.revision, "\(push) landed on a newer revision")
    newestTaken[recipient] = push.revision
  }

  func doubt(_ push: World.Push) { doubted[push, default: 0] += 1 }

  /// Holds the records against what the providers saw, and returns the counts of all revisions together.
  func audit(_ transaction: AppTransaction) throws -> Counts {
    var totals = Counts()
    for id in try transaction.sql.values("SELECT id FROM revisions", as: Revision.ID.self) {
      let revision = try #require(try transaction.alerts.revision(id))
      totals.add(revision.counts)
      audit(revision, entries: try transaction.deliveries.all(of: id, in: World.device(1)...Device.ID.highest))
    }
    demand(taken.isEmpty, "A device outside the audience got a push")
    for (alert, expectation) in expectations {
      let untold = expectation.promised?.filter { newestTaken[Recipient(alert: alert, device: $0)] == nil } ?? []
      demand(untold.isEmpty, "Alert \(alert) never reached \(untold.count) of its devices")
    }
    return totals
  }

  private func audit(_ revision: Revision, entries: [DeliveryRecord]) {
    let counts = revision.counts
    let listed = Set(entries.map(\.device))
    demand(listed.count == entries.count, "Revision \(revision.id) lists a device twice")
    demand(listed.count == counts.targeted, "Revision \(revision.id) miscounts its devices")
    let tally = Outcome.allCases.map { outcome in entries.count { $0.outcome == outcome } }
    demand(tally == [0, counts.accepted, counts.failed, counts.expired, counts.cancelled], "\(counts) is not \(tally)")
    for entry in entries {
      let push = World.Push(alert: revision.alert, revision: revision.id, device: entry.device)
      let times = taken.removeValue(forKey: push) ?? 0
      demand(entry.outcome != .accepted || times > 0, "\(push) counts as accepted, and never arrived")
      demand(times == 0 || entry.mayHaveReached, "\(push) arrived, and an all-clear would miss it")
      demand(times <= 1 + lostMemories + doubted[push, default: 0], "\(push) was repeated without cause")
      demand(entry.outcome != .failed || Self.isDead(entry.device), "\(push) failed without cause")
    }
    // A repeat may take the place of a retry, so only an alert without any must be accepted in its one revision.
    guard let expectation = expectations[revision.alert], !expectation.isRepeated, let promised = expectation.promised
    else { return }
    let accepted = Set(entries.filter { $0.outcome == .accepted }.map(\.device))
    demand(accepted == promised, "Revision \(revision.id) lost a push")
  }
}
