/// The real dispatcher, ledger and planner on one thread, with a provider and a clock that a test steps by hand.
final class World {
  struct Push: Hashable {
    let alert: Int64, revision: Int64, device: Int64
  }

  /// A provider that holds each push until it is told what to answer.
  final class Provider: Carrier {
    private final class Message: Parcel {
      let send: (Int64, UInt64) -> Void

      init(_ send: @escaping (Int64, UInt64) -> Void) { self.send = send }

      func send(
        to token: ArraySlice<UInt8>, device: Int64, postscript: ArraySlice<UInt8>?, yields: Bool, ticket: UInt64
      ) -> Bool {
        send(device, ticket)
        return true
      }
    }

    weak var delegate: (any CarrierDelegate)?
    var streamLimit = 100, isAvailable = true
    var open: [(push: Push, ticket: UInt64)] = []
    var onSend: (Revision, Push) -> Void = { _, _ in }
    let condition = CarrierCondition()

    var freeStreams: Int { isAvailable ? max(0, streamLimit - open.count) : 0 }

    func parcel(for revision: Revision, alertID: String, language: String?) -> any Parcel {
      Message { [unowned self] device, ticket in
        let push = Push(alert: revision.alert, revision: revision.id, device: device)
        onSend(revision, push)
        open.append((push, ticket))
      }
    }

    /// Ends the pushes for which `decide` has a verdict.
    func answer(_ decide: (Push) -> Verdict?) {
      for item in Swift.exchange(&open, with: []) {
        if let verdict = decide(item.push) { delegate?.push(item.ticket, ended: verdict) } else { open.append(item) }
      }
      delegate?.carrierChanged()
    }

    func wake() {}
    func flush() {}
    func tick() {}
    func close() { if !open.isEmpty { answer { _ in .retry("ConnectionLost", inDoubt: true) } } }
  }

  typealias Exchange = (request: LedgerRequest, reply: (Result<LedgerReply, any Error>) -> Void)

  /// One server: a dispatcher with a provider for each channel.
  final class Node {
    let providers: [Provider]
    fileprivate(set) var dispatcher: Dispatcher?
    /// What the dispatcher has asked of the ledger, and still waits for.
    var exchange: Exchange?

    fileprivate init(channels: Int) {
      providers = (0..<channels).map { _ in Provider() }
    }
  }

  static let actor = Actor(id: "test", name: "test")

  let clock = TestClock(isFrozen: true)
  let nodes: [Node]
  var chores = Chores()
  private let channelCount: Int
  private let session: Session
  private let installation: Installation

  // The first node and its first provider, which are all that most tests have.
  var provider: Provider { nodes[0].providers[0] }
  var dispatcher: Dispatcher? { nodes[0].dispatcher }
  var exchange: Exchange? { nodes[0].exchange }

  /// The devices have the ids from 1, and go to the channels in turn.
  init(devices: Int, channels: Int = 1, nodes: Int = 1, at location: DatabaseLocation = .sqlite(path: ":memory:"))
    throws
  {
    channelCount = channels
    self.nodes = (0..<nodes).map { _ in Node(channels: channels) }
    session = try Session(location, clock: clock)
    installation = try session.transaction { db in
      try db.migrate(to: Gateway.migrations)
      let wanted = (0..<channels).map { Channel(app: "app\($0)", platform: .apns) }
      let installation = try Installation(channels: wanted, in: db)
      try db.run(
        """
        WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < \(devices))
        INSERT INTO devices (id, channel_id, token, registered_at)
        SELECT n, \(installation.channels[0].id) + n % \(channels), CAST(CAST(n AS TEXT) AS {bytes}), 0 FROM numbers
        """)
      return installation
    }
    for (number, node) in self.nodes.enumerated() {
      try boot(node, seed: UInt64(number * 1000))
    }
  }

  /// The place of a device's provider among those of a node.
  func channel(of device: Int64) -> Int { Int(device) % channelCount }

  @discardableResult func books<Value>(_ body: (Books) throws -> Value) throws -> Value {
    try session.transaction { transaction in
      let books = Books(transaction, installation)
      try books.followClock()
      return try body(books)
    }
  }

  /// Starts a node that knows nothing of the one before, as after a crash.
  func boot(_ chosen: Node? = nil, seed: UInt64, endsLeases: Bool = true) throws {
    let node = chosen ?? nodes[0]
    node.exchange = nil
    for provider in node.providers { provider.open = [] }
    if endsLeases { try books { try $0.endAllLeases() } }
    node.dispatcher = Dispatcher(
      carriers: zip(installation.channels, node.providers).map { ($0, $1) },
      ledger: { [unowned node] in node.exchange = ($0, $1) }, clock: clock, random: SeededRandom(seed: seed),
      log: .silent)
  }

  @discardableResult func publish(
    _ priority: Priority, to audience: Audience = .everyone, ttl: Double? = nil, repeating repetition: Repetition? = nil
  ) throws -> Int64 {
    var draft = Draft(priority, Content(Text(body: "Leave now.")), to: audience)
    draft.lifetime = ttl
    draft.repetition = repetition
    defer { dispatcher?.wake() }
    return try books { try $0.publish(draft, by: Self.actor).id }
  }

  /// Lets the store catch up with the chores and with one node's dispatcher.
  func runStore(for chosen: Node? = nil) throws {
    let node = chosen ?? nodes[0]
    while try books(chores.step) != nil { node.dispatcher?.wake() }
    for _ in 0..<3 {
      guard let (request, reply) = Swift.exchange(&node.exchange, with: nil) else { return }
      reply(.success(try books { try $0.exchange(request) }))
    }
  }

  /// Lets time pass in steps of half a second for one node, and for the store.
  func pass(_ seconds: Double, for chosen: Node? = nil) throws {
    for _ in 0..<Int(seconds * 2) {
      clock.advance(by: 0.5)
      (chosen ?? nodes[0]).dispatcher?.tick()
      try runStore(for: chosen)
    }
  }

  /// Accepts every open push, and returns the alerts that they were of.
  @discardableResult func acceptOpen() throws -> [Int64] {
    try runStore()
    defer { provider.answer { _ in .accepted } }
    return provider.open.map(\.push.alert)
  }
}
