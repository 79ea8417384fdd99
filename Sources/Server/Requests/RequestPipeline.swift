import TocsinDatabase
import TocsinFeatureKit
import TocsinFormats
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// What every request goes through: routing, admission, the handler or a shared answer, and errors as problems.
final class RequestPipeline: Sendable {
  /// A route with the name that metrics and the log know it by. The log never gets the target, whose query can hold a
  /// secret or a position.
  final class Destination: Sendable {
    let route: Route
    let name: String

    init(_ route: Route) {
      self.route = route
      name = "\(route.method) \(route.path)"
    }
  }

  typealias Match = Router<Destination>.Match

  private static let sharedPool = Result { try TaskPool(name: "requests", threads: coreCount, priority: .ordinary) }

  /// Where the requests run that are not urgent.
  let ordinaryTasks: TaskPool
  private let services: Services
  private let context: ServerContext
  /// The same context, whose reads are urgent.
  private let urgentContext: ServerContext
  private let router: Router<Destination>
  private let admission: Admission
  private let sharedAnswers: SharedAnswers

  init(_ services: Services, context: ServerContext, routes: [Route]) throws {
    var router = Router<Destination>()
    for route in routes { router.add(route.method, route.path, Destination(route)) }
    self.router = router
    self.services = services
    self.context = context
    urgentContext = context.urgent
    ordinaryTasks = try Self.sharedPool.get()
    admission = Admission(services: services)
    sharedAnswers = SharedAnswers(
      clock: services.clock, changes: context.database.installation.publicChanges, executor: ordinaryTasks)
  }

  func match(_ head: RequestHead) -> Match {
    router.match(head.method, head.path)
  }

  /// The shared answer, if nothing has to be read or checked before it is given.
  func readyResponse(to head: RequestHead, at destination: Destination) -> Response? {
    guard let sharing = destination.route.sharing, !Self.needsAdmission(head, to: destination.route),
      let key = sharing.key(of: head), let response = sharedAnswers.ready(key)?.response(to: head)
    else { return nil }
    record(response, of: destination.name, seconds: 0)
    return response
  }

  func respond(to http: Request, matching match: Match) async -> Response {
    let start = services.clock.uptime
    var response: Response
    var routeName = "unmatched"
    switch match {
    case .nothing:
      response = Response(Problem(status: 404, code: "no_such_route", "There is no such route. See /reference."))
    case .wrongMethod(let allowed):
      response = answerToPreflight(http.head) ?? Self.refusalOfMethod(allowed: allowed)
    case .found(let destination, let parameters):
      routeName = destination.name
      do {
        response = try await handle(http, on: destination.route, parameters: parameters)
      } catch {
        response = Response(problem(for: error, on: routeName))
      }
      services.configuration.ownSites.share(&response, of: destination.route, with: http.head)
    }
    record(response, of: routeName, seconds: services.clock.uptime - start)
    return response.withUsualHeaders
  }

  private func answerToPreflight(_ head: RequestHead) -> Response? {
    guard let method = OwnSites.methodAskedFor(by: head), case .found(let wanted, _) = router.match(method, head.path)
    else { return nil }
    return services.configuration.ownSites.answer(preflight: head, for: wanted.route)
  }

  private static func refusalOfMethod(allowed: [String]) -> Response {
    let list = allowed.joined(separator: ", ")
    var response = Response(Problem(status: 405, code: "wrong_method", "This route takes \(list)."))
    response.headers.add("allow", list)
    return response
  }

  private func handle(_ http: Request, on route: Route, parameters: [String: String]) async throws -> Response {
    let server = route.isUrgent ? urgentContext : context
    let address = clientAddress(of: http)
    @Sendable func anonymous() -> RequestContext {
      RequestContext(http, parameters: parameters, server: server, address: address)
    }
    guard let sharing = route.sharing, let key = sharing.key(of: http.head) else {
      return try await route.handler(admission.admit(anonymous(), to: route))
    }

    var admitted: RequestContext?
    if Self.needsAdmission(http.head, to: route) { admitted = try await admission.admit(anonymous(), to: route) }
    let hasCredential = admitted != nil || http.headers["cookie"] != nil
    do {
      let answer = try await sharedAnswers.answer(key, of: route, sharing, to: anonymous)
      if answer.isPublic || !hasCredential { return answer.response(to: http.head) }
    } catch is Problem where hasCredential {
      // What is not public may still be for this caller.
    }
    if let admitted { return try await route.handler(admitted) }
    return try await route.handler(admission.admit(anonymous(), to: route))
  }

  /// A route that anyone may call still refuses a wrong credential.
  private static func needsAdmission(_ head: RequestHead, to route: Route) -> Bool {
    route.access == .anyone && head.headers["authorization"] != nil
  }

  private func record(_ response: Response, of routeName: String, seconds: Double) {
    services.requests.add(route: routeName, status: response.status, seconds: seconds)
    services.log.debug("Request", ["route": routeName, "status": response.status, "ms": Int(seconds * 1000)])
  }

  /// The last address in `X-Forwarded-For` that is no trusted proxy's. Whatever stands before it, the client wrote.
  private func clientAddress(of http: Request) -> IPAddress {
    let proxies = services.configuration.network.trustedProxies
    var hops = http.headers.all("x-forwarded-for").flatMap { $0.split(separator: ",") }
    var address = http.peer
    while proxies.contains(where: { $0.contains(address) }) {
      guard let text = hops.popLast()?.trimmed, let hop = IPAddress(text) ?? SocketAddress(text)?.ip else { break }
      address = hop
    }
    return address
  }

  private func problem(for error: any Error, on route: String) -> Problem {
    switch error {
    case let problem as Problem:
      return problem
    case DatabaseError.unavailable(let reason), DatabaseError.contended(let reason):
      services.log.warning("The store is unavailable", ["route": route, "reason": reason])
      return Problem(
        status: 503, code: "store_unavailable", "The store is down or full. Try again shortly.", retryAfter: 2)
    default:
      services.log.error("A request failed", ["route": route, "reason": "\(error)"])
      return Problem(status: 500, code: "internal_error", "Something went wrong. The server's log says what.")
    }
  }
}
