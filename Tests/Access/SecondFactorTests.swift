@testable import TocsinAccounts

/// An authenticator app, with Python's own HMAC and base32.
struct Authenticator {
  let site: Site
  let uri: String
  private(set) var recoveryCodes: [String] = []

  /// Sets the factor up in a person's session. It uses the code of the step before.
  init(for user: User, at site: Site, hasPassword: Bool = true) async throws {
    self.site = site
    let proof = hasPassword ? "{current_password: \(User.password)}" : "{}"
    uri = try await site.ok("POST /v1/second-factor", proof, as: user.session)["uri"].text
    // The next step must not begin between the making of a code and its use.
    site.clock.jump(by: Double(30 - site.clock.now.seconds % 30))
    let confirmed = try await site.ok("POST /v1/second-factor/confirm", "{code: '\(code(in: -30))'}", as: user.session)
    recoveryCodes = confirmed["recovery_codes"].array?.map(\.text) ?? []
  }

  func code(in seconds: Int64 = 0) async throws -> String {
    let script = """
      import base64, hmac, sys, urllib.parse
      secret = urllib.parse.parse_qs(urllib.parse.urlparse(sys.argv[1]).query)["secret"][0]
      digest = hmac.digest(base64.b32decode(secret), (int(sys.argv[2]) // 30).to_bytes(8, "big"), "sha1")
      print(f"{int.from_bytes(digest[digest[-1] & 15:][:4], 'big') % 2**31 % 10**6:06}")
      """
    return try await Program.run("python3", "-Sc", script, uri, "\(site.clock.now.seconds + seconds)").output.trimmed
  }
}

@Suite struct SecondFactorTests {
  private func signIn(_ user: User, code: String, at site: Site) async throws -> Reply {
    try await site.call(
      "POST /v1/sessions", "{email: \(user.email), password: \(User.password), code: '\(code)'}", as: nil)
  }

  @Test func `a code counts one step either way, as in the table of RFC 6238`() throws {
    let secret = AuthenticatorSecret(bytes: "12345678901234567890".bytes)
    let time = Instant(milliseconds: 1_111_111_109_000)
    let steps = try [-60, -30, 0, 30, 60].map { try secret.step(of: "081804", at: time + $0) }
    #expect(steps == [nil, 37_037_036, 37_037_036, 37_037_036, nil])
  }

  @Test(arguments: dialects) func `a password alone is no longer enough, and each code works once`(dialect: Dialect)
    async throws
  {
    try await withSite(dialect) { site in
      let chief = try await site.staff("Chief")
      let app = try await Authenticator(for: chief, at: site)
      #expect(app.uri.hasPrefix("otpauth://totp/Tocsin:chief%40example.org?"))
      #expect(try await site.signIn(chief.email)["code"] == "second_factor_required")
      #expect(try await site.signIn(chief.email, password: "a wrong one")["code"] == "wrong_credentials")

      for code in [try await app.code(in: 30), app.recoveryCodes[0].uppercased()] {
        #expect(try await signIn(chief, code: code, at: site).status == 201)
        #expect(try await signIn(chief, code: code, at: site).refuses(401, "has been used"))
      }
      #expect(try await site.ok("GET /v1/second-factor", as: chief.session)["recovery_codes_left"] == 9)
    }
  }

  @Test func `guesses are throttled, and a recovery code still lets the owner in`() async throws {
    try await withSite { site in
      let chief = try await site.staff("Chief")
      let app = try await Authenticator(for: chief, at: site)
      for _ in 0..<10 {
        #expect(try await signIn(chief, code: "12345", at: site).status == 401)
      }
      #expect(try await signIn(chief, code: app.code(), at: site).status == 429)
      #expect(try await signIn(chief, code: app.recoveryCodes[0], at: site).status == 201)
      #expect(try await site.audited("session.refuse").count == 10)
    }
  }

  @Test func `a session from before the factor keeps its phone, and has no role until it gives a code`() async throws {
    try await withSite { site in
      let chief = try await site.staff("Chief")
      let older = try await site.signIn(chief.email)["token"].text
      let phone = try await site.register(1, as: older)
      let app = try await Authenticator(for: chief, at: site)

      #expect(try await site.call("POST /v1/alerts", raw: site.draft(5), as: older)["code"] == "second_factor_required")
      #expect(try await site.ok("GET /v1/devices/\(phone.id)")["person"].text == chief.id)
      try await site.ok("POST /v1/second-factor/codes", "{code: '\(app.code())'}", as: older)
      #expect(try await site.call("POST /v1/alerts", raw: site.draft(5), as: older).status == 202)
    }
  }

  @Test func `where staff need a factor, a role works only with one, until an admin resets it`() async throws {
    try await withSite(.sqlite, "{accounts: {second_factor: staff}}") { site in
      let chief = try await site.staff("Chief", "roles: [admin]")
      func mayUseRole() async throws -> Bool { try await site.call("GET /v1/keys", as: chief.session).status == 200 }
      #expect(try await !mayUseRole())
      #expect(try await site.warningCodes().contains("staff_without_second_factor"))

      _ = try await Authenticator(for: chief, at: site)
      #expect(try await mayUseRole())
      #expect(
        try await site.call("DELETE /v1/people/me/second-factor", as: chief.session).refuses(403, "Another admin"))

      try await site.ok("DELETE /v1/people/\(chief.id)/second-factor")
      #expect(try await !mayUseRole())
      #expect(try await site.signIn(chief.email).status == 201)
    }
  }

  @Test func `a stolen session can neither replace nor remove the factor, and the owner hears of each change`()
    async throws
  {
    try await withSite(started: false) { site in
      let mailbox = try await site.startWithMailbox()
      let chief = try await site.staff("Chief")
      let password = "current_password: \(User.password)"
      #expect(
        try await site.call("POST /v1/second-factor", "{current_password: guess}", as: chief.session).status == 403)
      let app = try await Authenticator(for: chief, at: site)
      try await mailbox.letter(to: chief, about: "second factor is on")

      #expect(try await site.call("POST /v1/second-factor", "{\(password)}", as: chief.session).status == 409)
      #expect(
        try await site.call("DELETE /v1/second-factor", "{\(password), code: '1'}", as: chief.session).status == 403)
      try await site.ok("DELETE /v1/second-factor", "{\(password), code: '\(app.code())'}", as: chief.session)
      try await mailbox.letter(to: chief, about: "second factor is off")
      #expect(
        try await site.audited("second_factor").map { $0.at("action") } == [
          "second_factor.add", "second_factor.remove",
        ])
    }
  }

  @Test func `an OpenID sign-in needs the code too, from an app and from a browser`() async throws {
    try await withSite(started: false) { site in
      let issuer = try await MockIssuer(for: site)
      try await site.start()
      let first = try await issuer.signIn(issuer.token())
      let user = User(id: first["person.id"].text, email: "", session: first["token"].text)
      let app = try await Authenticator(for: user, at: site, hasPassword: false)

      let token = try await issuer.token()
      #expect(try await issuer.signIn(token)["code"] == "second_factor_required")
      try await site.ok("POST /v1/sessions", "{provider: campus, id_token: \(token), code: '\(app.code())'}", as: nil)

      let back = try await issuer.signInWithBrowser()
      let cookie = String(try #require(back.headers["set-cookie"]).prefix { $0 != ";" })
      #expect(back.headers["location"]?.hasSuffix("#/second-step") == true)
      #expect(cookie.hasPrefix("tocsin_second_step="))
      var statuses: [Int] = []
      for code in ["1", app.recoveryCodes[0], app.recoveryCodes[1]] {
        let headers: Headers = ["cookie": cookie, "x-requested-with": "test"]
        statuses.append(try await site.call("POST /v1/sessions", "{code: '\(code)'}", as: nil, headers: headers).status)
      }
      #expect(statuses == [401, 201, 401])
    }
  }
}
