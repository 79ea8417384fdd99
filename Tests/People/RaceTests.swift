import Glibc

/// What one request has checked must still hold when it writes.
@Suite struct RaceTests {
  struct SlowRequest: Sendable {
    let route: String
    let body: String
    let expectedStatus: Int
  }

  /// Sends a request's head, lets `meanwhile` run once the server has checked its credential, and then sends its body.
  /// - Returns: The answer's status.
  private func callSlowly(
    _ route: String, _ body: String, as secret: String, at site: Site, meanwhile: () async throws -> Void
  ) async throws -> Int? {
    let address = try #require(site.gateway?.address)
    let wire = try Wire(to: address)
    let bytes = try json(body).bytes
    let head = [
      "\(route) HTTP/1.1",
      "Host: test",
      "Authorization: Bearer \(secret)",
      "Content-Length: \(bytes.count)",
      "Expect: 100-continue",
    ]
    wire.send("\(head.joined(separator: "\r\n"))\r\n\r\n".bytes)
    let interimAnswer = try await wire.read(through: "\r\n\r\n")
    try #require(interimAnswer.contains("100"))

    try await meanwhile()

    wire.send(bytes)
    let statusLine = try await wire.read(through: "\r\n")
    let status = try #require(statusLine.split(separator: " ").dropFirst().first)
    return Int(status)
  }

  @Test(arguments: [
    SlowRequest(
      route: "PUT /v1/password", body: "{current_password: \(User.password), password: the thief's own}",
      expectedStatus: 403),
    SlowRequest(route: "POST /v1/devices", body: "{platform: apns, token: \(token(1))}", expectedStatus: 401),
  ])
  func `a session that a new password has ended finishes nothing`(request: SlowRequest) async throws {
    try await withSite { site in
      let owner = try await site.person("Ana")
      let stolenSession = try await site.signIn(owner.email)["token"].text

      let status = try await callSlowly(request.route, request.body, as: stolenSession, at: site) {
        try await site.ok(
          "PUT /v1/password", "{current_password: \(User.password), password: a new secret}", as: owner.session)
      }

      #expect(status == request.expectedStatus)
    }
  }

  @Test(.enabled(if: postgresURL != nil))
  func `a sign-in on one node does not outlive a reset on another`() async throws {
    try await withSite(.postgres) { site in
      let ana = try await site.person("Ana")
      let database = site.database
      let isResetWritten = Shared(false)
      let hasSignInEnded = Shared(false)

      // The reset stays uncommitted until the sign-in waits for it, or has got past it.
      async let reset: Void = blocking {
        try Session(database).transaction { db in
          try db.run("UPDATE people SET password_hash = 'reset'")
          try db.run("DELETE FROM sessions")
          isResetWritten.change { $0 = true }
          // The view has the locks of the whole server, so the query picks those that wait for this connection.
          let waiters: SQL =
            "SELECT 1 FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY(pg_blocking_pids(pid))"
          let pauseInMicroseconds: UInt32 = 10_000
          while !hasSignInEnded.value, try !db.exists(waiters) {
            usleep(pauseInMicroseconds)
          }
        }
      }
      let answer: Reply
      do {
        defer { hasSignInEnded.change { $0 = true } }
        try await until { isResetWritten.value }
        answer = try await site.signIn(ana.email)
      }
      try await reset

      let sessions = try site.count("SELECT COUNT(*) FROM sessions")
      #expect(answer.status == 401)
      #expect(sessions == 0)
    }
  }

  @Test(arguments: dialects)
  func `two edits of one bookmark both count, and a deleted one stays deleted`(dialect: Dialect) async throws {
    try await withSite(dialect) { site in
      let family = try await Family(site)
      let shop = try await family.call("POST", "bookmarks", "{name: Shop, \(campus.fields)}")
      let path = "bookmarks/\(shop.id)"
      let edit = "PATCH /v1/people/\(family.patient)/\(path)"
      let session = family.caretaker.session

      _ = try await callSlowly(edit, "{name: Bakery}", as: session, at: site) {
        try await family.call("PATCH", path, "{home: true}")
      }
      let bookmark = try await family.call("GET", "bookmarks")["items.0"]
      #expect(bookmark.at("name") == "Bakery")
      #expect(bookmark.at("home") == true)

      let status = try await callSlowly(edit, "{name: Gone}", as: session, at: site) {
        try await family.call("DELETE", path)
      }
      #expect(status == 404)
    }
  }
}
