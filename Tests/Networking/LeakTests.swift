import Dispatch
import Testing
import TocsinCryptography
import TocsinMockProviders
import TocsinNetworking
import TocsinSupport

/// Whatever has been stopped must be freed. These tests watch through weak references.
@Suite(.heavy) struct LeakTests {
  @Test(arguments: [false, true])
  func `a stopped mock and a closed client are freed`(onAnotherLoop: Bool) async throws {
    let witness = DeinitWitness()
    try await exchangeOnePush(reaction: .accept, closingClient: true, onAnotherLoop: onAnotherLoop, witness: witness)
    let survivors = try await witness.survivors()
    #expect(survivors == [])
  }

  @Test(arguments: [false, true])
  func `an open client and its unanswered push are freed when their loops stop`(onAnotherLoop: Bool) async throws {
    let witness = DeinitWitness()
    try await exchangeOnePush(reaction: .ignore, closingClient: false, onAnotherLoop: onAnotherLoop, witness: witness)
    let survivors = try await witness.survivors()
    #expect(survivors == [])
  }

  @Test func `a client that is still connecting is freed when its loop stops`() async throws {
    let witness = DeinitWitness()
    let loop = try EventLoop(name: "test")
    let lookUpMayEnd = DispatchSemaphore(value: 0)
    let destination = try Destination(#require(Endpoint("https://localhost")), tls: .client()) { _, _ in
      lookUpMayEnd.wait()
      return []
    }
    _ = try await loop.make { ClientOwner(destination, on: loop, witness: witness) }

    await loop.stop()
    lookUpMayEnd.signal()
    let survivors = try await witness.survivors()
    #expect(survivors == [])
  }

  @Test func `a stopped server lets go of its handler while the loop runs on`() async throws {
    let witness = DeinitWitness()
    let loop = try EventLoop(name: "test")
    let server = try await loop.make { try makeServer(on: loop, holding: witness.watch(Marker(), as: "handler")) }

    await server.wait { server, done in server.stop(grace: 0, then: done) }
    let survivors = try await witness.survivors()
    #expect(survivors == [])
    await loop.stop()
  }

  @Test func `a stopped loop drops its timers, deferred jobs, servers and values`() async throws {
    let witness = DeinitWitness()
    let loop = try EventLoop(name: "test")
    let value = try await loop.make { witness.watch(Marker(), as: "value") }
    try await loop.run {
      loop.after(3600, witness.watch(Marker(), as: "timer").doNothing)
      loop.every(3600, witness.watch(Marker(), as: "repeating timer").doNothing)
      deferForever(witness.watch(Marker(), as: "deferred job"), on: loop)
      witness.watch(try makeServer(on: loop, holding: Marker()), as: "server")
    }

    await loop.stop()
    let survivors = try await witness.survivors()
    #expect(survivors == [])
    await #expect(throws: CancellationError.self) { try await value.run { $0.doNothing() } }
  }

  /// Starts a mock and a client, waits until the mock has a push, and stops both.
  private func exchangeOnePush(reaction: Reaction, closingClient: Bool, onAnotherLoop: Bool, witness: DeinitWitness)
    async throws
  {
    let authority = try Identity.generate(name: "Authority")
    let identity = try Identity.generate(name: "Mock", hosts: ["127.0.0.1"], issuer: authority)
    let serverTLS = try TLSContext.server(identity, clientAuthorities: [authority.certificate])
    let clientTLS = try TLSContext.client(trusting: [authority.certificate], identity: identity)
    witness.watch(serverTLS, as: "server's TLS context")
    witness.watch(clientTLS, as: "client's TLS context")

    let mock = try await MockAPNs(tls: serverTLS, rules: AppleRules(signers: []))
    witness.watch(mock, as: "mock")
    await mock.change { state in
      // A test's script often holds its own mock, as this one does.
      state.script = { _ in withExtendedLifetime(mock) { reaction } }
    }

    let helpers = onAnotherLoop ? [witness.watch(try EventLoop(name: "helper"), as: "helping loop")] : []
    let loop = witness.watch(try EventLoop(name: "test", helpers: helpers), as: "client's loop")
    let destination = Destination(try #require(Endpoint("https://\(mock.address)")), tls: clientTLS)
    let owner = try await loop.make { ClientOwner(destination, on: loop, runningOn: helpers.first, witness: witness) }
    try await until { try await owner.run { $0.sendPush() } }
    try await until { mock.state.received == 1 }
    #expect(mock.state.pushes.first?.reaction == reaction)
    await mock.forEachConnection { witness.watch($0, as: "mock's connection") }

    if closingClient { try await owner.run { $0.client?.close() } }
    await loop.stop()
    await mock.stop()
  }

  private func makeServer(on loop: EventLoop, holding marker: Marker) throws -> HTTPServer {
    let address = SocketAddress(.loopback, port: 0)
    return try HTTPServer(listeningOn: address, tls: nil, limits: ServerLimits(), on: loop) { _ in marker.doNothing() }
  }

  /// Keeps one job that holds `marker` in the loop's queue at all times.
  private func deferForever(_ marker: Marker, on loop: EventLoop) {
    loop.later { deferForever(marker, on: loop) }
  }
}

/// An object for a closure to hold.
private final class Marker {
  func doNothing() {}
}

/// A delegate that holds its client and never lets go, so that only the client can end the cycle.
private final class ClientOwner: HTTP2ClientDelegate {
  private(set) var client: (any HTTP2Requester)?

  init(_ destination: Destination, on loop: EventLoop, runningOn helper: EventLoop? = nil, witness: DeinitWitness) {
    if let helper {
      client = witness.watch(HTTP2ClientProxy(destination, on: loop, runningOn: helper, delegate: self), as: "proxy")
    } else {
      client = witness.watch(HTTP2Client(destination, on: loop, delegate: self), as: "client")
    }
    witness.watch(self, as: "client's delegate")
  }

  /// Returns false while the connection is not yet open.
  func sendPush() -> Bool {
    guard let client, client.freeStreams > 0 else { return false }
    let headers = HeaderList()
    headers.add(":method", "POST".bytes)
    headers.add(":scheme", "https".bytes)
    headers.add(":authority", "localhost".bytes)
    headers.add(":path", "/3/device/\(token(1))".bytes)
    defer { client.flush() }
    return client.send(headers, body: #"{"aps":{}}"#.bytes, ticket: 1)
  }

  func request(_ ticket: UInt64, ended end: RequestEnd) {}

  func clientChanged() {}
}

/// Watches objects without keeping them alive.
private final class DeinitWitness: Sendable {
  private struct Entry: @unchecked Sendable {
    let name: String
    weak var object: AnyObject?
  }

  /// The seconds that other threads get to drop their last references.
  private static let patience = 10.0

  private let entries = Mutex<[Entry]>([])

  @discardableResult func watch<Object: AnyObject>(_ object: Object, as name: String) -> Object {
    let entry = Entry(name: name, object: object)
    entries.withLock { $0.append(entry) }
    return object
  }

  /// The names of the objects that are not freed in time.
  func survivors() async throws -> [String] {
    let deadline = SystemClock().uptime + Self.patience
    try await until { living.isEmpty || SystemClock().uptime > deadline }
    return living
  }

  private var living: [String] {
    entries.withLock { entries in entries.filter { $0.object != nil }.map(\.name) }
  }
}
