import TocsinFormats
import TocsinNetworking
import TocsinSupport

/// A strict stand-in for a mail server. It speaks plain SMTP on loopback, with a thread for each connection.
package final class MockSMTP: Sendable {
  /// What the mock is told to do, and what it has seen.
  package struct State: Sendable {
    package var behaviour = Behaviour()
    /// Hears of each letter, once its fate is decided. `stop` drops it.
    package var observer: (@Sendable (Letter) -> Void)?

    /// A recipient who is refused counts as a letter with no content.
    package var letters = MockRecord<Letter>()
    /// How many connections were ever made.
    package var connections = 0
  }

  /// The state, in a form that the mock and its sessions can all hold.
  final class Shared: Sendable {
    let state = Mutex(State())
  }

  private let shared: Shared
  private let server: LineServer

  /// Port 0 is any free port.
  package init(port: UInt16 = 0, clock: any TimeSource = SystemClock()) throws {
    let shared = Shared()
    self.shared = shared
    server = try LineServer(name: "mock-smtp", port: port) { socket in
      var session = SMTPSession(socket: socket, shared: shared, clock: clock)
      session.run()
    }
  }

  package var address: SocketAddress { server.address }

  package var state: State { shared.state.withLock { $0 } }

  package func change(_ change: (inout State) -> Void) {
    shared.state.withLock { change(&$0) }
  }

  /// The `smtp` section that points Tocsin at the mock.
  package var settings: JSON { ["url": "smtp://\(address)", "from": "safety@example.org"] }

  /// Closes every connection and ends the mock's threads. The letters can still be read afterwards.
  package func stop() async {
    await server.stop()
    change { $0.observer = nil }
  }
}

extension MockSMTP: CompanionMock {
  package var name: String { "smtp" }

  package func control(_ method: String, _ resource: String, body: Bytes) throws(Problem) -> JSON? {
    switch (method, resource) {
    case ("GET", "letters"):
      let state = state
      var list = state.letters.json
      list["connections"] = state.connections.json
      return list
    case ("DELETE", "letters"):
      change { $0.letters = MockRecord() }
    case ("PUT", "behaviour"):
      let behaviour = try Behaviour(Field(JSON(parsing: body)))
      change { $0.behaviour = behaviour }
    default:
      throw .noSuchRoute(use: "GET or DELETE letters, or PUT behaviour")
    }
    return nil
  }
}
