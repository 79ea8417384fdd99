import TocsinCryptography
import TocsinDatabase
import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// What every request goes through: routing, the credential, the rate limit, the route's rule, and errors as problems.
struct RequestPipeline: Sendable {
  private let services: Services
  private let context: ServerContext
  private var router = Router<Route>()

  init(_ services: Services, context: ServerContext, routes: [Route]) {
    self.services = services
    self.context = context
    for route in routes { router.add(route.method, route.path, route) }
  }

  @Sendable func respond(to http: Request) async -> Response {
    let start = services.clock.uptime
    var response: Response
    var routeName = "unmatched"
    switch router.match(http.method, http.path) {
    case .nothing:
      response = Response(Problem(status: 404, code: "no_such_route", "There is no such route. See /openapi.json."))
    case .wrongMethod(let allowed):
      let list = allowed.joined(separator: ", ")
      response = Response(Problem(status: 405, code: "wrong_method", "This route takes \(list)."))
      response.headers.add("allow", list)
    case .found(let route, let parameters):
      routeName = "\(route.method) \(route.path)"
      let request = RequestContext(http, parameters: parameters, server: context, address: clientAddress(of: http))
      do {
        response = try await route.handler(admit(request, to: route))
      } catch {
        response = Response(problem(for: error, on: routeName))
      }
    }
    if response.headers["cache-control"] == nil { response.headers.add("cache-control", "no-store") }
    response.headers.add("x-content-type-options", "nosniff")

    let seconds = services.clock.uptime - start
    services.requests.add(route: routeName, status: response.status, seconds: seconds)
    // The log gets the route's pattern and not the target, whose query can hold a secret or a position.
    services.log.debug("Request", ["route": routeName, "status": response.status, "ms": Int(seconds * 1000)])
    return response
  }

  /// The request with its caller, once it has passed the rate limit and the route's rule.
  private func admit(_ anonymous: RequestContext, to route: Route) async throws -> RequestContext {
    guard route.access != .probe, route.access != .tracker else { return anonymous }
    var request = anonymous
    request.caller = try await caller(of: anonymous, on: route)
    let isPublisher = request.caller.has(.publisher)
    let takesItsOwnTurn = route.traits.contains(.publishing) && isPublisher
    if !takesItsOwnTurn { try request.takeTurn(isUrgent: route.traits.contains(.callForHelp)) }
    try route.access.check(request)
    if isPublisher { request.http.body.trust() }
    return request
  }

  private func caller(of request: RequestContext, on route: Route) async throws -> Caller {
    let urgency: Urgency = route.traits.contains(.publishing) ? .urgent : .normal
    guard let header = request.http.headers["authorization"] else {
      return try await callerWithCookie(of: request, on: route, urgency: urgency)
    }
    if let secret = Self.secret(in: header, on: route), let caller = try await holder(of: secret, urgency: urgency) {
      return caller
    }
    guard route.access != .newcomer else { return .anonymous }
    try request.takeTurn()
    throw Problem(
      status: 401, code: "unauthenticated", "The credential is unknown or was revoked. Send `Authorization: Bearer …`.")
  }

  private func callerWithCookie(of request: RequestContext, on route: Route, urgency: Urgency) async throws -> Caller {
    guard route.access != .newcomer, let token = request.cookie(Cookie.session) else { return .anonymous }
    let signIn = try await services.database.read(urgency) { try $0.sessions.signIn(withToken: token) }
    guard let signIn else { return .anonymous }
    if route.method != "GET" { try request.checkSameSite() }
    return .person(signIn)
  }

  private static func secret(in header: String, on route: Route) -> String? {
    guard let (scheme, rest) = header.cut(at: " ") else { return nil }
    switch scheme.lowercased() {
    case "bearer":
      return rest.trimmed
    case "basic" where route.traits.contains(.basicPassword):
      return Bytes(base64: rest.trimmed)?.text.cut(at: ":")?.after.trimmed
    default:
      return nil
    }
  }

  private func holder(of secret: String, urgency: Urgency) async throws -> Caller? {
    let adminKey = services.secrets.withLock { $0.adminKey }
    if secretsMatch(secret.bytes, adminKey.bytes) { return .key(.firstAdmin) }
    return try await services.database.read(urgency) { transaction in
      if secret.hasPrefix(LoginSession.tokenPrefix) {
        return try transaction.sessions.signIn(withToken: secret).map(Caller.person)
      }
      if secret.hasPrefix(APIKey.secretPrefix) {
        return try transaction.keys.find(withSecret: secret).map(Caller.key)
      }
      return try transaction.devices.find(withSecret: secret).map(Caller.device)
    }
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
