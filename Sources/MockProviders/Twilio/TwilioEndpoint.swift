import TocsinFormats
import TocsinNetworking
import TocsinSupport

/// The part of `MockTwilio` that lives on its loop. It takes requests and decides about each order.
final class TwilioEndpoint {
  private static let accountPath = "/\(TwilioRules.version)/Accounts/\(MockTwilio.accountSID)"

  private(set) var server: HTTPServer?
  private let shared: MockTwilio.Shared
  private let callbacks: CallbackSender
  private let clock: any TimeSource
  private let loop: EventLoop

  init(
    _ address: SocketAddress, shared: MockTwilio.Shared, callbacks: CallbackSender, clock: any TimeSource,
    on loop: EventLoop
  ) throws {
    self.shared = shared
    self.callbacks = callbacks
    self.clock = clock
    self.loop = loop
    // The server lets go of the closure when it stops.
    server = try HTTPServer(listeningOn: address, tls: nil, limits: ServerLimits(), on: loop) { [self] exchange in
      exchange.collectBody { [self] body in route(exchange, body: body) }
    }
  }

  private func route(_ exchange: Exchange, body: Bytes) {
    guard TwilioRules.isAuthenticated(exchange.head) else { return refuse(exchange, with: .notAuthenticated) }
    switch exchange.head.path {
    case "\(Self.accountPath)/Messages.json": receive(.text, from: exchange, body: body)
    case "\(Self.accountPath)/Calls.json": receive(.call, from: exchange, body: body)
    case "\(Self.accountPath).json": showAccount(exchange)
    default: refuse(exchange, with: .notFound)
    }
  }

  /// Senders read the account to try their credential.
  private func showAccount(_ exchange: Exchange) {
    guard exchange.head.method == "GET" else { return refuse(exchange, with: .methodNotAllowed) }
    exchange.respond(200, with: ["sid": MockTwilio.accountSID, "status": "active", "type": "Full"])
  }

  private func receive(_ kind: MockTwilio.Order.Kind, from exchange: Exchange, body: Bytes) {
    guard exchange.head.method == "POST" else { return refuse(exchange, with: .methodNotAllowed) }
    let order = decide(MockTwilio.Order(kind, form: TwilioRules.form(exchange.head, body: body), time: clock.now))
    let behaviour = shared.state.withLock { $0.behaviour }
    let observer = shared.state.withLock { $0.observer }
    observer?(order)
    if behaviour.delay > 0 {
      loop.after(behaviour.delay) { [self] in answer(exchange, to: order, behaviour: behaviour) }
    } else {
      answer(exchange, to: order, behaviour: behaviour)
    }
  }

  /// Returns the order with its refusal, if it gets one, and records it.
  private func decide(_ received: MockTwilio.Order) -> MockTwilio.Order {
    let fault = TwilioRules.fault(in: received)
    return shared.state.withLock { state in
      var order = received
      order.refusal = fault ?? state.behaviour.refusal(of: order)
      switch order.kind {
      case .text:
        if fault == nil, state.optedOut.contains(order.to) { order.refusal = .optedOut }
        state.texts.add(order, isAccepted: order.refusal == nil)
      case .call:
        if order.refusal == nil, state.behaviour.callee == nil { state.ringing[order.to] = order }
        state.calls.add(order, isAccepted: order.refusal == nil)
      }
      return order
    }
  }

  private func answer(_ exchange: Exchange, to order: MockTwilio.Order, behaviour: MockTwilio.Behaviour) {
    if let refusal = order.refusal { return refuse(exchange, with: refusal) }
    var resource: JSON = [
      "sid": order.sid, "account_sid": MockTwilio.accountSID, "to": order.to, "from": order.from, "status": "queued",
    ]
    // Twilio writes this number as text.
    resource["num_segments"] = order.segments.map { String($0).json }
    exchange.respond(201, with: resource)

    if order.kind == .text {
      callbacks.later { await $0.report(behaviour.report, on: order) }
    } else if let callee = behaviour.callee {
      callbacks.later { await $0.play(order, as: callee) }
    }
  }

  private func refuse(_ exchange: Exchange, with refusal: MockTwilio.Refusal) {
    exchange.respond(refusal.status, with: refusal.document)
  }
}
