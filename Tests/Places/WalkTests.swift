/// The way on foot, from a router that speaks as OSRM does.
@Suite struct WalkTests {
  private let question = "GET /v1/places/walk?lat=40&lon=-3&to_lat=40.001&to_lon=-3"

  @Test(arguments: [(#"{"code": "NoRoute"}"#, 400), (#"{"code": "Ok", "routes": [{}]}"#, 503), ("<html>", 503)])
  func `a router that gives no way is told apart from one that is broken`(answer: String, status: Int) async throws {
    let router = try await Website()
    router.serve("/route/v1/foot/-3.000000,40.000000;-3.000000,40.001000", answer)
    try await withSite(.sqlite, "{router_url: '\(router.url)/'}") { site in
      let reply = try await site.call(question, as: nil)

      #expect(reply.refuses(status, "router"))
      #expect(router.visits.value.count == 1)
    }
  }

  @Test func `without a router the setting is named`() async throws {
    try await withSite { site in
      let reply = try await site.call(question, as: nil)

      #expect(reply.refuses(400, "router_url"))
    }
  }
}
