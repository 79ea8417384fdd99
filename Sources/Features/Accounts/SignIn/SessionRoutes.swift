import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// Signing in and out, and changing one's password.
struct SessionRoutes: Sendable {
  let settings: AccountSettings

  var all: [Route] {
    [
      Route("GET", "/v1/sign-in", .newcomer, sharing: Sharing(.fixed), handler: options),
      Route("POST", "/v1/sessions", .newcomer, traits: [.signIn], handler: signIn),
      Route("GET", "/v1/sessions", .person, handler: list),
      Route("DELETE", "/v1/sessions/{id}", .person, handler: end),
      Route("PUT", "/v1/password", .person, handler: changePassword),
    ]
  }

  private func options(_ request: RequestContext) async throws -> Response {
    let options = SignInOptions(
      signUp: settings.isOpen, termsURL: settings.terms?.url, termsVersion: settings.terms?.version,
      passwordReset: request.installation.canMail, providers: settings.issuers.map(\.name))
    return try request.answer(options)
  }

  private func signIn(_ request: RequestContext) async throws -> Response {
    try request.throttle.take(.signIn, from: request.address)
    let body = try await request.body()
    let wantsCookie = try body["cookie"]?.bool() ?? false
    if wantsCookie { try request.checkSameSite() }
    let proof =
      if body["provider"] == nil {
        try await checkPassword(in: body, for: request)
      } else {
        try await checkIDToken(in: body, at: request.now)
      }
    // Only failures count against an address, behind which a whole campus may be signing in.
    request.throttle.giveBack(.signIn, for: request.address.subscriber.description)
    let session = try await NewSession.open(with: proof, lasting: settings.sessionLifetime, for: request)
    let answer = NewSessionAnswer(
      token: wantsCookie ? nil : session.token, expiresAt: session.expiresAt, person: session.person)
    var response = try request.answer(answer, status: 201)
    if wantsCookie { response.headers.add("set-cookie", session.cookie) }
    return response
  }

  private func checkPassword(in body: Field, for request: RequestContext) async throws -> SignInProof {
    try body.only(["email", "username", "password", "cookie"])
    let name = try (body["username"] ?? body.required("email")).string(limit: 254).trimmed.lowercased()
    let password = try body.required("password").string(limit: Passwords.lengthLimit, mayBeEmpty: true)

    // One address is stopped long before it could lock the owner out everywhere.
    let nameFromHere = "\(name) \(request.address.subscriber)"
    try request.throttle.take(.guesses, for: nameFromHere, from: request.address)
    try request.throttle.take(.guessesFromAnywhere, for: name, from: request.address)
    guard let proof = try await proof(for: name, password: password, in: request) else {
      throw Problem.wrongCredentials
    }
    request.throttle.giveBack(.guesses, for: nameFromHere)
    request.throttle.giveBack(.guessesFromAnywhere, for: name)
    return proof
  }

  /// Tries Tocsin's own accounts, and then the directory.
  private func proof(for name: String, password: String, in request: RequestContext) async throws -> SignInProof? {
    let known = try await request.database.read { try $0.people.find(signInName: name) }
    if try await request.passwords.matches(password, hash: known?.passwordHash), let known {
      return .password(of: known)
    }
    guard let directory = settings.directory else { return nil }
    let identity = try await blocking { try directory.authenticate(name, password: password) }
    return identity.map(SignInProof.external)
  }

  /// For an app that has signed in with the provider's own library.
  private func checkIDToken(in body: Field, at now: Instant) async throws -> SignInProof {
    try body.only(["provider", "id_token", "nonce", "name", "cookie"])
    let provider = try body.required("provider")
    let token = try body.required("id_token").string(limit: 16384)
    guard let issuer = settings.issuer(named: provider.json.string) else {
      throw provider.refusal("names no provider.")
    }
    var identity = try await issuer.verify(token, nonce: body["nonce"]?.string(limit: 500), at: now)
    identity.name = try identity.name ?? body["name"]?.string(limit: 200)
    return .idToken(token, identity)
  }

  private func list(_ request: RequestContext) async throws -> Response {
    let own = try request.signIn()
    let sessions = try await request.database.read { try $0.sessions.all(of: own.person.id) }
    return try request.answer(items: sessions.map { SessionAnswer($0, isCurrent: $0.id == own.session) })
  }

  private func end(_ request: RequestContext) async throws -> Response {
    let own = try request.signIn()
    let id = request.parameters["id"] == "current" ? own.session : try request.id(of: LoginSession.self)
    try await request.database.write { try $0.sessions.end(id, of: own.person.id) }
    var response = Response.noContent
    if id == own.session { response.headers.add("set-cookie", request.cookie(Cookie.session, "", seconds: 0)) }
    return response
  }

  private func changePassword(_ request: RequestContext) async throws -> Response {
    let body = try await request.body().only(["current_password", "password"])
    let own = try request.signIn()
    try await request.passwords.confirm(body.required("current_password"), of: own.person)
    let hash = try await request.passwords.hash(body.required("password"))
    try await request.database.write { transaction in
      try transaction.people.checkPasswordUnchanged(since: own.person)
      try transaction.people.setPassword(hash: hash, of: own.person.id, keeping: own.session)
    }
    return .noContent
  }
}
