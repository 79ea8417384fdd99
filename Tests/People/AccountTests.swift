/// Signing up and in with a password, and the sessions and roles that follow.
@Suite struct AccountTests {
  private struct WrongSignUp {
    let fields: String
    let status: Int
    let words: String
  }

  private let withTerms = "{accounts: {terms_url: 'https://example.org/terms', terms_version: '3'}}"

  @Test(arguments: dialects)
  func `an account is made, signed in to by either name, and its sessions are listed and ended`(dialect: Dialect)
    async throws
  {
    try await withSite(dialect, withTerms) { site in
      let photo: Bytes = [0xFF, 0xD8, 0xFF, 1]
      let ana = try await site.person(
        "Ana", "username: Ana.B, phone: '+34 600 000 000', photo: '\(photo.base64)', accept_terms: true")

      let secondSession = try await site.signIn("ANA.b")
      let storedPhoto = try await site.ok("GET /v1/people/me/photo", as: ana.session)
      #expect(secondSession["person.terms.version"] == "3")
      #expect(secondSession["person.email_verified"] == false)
      #expect(storedPhoto.body == photo)

      let sessions = try await site.ok("GET /v1/sessions", as: ana.session)
      #expect(sessions["items.*.current"] == [false, true])

      try await site.ok("DELETE /v1/sessions/\(sessions["items.0.id"].text)", as: ana.session)
      let withEndedSession = try await site.call("GET /v1/sessions", as: secondSession["token"].text)
      #expect(withEndedSession.refuses(401))
    }
  }

  @Test(arguments: dialects)
  func `a wrong sign-up is refused with its field`(dialect: Dialect) async throws {
    let valid = try json("{name: Eve, email: eve@example.org, password: long enough, accept_terms: true}")
    let wrongSignUps = [
      WrongSignUp(fields: "accept_terms: false", status: 400, words: "accept_terms"),
      WrongSignUp(fields: "email: ANA@example.org", status: 409, words: "`email`"),
      WrongSignUp(fields: "password: short", status: 400, words: "8"),
      WrongSignUp(fields: "email: \"a@example.org\\r\\nBcc: b\"", status: 400, words: "`email`"),
      WrongSignUp(fields: "photo: \("<svg>".bytes.base64)", status: 400, words: "`photo`"),
      WrongSignUp(fields: "time_zone: ../../etc/passwd", status: 400, words: "time zone"),
      WrongSignUp(fields: "roles: [admin]", status: 400, words: "roles"),
    ]
    try await withSite(dialect, withTerms) { site in
      _ = try await site.person("Ana", "accept_terms: true")

      for signUp in wrongSignUps {
        let body = try valid.merging(json("{\(signUp.fields)}"))
        let reply = try await site.call("POST /v1/people", raw: body.bytes, as: nil)
        #expect(reply.refuses(signUp.status, signUp.words), "\(signUp.fields)")
      }
    }
  }

  @Test func `sign-ups are limited by address, and can be off`() async throws {
    let eve = "{name: Eve, email: eve@example.org, password: long enough}"
    try await withSite(.sqlite, "{accounts: {per_address: 1}}") { site in
      _ = try await site.person("Ana")

      site.clock.advance(by: 100)
      let overLimit = try await site.call("POST /v1/people", eve, as: nil)
      #expect(overLimit.refuses(429))

      try site.set("{accounts: {open: false}}")
      try await site.restart()
      let whileOff = try await site.call("POST /v1/people", eve, as: nil)
      #expect(whileOff.refuses(403, "off"))
    }
  }

  @Test func `guesses are throttled alike for those with and without an account`() async throws {
    let allowedGuesses = 10
    try await withSite { site in
      let ana = try await site.person("Ana")
      func errorCodes(guessingFor name: String) async throws -> [JSON] {
        var codes: [JSON] = []
        for _ in 0..<allowedGuesses + 1 {
          let reply = try await site.signIn(name, password: "wrong")
          codes.append(reply["code"])
        }
        return codes
      }

      let withAccount = try await errorCodes(guessingFor: ana.email)
      let withoutAccount = try await errorCodes(guessingFor: "nobody@example.org")
      #expect(withAccount == withoutAccount)
      #expect(withAccount.suffix(2) == ["wrong_credentials", "rate_limited"])

      // One more try is allowed every 90 seconds.
      site.clock.advance(by: 100)
      let afterWaiting = try await site.signIn(ana.email)
      #expect(afterWaiting.status == 201)
    }
  }

  @Test func `an emergency is sent while sign-ins wait for the hasher`() async throws {
    let signInCount = 15
    try await withSite(started: false) { site in
      // A process has one hasher, so the flood goes to a process that serves no other test.
      try await site.spawn()
      try await site.register(1)
      let answered = Shared(0)
      let flood = (0..<signInCount).map { number in
        Task { [url = site.url] in
          var fetch = Fetch(url + "/v1/sessions")
          fetch.method = "POST"
          fetch.body = #"{"username":"u\#(number)","password":"x"}"#.bytes
          fetch.timeout = 200
          _ = try await fetch.send()
          answered.change { $0 += 1 }
        }
      }
      try await until { answered.value > 0 }

      let outcome = try await site.send(5)
      let answeredMeanwhile = answered.value

      #expect(outcome == "accepted 1")
      #expect(answeredMeanwhile < signInCount)
      for signIn in flood {
        try await signIn.value
      }
    }
  }

  @Test
  func `a new password or address needs the old password, and the password ends the other sessions`() async throws {
    try await withSite { site in
      let ana = try await site.person("Ana")
      let otherSession = try await site.signIn(ana.email)["token"].text

      let withoutPassword = try await site.call("PATCH /v1/people/me", "{email: eve@example.org}", as: otherSession)
      let withGuess = try await site.call(
        "PUT /v1/password", "{current_password: guess, password: a new password}", as: otherSession)
      #expect(withoutPassword.refuses(400, "current_password"))
      #expect(withGuess.refuses(403))

      try await site.ok(
        "PUT /v1/password", "{current_password: \(User.password), password: a new password}", as: ana.session)
      let withOtherSession = try await site.call("GET /v1/sessions", as: otherSession)
      #expect(withOtherSession.refuses(401))

      try await site.ok(
        "PATCH /v1/people/me", "{email: new@example.org, current_password: a new password}", as: ana.session)
      let withNewAddress = try await site.signIn("new@example.org", password: "a new password")
      #expect(withNewAddress.status == 201)
    }
  }

  @Test func `a cookie is hidden from scripts, and no use to another site`() async throws {
    try await withSite { site in
      let ana = try await site.person("Ana")
      let credentials = "{email: \(ana.email), password: \(User.password), cookie: true}"

      // A page of another site cannot send the header `X-Requested-With`.
      let foreignSignIn = try await site.call("POST /v1/sessions", credentials, as: nil)
      #expect(foreignSignIn.refuses(403))

      let signIn = try await site.call("POST /v1/sessions", credentials, as: nil, headers: ["x-requested-with": "test"])
      let cookie = try #require(signIn.headers["set-cookie"])
      #expect(signIn["token"] == .null)
      #expect(cookie.contains("HttpOnly; SameSite=Lax"))

      let nameAndValue = cookie.prefix { $0 != ";" }
      var headers: Headers = ["cookie": "a=b; \(nameAndValue)"]
      let profile = try await site.call("GET /v1/people/me", as: nil, headers: headers)
      let foreignDeletion = try await site.call("DELETE /v1/people/me", as: nil, headers: headers)
      #expect(profile.id == ana.id)
      #expect(foreignDeletion.refuses(403, "X-Requested-With"))

      headers.add("x-requested-with", "test")
      let deletion = try await site.call("DELETE /v1/people/me", as: nil, headers: headers)
      #expect(deletion.status == 204)
    }
  }

  @Test func `the command makes the first admin, whose roles for others count at once`() async throws {
    let printedPasswordLength = 20
    try await withSite(.sqlite, "{accounts: {open: false}}") { site in
      let server = ["TOCSIN_URL": site.url, "TOCSIN_KEY": Site.admin]

      let command = try await Program.run(
        Program.tocsin, "admin", "chief@example.org", "--name", "Chief", environment: server)
      let password = String(command.output.trimmed.suffix(printedPasswordLength))
      let chief = try await site.signIn("chief@example.org", password: password)["token"].text
      let repeatedCommand = try await Program.run(Program.tocsin, "admin", "chief@example.org", environment: server)
      #expect(repeatedCommand.errors.contains("--existing"))

      let account = try await site.ok(
        "POST /v1/people", "{name: Ana, email: ana@example.org, password: \(User.password)}", as: chief)
      let ana = try await site.signIn("ana@example.org")["token"].text
      try await site.ok("PUT /v1/people/\(account.id)/roles", "{roles: [publisher], max_priority: 3}", as: chief)
      let allowed = try await site.ok("POST /v1/alerts", raw: site.draft(3), as: ana)
      let tooUrgent = try await site.call("POST /v1/alerts", raw: site.draft(4), as: ana)
      let underFalseName = try await site.call("POST /v1/alerts", raw: site.draft(3, "author: Chief"), as: ana)
      #expect(allowed["author"] == "Ana")
      #expect(tooUrgent.refuses(403))
      #expect(underFalseName.refuses(400, "`author`"))

      try await site.ok("PUT /v1/people/\(account.id)/roles", "{roles: []}", as: chief)
      let withoutRole = try await site.call("GET /v1/alerts", as: ana)
      #expect(withoutRole.refuses(403))
    }
  }
}
