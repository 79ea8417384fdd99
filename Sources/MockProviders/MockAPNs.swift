import TocsinCryptography
import TocsinFormats
import TocsinNetworking
import TocsinSupport

/// A strict stand-in for APNs, FCM and a Web Push service, on real HTTP/2 and TLS. It keeps what it received, and can
/// be told to misbehave.
package final class MockAPNs: Sendable {
  /// What the mock is told to do, and what it has seen.
  package struct State: Sendable {
    package var behaviour = Behaviour()
    /// The key whose assertions get an access token for FCM.
    package var serviceAccount: Key?
    /// Decides about pushes that break no rule, or returns nil to leave one to `behaviour`. `stop` drops it.
    package var script: (@Sendable (Push) -> Reaction?)?
    /// Hears of each push, once its fate is decided. `stop` drops it.
    package var observer: (@Sendable (Push) -> Void)?
    /// The debug data of each GOAWAY.
    package var farewell = #"{"reason":"Shutdown"}"#.bytes
    /// How many of the latest pushes are kept at least.
    package var memory = 1000
    /// The other mocks whose routes this one serves.
    package var companions: [any CompanionMock] = []

    /// The latest pushes, oldest first.
    package var pushes: [Push] = []
    package var received = 0
    package var accepted = 0
    /// How many HTTP/2 connections were ever made.
    package var connections = 0
    /// How many access tokens for FCM were granted.
    package var grants = 0

    mutating func record(_ push: Push) {
      received += 1
      if push.reaction == .accept { accepted += 1 }
      // Old pushes are dropped many at a time, since each removal moves all the others.
      if pushes.count / 2 >= memory { pushes.removeFirst(memory) }
      pushes.append(push)
    }
  }

  /// The state, in a form that the mock and its endpoint can both hold.
  final class Shared: Sendable {
    let state = Mutex(State())
  }

  package let address: SocketAddress
  private let shared: Shared
  private let endpoint: LoopBound<MockEndpoint>

  package init(
    listeningOn address: SocketAddress = SocketAddress(.loopback, port: 0), tls: TLSContext, rules: AppleRules,
    clock: any TimeSource = SystemClock()
  ) async throws {
    let loop = try EventLoop(name: "mock")
    let shared = Shared()
    do {
      endpoint = try await loop.make {
        try MockEndpoint(address, tls: tls, rules: rules, shared: shared, clock: clock, on: loop)
      }
    } catch {
      await loop.stop()
      throw error
    }
    self.shared = shared
    self.address = try await endpoint.run { $0.server?.address ?? address }
  }

  package var state: State { shared.state.withLock { $0 } }

  /// Changes the state. The open connections follow a new stream limit or silence at once.
  package func change(_ change: (inout State) -> Void) async {
    shared.state.withLock { change(&$0) }
    try? await endpoint.run { $0.applyBehaviour() }
  }

  /// Runs `action` for each open connection, on the mock's loop.
  package func forEachConnection(_ action: @escaping @Sendable (HTTP2ServerConnection) -> Void) async {
    try? await endpoint.run { endpoint in
      for connection in endpoint.openConnections { action(connection) }
    }
  }

  /// Closes every connection and ends the mock's thread. What the mock has received can still be read afterwards.
  package func stop() async {
    await endpoint.wait { endpoint, done in endpoint.server?.stop(grace: 0, then: done) }
    await endpoint.loop.stop()
    // These closures often hold the mock, or whoever holds it.
    shared.state.withLock { state in
      state.script = nil
      state.observer = nil
    }
  }
}
