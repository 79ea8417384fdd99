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
      Route("DELETE", "/v1/people/{id}/sessions", .role(.admin), handler: endAll),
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
    let code = try body["code"].read(SecondFactorCode.init)
    let proof = try await proof(in: body, for: request)
    let result = try await NewSession.open(with: proof, code: code, lasting: settings.sessionLifetime, for: request)
    guard case .opened(let session) = result else { throw Problem.wrongCode(status: 401) }
    // Only failures count against an address, behind which a whole campus may be signing in.
    request.throttle.giveBack(.signIn, for: request.address.subscriber.description)
    let answer = NewSessionAnswer(
      token: wantsCookie ? nil : session.token, expiresAt: session.expiresAt, person: session.person)
    var response = try request.answer(answer, status: 201)
    if wantsCookie { response.headers.add("set-cookie", session.cookie) }
    return response
  }

  private func proof(in body: Field, for request: RequestContext) async throws -> SignInProof {
    if body["provider"] != nil { return try await checkIDToken(in: body, for: request) }
    if body["code"] != nil, ["email", "username", "password"].allSatisfy({ body[$0] == nil }) {
      try body.only(["code", "cookie"])
      try request.checkSameSite()
      guard let ticket = request.cookie(Cookie.secondStep) else { throw SignInProof.tooLate }
      return .secondStep(ticket: ticket)
    }
    return try await checkPassword(in: body, for: request)
  }

  private func checkPassword(in body: Field, for request: RequestContext) async throws -> SignInProof {
    try body.only(["email", "username", "password", "code", "cookie"])
    let name = try (body["username"] ?? body.required("email")).string(limit: 254).trimmed.lowercased()
    let password = try body.required("password").string(limit: Passwords.lengthLimit, mayBeEmpty: true)

    // One address is stopped long before it could lock the owner out everywhere.
    let nameFromHere = "\(name) \(request.address.subscriber)"
    try request.throttle.take(.guesses, for: nameFromHere, from: request.address)
    try request.throttle.take(.guessesFromAnywhere, for: name, from: request.address)
    let known = try await request.database.read { try $0.people.find(signInName: name) }
    guard let proof = try await proof(for: name, known: known, password: password, in: request) else {
      try await recordRefusal(known == nil ? .unknownName : .wrongPassword, of: known, for: request)
      throw Problem.wrongCredentials
    }
    request.throttle.giveBack(.guesses, for: nameFromHere)
    request.throttle.giveBack(.guessesFromAnywhere, for: name)
    return proof
  }

  /// Tries Tocsin's own accounts, and then the directory.
  private func proof(for name: String, known: Person?, password: String, in request: RequestContext) async throws
    -> SignInProof?
  {
    if try await request.passwords.matches(password, hash: known?.passwordHash), let known {
      return .password(of: known, isCommon: CommonPasswords.contains(password))
    }
    guard let directory = settings.directory else { return nil }
    let identity = try await blocking { try directory.authenticate(name, password: password) }
    return identity.map(SignInProof.directory)
  }

  private func recordRefusal(_ reason: AccountLog.Refusal, of person: Person?, for request: RequestContext) async throws
  {
    try await request.database.write { try request.accountLog(in: $0).recordRefusal(reason, of: person) }
  }

  /// For an app that has signed in with the provider's own library.
  private func checkIDToken(in body: Field, for request: RequestContext) async throws -> SignInProof {
    try body.only(["provider", "id_token", "nonce", "name", "code", "cookie"])
    let provider = try body.required("provider")
    let token = try body.required("id_token").string(limit: 16384)
    guard let issuer = settings.issuer(named: provider.json.string) else {
      throw provider.refusal("names no provider.")
    }
    var identity: ExternalIdentity
    do {
      identity = try await issuer.verify(token, nonce: body["nonce"]?.string(limit: 500), at: request.now)
    } catch let refusal as Problem where refusal.status == 401 {
      try await recordRefusal(.badIDToken, of: nil, for: request)
      throw refusal
    }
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

  /// For an account that someone else has got into.
  private func endAll(_ request: RequestContext) async throws -> Response {
    let id = try request.personID()
    try await request.database.write(.urgent) { transaction in
      let person = try transaction.people.lock(id)
      guard !person.isDependant else { throw Problem.notFound("person") }
      try transaction.sessions.endAll(of: id)
      try request.accountLog(in: transaction).record(.sessionsEnded, of: person, by: request.principal)
    }
    return .noContent
  }

  private func changePassword(_ request: RequestContext) async throws -> Response {
    let body = try await request.body().only(["current_password", "password"])
    let own = try request.signIn()
    try await request.passwords.confirm(body.required("current_password"), of: own.person)
    let password = try await request.passwords.hash(body.required("password"))
    try await request.database.write { transaction in
      try transaction.people.checkPasswordUnchanged(since: own.person)
      try transaction.people.set(password, of: own.person.id, keeping: own.session)
      try request.accountLog(in: transaction).record(.passwordChanged, of: own.person)
    }
    return .noContent
  }
}
