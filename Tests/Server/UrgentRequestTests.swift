import Dispatch

@Suite struct UrgentRequestTests {
  /// The readers stay busy for the whole test, so whatever waited behind them would never be answered.
  @Test(arguments: dialects)
  func `sign-in, help, SOS, a patient's fix and publishing pass readers that never end`(dialect: Dialect) async throws {
    try await withSite(dialect, "{stall: {name: \(dialect)}}", started: false) { site in
      site.plugins = Plugins(
        features: Plugins.standard.features + [StallFeature.self], providers: Plugins.standard.providers)
      try await site.start()
      let family = try await Family(site)
      let responder = try await site.responder("Rosa", phone: 3)
      let key = try await site.key("roles: [publisher]")
      try await family.walk(0)
      let stall = try #require(StallFeature.stalls[dialect.rawValue])
      let crowd = (0..<8).map { _ in
        Task { [url = site.url] in _ = try await Fetch(url + "/stall").send() }
      }
      defer {
        for _ in crowd { stall.release.signal() }
      }
      try await until { stall.readers.value >= 3 }

      let signIn = try await site.signIn(family.caretaker.email)
      try await family.walk(400)
      try await site.ok("POST /v1/sos", "{}", as: family.tracker.secret)
      try await site.ok("POST /v1/help-requests", "{}", as: family.phone.secret)
      try await site.ok("POST /v1/alerts", raw: site.draft(5), as: key)
      try await site.ok("GET /readyz", as: nil)
      try await site.settle()

      #expect(signIn.status == 201)
      #expect(family.told().contains("zone_exit 4"))
      #expect(family.told().contains("sos 5"))
      #expect(site.heard(by: responder.phone, "tocsin.kind").count == 2)
    }
  }
}

/// Has a route whose read lasts until the test releases it.
private struct StallFeature: Feature {
  struct Stall {
    let readers = Shared(0)
    let release = DispatchSemaphore(value: 0)
  }

  static let settingKeys = ["stall.name"]
  static let stalls = ["sqlite": Stall(), "postgres": Stall()]

  private let stall: Stall?

  init(_ settings: Settings) throws(Problem) {
    stall = try Self.stalls[settings.root.required("stall").required("name").string(limit: 20)]
  }

  var routes: [Route] {
    let route = Route("GET", "/stall", .anyone) { request in
      try await request.database.read { _ in
        stall?.readers.change { $0 += 1 }
        stall?.release.wait()
      }
      return .noContent
    }
    return [route]
  }
}
