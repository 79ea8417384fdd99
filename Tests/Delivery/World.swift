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

  static let actor = Actor(id: "test", name: "test")

  let clock = TestClock(isFrozen: true)
  let provider = Provider()
  private(set) var dispatcher: Dispatcher?
  /// What the dispatcher has asked of the ledger, and still waits for.
  var exchange: Exchange?
  private let session: Session
  private let installation: Installation

  init(devices: Int, at location: DatabaseLocation = .sqlite(path: ":memory:")) throws {
    session = try Session(location, clock: clock)
    installation = try session.transaction { db in
      try db.migrate(to: Gateway.migrations)
      let installation = try Installation(channels: [Channel(app: "campus", platform: .apns)], in: db)
      try db.run(
        """
        WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < \(devices))
        INSERT INTO devices (id, channel_id, token, registered_at)
        SELECT n, \(installation.channels[0].id), CAST(CAST(n AS TEXT) AS {bytes}), 0 FROM numbers
        """)
      return installation
    }
    try boot(seed: 0)
  }

  @discardableResult func books<Value>(_ body: (Books) throws -> Value) throws -> Value {
    try session.transaction { try body(Books($0, installation)) }
  }

  /// Starts a node that knows nothing of the one before, as after a crash.
  func boot(seed: UInt64, endsLeases: Bool = true) throws {
    (provider.open, exchange) = ([], nil)
    if endsLeases { try books { try $0.endAllLeases() } }
    dispatcher = Dispatcher(
      carriers: [(installation.channels[0], provider)], ledger: { [unowned self] in exchange = ($0, $1) }, clock: clock,
      random: SeededRandom(seed: seed), log: .silent)
  }

  @discardableResult func publish(_ priority: Priority, to audience: Audience = .everyone, ttl: Double? = nil) throws
    -> Int64
  {
    var draft = Draft(priority, Content(Text(body: "Leave now.")), to: audience)
    draft.lifetime = ttl
    defer { dispatcher?.wake() }
    return try books { try $0.publish(draft, by: Self.actor).id }
  }

  /// Lets the store catch up with the dispatcher and the chores.
  func runStore() throws {
    while try books(Chores().step) != nil { dispatcher?.wake() }
    for _ in 0..<3 {
      guard let (request, reply) = Swift.exchange(&exchange, with: nil) else { return }
      reply(.success(try books { try $0.exchange(request) }))
    }
  }

  /// Accepts every open push, and returns the alerts that they were of.
  @discardableResult func acceptOpen() throws -> [Int64] {
    try runStore()
    defer { provider.answer { _ in .accepted } }
    return provider.open.map(\.push.alert)
  }
}
