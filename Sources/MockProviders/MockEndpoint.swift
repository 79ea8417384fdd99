import TocsinFormats
import TocsinNetworking
import TocsinSupport

/// The part of `MockAPNs` that lives on its loop. It takes connections and decides about each push.
final class MockEndpoint {
  /// What the mock remembers about one connection.
  private final class Client {
    let number: Int
    var appleLogin: AppleRules.Login?
    /// Whether the connection has shown a valid credential, and so may have more than one stream.
    var isTrusted = false
    /// The most streams that the connection's provider ever allows.
    var streamCeiling = Int.max
    var pushCount = 0
    /// Whether a GOAWAY is on its way. Requests that follow it are neither counted nor answered.
    var isDismissed = false

    init(number: Int) { self.number = number }
  }

  /// The parts of the shared state that decide about a push.
  private struct Instructions {
    let behaviour: Behaviour
    let script: (@Sendable (MockAPNs.Push) -> Reaction?)?
    let observer: (@Sendable (MockAPNs.Push) -> Void)?
  }

  private static var limits: ServerLimits {
    var limits = ServerLimits()
    // Like APNs, the mock allows one stream until a connection has shown who it is.
    limits.streams = 1
    // Senders keep idle connections for a day, and fill a thousand streams at once.
    limits.idleSeconds = 86400
    limits.connectionWindow = 1 << 20
    return limits
  }

  private(set) var server: HTTPServer?
  let shared: MockAPNs.Shared
  let clock: any TimeSource
  let loop: EventLoop

  private let appleRules: AppleRules
  private var googleRules = GoogleRules()
  private var webPushRules = WebPushRules()
  private var connections: [HTTP2ServerConnection] = []
  private var isSilent = false

  init(
    _ address: SocketAddress, tls: TLSContext, rules: AppleRules, shared: MockAPNs.Shared, clock: any TimeSource,
    on loop: EventLoop
  ) throws {
    appleRules = rules
    self.shared = shared
    self.clock = clock
    self.loop = loop
    // The server lets go of both closures when it stops.
    server = try HTTPServer(listeningOn: address, tls: tls, limits: Self.limits, on: loop) { [self] exchange in
      exchange.collectBody { [self] body in route(exchange, body: body) }
    }
    server?.onHTTP2 = { [self] connection in admit(connection) }
  }

  // MARK: Connections

  var openConnections: [HTTP2ServerConnection] { connections.filter { !$0.isClosed } }

  private func admit(_ connection: HTTP2ServerConnection) {
    let number = shared.state.withLock { state in
      state.connections += 1
      return state.connections
    }
    connection.attachment = Client(number: number)
    connections = openConnections + [connection]
  }

  /// Brings the open connections in line with the behaviour's stream limit and silence.
  func applyBehaviour() {
    let behaviour = shared.state.withLock { $0.behaviour }
    // What a silent connection dropped is gone for good, so it cannot speak again.
    if isSilent, !behaviour.isSilent {
      for connection in openConnections where connection.isSilent { connection.close() }
    }
    isSilent = behaviour.isSilent

    for connection in openConnections {
      guard let client = connection.attachment as? Client, client.isTrusted else { continue }
      if isSilent {
        connection.isSilent = true
      } else if !connection.isSilent {
        connection.setStreamLimit(min(behaviour.streams, client.streamCeiling))
      }
    }
  }

  // MARK: Requests

  private func route(_ exchange: Exchange, body: Bytes) {
    let target = exchange.head.target
    if target == "/token" {
      grantAccessToken(exchange, body: body)
    } else if target.hasPrefix("/mock/") {
      serveControlRoute(exchange, body: body)
    } else {
      receivePush(exchange, body: body)
    }
  }

  /// Plays Google's token service.
  private func grantAccessToken(_ exchange: Exchange, body: Bytes) {
    let account = shared.state.withLock { $0.serviceAccount }
    guard let grant = googleRules.grant(body, to: account, at: "\(exchange.origin)/token", now: clock.now) else {
      let refusal: JSON = ["error": "invalid_grant"]
      return exchange.respond(400, body: refusal.bytes)
    }
    shared.state.withLock { $0.grants += 1 }
    exchange.respond(200, body: grant.bytes)
  }

  // MARK: Pushes

  private func receivePush(_ exchange: Exchange, body: Bytes) {
    guard let connection = exchange.http2, let client = connection.attachment as? Client else {
      return exchange.respond(Problem(status: 505, code: "http2_only", "APNs speaks only HTTP/2."))
    }
    if isSilent { connection.isSilent = true }
    guard !client.isDismissed, !connection.isSilent else { return }

    let now = clock.now
    let instructions = shared.state.withLock { state in
      Instructions(behaviour: state.behaviour, script: state.script, observer: state.observer)
    }
    let behaviour = instructions.behaviour
    let provider = MockedProvider(target: exchange.head.target)
    let inspection = inspect(exchange, body: body, as: provider, from: client, on: connection, now: now)

    if provider == .fcm { client.streamCeiling = GoogleRules.streamLimit }
    if inspection.trustsConnection, !client.isTrusted {
      client.isTrusted = true
      connection.setStreamLimit(min(behaviour.streams, client.streamCeiling))
    }

    var push = MockAPNs.Push(
      token: inspection.token, headers: exchange.head.headers, body: inspection.payload, connection: client.number,
      time: now, platform: provider.rawValue)
    if let fault = inspection.fault {
      push.reaction = .refuse(fault)
    } else {
      push.reaction = instructions.script?(push) ?? behaviour.reaction(toToken: push.token)
    }
    let farewell = shared.state.withLock { state in
      state.record(push)
      return state.farewell
    }
    instructions.observer?(push)

    client.pushCount += 1
    if client.pushCount == behaviour.goawayEvery {
      client.isDismissed = true
      connection.goAway(after: exchange, debugData: farewell)
    }

    let verdict = Verdict(provider: provider, reaction: push.reaction, faultyField: inspection.faultyField)
    if behaviour.delay > 0 {
      loop.after(behaviour.delay) { [self] in answer(exchange, with: verdict) }
    } else {
      answer(exchange, with: verdict)
    }
  }

  private func inspect(
    _ exchange: Exchange, body: Bytes, as provider: MockedProvider, from client: Client,
    on connection: HTTP2ServerConnection, now: Instant
  ) -> Inspection {
    let head = exchange.head
    switch provider {
    case .apns:
      return appleRules.inspect(
        head, body: body, usesCertificate: connection.hasClientCertificate, login: &client.appleLogin, now: now)
    case .fcm:
      return googleRules.inspect(head, body: body, now: now)
    case .webPush:
      return webPushRules.inspect(head, body: body, origin: exchange.origin, connection: client.number, now: now)
    }
  }
}

extension Exchange {
  fileprivate var origin: String { "https://\(authority)" }
}
