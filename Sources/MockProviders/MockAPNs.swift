import TocsinCryptography
import TocsinFormats
import TocsinNetworking
import TocsinSupport

/// A strict stand-in for APNs, FCM and a Web Push service on real HTTP/2 and TLS. It keeps what it received, and can be told to misbehave.
package final class MockAPNs: Sendable {
  package struct Push: Sendable {
    package let token: String
    package let headers: Headers
    package let body: Bytes
    /// Counts from 1, in the order of arrival.
    package let connection: Int
    package let time: Instant
    package var reaction = Reaction.accept
    /// `apns`, `fcm` or `webpush`.
    package var platform = "apns"

    package var payload: JSON { (try? JSON(parsing: body)) ?? .null }
  }

  package struct State: Sendable {
    package var behaviour = Behaviour()
    /// The key whose assertions get an access token for FCM.
    package var serviceAccount: Key?
    package var grants = 0
    /// Decides about pushes that break no rule. Nil leaves it to `behaviour`.
    package var script: (@Sendable (Push) -> Reaction?)?
    /// Hears of each push, once its fate is decided.
    package var observer: (@Sendable (Push) -> Void)?
    package var farewell = #"{"reason":"Shutdown"}"#.bytes
    /// The latest pushes, oldest first: at least `memory` of them.
    package var pushes: [Push] = []
    package var memory = 1000
    package var received = 0, accepted = 0, connections = 0
  }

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
    let (loop, shared) = (try EventLoop(name: "mock"), Shared())
    do {
      endpoint = try await loop.make {
        try MockEndpoint(address, tls: tls, rules: rules, shared: shared, clock: clock, on: loop)
      }
    } catch {
      await loop.stop()
      throw error
    }
    (self.shared, self.address) = (shared, try await endpoint.run { $0.server?.address ?? address })
  }

  package var state: State { shared.state.withLock { $0 } }

  /// The open connections follow a new stream limit or silence at once.
  package func change(_ change: (inout State) -> Void) async {
    shared.state.withLock { change(&$0) }
    try? await endpoint.run { $0.applyBehaviour() }
  }

  /// Lets `action` at each open connection, on the mock's loop.
  package func forEachConnection(_ action: @escaping @Sendable (HTTP2ServerConnection) -> Void) async {
    try? await endpoint.run { for connection in $0.openConnections { action(connection) } }
  }

  package func stop() async {
    await endpoint.wait { endpoint, done in endpoint.server?.stop(grace: 0, then: done) }
    await endpoint.loop.stop()
  }
}

extension MockAPNs.Push: JSONRepresentable {
  package var json: JSON {
    let shown = headers.entries.filter { $0.name.hasPrefix("apns-") || ["ttl", "urgency", "topic"].contains($0.name) }
      .map { JSON.Member($0.name, $0.value.json) }
    let answer = if case .refuse(let reason, _) = reaction { reason } else { "\(reaction)" }
    return [
      "time": time.precise, "platform": platform, "token": token, "answer": answer, "connection": connection,
      "headers": JSON.object(shown),
      "payload": payload,
    ]
  }
}
