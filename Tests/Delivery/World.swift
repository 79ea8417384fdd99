import TocsinAPNs

/// The real dispatcher, ledger and planner on one thread, with a provider and a clock that a test steps by hand.
/// A suite that uses it has the trait `heavy`.
final class World {
  struct Push: Hashable {
    let alert: Alert.ID
    let revision: Revision.ID
    let device: Device.ID
  }

  /// A provider that holds each push until it is told what to answer.
  final class Provider: Transport {
    private struct OpenPush {
      let push: Push
      let ticket: UInt64
    }

    private final class Message: PreparedPayload {
      private unowned let provider: Provider
      private let revision: Revision

      init(_ revision: Revision, for provider: Provider) {
        self.revision = revision
        self.provider = provider
      }

      func send(
        to token: ArraySlice<UInt8>, device: Device.ID, postscript: ArraySlice<UInt8>?, yields: Bool, ticket: UInt64
      ) -> Bool {
        let push = Push(alert: revision.alert, revision: revision.id, device: device)
        provider.onSend(revision, push)
        provider.unanswered.append(OpenPush(push: push, ticket: ticket))
        return true
      }
    }

    weak var delegate: (any TransportDelegate)?
    var streamLimit = 100
    var isAvailable = true
    var onSend: (Revision, Push) -> Void = { _, _ in }
    let condition = TransportCondition()
    private var unanswered: [OpenPush] = []

    /// The pushes that wait for an answer, oldest first.
    var open: [Push] { unanswered.map(\.push) }
    /// The row numbers of the revisions that the open pushes are of.
    var openRevisions: [Int64] { open.map(\.revision.row) }
    var freeStreams: Int { isAvailable ? max(0, streamLimit - unanswered.count) : 0 }

    func prepare(_ revision: Revision, alertID: String, language: String?) -> any PreparedPayload {
      Message(revision, for: self)
    }

    /// Ends the pushes for which `decide` has a verdict.
    func answer(_ decide: (Push) -> Verdict?) {
      for item in Swift.exchange(&unanswered, with: []) {
        if let verdict = decide(item.push) {
          delegate?.push(item.ticket, ended: verdict)
        } else {
          unanswered.append(item)
        }
      }
      delegate?.transportChanged()
    }

    fileprivate func forgetOpenPushes() { unanswered = [] }

    func wake() {}
    func flush() {}
    func tick() {}

    func close() {
      guard !unanswered.isEmpty else { return }
      answer { _ in .retry("ConnectionLost", inDoubt: true) }
    }
  }

  /// What a dispatcher has asked of the ledger, and still waits for.
  struct Exchange {
    let request: LedgerRequest
    let reply: (Result<LedgerReply, any Error>) -> Void
  }

  /// One server: a dispatcher with a provider for each channel.
  final class Node {
    let providers: [Provider]
    fileprivate(set) var dispatcher: Dispatcher?
    fileprivate(set) var exchange: Exchange?

    fileprivate init(channels: Int) {
      providers = (0..<channels).map { _ in Provider() }
    }

    /// Whoever takes the exchange owes the dispatcher its reply.
    func takeExchange() -> Exchange? { Swift.exchange(&exchange, with: nil) }
  }

  static let publisher = Principal.system(id: "test", name: "test")
  /// The exchanges with the ledger that one call of `runStore` serves at most.
  private static let exchangesAtOnce = 3

  let clock = TestClock(isFrozen: true)
  let nodes: [Node]
  var scheduler = Scheduler()
  private let channelCount: Int
  private let unrecordedLimit: Int
  private let session: Session
  private let installation: Installation

  // The first node and its first provider, which are all that most tests have.
  var provider: Provider { nodes[0].providers[0] }
  var dispatcher: Dispatcher? { nodes[0].dispatcher }
  var exchange: Exchange? { nodes[0].exchange }

  /// The devices have the ids from 1, and go to the channels in turn.
  init(
    devices: Int, channels: Int = 1, nodes: Int = 1, unrecordedLimit: Int = Dispatcher.usualUnrecordedLimit,
    at location: DatabaseLocation = .inMemory, options: (inout Installation.Options) -> Void = { _ in }
  ) throws {
    channelCount = channels
    self.unrecordedLimit = unrecordedLimit
    self.nodes = (0..<nodes).map { _ in Node(channels: channels) }
    session = try Session(location, clock: clock)
    installation = try session.transaction { sql in
      try sql.migrate(to: Plugins.standard.migrations)
      let wanted = (0..<channels).map { Channel(app: "app\($0)", platform: .apns) }
      let installation = try Installation(channels: wanted, in: sql)
      try sql.run(
        """
        WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < \(devices))
        INSERT INTO devices (id, channel_id, token, registered_at)
        SELECT n, \(installation.channels[0].id) + n % \(channels), CAST(CAST(n AS TEXT) AS {bytes}), 0 FROM numbers
        """)
      return installation.changing(options)
    }
    for (number, node) in self.nodes.enumerated() {
      try boot(node, seed: UInt64(number * 1000))
    }
  }

  static func device(_ number: Int) -> Device.ID { Device.ID(row: Int64(number)) }

  static func devices(_ numbers: some Sequence<Int>) -> [Device.ID] { numbers.map(device) }

  /// The place of a device's provider among those of a node.
  func channel(of device: Device.ID) -> Int { Int(device.row) % channelCount }

  @discardableResult func transaction<Value>(_ body: (AppTransaction) throws -> Value) throws -> Value {
    try session.transaction { sql in
      try body(AppTransaction(writing: sql, installation))
    }
  }

  func count(_ query: SQL) throws -> Int {
    try transaction { try $0.sql.count(query) }
  }

  func alert(_ id: Alert.ID) throws -> Alert {
    try transaction { try $0.alerts.get(id) }
  }

  /// Starts a node that knows nothing of the one before, as after a crash.
  func boot(_ chosen: Node? = nil, seed: UInt64, endsLeases: Bool = true) throws {
    let node = chosen ?? nodes[0]
    node.exchange = nil
    for provider in node.providers {
      provider.forgetOpenPushes()
    }
    if endsLeases { try transaction { try $0.ledger.endAllLeases() } }
    let transports = zip(installation.channels, node.providers).map { ChannelTransport($0, $1) }
    let ledger: Dispatcher.LedgerCall = { [unowned node] request, reply in
      node.exchange = Exchange(request: request, reply: reply)
    }
    node.dispatcher = Dispatcher(
      transports: transports, ledger: ledger, unrecordedLimit: unrecordedLimit, clock: clock,
      random: SeededRandom(seed: seed), log: .silent)
  }

  @discardableResult func publish(
    _ priority: Priority, to audience: Audience = .everyone, ttl: Double? = nil, repeating repetition: Repetition? = nil
  ) throws -> Alert.ID {
    var draft = Draft(priority, Content(Text(body: "Leave now.")), to: audience)
    draft.lifetime = ttl
    draft.repetition = repetition
    defer { dispatcher?.wake() }
    return try transaction { try $0.publishing.publish(draft, by: Self.publisher).id }
  }

  /// Cancels an alert with an all-clear, and wakes no dispatcher.
  func sendAllClear(for alert: Alert.ID) throws {
    let allClear = try Amendment(allClear: Field(["body": "Over"]))
    try transaction { try $0.publishing.cancel(alert, allClear: allClear, by: Self.publisher) }
  }

  /// Lets the store catch up with the scheduler and with one node's dispatcher.
  func runStore(for chosen: Node? = nil) throws {
    let node = chosen ?? nodes[0]
    while try transaction(scheduler.step) != nil {
      node.dispatcher?.wake()
    }
    for _ in 0..<Self.exchangesAtOnce {
      guard let exchange = node.takeExchange() else { return }
      let answer = try transaction { try $0.ledger.exchange(exchange.request) }
      exchange.reply(.success(answer))
    }
  }

  /// Lets time pass in steps of half a second for one node, and for the store.
  func pass(_ seconds: Double, for chosen: Node? = nil) throws {
    let node = chosen ?? nodes[0]
    for _ in 0..<Int(seconds * 2) {
      clock.advance(by: 0.5)
      node.dispatcher?.tick()
      try runStore(for: node)
    }
  }

  /// Accepts every open push, and returns the alerts that they were of.
  @discardableResult func acceptOpen() throws -> [Alert.ID] {
    try runStore()
    let alerts = provider.open.map(\.alert)
    provider.answer { _ in .accepted }
    return alerts
  }
}
