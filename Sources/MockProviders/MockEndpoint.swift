import TocsinFormats
import TocsinNetworking
import TocsinSupport

/// The part of `MockAPNs` that lives on its loop.
final class MockEndpoint {
  private final class Visitor {
    let number: Int
    var login: AppleRules.Login?
    var isTrusted = false
    var pushes = 0, streamCeiling = Int.max
    /// Set once GOAWAY is on its way. Requests that follow are neither counted nor answered.
    var isDismissed = false

    init(number: Int) { self.number = number }
  }

  private(set) var server: HTTPServer?
  private let rules: AppleRules
  private let shared: MockAPNs.Shared
  private let clock: any TimeSource
  private let loop: EventLoop
  private var connections: [HTTP2ServerConnection] = []
  private var isSilent = false
  private var google = GoogleRules(), browsers = WebPushRules()

  init(
    _ address: SocketAddress, tls: TLSContext, rules: AppleRules, shared: MockAPNs.Shared, clock: any TimeSource,
    on loop: EventLoop
  ) throws {
    (self.rules, self.shared, self.clock, self.loop) = (rules, shared, clock, loop)
    var limits = ServerLimits()
    // Like APNs, it allows one stream until a connection has shown who it is.
    (limits.streams, limits.idleSeconds, limits.connectionWindow) = (1, 86400, 1 << 20)
    server = try HTTPServer(listeningOn: address, tls: tls, limits: limits, on: loop) { [self] in collect($0) }
    server?.onHTTP2 = { [self] connection in
      let number = shared.state.withLock { state in
        state.connections += 1
        return state.connections
      }
      connection.attachment = Visitor(number: number)
      connections = openConnections + [connection]
    }
  }

  var openConnections: [HTTP2ServerConnection] { connections.filter { !$0.isClosed } }

  func applyBehaviour() {
    let behaviour = shared.state.withLock { $0.behaviour }
    // What a silent connection dropped is gone for good, so it cannot speak again.
    if isSilent, !behaviour.isSilent {
      for connection in openConnections where connection.isSilent { connection.close() }
    }
    isSilent = behaviour.isSilent
    for connection in openConnections where (connection.attachment as? Visitor)?.isTrusted == true {
      if isSilent {
        connection.isSilent = true
      } else if !connection.isSilent {
        connection.setStreamLimit(min(behaviour.streams, (connection.attachment as? Visitor)?.streamCeiling ?? .max))
      }
    }
  }

  private func collect(_ exchange: Exchange) {
    var body = Bytes()
    exchange.onBody = { [self] bytes, isLast in
      if body.count <= 1 << 20 { body += bytes }
      exchange.used(bytes.count)
      if isLast {
        if exchange.head.target == "/token" { return grant(exchange, body: body) }
        exchange.head.target.hasPrefix("/mock/") ? control(exchange, body: body) : receive(exchange, body: body)
      }
    }
    if exchange.head.headers["expect"] != nil { exchange.used(0) }
  }

  private func grant(_ exchange: Exchange, body: Bytes) {
    let account = shared.state.withLock { $0.serviceAccount }
    let answer = google.grant(body, to: account, at: "https://\(exchange.authority)/token", now: clock.now)
    if answer != nil { shared.state.withLock { $0.grants += 1 } }
    exchange.respond(answer == nil ? 400 : 200, body: (answer ?? ["error": "invalid_grant"]).bytes)
  }

  /// Nil for a request to APNs.
  private func inspect(_ exchange: Exchange, body: Bytes, from visitor: Visitor) -> Inspection? {
    switch exchange.platform {
    case "fcm": google.inspect(exchange.head, body: body, now: clock.now)
    case "webpush":
      browsers.inspect(
        exchange.head, body: body, origin: "https://\(exchange.authority)", connection: visitor.number, now: clock.now)
    default: nil
    }
  }

  private func receive(_ exchange: Exchange, body: Bytes) {
    guard let connection = exchange.http2, let visitor = connection.attachment as? Visitor else {
      return exchange.respond(Problem(status: 505, code: "http2_only", "APNs speaks only HTTP/2."))
    }
    if isSilent { connection.isSilent = true }
    guard !visitor.isDismissed, !connection.isSilent else { return }
    let (head, now) = (exchange.head, clock.now)
    let (behaviour, script, observer) = shared.state.withLock { ($0.behaviour, $0.script, $0.observer) }
    let other = inspect(exchange, body: body, from: visitor)
    if exchange.platform == "fcm" { visitor.streamCeiling = 100 }
    let refusal =
      connection.hasClientCertificate || other != nil
      ? nil : rules.check(authorization: head.headers["authorization"], login: &visitor.login, now: now)
    if refusal == nil, !visitor.isTrusted {
      visitor.isTrusted = true
      connection.setStreamLimit(min(behaviour.streams, visitor.streamCeiling))
    }
    var push = MockAPNs.Push(
      token: other?.token ?? String(head.target.dropFirst(10)), headers: head.headers, body: other?.payload ?? body,
      connection: visitor.number, time: now, platform: exchange.platform)
    let fault =
      other.map(\.fault) ?? (refusal ?? rules.check(head, body: body, usesCertificate: connection.hasClientCertificate))
    push.reaction = fault.map { .refuse($0) } ?? script?(push) ?? Self.reaction(to: push, by: behaviour)
    let farewell = record(push)
    observer?(push)
    visitor.pushes += 1
    if visitor.pushes == behaviour.goawayEvery {
      visitor.isDismissed = true
      connection.goAway(after: exchange, debugData: farewell)
    }
    guard behaviour.delay > 0 else { return answer(exchange, with: push.reaction, field: other?.field) }
    loop.after(behaviour.delay) { [self, reaction = push.reaction] in
      answer(exchange, with: reaction, field: other?.field)
    }
  }

  private static func reaction(to push: MockAPNs.Push, by behaviour: Behaviour) -> Reaction {
    func happens(_ rate: Double) -> Bool { rate > 0 && Double.random(in: 0..<1) < rate }
    if let reason = behaviour.tokens[push.token.lowercased()] { return .refuse(reason) }
    if happens(behaviour.ignoreRate) { return .ignore }
    if happens(behaviour.resetRate) { return .reset }
    return behaviour.answer.flatMap { happens(behaviour.answerRate) ? .refuse($0) : nil } ?? .accept
  }

  private func record(_ push: MockAPNs.Push) -> Bytes {
    shared.state.withLock { state in
      state.received += 1
      if push.reaction == .accept { state.accepted += 1 }
      if state.pushes.count / 2 >= state.memory { state.pushes.removeFirst(state.memory) }
      state.pushes.append(push)
      return state.farewell
    }
  }

  private func answer(_ exchange: Exchange, with reaction: Reaction, field: String?) {
    let id = exchange.head.headers["apns-id"] ?? [4, 2, 2, 2, 6].map { Bytes.random($0).hex }.joined(separator: "-")
    switch reaction {
    case .accept where exchange.platform == "webpush": exchange.respond(201)
    case .accept where exchange.platform == "fcm":
      exchange.respond(200, body: (["name": "projects/mock/messages/\(id)"] as JSON).bytes)
    case .accept: exchange.respond(200, headers: ["apns-id": id])
    case .refuse(let reason, _) where exchange.platform != "apns":
      let (status, wait) = (Behaviour.statuses[reason] ?? 400, shared.state.withLock { $0.behaviour.retryAfter })
      let body: JSON = exchange.platform == "fcm" ? GoogleRules.error(reason, field: field) : ["reason": reason]
      let headers: Headers? = wait.flatMap { [406, 429, 503].contains(status) ? ["retry-after": "\($0)"] : nil }
      exchange.respond(status, headers: headers ?? [:], body: body.bytes)
    case .refuse(let reason, let since):
      let status = AppleRules.statuses[reason] ?? 400
      let body: JSON = ["reason": reason, "timestamp": status == 410 ? (since ?? clock.now).milliseconds : nil]
      exchange.respond(status, headers: ["apns-id": id], body: body.compacted.bytes)
    case .reset: exchange.abort()
    case .ignore: break
    }
  }

  private func control(_ exchange: Exchange, body: Bytes) {
    do throws(Problem) {
      switch (exchange.head.method, exchange.head.target) {
      case ("GET", "/mock/pushes"):
        let state = shared.state.withLock { $0 }
        let list: JSON = [
          "received": state.received, "accepted": state.accepted, "connections": state.connections,
          "items": Array(state.pushes.suffix(state.memory)),
        ]
        return exchange.respond(200, headers: ["content-type": "application/json"], body: list.bytes)
      case ("GET", let target) where target.hasPrefix("/mock/subscriptions/"):
        let subscription = try? WebPushRules.subscription(String(target.dropFirst(20)), at: exchange.authority)
        return exchange.respond(200, headers: ["content-type": "application/json"], body: subscription.json.bytes)
      case ("DELETE", "/mock/pushes"): shared.state.withLock { ($0.pushes, $0.received, $0.accepted) = ([], 0, 0) }
      case ("PUT", "/mock/behaviour"):
        let behaviour = try Behaviour(Field(JSON(parsing: body)))
        shared.state.withLock { $0.behaviour = behaviour }
        applyBehaviour()
      default:
        throw Problem(status: 404, code: "no_such_route", "Use GET or DELETE /mock/pushes, or PUT /mock/behaviour.")
      }
      exchange.respond(204)
    } catch { exchange.respond(error) }
  }
}

extension Exchange {
  fileprivate var authority: String { head.headers["host"] ?? "" }
  fileprivate var platform: String {
    head.target.hasPrefix("/push/") ? "webpush" : head.target.hasPrefix("/v1/projects/") ? "fcm" : "apns"
  }
}
