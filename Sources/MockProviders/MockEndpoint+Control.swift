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
      askCompanion(exchange, body: body)
    }
  }

  private func askCompanion(_ exchange: Exchange, body: Bytes) {
    let method = exchange.head.method
    let companions = shared.state.withLock { $0.companions }
    guard let path = exchange.head.path.trimmingPrefix("/mock/").cut(at: "/"),
      let companion = companions.first(where: { $0.name == path.before })
    else {
      return exchange.respond(.noSuchRoute(use: "GET or DELETE /mock/pushes, or PUT /mock/behaviour"))
    }
    let waiting = LoopBound(exchange, on: loop)
    Task {
      do throws(Problem) {
        if let answer = try await companion.control(method, path.after, body: body) {
          waiting.execute { $0.respond(200, with: answer) }
        } else {
          waiting.execute { $0.respond(204) }
        }
      } catch {
        waiting.execute { $0.respond(error) }
      }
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
    exchange.respond(200, with: list)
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
    exchange.respond(200, with: subscription ?? .null)
  }
}
