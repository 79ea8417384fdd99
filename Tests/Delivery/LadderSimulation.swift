/// One seeded run of an alert's ladder on the real scheduler and queue. Couriers are played by hand: they take messages,
/// hold them, fail, and crash. People report and answer, and the publisher updates and cancels.
final class LadderSimulation {
  /// What the runs have come across, so that a test can tell that they were not idle.
  struct Coverage {
    var texts = 0
    var calls = 0
    var spared = 0
    var crashes = 0
    var allClears = 0
  }

  private struct Route: Hashable {
    let person: Person.ID
    let way: ContactWay
  }

  private static let peopleCount = 12
  /// The first so many people have a device.
  private static let deviceCount = 8
  private static let textDelay = 10
  private static let callDelay = 30
  private static let pace = 2.0
  private static let allClearWording = Int.max

  private let world: World
  private var random: SeededRandom
  private var alert = Alert.ID.lowest
  /// It counts the wordings. Each is the alert's body.
  private var wording = 0
  private var wordingStart = Instant.epoch
  private var isCancelled = false
  private var underWay: [(route: Route, leased: LeasedMessage)] = []
  /// The wordings that a provider has taken, or may have, in order.
  private var told: [Route: [Int]] = [:]
  /// How often a try may have gone through without being recorded.
  private var doubts: [Route: Int] = [:]
  /// Even a try that has failed may have gone through, as far as the queue can tell.
  private var tried = Set<Route>()
  private var acknowledged = Set<Person.ID>()
  private var received = Set<Person.ID>()
  private var textTimes: [Instant] = []
  private var seen = Coverage()

  init(seed: UInt64, at location: DatabaseLocation) throws {
    random = SeededRandom(seed: seed)
    world = try World(devices: Self.deviceCount, at: location) { options in
      options.outlets = [ContactWay.sms.outlet, ContactWay.voice.outlet]
      options.tariffs = [ContactWay.sms.outlet: Tariff(perSecond: Self.pace, dailyLimit: 0)]
    }
    try world.transaction { transaction in
      for number in 1...Self.peopleCount {
        let person = try transaction.people.add(named: "Resident \(number)", language: nil)
        var entry = RosterEntry(.listed)
        entry.number = PhoneNumber(stored: "+346000000\(number.padded(to: 2))")
        try transaction.people.setRosterEntry(entry, topics: [], of: person)
        guard number <= Self.deviceCount else { continue }
        try transaction.ownership.tie(World.device(number), to: DeviceOwnership(person: person))
      }
    }
  }

  func run(adding coverage: inout Coverage) throws {
    seen = coverage
    try publish()
    for _ in 0..<80 {
      try takeRandomStep()
      try world.pass(0.5)
      try world.acceptOpen()
      try leaseMessages()
    }
    for _ in 0..<12 {
      world.clock.advance(by: 20)
      try world.pass(0.5)
      try world.acceptOpen()
      try drain()
    }
    try checkEnding()
    coverage = seen
  }

  // MARK: What happens

  private func publish() throws {
    var content = Content(Text(body: "0"))
    content.reach = [
      LadderStep(by: .sms, after: Self.textDelay, unless: .received),
      LadderStep(by: .voice, after: Self.callDelay, unless: .acknowledged),
    ]
    wordingStart = world.clock.now
    alert = try world.transaction {
      try $0.publishing.publish(Draft(.emergency, content, to: .everyone), by: World.publisher).id
    }
  }

  private func takeRandomStep() throws {
    let number = Int.random(in: 1...Self.deviceCount, using: &random)
    let person = Person.ID(row: Int64(number))
    switch Int.random(in: 0..<100, using: &random) {
    case 0..<2 where !isCancelled:
      try reword()
    case 2 where !isCancelled:
      try cancel()
    case 3..<6:
      try crash()
    case 6..<10 where !isCancelled && world.clock.now > wordingStart:
      try world.transaction { try $0.acknowledgements.acknowledge(alert, by: .person(person)) }
      acknowledged.insert(person)
      // A second acknowledgement is about the newest wording, so it counts as a receipt too.
      received.insert(person)
    case 10..<16 where !isCancelled && world.clock.now > wordingStart + 2:
      try world.transaction { transaction in
        let revisions = try transaction.alerts.revisions(of: alert)
        let receipt = try transaction.receipts.check(
          from: World.device(number), for: alert, revision: nil, among: revisions)
        try transaction.receipts.add([try #require(receipt)])
      }
      received.insert(person)
    default:
      try settleSome(failing: true)
    }
  }

  private func reword() throws {
    wording += 1
    wordingStart = world.clock.now
    received = []
    let change = Amendment(Rewording(body: "\(wording)"))
    try world.transaction { try $0.publishing.update(alert, with: change, by: World.publisher) }
  }

  private func cancel() throws {
    isCancelled = true
    wording = Self.allClearWording
    let allClear = Amendment(Rewording(body: "\(wording)"))
    try world.transaction { try $0.publishing.cancel(alert, allClear: allClear, by: World.publisher) }
  }

  /// Whatever was under way has reached its provider, and nothing of that is recorded.
  private func crash() throws {
    for (route, leased) in underWay {
      told[route, default: []].append(Self.wording(of: leased))
      doubts[route, default: 0] += 1
    }
    underWay = []
    seen.crashes += 1
    try world.boot(seed: random.next())
  }

  // MARK: The couriers

  private static func wording(of leased: LeasedMessage) -> Int { Int(leased.message.copy?.text.body ?? "") ?? -1 }

  @discardableResult private func leaseMessages() throws -> Int {
    let before = underWay.count
    for way in [ContactWay.sms, .voice] {
      for leased in try world.transaction({ try $0.outgoing.lease(on: way.outlet, upTo: 3, lasting: 600) }) {
        let route = Route(person: try #require(leased.message.person), way: way)
        try checkMayLeave(leased, on: route)
        underWay.append((route, leased))
      }
    }
    return underWay.count - before
  }

  private func settleSome(failing: Bool) throws {
    for (route, leased) in exchange(&underWay, with: []) {
      let luck = failing ? Int.random(in: 0..<4, using: &random) : 0
      guard luck < 3 else {
        underWay.append((route, leased))
        continue
      }
      let handover: Handover = luck == 2 ? .unavailable("down") : .accepted
      if luck < 2 { told[route, default: []].append(Self.wording(of: leased)) }
      try world.transaction { try $0.outgoing.settle(leased, as: handover, longestWaitAfterRefusal: 10) }
    }
  }

  private func drain() throws {
    repeat {
      try settleSome(failing: false)
      world.clock.advance(by: 0.5)
    } while try leaseMessages() > 0
  }

  // MARK: What must hold

  private func checkMayLeave(_ leased: LeasedMessage, on route: Route) throws {
    let now = world.clock.now
    try #require(Self.wording(of: leased) == wording, "An old wording leaves")
    try #require(!underWay.contains { $0.route == route }, "Two messages to one person race")
    if route.way == .sms {
      textTimes.append(now)
      try #require(textTimes.count { $0 > now - 5 } <= Int(5 * Self.pace) + 1, "The pace is broken")
    }
    guard tried.insert(route).inserted else { return }
    try #require(!isCancelled, "An all-clear goes to someone who was never told that way")
    let hasDevice = route.person.row <= Self.deviceCount
    let delay = route.way == .voice ? Self.callDelay : (hasDevice ? Self.textDelay : 0)
    try #require(now >= wordingStart + Double(delay), "A step comes early")
    try #require(
      !(route.way == .sms ? received : acknowledged).contains(route.person), "Someone who has answered is not spared")
  }

  private func checkEnding() throws {
    try world.transaction { try $0.outgoing.prune() }
    try #require(
      try world.count("SELECT (SELECT COUNT(*) FROM ladder_jobs) + (SELECT COUNT(*) FROM outgoing WHERE outcome = 0)")
        == 0)
    for number in 1...Self.peopleCount {
      for way in [ContactWay.sms, .voice] {
        try checkEnding(of: Route(person: Person.ID(row: Int64(number)), way: way))
      }
    }
  }

  private func checkEnding(of route: Route) throws {
    guard let wordings = told[route] else {
      let isSpared = (route.way == .sms ? received : acknowledged).contains(route.person)
      try #require(isSpared || isCancelled, "\(route) was never told")
      if isSpared { seen.spared += 1 }
      return
    }
    try #require(wordings == wordings.sorted(), "\(route) got an old wording after a new one")
    try #require(wordings.last == wording, "\(route) is left with an old wording")
    try #require(
      wordings.count - Set(wordings).count <= doubts[route] ?? 0, "\(route) got a wording twice with no crash")
    if route.way == .sms { seen.texts += 1 } else { seen.calls += 1 }
    if isCancelled { seen.allClears += 1 }
  }
}
