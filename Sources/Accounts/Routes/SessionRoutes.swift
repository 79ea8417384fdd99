import API
import Alerts
import People
import TocsinCryptography
import TocsinFormats
import TocsinNetworking
import TocsinSupport

extension AccountRoutes {
  var sessionRoutes: [Route] {
    [
      Route("GET", "/v1/sign-in", .newcomer) { _ in
        Response(json: [
          "sign_up": settings.isOpen, "terms_url": settings.terms?.url, "terms_version": settings.terms?.version,
          "password_reset": settings.mail != nil, "providers": settings.issuers.map(\.name),
        ])
      },
      Route("POST", "/v1/sessions", .newcomer, handler: signIn),
      Route("GET", "/v1/sessions", .person) { call in
        let own = try call.signIn()
        return Response(items: try await call.keeper.read { try $0.sessions(of: own.person.id, current: own.session) })
      },
      Route("DELETE", "/v1/sessions/{id}", .person) { call in
        let own = try call.signIn()
        let id = call.parameters["id"] == "current" ? own.session : try call.id(.session)
        try await call.keeper.write { try $0.endSession(id, of: own.person.id) }
        return Response(
          204, headers: id == own.session ? ["set-cookie": call.cookie(Cookie.session, "", seconds: 0)] : [:])
      },
      Route("PUT", "/v1/password", .person) { call in
        let (body, own) = try await (call.body().only(["current_password", "password"]), call.signIn())
        try await confirm(body.required("current_password"), of: own.person, in: call)
        let hash = try await Self.hash(body.required("password"))
        try await call.keeper.write { books in
          try books.checkPasswordUnchanged(since: own.person)
          try books.setPassword(hash: hash, of: own.person.id, keeping: own.session)
        }
        return .noContent
      },
    ]
  }

  @Sendable private func signIn(_ call: Call) async throws -> Response {
    try call.throttle.take(.signIn, from: call.address)
    let body = try await call.body()
    let wantsCookie = try body["cookie"]?.bool() ?? false
    if wantsCookie { try call.checkSameSite() }
    let identify = body["provider"] == nil ? try await byPassword(body, in: call) : try await byToken(body, in: call)
    let (person, token, expiry) = try await open(for: identify, in: call)
    var response = Response(201, json: ["token": wantsCookie ? nil : token, "expires_at": expiry, "person": person])
    if wantsCookie {
      response.headers.add("set-cookie", call.cookie(Cookie.session, token, seconds: settings.sessionSeconds))
    }
    return response
  }

  typealias Identify = @Sendable (Books) throws -> Person

  func open(for identify: @escaping Identify, in call: Call) async throws -> (
    person: JSON, token: String, expiry: Instant
  ) {
    try await call.keeper.write { books in
      let person = try identify(books)
      let (token, expiry) = try books.openSession(
        for: person.id, agent: call.request.headers["user-agent"], lasting: settings.sessionSeconds)
      return (try books.view(of: person), token, expiry)
    }
  }

  private func byPassword(_ body: Field, in call: Call) async throws -> Identify {
    try body.only(["email", "username", "password", "cookie"])
    let name = try (body["username"] ?? body.required("email")).string(limit: 254).trimmed.lowercased()
    let password = try body.required("password").string(limit: 1024, mayBeEmpty: true)
    // One address is stopped long before it could lock the owner out everywhere.
    let counters: [(Throttle.Kind, String)] = [(.guess, "\(name) \(call.address.subscriber)"), (.account, name)]
    for (kind, key) in counters { try call.throttle.take(kind, for: key, from: call.address) }
    let refusal = Problem(status: 401, code: "wrong_credentials", "The name or the password is wrong.")
    let known = try await call.keeper.read { try $0.people(where: "email = \(name) OR username = \(name)").first }
    let identify: Identify
    if try await Self.matches(password, hash: known?.passwordHash), let known {
      identify = { books in
        // The password may have been reset meanwhile.
        guard let person = try books.personWithSamePassword(as: known) else { throw refusal }
        return person
      }
    } else if let directory = settings.directory,
      let voucher = try await blocking({ try directory.authenticate(name, password: password) })
    {
      identify = { try $0.person(vouchedFor: voucher) }
    } else {
      throw refusal
    }
    for (kind, key) in counters { call.throttle.giveBack(kind, for: key) }
    return identify
  }

  /// For an app that has signed in with the provider's own library.
  private func byToken(_ body: Field, in call: Call) async throws -> Identify {
    try body.only(["provider", "id_token", "nonce", "name", "cookie"])
    let (provider, token) = try (body.required("provider"), body.required("id_token").string(limit: 16384))
    guard let issuer = settings.issuers.first(where: { $0.name == provider.json.string }) else {
      throw provider.refusal("names no provider.")
    }
    var voucher = try await issuer.verify(token, nonce: body["nonce"]?.string(limit: 500), at: call.now)
    voucher.name = try voucher.name ?? body["name"]?.string(limit: 200)
    return { [voucher] books in
      // Without the signature, which can be written in more than one way.
      guard try books.keepTicket(token.split(separator: ".").prefix(2).joined(), .idToken, for: nil) else {
        throw Problem(status: 401, code: "bad_id_token", "The ID token has been used. Get a new one.")
      }
      return try books.person(vouchedFor: voucher)
    }
  }

  /// The browser's way through OpenID Connect.
  var issuerRoutes: [Route] {
    let start = Route("GET", "/auth/{provider}", .newcomer) { call in
      let (issuer, seed) = (try issuer(of: call), Bytes.random(24).hex)
      let url = try await issuer.authorizationURL(
        seed: seed, redirect: Self.callback(of: issuer, in: call), at: call.now)
      return Response(
        303,
        headers: ["location": url, "set-cookie": call.cookie(Cookie.signIn, seed, seconds: 600, isCrossSite: true)])
    }
    return [start] + ["GET", "POST"].map { Route($0, "/auth/{provider}/callback", .newcomer, handler: finish) }
  }

  private func issuer(of call: Call) throws(Problem) -> Issuer {
    guard let issuer = settings.issuers.first(where: { $0.name == call.parameters["provider"] }) else {
      throw .notFound("provider")
    }
    return issuer
  }

  private static func callback(of issuer: Issuer, in call: Call) -> String {
    "\(call.venue.url)/auth/\(percentEncoded(issuer.name))/callback"
  }

  @Sendable private func finish(_ call: Call) async throws -> Response {
    try call.throttle.take(.signIn, from: call.address)
    let (issuer, answer) = (
      try issuer(of: call), call.request.method == "POST" ? try await call.form() : try call.request.query()
    )
    guard let seed = call.cookie(Cookie.signIn), answer["state"]?.json.string == Issuer.derive("state", from: seed),
      let code = answer["code"]?.json.string
    else {
      throw Problem.invalid(
        "The sign-in was refused, or did not start in this browser. Start again.", code: "bad_state")
    }
    let voucher = try await issuer.redeem(
      code: code, seed: seed, redirect: Self.callback(of: issuer, in: call), at: call.now)
    let token = try await open(for: { try $0.person(vouchedFor: voucher) }, in: call).token
    return Response(
      303,
      headers: [
        "location": call.venue.url + "/console",
        "set-cookie": call.cookie(Cookie.session, token, seconds: settings.sessionSeconds),
        "set-cookie": call.cookie(Cookie.signIn, "", seconds: 0),
      ])
  }
}
