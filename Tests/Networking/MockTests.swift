@testable import TocsinAPNs

@Suite struct MockTests {
  private func call(_ site: Site, _ route: String, _ body: String, headers: [String: String] = [:]) async throws -> JSON
  {
    let (method, path) = try #require(route.cut(at: " "))
    var fetch = Fetch("https://\(site.mock.address)\(path)")
    fetch.method = method
    fetch.body = body.bytes
    fetch.caFile = site.credentials.caFile
    for (name, value) in headers where !value.isEmpty { fetch.headers.add(name, value) }
    let answer = try await fetch.send()
    return (try? JSON(parsing: answer.body)) ?? answer.status.json
  }

  @Test func `the mock refuses what Apple refuses, with Apple's reason`() async throws {
    try await withSite(started: false) { site in
      func bearer(_ key: Key, age: Double = 0) throws -> String {
        let signer = try SigningKey(key, named: "", teamID: MockCredentials.teamID, keyID: MockCredentials.keyID)
        return try "bearer " + signer.token(issuedAt: site.clock.now - age)
      }
      let route = "POST /3/device/\(token(1))"
      let body = #"{"aps":{}}"#
      let good = ["authorization": try bearer(site.credentials.key), "apns-topic": "org.example.app"]
      let accepted = try await call(site, route, body, headers: good)
      #expect(accepted == 200)
      let wrongHeaders = [
        ("authorization", "", "MissingProviderToken"),
        ("authorization", try bearer(.generateP256()), "InvalidProviderToken"),
        ("authorization", try bearer(site.credentials.key, age: 3700), "ExpiredProviderToken"),
        ("apns-topic", "", "MissingTopic"), ("apns-id", "7", "BadMessageId"), ("apns-priority", "7", "BadPriority"),
        ("apns-push-type", "background", "BadPriority"), ("apns-expiration", "soon", "BadExpirationDate"),
        ("apns-collapse-id", String(repeating: "c", count: 65), "BadCollapseId"),
      ]
      for (name, value, reason) in wrongHeaders {
        let given = try await call(site, route, body, headers: good.merging([name: value]) { $1 }).at("reason").text
        #expect(given == reason)
      }
      let badToken = try await call(site, "POST /3/device/xyz", body, headers: good).at("reason")
      #expect(badToken == "BadDeviceToken")
      let large = body + String(repeating: " ", count: 4096)
      let tooLarge = try await call(site, route, large, headers: good).at("reason")
      #expect(tooLarge == "PayloadTooLarge")
    }
  }

  @Test func `the mock is steered and read over HTTP`() async throws {
    try await withSite { site in
      let nonsense = try await call(site, "PUT /mock/behaviour", #"{"answer":"Nonsense"}"#).at("status")
      #expect(nonsense == 400)
      let steered = try await call(site, "PUT /mock/behaviour", #"{"tokens":{"\#(token(1))":"Unregistered"}}"#)
      #expect(steered == 204)
      try await site.load(0..<2)
      try await site.send()
      let answers = try await call(site, "GET /mock/pushes", "").at("items.*.answer").array ?? []
      #expect(answers.map(\.text).sorted() == ["Unregistered", "accept"])
    }
  }
}
