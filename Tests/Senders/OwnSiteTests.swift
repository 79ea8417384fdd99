@Suite struct OwnSiteTests {
  private static let origin = "https://www.example.org"

  private func preflight(_ site: Site, _ route: String, from origin: String = origin) async throws -> Reply {
    let (method, path) = try #require(route.cut(at: " "))
    return try await site.call(
      "OPTIONS \(path)", as: nil, headers: ["origin": origin, "access-control-request-method": method])
  }

  @Test func `a listed site may act as a device, and as nothing else`() async throws {
    try await withSite(.sqlite, "{registration: {origins: ['HTTPS://www.example.org:443/']}}") { site in
      for route in ["POST /v1/devices", "PATCH /v1/devices/x", "POST /v1/alerts/x/receipt", "POST /v1/alerts/x/ack"] {
        let leave = try await preflight(site, route)
        #expect(leave.headers["access-control-allow-origin"] == Self.origin, "\(route)")
        #expect(leave.headers["access-control-allow-credentials"] == nil)
      }
      for route in ["POST /v1/alerts", "GET /v1/devices", "POST /v1/sessions"] {
        let refusal = try await preflight(site, route)
        #expect(refusal.refuses(403) && refusal.headers["access-control-allow-origin"] == nil, "\(route)")
      }
      let stranger = try await preflight(site, "POST /v1/devices", from: Self.origin + ".example.net")
      #expect(stranger.refuses(403, "registration.origins"))

      let badToken = try await site.call(
        "POST /v1/devices", "{platform: apns}", as: nil, headers: ["origin": Self.origin])
      #expect(badToken.refuses(400) && badToken.headers["access-control-allow-origin"] == Self.origin)
    }
  }

  @Test(arguments: ["*", "www.example.org", "https://*.example.org", "https://www.example.org/app"])
  func `an origin that no browser would send is refused at the start`(_ origin: String) async throws {
    try await withSite(.sqlite, "{registration: {origins: ['\(origin)']}}", started: false) { site in
      #expect(throws: Problem.self) { try site.configuration }
    }
  }
}
