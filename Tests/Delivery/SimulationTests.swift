import FoundationEssentials

/// `SEED=n make test FILTER=Simulation` repeats one run.
@Suite struct SimulationTests {
  private static let chosen = ProcessInfo.processInfo.environment["SEED"].flatMap { UInt64($0) }

  @Test(arguments: dialects)
  func `whatever fails, each recipient ends in one true outcome and the queue drains`(dialect: Dialect) throws {
    var seen = Counts()
    for seed in Self.chosen.map({ $0...$0 }) ?? (dialect == .sqlite ? 1...300 : 1...12) {
      let scratch = try Scratch()
      do {
        let location = dialect == .sqlite ? .sqlite(path: ":memory:") : try dialect.fresh(in: scratch)
        seen.add(try Simulation(seed: seed, at: location).run())
      } catch { Issue.record("SEED=\(seed): \(error)") }
    }
    #expect(Self.chosen != nil || min(seen.accepted, seen.failed, seen.expired, seen.cancelled) > 0)
  }
}

private final class Simulation {
  private let world: World
  private let devices: Int
  private var random: SeededRandom
  private var alerts: [Int64] = []
  /// The recipients of the alerts that outlast the run, and that nobody changed.
  private var promised: [Int64: Set<Int64>] = [:]
  /// How often the provider took each push, and how often the sender could not know.
  private var taken: [World.Push: Int] = [:], doubted: [World.Push: Int] = [:]
  private var newestTaken: [[Int64]: Int64] = [:]
  private var crashes = 0
  private var violation: String?
  /// A transaction that has ended, and whose result has yet to reach the dispatcher.
  private var lateReply: (() -> Void)?

  init(seed: UInt64, at location: DatabaseLocation) throws {
    random = SeededRandom(seed: seed)
    devices = seed % 100 == 0 ? 5200 : seed % 10 == 0 ? 1100 : .random(in: 1...130, using: &random)
    world = try World(devices: devices, at: location)
    world.provider.onSend = { [unowned self] revision, push in
      demand(world.clock.now < revision.expiresAt, "\(push) was sent after its expiry")
    }
  }

  private func happens(_ chance: Double) -> Bool { Double.random(in: 0..<1, using: &random) < chance }
  private func any<Item>(_ items: Item...) -> Item { items[.random(in: items.indices, using: &random)] }
  private func demand(_ holds: Bool, _ text: @autoclosure () -> String) {
    if !holds { violation = violation ?? text() }
  }
  private func isDead(_ device: Int64) -> Bool { device % 17 == 0 }

  func run() throws -> Counts {
    for _ in 0..<70 {
      try act()
      try misfortune()
      try step(isFaulty: true)
    }
    (world.provider.isAvailable, world.provider.streamLimit) = (true, 1000)
    let unfinished: SQL = "SELECT 1 FROM queue UNION ALL SELECT 1 FROM revisions WHERE planned_through IS NOT NULL"
    for _ in 0..<300 where try world.books({ try $0.db.exists(unfinished) }) { try step(isFaulty: false) }
    demand(try !world.books { try $0.db.exists(unfinished) }, "The queue did not drain")
    let totals = try world.books(audit)
    if let violation { throw Problem.invalid(violation) }
    return totals
  }

  /// What publishers do.
  private func act() throws {
    if alerts.isEmpty || happens(0.07) {
      let some = (0..<any(1, 5, 120)).map { _ in Int64.random(in: 1...Int64(devices), using: &random) }
      let (audience, ttl) = (any(Audience.everyone, Audience(devices: some)), any(3.0, 30, 1e6, 1e6))
      alerts.append(try world.publish(Priority(clamping: any(0, 1, 2, 3, 4, 5)), to: audience, ttl: ttl))
      if ttl == 1e6 { promised[alerts[alerts.count - 1]] = Set(audience.devices ?? Array(1...Int64(devices))) }
    }
    guard happens(0.05), let alert = alerts.randomElement(using: &random) else { return }
    promised[alert] = nil
    let wording = Field(["body": "Changed"])
    do {
      try world.books { books in
        if happens(0.5) {
          return try books.cancel(alert, allClear: any(nil, Amendment(allClear: wording)), by: World.actor)
        }
        let change = Field(["body": "Changed", "notify": happens(0.7)])
        return try books.update(alert, with: Amendment(update: change, in: books.installation), by: World.actor)
      }
    } catch let refusal as Problem where refusal.status == 409 {}
    world.dispatcher?.wake()
  }

  private func misfortune() throws {
    if happens(0.1) { world.provider.streamLimit = any(0, 1, 20, 1000, 1000) }
    if happens(world.provider.isAvailable ? 0.02 : 0.2) { world.provider.isAvailable.toggle() }
    if happens(0.02) { world.clock.jump(by: any(-3600, -5, 20, 3600)) }
    guard happens(0.03) else { return }
    for item in world.provider.open where happens(0.5) { take(item.push) }
    (crashes, lateReply) = (crashes + 1, nil)
    try world.boot(seed: random.next(), endsLeases: happens(0.5))
  }

  private func step(isFaulty: Bool) throws {
    world.clock.advance(by: isFaulty ? any(0.05, 0.05, 0.3, 2) : 1)
    world.dispatcher?.tick()
    world.provider.answer { push in
      switch isFaulty ? Int.random(in: 0..<20, using: &random) : 19 {
      case 0..<6: return nil
      case 6: return .refused
      case 7: return .retry("InternalServerError")
      case 8:
        if happens(0.5) { take(push) }
        doubted[push, default: 0] += 1
        return .retry("ConnectionLost", inDoubt: true)
      default:
        take(push)
        return isDead(push.device) ? .gone("Unregistered", since: nil) : .accepted
      }
    }
    Swift.exchange(&lateReply, with: nil)?()
    if !isFaulty || happens(0.7) {
      try world.books { books in
        try books.mendQueueTimes()
        _ = try Chores().step(books)
      }
    }
    guard !isFaulty || happens(0.8), let (request, reply) = Swift.exchange(&world.exchange, with: nil) else { return }
    let outage = Result<LedgerReply, any Error>.failure(DatabaseError.unavailable("down"))
    if isFaulty, happens(0.05) { return reply(outage) }
    let answer = try world.books { try $0.exchange(request) }
    // A commit can succeed and its answer be lost.
    let result = isFaulty && happens(0.05) ? outage : .success(answer)
    if happens(0.3) { lateReply = { reply(result) } } else { reply(result) }
  }

  private func take(_ push: World.Push) {
    guard !isDead(push.device) else { return }
    taken[push, default: 0] += 1
    demand(newestTaken[[push.alert, push.device], default: 0] <= push.revision, "\(push) landed on a newer revision")
    newestTaken[[push.alert, push.device]] = push.revision
  }

  /// Holds the books against what the provider saw.
  private func audit(_ books: Books) throws -> Counts {
    var totals = Counts()
    for id in try books.db.numbers("SELECT id FROM revisions") {
      let (revision, entries) = (try #require(try books.revision(id)), try books.entries(of: id, in: 1...Int64.max))
      let (counts, listed) = (revision.counts, Set(entries.map(\.device)))
      totals.add(counts)
      demand(listed.count == entries.count && listed.count == counts.targeted, "Revision \(id) lists a device twice")
      let tally = Outcome.allCases.map { outcome in entries.count { $0.outcome == outcome } }
      demand(
        tally == [0, counts.accepted, counts.failed, counts.expired, counts.cancelled], "\(counts) is not \(tally)")
      for entry in entries {
        let push = World.Push(alert: revision.alert, revision: id, device: entry.device)
        let times = taken.removeValue(forKey: push) ?? 0
        demand(entry.outcome != .accepted || times > 0, "\(push) counts as accepted, and never arrived")
        demand(times == 0 || entry.mayHaveReached, "\(push) arrived, and an all-clear would miss it")
        demand(times <= 1 + crashes + doubted[push, default: 0], "\(push) was repeated without cause")
        demand(entry.outcome != .failed || isDead(entry.device), "\(push) failed without cause")
      }
      let reached = Set(entries.filter { $0.outcome == .accepted }.map(\.device))
      demand(
        promised[revision.alert].map { $0.filter { !isDead($0) } == reached } ?? true, "Revision \(id) lost a push")
    }
    demand(taken.isEmpty, "A device outside the audience got a push")
    return totals
  }
}
