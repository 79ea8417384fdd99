@Suite struct RateLimitTests {
  /// An address may make two requests in a minute, and a key one.
  private let limits =
    "{trusted_proxies: [127.0.0.1], rate_limits: {per_address: 2, per_key: 1, exempt: [10.8.0.0/16]}}"

  /// The statuses of three anonymous requests that a trusted proxy passes on.
  private func statuses(forwardedFor addresses: String, at site: Site) async throws -> [Int] {
    var statuses: [Int] = []
    for _ in 0..<3 {
      let reply = try await site.call("GET /v1/feed", as: nil, headers: ["x-forwarded-for": addresses])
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
