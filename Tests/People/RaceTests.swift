/// What one request has checked must still hold when it writes.
@Suite struct RaceTests {
  /// Sends a request's head, lets `meanwhile` run once the server has checked its credential, and then sends its body.
  /// - Returns: The answer's status.
  private func call(
    _ route: String, _ body: String, as secret: String, at site: Site, meanwhile: () async throws -> Void
  )
    async throws -> Int?
  {
    let wire = try Wire(to: #require(site.gateway?.address))
    let bytes = try json(body).bytes
    let head = [
      "\(route) HTTP/1.1", "Host: test", "Authorization: Bearer \(secret)", "Content-Length: \(bytes.count)",
      "Expect: 100-continue", "", "",
    ]
    wire.send(head.joined(separator: "\r\n").bytes)
    try #require(await wire.read(through: "\r\n\r\n").contains("100"))
    try await meanwhile()
    wire.send(bytes)
    return try await Int(wire.read(through: "\r\n").split(separator: " ")[1])
  }

  @Test(arguments: [
    ("PUT /v1/password", "{current_password: \(User.password), password: the thief's own}", 403),
    ("POST /v1/devices", "{platform: apns, token: \(token(1))}", 401),
  ])
  func `a session that a new password has ended finishes nothing`(route: String, body: String, status: Int) async throws
  {
    try await withSite { site in
      let owner = try await site.person("Ana")
      let stolen = try await site.signIn(owner.email)["token"].text
      let answer = try await call(route, body, as: stolen, at: site) {
        try await site.ok(
          "PUT /v1/password", "{current_password: \(User.password), password: a new secret}", as: owner.session)
      }
      #expect(answer == status)
    }
  }

  @Test(.enabled(if: postgresURL != nil)) func `a sign-in on one node does not outlive a reset on another`()
    async throws
  {
    try await withSite(.postgres) { site in
      let ana = try await site.person("Ana")
      let isResetWritten = Shared(false)
      let isAnswered = Shared(false)
      // The reset stays uncommitted until the sign-in waits for it, or has got past it.
      let database = site.database
      async let reset: Void = blocking {
        try Session(database).transaction { db in
          try db.run("UPDATE people SET password_hash = 'reset'")
          try db.run("DELETE FROM sessions")
          isResetWritten.change { $0 = true }
          let isAwaited: SQL =
            "SELECT 1 FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY(pg_blocking_pids(pid))"
          while try !isAnswered.value && !db.exists(isAwaited) {}
        }
      }
      try await until { isResetWritten.value }
      let answer = try await site.signIn(ana.email)
      isAnswered.change { $0 = true }
      try await reset
      #expect(answer.status == 401)
      #expect(try site.count("SELECT COUNT(*) FROM sessions") == 0)
    }
  }

  @Test(arguments: dialects) func `two edits of one bookmark both count, and a deleted one stays deleted`(
    dialect: Dialect
  )
    async throws
  {
    try await withSite(dialect) { site in
      let family = try await Family(site)
      let path = "bookmarks/" + (try await family.call("POST", "bookmarks", "{name: Shop, \(campus.fields)}").id)
      let route = "PATCH /v1/people/\(family.patient)/\(path)"
      let session = family.caretaker.session
      _ = try await call(route, "{name: Bakery}", as: session, at: site) {
        try await family.call("PATCH", path, "{home: true}")
      }
      let bookmark = try await family.call("GET", "bookmarks").items[0]
      #expect(bookmark.at("name") == "Bakery")
      #expect(bookmark.at("home") == true)
      #expect(
        try await call(route, "{name: Gone}", as: session, at: site) { try await family.call("DELETE", path) } == 404)
    }
  }
}
