import API
import Alerts
import People
import TocsinCryptography
import TocsinDatabase
import TocsinFormats
import TocsinNetworking
import TocsinSupport

/// What every request goes through: routing, the credential, the rate limit, the route's rule, and errors as problems.
struct Front: Sendable {
  private let node: Node
  private let venue: Venue
  private var router = Router<Route>()

  init(_ node: Node, routes: [Route]) {
    let (configuration, throttle) = (node.configuration, Throttle(node.configuration.rates, clock: node.clock))
    (self.node, venue) = (
      node, Venue(keeper: node.keeper, throttle: throttle, url: configuration.url, bodyLimit: configuration.bodyBytes)
    )
    for route in routes { router.add(route.method, route.path, route) }
  }

  @Sendable func respond(to request: Request) async -> Response {
    let start = node.clock.uptime
    var (response, name) = (Response(), "unmatched")
    switch router.match(request.method, request.path) {
    case .nothing:
      response = Response(Problem(status: 404, code: "no_such_route", "There is no such route. See /openapi.json."))
    case .wrongMethod(let allowed):
      let list = allowed.joined(separator: ", ")
      response = Response(Problem(status: 405, code: "wrong_method", "This route takes \(list)."))
      response.headers.add("allow", list)
    case .found(let route, let parameters):
      name = "\(route.method) \(route.path)"
      do { response = try await handle(request, on: route, parameters: parameters) } catch {
        response = Response(problem(for: error, on: name))
      }
    }
    if response.headers["cache-control"] == nil { response.headers.add("cache-control", "no-store") }
    response.headers.add("x-content-type-options", "nosniff")
    let seconds = node.clock.uptime - start
    node.requests.add(route: name, status: response.status, seconds: seconds)
    // The route's pattern and not the target, whose query can hold a secret or a position.
    node.log.debug("Request", ["route": name, "status": response.status, "ms": Int(seconds * 1000)])
    return response
  }

  private func handle(_ request: Request, on route: Route, parameters: [String: String]) async throws -> Response {
    var call = Call(
      request, parameters: parameters, venue: venue, address: address(of: request), now: node.clock.now)
    guard route.access != .probe, route.access != .tracker else { return try await route.handler(call) }
    if let header = request.headers["authorization"] {
      if let caller = try await identify(
        Self.bearer(header, on: route), urgency: route.isPublishing ? .urgent : .normal)
      {
        call.caller = caller
      } else if route.access != .newcomer {
        try call.takeTurn()
        throw Problem(
          status: 401, code: "unauthenticated",
          "The credential is unknown or was revoked. Send `Authorization: Bearer …`.")
      }
    }
    if request.headers["authorization"] == nil, route.access != .newcomer, let token = call.cookie(Cookie.session),
      let signIn = try await node.keeper.read(
        route.isPublishing ? .urgent : .normal, { try $0.signIn(withToken: token) })
    {
      if route.method != "GET" { try call.checkSameSite() }
      call.caller = .person(signIn)
    }
    if !route.isPublishing || !call.caller.has(.publisher) { try call.takeTurn(isUrgent: route.isCallForHelp) }
    try route.access.check(call)
    if call.caller.has(.publisher) { request.body.trust() }
    return try await route.handler(call)
  }

  /// gorush's clients can often send only Basic. No other route takes it, since browsers repeat it unasked.
  private static func bearer(_ header: String, on route: Route) -> String {
    guard route.path == "/api/push", let (scheme, rest) = header.cut(at: " "), scheme.lowercased() == "basic",
      let password = Bytes(base64: rest.trimmed)?.text.cut(at: ":")?.after
    else { return header }
    return "Bearer \(password)"
  }

  private func identify(_ header: String, urgency: Urgency) async throws -> Caller? {
    guard let (scheme, rest) = header.cut(at: " "), scheme.lowercased() == "bearer" else { return nil }
    let secret = rest.trimmed
    if secretsMatch(secret.bytes, node.secrets.withLock { $0.adminKey }.bytes) { return .key(.first) }
    return try await node.keeper.read(urgency) { books in
      if secret.hasPrefix(SignIn.prefix) { return try books.signIn(withToken: secret).map(Caller.person) }
      return try secret.hasPrefix(APIKey.prefix)
        ? books.key(withSecret: secret).map(Caller.key) : books.device(withSecret: secret).map(Caller.device)
    }
  }

  /// The last address in `X-Forwarded-For` that is no trusted proxy's. Whatever stands before it, the client wrote.
  private func address(of request: Request) -> IPAddress {
    var (address, hops) = (request.peer, request.headers.all("x-forwarded-for").flatMap { $0.split(separator: ",") })
    while node.configuration.trustedProxies.contains(where: { $0.contains(address) }),
      let text = hops.popLast()?.trimmed,
      let hop = IPAddress(text) ?? SocketAddress(text)?.ip
    {
      address = hop
    }
    return address
  }

  private func problem(for error: any Error, on route: String) -> Problem {
    switch error {
    case let problem as Problem: return problem
    case DatabaseError.unavailable(let reason), DatabaseError.contended(let reason):
      node.log.warning("The store is unavailable", ["route": route, "reason": reason])
      return Problem(
        status: 503, code: "store_unavailable", "The store is down or full. Try again shortly.", retryAfter: 2)
    default:
      node.log.error("A request failed", ["route": route, "reason": "\(error)"])
      return Problem(status: 500, code: "internal_error", "Something went wrong. The server's log says what.")
    }
  }
}
