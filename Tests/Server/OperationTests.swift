/// What the server tells an operator about itself.
@Suite struct OperationTests {
  /// The operations of an OpenAPI document, such as `GET /v1/feed`.
  private func operations(in document: Reply) -> Set<String> {
    var operations: Set<String> = []
    for path in document["paths"].members ?? [] {
      for method in path.value.members ?? [] {
        operations.insert("\(method.name.uppercased()) \(path.name)")
      }
    }
    return operations
  }

  @Test func `the OpenAPI document is valid, and describes exactly the routes`() async throws {
    try await withSite { site in
      let document = try await site.ok("GET /openapi.json", as: nil)

      let routes = try #require(site.gateway).routes.map { "\($0.method) \($0.path)" }
      let unmatched = operations(in: document).symmetricDifference(routes)
      #expect(unmatched.isEmpty)

      let file = try site.scratch.write("api.json", document.body)
      let validator = try await Program.run("openapi-spec-validator", file)
      #expect(validator.status == 0, "\(validator.output.prefix(2000))\(validator.errors)")

      for reference in document.body.text.matches(of: /"#\/(?<target>components[^"]+)"/) {
        let path = String(reference.target).replacing("/", with: ".")
        #expect(document[path] != .null, "\(path)")
      }
    }
  }

  @Test func `metrics count pushes and requests, and neither they, the log nor the store hold a secret`() async throws {
    try await withSite { site in
      let phone = try await site.register(1)
      let key = try await site.key("roles: [publisher]")
      let alert = try await site.ok("POST /v1/alerts", raw: site.draft(3), as: key)
      try await site.finish(alert.id)
      _ = try await site.list(of: phone)

      let metrics = try await site.ok("GET /metrics", as: nil).body.text
      #expect(metrics.contains(#"environment="production",result="accepted"} 1"#))
      #expect(metrics.contains(#"tocsin_http_requests_total{route="POST /v1/alerts",status="202"} 1"#))

      try await site.stop()
      let log = site.log.value
      let store = try text(ofFile: site.database.setting)
      let everythingWritten = log.joined() + metrics + store
      let leaked = [phone.token, phone.secret, key, Site.admin].filter { everythingWritten.contains($0) }
      let loggedRoutes = try log.map { try JSON(parsing: $0).at("route") }
      #expect(leaked.isEmpty)
      #expect(loggedRoutes.contains("POST /v1/devices"))
    }
  }
}
