/// One seeded run of publishers, providers and nodes that all misbehave, around the real dispatcher, planner and ledger.
final class Simulation {
  /// What the runs have met, so that a simulation in which nothing happens cannot pass.
  struct Coverage {
    var counts = Counts()
    var repeats = 0
    var reminders = 0
    var freezes = 0
    var timerFailures = 0
  }

  /// What happens to one node.
  private final class Fate {
    let node: World.Node
    /// A transaction that has ended, and whose result has yet to reach the dispatcher.
    var lateReply: (() -> Void)?
    /// The uptime until which the node does nothing at all.
    var frozenUntil: Double?
    /// What the providers have answered while it was frozen.
    var unreadVerdicts: [World.Push: Verdict] = [:]

    init(_ node: World.Node) { self.node = node }
  }

  private static let reminder = TimerKind<Alert>("reminder")
  private static let faultyTimer = TimerKind<Device>("faulty")

  private let world: World
  private let fates: [Fate]
  private let devices: Int
  private let witness: Witness
  private var random: SeededRandom
  private var alerts: [Alert.ID] = []
  private var freezes = 0
  private let timerFailures = Shared(0)

  /// A lease shields one node from another only while the store answers and its clock does not leap ahead, so runs
  /// with several nodes have freezes in place of those faults.
  private var isCluster: Bool { fates.count > 1 }

  init(seed: UInt64, at location: DatabaseLocation) throws {
    random = SeededRandom(seed: seed)
    if seed.isMultiple(of: 100) {
      devices = 5200
    } else if seed.isMultiple(of: 10) {
      devices = 1100
    } else {
      devices = .random(in: 1...130, using: &random)
    }
    let channels = seed % 4 < 2 ? 1 : 2
    let nodes = seed.isMultiple(of: 3) ? 2 : 1
    // The least bound that can be set is one that the larger runs meet.
    let bound = seed.isMultiple(of: 20) ? 1000 : Dispatcher.usualUnrecordedLimit
    world = try World(devices: devices, channels: channels, nodes: nodes, unrecordedLimit: bound, at: location)
    fates = world.nodes.map(Fate.init)
    witness = Witness(of: world)
    world.scheduler.timers += [Self.reminderHandler, Self.faultyHandler(counting: timerFailures)]
  }

  private static let reminderHandler = TimerHandler(reminder) { alert, transaction in
    let isDone = try transaction.repeats.remindSilent(of: alert)
    if !isDone { try transaction.timers.set(reminder, for: alert, at: transaction.now + 1) }
  }

  private static func faultyHandler(counting failures: Shared<Int>) -> TimerHandler {
    TimerHandler(faultyTimer) { _, transaction in
      failures.change { $0 += 1 }
      try transaction.sql.run("INSERT INTO restricted_topics VALUES ('left by a timer that failed')")
      try transaction.sql.run("SELECT nothing FROM nowhere")
    }
  }

  private func happens(_ chance: Double) -> Bool { Double.random(in: 0..<1, using: &random) < chance }
  private func any<Item>(_ items: Item...) -> Item { items[.random(in: items.indices, using: &random)] }

  func run(adding coverage: inout Coverage) throws {
    if happens(0.3) {
      try world.transaction { try $0.timers.set(Self.faultyTimer, for: World.device(1), at: $0.now) }
    }
    for _ in 0..<70 {
      try act()
      try misfortune()
      try step(isFaulty: true)
    }
    for provider in world.nodes.flatMap(\.providers) {
      provider.isAvailable = true
      provider.streamLimit = 1000
    }
    for _ in 0..<300 where try hasWorkLeft() { try step(isFaulty: false) }
    witness.demand(try !hasWorkLeft(), "The queue did not drain")
    try world.transaction(auditFaultyTimer)

    coverage.counts.add(try world.transaction(witness.audit))
    if let violation = witness.violation { throw Problem.invalid(violation) }
    coverage.repeats += witness.repeats
    coverage.reminders += witness.reminders
    coverage.freezes += freezes
    coverage.timerFailures += timerFailures.value
  }

  private func hasWorkLeft() throws -> Bool {
    let unfinished: SQL = "SELECT 1 FROM queue UNION ALL SELECT 1 FROM revisions WHERE planned_through IS NOT NULL"
    return try world.transaction { try $0.sql.exists(unfinished) }
  }

  private func auditFaultyTimer(_ transaction: AppTransaction) throws {
    witness.demand(
      try !transaction.sql.exists("SELECT 1 FROM restricted_topics"), "A timer that failed kept its writes")
    let isShown = try transaction.warnings().contains { $0.code == "timer_failing" }
    witness.demand(isShown == (timerFailures.value > 0), "A timer's failure and its warning do not agree")
  }

  // MARK: What publishers and recipients do

  private func act() throws {
    if alerts.isEmpty || happens(0.07) { try publish() }
    guard let alert = alerts.randomElement(using: &random) else { return }
    do {
      if happens(0.05) { try change(alert) }
      if happens(0.05) {
        let device = anyDevice()
        try world.transaction { try $0.acknowledgements.acknowledge(alert, by: .device(device), from: device) }
      }
    } catch let refusal as Problem where [404, 409].contains(refusal.status) {}
    for fate in fates where fate.frozenUntil == nil { fate.node.dispatcher?.wake() }
  }

  private func anyDevice() -> Device.ID { Device.ID(row: .random(in: 1...Int64(devices), using: &random)) }

  private func someDevices(_ count: Int) -> [Device.ID] {
    (0..<count).map { _ in anyDevice() }
  }

  private func publish() throws {
    let audience = any(Audience.everyone, Audience(devices: someDevices(any(1, 5, 120))))
    let ttl = any(3.0, 30, 1e6, 1e6)
    var repetition = happens(0.35) ? Repetition(interval: any(1, 1, 4), limit: any(1, 3)) : nil
    repetition?.until = any(.anyone, .each)
    if happens(0.3) { repetition?.escalation = Audience(devices: someDevices(3)) }
    var draft = Draft(Priority(clamping: any(0, 1, 2, 3, 4, 5)), Content(Text(body: "Leave now.")), to: audience)
    draft.lifetime = ttl
    draft.repetition = repetition
    let alert = try world.transaction { try $0.publishing.publish(draft, by: World.publisher).id }
    alerts.append(alert)
    let isReminded = happens(0.2)
    if isReminded {
      let delay = any(0.5, 3)
      try world.transaction { try $0.timers.set(Self.reminder, for: alert, at: $0.now + delay) }
    }
    witness.expect(
      alert, toReach: Set(audience.devices ?? World.devices(1...devices)),
      escalatingTo: repetition?.escalation?.devices ?? [],
      outlastsRun: ttl == 1e6, isRepeated: repetition != nil || isReminded)
  }

  private func change(_ alert: Alert.ID) throws {
    witness.withdrawPromise(of: alert)
    try world.transaction { transaction in
      if happens(0.5) {
        let allClear = try any(nil, Amendment(allClear: Field(["body": "Changed"])))
        try transaction.publishing.cancel(alert, allClear: allClear, by: World.publisher)
      } else {
        let fields = Field(["body": "Changed", "notify": happens(0.7)])
        let update = try Amendment(update: fields, in: transaction.installation)
        try transaction.publishing.update(alert, with: update, by: World.publisher)
      }
    }
  }

  // MARK: What goes wrong

  private func misfortune() throws {
    if happens(0.02) {
      world.clock.jump(by: isCluster ? any(-3600, -5) : any(-3600, -5, 20, 3600))
    }
    for fate in fates where fate.frozenUntil == nil {
      for provider in fate.node.providers {
        // With few streams, a provider is so slow that repeats come due before it has tried everyone.
        if happens(0.1) { provider.streamLimit = any(0, 1, 3, 20, 1000, 1000) }
        if happens(provider.isAvailable ? 0.02 : 0.2) { provider.isAvailable.toggle() }
      }
      if happens(0.03) {
        try crash(fate)
      } else if isCluster, happens(0.06) {
        freeze(fate)
      }
    }
  }

  private func crash(_ fate: Fate) throws {
    for push in fate.node.providers.flatMap(\.open) where happens(0.5) { witness.take(push) }
    witness.lostMemories += 1
    fate.lateReply = nil
    try world.boot(fate.node, seed: random.next(), endsLeases: !isCluster && happens(0.5))
  }

  /// What the node has sent still reaches the providers. It wakes before its leases run out, or after.
  private func freeze(_ fate: Fate) {
    fate.frozenUntil = world.clock.uptime + any(3, 6, 14)
    for push in fate.node.providers.flatMap(\.open) {
      fate.unreadVerdicts[push] = accept(push)
    }
    witness.lostMemories += 1
    freezes += 1
  }

  // MARK: The passing of time

  private func step(isFaulty: Bool) throws {
    let longestStep = isCluster ? 1.0 : 2.0
    world.clock.advance(by: isFaulty ? any(0.05, 0.05, 0.3, longestStep) : 1)
    for fate in fates {
      guard world.clock.uptime >= fate.frozenUntil ?? 0 else { continue }
      if fate.frozenUntil != nil { thaw(fate) }
      fate.node.dispatcher?.tick()
      for provider in fate.node.providers { provider.answer { verdict(on: $0, isFaulty: isFaulty) } }
      Swift.exchange(&fate.lateReply, with: nil)?()
    }
    try world.transaction { try $0.clock.recordHeartbeat() }
    if !isFaulty || happens(0.7) { try world.transaction(world.scheduler.step) }
    for fate in fates where fate.frozenUntil == nil {
      try serveLedger(of: fate, isFaulty: isFaulty && !isCluster)
    }
  }

  private func thaw(_ fate: Fate) {
    fate.frozenUntil = nil
    for provider in fate.node.providers { provider.answer { fate.unreadVerdicts[$0] } }
    fate.unreadVerdicts = [:]
  }

  private func verdict(on push: World.Push, isFaulty: Bool) -> Verdict? {
    guard isFaulty else { return accept(push) }
    switch Int.random(in: 0..<20, using: &random) {
    case 0..<6: return nil
    case 6: return .refused
    case 7: return .retry("InternalServerError")
    case 8:
      if happens(0.5) { witness.take(push) }
      witness.doubt(push)
      return .retry("ConnectionLost", inDoubt: true)
    default: return accept(push)
    }
  }

  private func accept(_ push: World.Push) -> Verdict {
    witness.take(push)
    return Witness.isDead(push.device) ? .gone("Unregistered", since: nil) : .accepted
  }

  private func serveLedger(of fate: Fate, isFaulty: Bool) throws {
    guard !isFaulty || happens(0.8), let exchange = fate.node.takeExchange() else { return }
    let outage = Result<LedgerReply, any Error>.failure(DatabaseError.unavailable("down"))
    if isFaulty, happens(0.05) { return exchange.reply(outage) }
    let answer = try world.transaction { try $0.ledger.exchange(exchange.request) }
    // A commit can succeed and its answer be lost.
    let result = isFaulty && happens(0.05) ? outage : .success(answer)
    if happens(0.3) {
      fate.lateReply = { exchange.reply(result) }
    } else {
      exchange.reply(result)
    }
  }
}
