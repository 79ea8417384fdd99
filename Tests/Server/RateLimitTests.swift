@Suite struct RateLimitTests {
  /// An address may make two requests in a minute, and a key one.
  private let limits =
    "{trusted_proxies: [127.0.0.1], rate_limits: {per_address: 2, per_key: 1, exempt: [10.8.0.0/16]}}"

  /// The statuses of three anonymous requests that a trusted proxy passes on.
  private func statuses(forwardedFor addresses: String, at site: Site) async throws -> [Int] {
    try await site.register(1, as: Site.admin)
    var statuses: [Int] = []
    for _ in 0..<3 {
      let reply = try await site.call(
        "POST /v1/devices", "{platform: apns, token: \(token(1))}", as: nil, headers: ["x-forwarded-for": addresses])
      statuses.append(reply.status)
    }
    return statuses
  }

  @Test func `each address has its own allowance, unless it is exempt`() async throws {
    try await withSite(.sqlite, limits) { site in
      let ordinary = try await statuses(forwardedFor: "192.0.2.1", at: site)
      let posingAsExempt = try await statuses(forwardedFor: "10.8.0.1, 192.0.2.2", at: site)
      let exempt = try await statuses(forwardedFor: "10.8.0.1", at: site)

      #expect(ordinary == [200, 200, 429])
      #expect(posingAsExempt == [200, 200, 429])
      #expect(exempt == [200, 200, 200])
    }
  }

  @Test func `an allowance comes back one request at a time`() async throws {
    try await withSite(.sqlite, limits) { site in
      _ = try await statuses(forwardedFor: "192.0.2.1", at: site)

      site.clock.advance(by: 30)
      let halfAMinuteLater = try await statuses(forwardedFor: "192.0.2.1", at: site)

      #expect(halfAMinuteLater == [200, 429, 429])
    }
  }

  @Test func `an address that is past its limit can still read what is public, and sign in`() async throws {
    try await withSite(.sqlite, limits) { site in
      let officer = try await site.person("Olga")
      let id = try await site.publish(5)
      let campus: Headers = ["x-forwarded-for": "192.0.2.1"]
      try #require(try await statuses(forwardedFor: "192.0.2.1", at: site).last == 429)

      let paths = ["/", "/alerts/\(id)", "/v1/feed", "/v1/sign-in", "/v1/news", "/v1/places/bundle?media=false"]
      for path in paths + paths + paths {
        #expect(try await site.call("GET \(path)", as: nil, headers: campus).status == 200, "\(path)")
      }
      #expect(try await site.call("GET /v1/people/me", as: nil, headers: campus).status == 401)
      let login = "{email: \(officer.email), password: \(User.password)}"
      #expect(try await site.call("POST /v1/sessions", login, as: nil, headers: campus).status == 201)
    }
  }

  @Test func `sign-ins that succeed do not use up those of their address`() async throws {
    try await withSite { site in
      let officer = try await site.person("Olga")
      for _ in 0..<80 {
        try #require(try await site.signIn(officer.email).status == 201)
      }
    }
  }

  @Test func `a key that is past its limit can still send what is urgent`() async throws {
    try await withSite(.sqlite, limits) { site in
      let key = try await site.key("roles: [publisher]")
      try await site.ok("GET /v1/alerts", as: key)

      let ordinary = try await site.call("POST /v1/alerts", raw: site.draft(3), as: key)
      #expect(ordinary.headers["retry-after"] != nil)

      try await site.ok("POST /v1/alerts", raw: site.draft(5), as: key)
    }
  }
}
