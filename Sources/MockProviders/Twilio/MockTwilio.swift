import TocsinFormats
import TocsinNetworking
import TocsinSupport

/// A strict stand-in for Twilio's texts and calls, and for the telephones that get them. It speaks plain HTTP on
/// loopback.
package final class MockTwilio: Sendable {
  /// What the mock is told to do, and what it has seen.
  package struct State: Sendable {
    package var behaviour = Behaviour()
    /// Where replies are posted. At Twilio this is a setting of the account's number.
    package var replyURL: String?
    /// A server that gets each callback, whatever host its URL names, as a server behind a proxy does.
    package var forwardTo: Endpoint?
    /// Hears of each text and call, once its fate is decided. `stop` drops it.
    package var observer: (@Sendable (Order) -> Void)?

    package var texts = MockRecord<Order>()
    package var calls = MockRecord<Order>()
    package var callbacks = MockRecord<Callback>()
    /// The numbers that have replied STOP.
    package var optedOut = Set<String>()
    /// The latest call to each number that waits for `endCall`.
    package var ringing: [String: Order] = [:]
  }

  /// The state, in a form that the mock and its parts can all hold.
  final class Shared: Sendable {
    let state = Mutex(State())
  }

  package static let accountSID = "AC" + String(repeating: "0", count: 32)
  package static let authToken = "mock-auth-token"
  /// The sender that Twilio keeps for tests.
  package static let number = "+15005550006"

  package let address: SocketAddress
  let shared: Shared
  let callbacks: CallbackSender
  private let endpoint: LoopBound<TwilioEndpoint>

  /// Port 0 is any free port.
  package init(port: UInt16 = 0, clock: any TimeSource = SystemClock()) async throws {
    let loop = try EventLoop(name: "mock-twilio")
    let wanted = SocketAddress(.loopback, port: port)
    let shared = Shared()
    let callbacks = CallbackSender(shared: shared)
    do {
      endpoint = try await loop.make {
        try TwilioEndpoint(wanted, shared: shared, callbacks: callbacks, clock: clock, on: loop)
      }
    } catch {
      await callbacks.stop()
      await loop.stop()
      throw error
    }
    self.shared = shared
    self.callbacks = callbacks
    address = try await endpoint.run { $0.server?.address ?? wanted }
  }

  package var state: State { shared.state.withLock { $0 } }

  package func change(_ change: (inout State) -> Void) {
    shared.state.withLock { change(&$0) }
  }

  /// The `sms` or `voice` section that points Tocsin at the mock.
  package var settings: JSON {
    let account: JSON = ["account_sid": Self.accountSID, "auth_token": Self.authToken, "url": "http://\(address)"]
    return ["from": Self.number, "twilio": account]
  }

  /// Closes every connection, and drops the callbacks that have not begun. The records can still be read afterwards.
  package func stop() async {
    await endpoint.wait { endpoint, done in endpoint.server?.stop(grace: 0, then: done) }
    await endpoint.loop.stop()
    await callbacks.stop()
    change { $0.observer = nil }
  }

  /// An id in Twilio's form, such as `SM` and 32 hex digits.
  static func newSID(prefix: String) -> String { prefix + Bytes.random(16).hex }
}
