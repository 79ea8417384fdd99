import TocsinFormats
import TocsinNetworking
import TocsinSupport

extension MockEndpoint {
  private static let subscriptionsPath = "/mock/subscriptions/"

  /// Serves the routes under `/mock/`, by which another process steers the mock and reads what it received.
  func serveControlRoute(_ exchange: Exchange, body: Bytes) {
    switch (exchange.head.method, exchange.head.target) {
    case ("GET", "/mock/pushes"):
      listPushes(exchange)
    case ("DELETE", "/mock/pushes"):
      forgetPushes(exchange)
    case ("PUT", "/mock/behaviour"):
      replaceBehaviour(exchange, body: body)
    case ("GET", let target) where target.hasPrefix(Self.subscriptionsPath):
      showSubscription(exchange, browser: String(target.dropFirst(Self.subscriptionsPath.count)))
    default:
      exchange.respond(
        Problem(status: 404, code: "no_such_route", "Use GET or DELETE /mock/pushes, or PUT /mock/behaviour."))
    }
  }

  private func listPushes(_ exchange: Exchange) {
    let state = shared.state.withLock { $0 }
    let list: JSON = [
      "received": state.received,
      "accepted": state.accepted,
      "connections": state.connections,
      "items": Array(state.pushes.suffix(state.memory)),
    ]
    respond(to: exchange, with: list)
  }

  private func forgetPushes(_ exchange: Exchange) {
    shared.state.withLock { state in
      state.pushes = []
      state.received = 0
      state.accepted = 0
    }
    exchange.respond(204)
  }

  private func replaceBehaviour(_ exchange: Exchange, body: Bytes) {
    do throws(Problem) {
      let behaviour = try Behaviour(Field(JSON(parsing: body)))
      shared.state.withLock { $0.behaviour = behaviour }
      applyBehaviour()
      exchange.respond(204)
    } catch {
      exchange.respond(error)
    }
  }

  private func showSubscription(_ exchange: Exchange, browser name: String) {
    let subscription = try? WebPushRules.subscription(name, at: exchange.authority)
    respond(to: exchange, with: subscription ?? .null)
  }

  private func respond(to exchange: Exchange, with document: JSON) {
    exchange.respond(200, headers: ["content-type": "application/json"], body: document.bytes)
  }
}
