/// Keys, passwords and sessions, and what the audit log keeps of them.
@Suite struct CredentialTests {
  private static let day = 86400.0

  @Test(arguments: dialects) func `a key shows its maker and its last use, is warned of, and expires`(dialect: Dialect)
    async throws
  {
    try await withSite(dialect) { site in
      let chief = try await site.staff("Chief", "roles: [admin]")
      let fields = "name: Panel, roles: [publisher], expires_at: '\(site.clock.now + 30 * Self.day)'"
      let key = try await site.ok("POST /v1/keys", "{\(fields)}", as: chief.session)["key"].text
      let unused = try await site.ok("GET /v1/keys")["items.0"]
      #expect(unused.at("created_by_name") == "Chief")
      #expect(unused.at("last_used_at") == .null)

      try await site.ok("GET /v1/alerts", as: key)
      #expect(try await site.ok("GET /v1/keys")["items.0.last_used_at"] != .null)
      #expect(try await !site.warningCodes().contains("key_expiring"))
      site.clock.jump(by: 17 * Self.day)
      #expect(try await site.warningCodes().contains("key_expiring"))

      site.clock.jump(by: 13 * Self.day)
      for route in ["POST /v1/alerts", "POST /v1/devices", "GET /v1/feed"] {
        #expect(try await site.call(route, as: key).refuses(401, "expired"), "\(route)")
      }
    }
  }

  @Test func `a key makes no key that outlasts it`() async throws {
    try await withSite { site in
      let parent = try await site.ok("POST /v1/keys", "{name: A, roles: [admin], expires_at: '\(site.clock.now + 60)'}")
      let child = try await site.ok("POST /v1/keys", "{name: B, roles: [admin]}", as: parent["key"].text)
      let past = try await site.call("POST /v1/keys", "{name: C, roles: [admin], expires_at: '\(site.clock.now - 60)'}")
      #expect(child["expires_at"] == parent["expires_at"])
      #expect(past.refuses(400, "has passed"))
    }
  }

  @Test func `sign-ins, failures and new passwords are audited, without what was typed`() async throws {
    try await withSite { site in
      let chief = try await site.staff("Chief")
      _ = try await site.signIn(chief.email, password: "a wrong one")
      _ = try await site.signIn("my secret password")
      try await site.ok(
        "PUT /v1/password", "{current_password: \(User.password), password: a newer horse}", as: chief.session)

      let refusals = try await site.audited("session.refuse")
      #expect(try await site.audited("session.start").map { $0.at("actor_name") } == ["Chief"])
      #expect(refusals.map { $0.at("subject") } == [chief.id.json, .null])
      #expect(refusals.map { $0.at("detail.reason") } == ["wrong_password", "unknown_name"])
      #expect(refusals.first?.at("detail.address") == "127.0.0.1")
      #expect(try await site.audited("password.change").count == 1)
      #expect(try await !site.ok("GET /v1/audit").body.text.contains("secret"))
    }
  }

  @Test func `the audit log keeps neither the name nor the address of someone with no role`() async throws {
    try await withSite { site in
      let ana = try await site.person("Anabel")
      try await site.ok("DELETE /v1/people/me", as: ana.session)
      let log = try await site.ok("GET /v1/audit")
      #expect(log["items.*.actor_name"] == ["a deleted account"])
      #expect(!log.body.text.contains("127.0.0.1"))
    }
  }

  @Test func `an admin ends someone's sessions, and the phone that one of them tied`() async throws {
    try await withSite { site in
      let ana = try await site.person("Ana")
      let thiefsPhone = try await site.register(1, as: ana.session)
      try await site.ok("DELETE /v1/people/\(ana.id)/sessions")
      #expect(try await site.call("GET /v1/people/me", as: ana.session).status == 401)
      #expect(try await site.ok("GET /v1/devices/\(thiefsPhone.id)")["person"] == .null)
      #expect(try await site.audited("session.end_all").map { $0.at("subject").text } == [ana.id])
    }
  }

  @Test func `a very common password and a role never come together`() async throws {
    try await withSite { site in
      let chief = try await site.staff("Chief")
      let change = "{current_password: \(User.password), password: Password123}"
      #expect(try await site.call("PUT /v1/password", change, as: chief.session)["code"] == "common_password")

      let ana = try await site.person("Ana")
      try await site.ok("PUT /v1/password", change, as: ana.session)
      #expect(try await site.call("PUT /v1/people/\(ana.id)/roles", "{roles: [responder]}").refuses(409, "most common"))
    }
  }

  @Test func `staff who had a very common password before can sign in, and the admins are warned`() async throws {
    try await withSite { site in
      let chief = try await site.staff("Chief")
      let hash = try Password.hash("qwertyuiop", cost: .negligible)
      _ = try Session(site.database).transaction { try $0.run("UPDATE people SET password_hash = \(hash)") }
      #expect(try await site.signIn(chief.email, password: "qwertyuiop").status == 201)
      #expect(try await site.warningCodes().contains("common_password"))
    }
  }
}
