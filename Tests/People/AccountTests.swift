@Suite struct AccountTests {
  @Test(arguments: dialects)
  func `an account is made, signed in to by either name, and its sessions are listed and ended`(dialect: Dialect)
    async throws
  {
    try await withSite(dialect, "{accounts: {terms_url: 'https://example.org/terms', terms_version: '3'}}") { site in
      let photo = Bytes([0xFF, 0xD8, 0xFF, 1])
      let ana = try await site.person(
        "Ana", "username: Ana.B, phone: '+34 600 000 000', photo: '\(photo.base64)', accept_terms: true")
      let second = try await site.signIn("ANA.b")
      #expect(second["person.terms.version"] == "3" && second["person.email_verified"] == false)
      #expect(try await site.ok("GET /v1/people/me/photo", as: ana.session).body == photo)
      let sessions = try await site.ok("GET /v1/sessions", as: ana.session)
      #expect(sessions["items.*.current"] == [false, true])
      try await site.ok("DELETE /v1/sessions/\(sessions["items.0.id"].text)", as: ana.session)
      #expect(try await site.call("GET /v1/sessions", as: second["token"].text).refuses(401))
      let refused = [
        ("accept_terms: false", 400, "accept_terms"), ("email: ANA@example.org", 409, "`email`"),
        ("password: short", 400, "8"),
        ("email: \"a@example.org\\r\\nBcc: b\"", 400, "`email`"), ("photo: \("<svg>".bytes.base64)", 400, "`photo`"),
        ("time_zone: ../../etc/passwd", 400, "time zone"), ("roles: [admin]", 400, "roles"),
      ]
      for (fields, status, words) in refused {
        let body = try json("{name: Eve, email: eve@example.org, password: long enough, accept_terms: true}").merging(
          json("{\(fields)}"))
        #expect(try await site.call("POST /v1/people", raw: body.bytes, as: nil).refuses(status, words))
      }
    }
  }

  @Test func `guesses are throttled alike for those with and without an account`() async throws {
    try await withSite(.sqlite, "{accounts: {per_address: 1}}") { site in
      let ana = try await site.person("Ana")
      var answers: [[JSON]] = []
      for name in [ana.email, "nobody@example.org"] {
        var own: [JSON] = []
        for _ in 0..<11 { own.append(try await site.signIn(name, password: "wrong")["code"]) }
        answers.append(own)
      }
      #expect(answers[0] == answers[1] && answers[0].suffix(2) == ["wrong_credentials", "rate_limited"])
      site.clock.advance(by: 100)
      #expect(try await site.signIn(ana.email).status == 201)
      let eve = "{name: Eve, email: eve@example.org, password: long enough}"
      #expect(try await site.call("POST /v1/people", eve, as: nil).refuses(429))
      try site.set("{accounts: {open: false}}")
      try await site.restart()
      #expect(try await site.call("POST /v1/people", eve, as: nil).refuses(403, "off"))
    }
  }

  @Test func `an emergency is sent while sign-ins wait for the hasher`() async throws {
    try await withSite { site in
      try await site.register(1)
      let answered = Shared(0)
      let flood = (0..<15).map { number in
        Task { [url = site.url] in
          var fetch = Fetch(url + "/v1/sessions")
          (fetch.method, fetch.body, fetch.timeout) = ("POST", #"{"username":"u\#(number)","password":"x"}"#.bytes, 200)
          _ = try await fetch.send()
          answered.change { $0 += 1 }
        }
      }
      try await until { answered.value > 0 }
      #expect(try await site.send(5) == "accepted 1" && answered.value < 15)
      for task in flood { try await task.value }
    }
  }

  @Test(arguments: dialects) func `mailed links verify and reset, each once and for a while`(dialect: Dialect)
    async throws
  {
    try await withSite(dialect, started: false) { site in
      let mailbox = try await site.addMailbox()
      try await site.start()
      let ana = try await site.person("Ana", "language: es")
      func token(about words: String) async throws -> String {
        String(
          try #require(
            await mailbox.letter(to: ana, about: words).firstMatch(of: /https:\/\/alerts.example.org\S+token=(\w+)/)
          ).1)
      }
      let verify = try await token(about: "Confirme su dirección")
      #expect(
        try await site.ok("GET /account/verify?token=%22%3E%3Cb%3E", as: nil).body.text.contains("&#34;&#62;&#60;b"))
      #expect(
        try await site.call("POST /v1/password-resets/confirm", "{token: '\(verify)', password: stolen one}").refuses(
          400))
      try await site.ok("POST /account/verify", raw: "token=\(verify)".bytes, as: nil)
      #expect(try await site.ok("GET /v1/people/me", as: ana.session)["email_verified"] == true)

      let phone = try await site.register(1, as: ana.session)
      for email in ["nobody@example.org", ana.email] {
        #expect(try await site.call("POST /v1/password-resets", "{email: \(email)}").status == 202)
      }
      let reset = "{token: '\(try await token(about: "contraseña"))', password: a new password}"
      try await site.ok("POST /v1/password-resets/confirm", reset, as: nil)
      #expect(try await site.call("POST /v1/password-resets/confirm", reset, as: nil).refuses(400, "used"))
      #expect(
        try await [site.signIn(ana.email).status, site.signIn(ana.email, password: "a new password").status] == [
          401, 201,
        ])
      #expect(try await site.call("GET /v1/sessions", as: ana.session).refuses(401))
      #expect(try await site.ok("GET /v1/devices/\(phone.id)")["person"] == .null)

      try await site.ok("POST /v1/password-resets", "{email: \(ana.email)}")
      try await until { mailbox.letters.count == 3 }
      site.clock.jump(by: 3601)
      #expect(
        try await site.call(
          "POST /v1/password-resets/confirm", "{token: '\(token(about: "contraseña"))', password: far too late}"
        ).refuses(400))
    }
  }

  @Test func `mail waits out a server that is down, and the status says so`() async throws {
    let dead = try Wire(listens: false)
    try await withSite(.sqlite, "{smtp: {url: 'smtp://\(dead.address)', from: tocsin@example.org}}") { site in
      let ana = try await site.person("Ana")
      try await until { try await site.ok("GET /v1/status")["mail.state"] == "failing" }
      let mailbox = try await site.addMailbox()
      try await site.restart()
      site.clock.jump(by: 100)
      try await mailbox.letter(to: ana, about: "Confirm")
    }
  }

  @Test func `a new password or address needs the old password, and the password ends the other sessions`() async throws
  {
    try await withSite { site in
      let ana = try await site.person("Ana")
      let other = try await site.signIn(ana.email)["token"].text
      #expect(
        try await site.call("PATCH /v1/people/me", "{email: eve@example.org}", as: other).refuses(
          400, "current_password"))
      #expect(
        try await site.call("PUT /v1/password", "{current_password: guess, password: a new password}", as: other)
          .refuses(403))
      try await site.ok(
        "PUT /v1/password", "{current_password: \(User.password), password: a new password}", as: ana.session)
      #expect(try await site.call("GET /v1/sessions", as: other).refuses(401))
      try await site.ok(
        "PATCH /v1/people/me", "{email: new@example.org, current_password: a new password}", as: ana.session)
      #expect(try await site.signIn("new@example.org", password: "a new password").status == 201)
    }
  }

  @Test func `a cookie is hidden from scripts, and no use to another site`() async throws {
    try await withSite { site in
      let (ana, own) = (try await site.person("Ana"), ["x-requested-with": "test"] as Headers)
      let body = "{email: \(ana.email), password: \(User.password), cookie: true}"
      #expect(try await site.call("POST /v1/sessions", body, as: nil).refuses(403))
      let reply = try await site.call("POST /v1/sessions", body, as: nil, headers: own)
      let cookie = try #require(reply.headers["set-cookie"])
      #expect(reply["token"] == .null && cookie.contains("HttpOnly; SameSite=Lax"))
      var headers: Headers = ["cookie": "a=b; " + cookie.prefix { $0 != ";" }]
      #expect(try await site.call("GET /v1/people/me", as: nil, headers: headers).id == ana.id)
      #expect(try await site.call("DELETE /v1/people/me", as: nil, headers: headers).refuses(403, "X-Requested-With"))
      headers.add("x-requested-with", "test")
      #expect(try await site.call("DELETE /v1/people/me", as: nil, headers: headers).status == 204)
    }
  }

  @Test func `the command makes the first admin, whose roles for others count at once`() async throws {
    try await withSite(.sqlite, "{accounts: {open: false}}") { site in
      let server = ["TOCSIN_URL": site.url, "TOCSIN_KEY": Site.admin]
      let made = try await Program.run(
        Program.tocsin, "admin", "chief@example.org", "--name", "Chief", environment: server)
      let chief = try await site.signIn("chief@example.org", password: String(made.output.trimmed.suffix(20)))["token"]
        .text
      #expect(
        try await Program.run(Program.tocsin, "admin", "chief@example.org", environment: server).errors.contains(
          "--existing"))
      let id = try await site.ok(
        "POST /v1/people", "{name: Ana, email: ana@example.org, password: \(User.password)}", as: chief
      ).id
      let ana = try await site.signIn("ana@example.org")["token"].text
      try await site.ok("PUT /v1/people/\(id)/roles", "{roles: [publisher], max_priority: 3}", as: chief)
      #expect(try await site.ok("POST /v1/alerts", raw: site.draft(3), as: ana)["author"] == "Ana")
      #expect(try await site.call("POST /v1/alerts", raw: site.draft(4), as: ana).refuses(403))
      #expect(
        try await site.call("POST /v1/alerts", raw: site.draft(3, "author: Chief"), as: ana).refuses(400, "`author`"))
      try await site.ok("PUT /v1/people/\(id)/roles", "{roles: []}", as: chief)
      #expect(try await site.call("GET /v1/alerts", as: ana).refuses(403))
    }
  }
}
