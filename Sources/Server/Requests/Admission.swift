import TocsinCryptography
import TocsinFeatureKit
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// Finds who calls, and applies the rate limit and the route's rule.
struct Admission: Sendable {
  let services: Services
  private let keyUses = KeyUses()

  init(services: Services) {
    self.services = services
  }

  /// The request with its caller.
  func admit(_ anonymous: RequestContext, to route: Route) async throws -> RequestContext {
    guard route.access != .probe, route.access != .tracker, route.access != .provider else { return anonymous }
    let request = RequestContext(anonymous, from: try await caller(of: anonymous, on: route))
    try takeTurn(for: request, on: route)
    try route.access.check(request)
    if request.caller.has(.publisher) { request.http.body.trust() }
    return request
  }

  private func takeTurn(for request: RequestContext, on route: Route) throws {
    // The handler takes a publisher's turn, once it knows the priority.
    if route.traits.contains(.publishing), request.caller.has(.publisher) { return }
    // A whole campus can be behind one address, and all of it reads at once.
    if route.isFreeReading, case .anonymous = request.caller { return }
    try request.takeTurn(isUrgent: route.hasOwnAllowance)
  }

  private func caller(of request: RequestContext, on route: Route) async throws -> Caller {
    guard let header = request.http.headers["authorization"] else {
      return try await callerWithCookie(of: request, on: route)
    }
    if let secret = Self.secret(in: header, on: route), let caller = try await holder(of: secret, in: request.database)
    {
      if case .key(let key) = caller { try await noteUse(of: key, in: request, on: route) }
      return caller
    }
    guard route.access != .newcomer else { return .anonymous }
    try request.takeTurn()
    throw Problem(
      status: 401, code: "unauthenticated", "The credential is unknown or was revoked. Send `Authorization: Bearer …`.")
  }

  private func noteUse(of key: APIKey, in request: RequestContext, on route: Route) async throws {
    if let expiry = key.grant.expiresAt, expiry <= request.now {
      try request.takeTurn()
      throw Problem(status: 401, code: "key_expired", "The key expired at \(expiry). An admin can make a new one.")
    }
    guard let record = keyUses.record(key, in: request) else { return }
    // An alert does not wait for a commit that it can do without.
    if !route.isUrgent { await record.value }
  }

  private func callerWithCookie(of request: RequestContext, on route: Route) async throws -> Caller {
    guard route.access != .newcomer, let token = request.cookie(Cookie.session) else { return .anonymous }
    let signIn = try await request.database.read { try $0.sessions.signIn(withToken: token) }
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

  private func holder(of secret: String, in database: AppDatabase) async throws -> Caller? {
    let adminKey = services.secrets.withLock { $0.adminKey }
    if secretsMatch(secret.bytes, adminKey.bytes) { return .key(.firstAdmin) }
    return try await database.read { transaction in
      if secret.hasPrefix(LoginSession.tokenPrefix) {
        return try transaction.sessions.signIn(withToken: secret).map(Caller.person)
      }
      if secret.hasPrefix(APIKey.secretPrefix) {
        return try transaction.keys.find(withSecret: secret).map(Caller.key)
      }
      return try transaction.devices.find(withSecret: secret).map(Caller.device)
    }
  }
}
