import TocsinWording

@Suite struct OperationTests {
  @Test func `the OpenAPI document is valid, and describes exactly the routes`() async throws {
    try await withSite { site in
      let document = try await site.ok("GET /openapi.json", as: nil)
      let described = (document["paths"].members ?? []).flatMap { path in
        (path.value.members ?? []).map { "\($0.name.uppercased()) \(path.name)" }
      }
      #expect(Set(described).symmetricDifference(site.gateway?.routes.map { "\($0.method) \($0.path)" } ?? []) == [])
      let validator = try await Program.run("openapi-spec-validator", site.scratch.write("api.json", document.body))
      #expect(validator.status == 0, "\(validator.output.prefix(2000))\(validator.errors)")
      for reference in document.body.text.matches(of: /"#\/(components[^"]+)"/) {
        #expect(document[reference.1.replacing("/", with: ".").description] != .null, "\(reference.1)")
      }
    }
  }

  @Test func `metrics count pushes and requests, and neither they, the log nor the store hold a secret`() async throws {
    try await withSite { site in
      let (phone, key) = (try await site.register(1), try await site.key("roles: [publisher]"))
      try await site.finish(site.ok("POST /v1/alerts", raw: site.draft(3), as: key).id)
      _ = try await site.list(of: phone)
      let metrics = try await site.ok("GET /metrics", as: nil).body.text
      #expect(metrics.contains(#"environment="production",result="accepted"} 1"#))
      #expect(metrics.contains(#"tocsin_http_requests_total{route="POST /v1/alerts",status="202"} 1"#))
      try await site.stop()
      let written = try site.log.value.joined() + metrics + text(ofFile: site.database.setting)
      #expect([phone.token, phone.secret, key, Site.admin].allSatisfy { !written.contains($0) })
      #expect(try site.log.value.map { try JSON(parsing: $0) }.contains { $0.at("route") == "POST /v1/devices" })
    }
  }

  @Test func `rate limits count by credential and by address, and spare the urgent and the exempt`() async throws {
    let limits = "{trusted_proxies: [127.0.0.1], rate_limits: {per_address: 2, per_key: 1, exempt: [10.8.0.0/16]}}"
    try await withSite(.sqlite, limits) { site in
      func statuses(from address: String) async throws -> [Int] {
        var all: [Int] = []
        for _ in 0..<3 {
          all.append(try await site.call("GET /v1/feed", as: nil, headers: ["x-forwarded-for": address]).status)
        }
        return all
      }
      #expect(try await statuses(from: "192.0.2.1") == [200, 200, 429])
      #expect(try await statuses(from: "10.8.0.1, 192.0.2.2") == [200, 200, 429])
      #expect(try await statuses(from: "10.8.0.1") == [200, 200, 200])
      let key = try await site.key("roles: [publisher]")
      try await site.ok("GET /v1/alerts", as: key)
      #expect(try await site.call("POST /v1/alerts", raw: site.draft(3), as: key).headers["retry-after"] != nil)
      try await site.ok("POST /v1/alerts", raw: site.draft(5), as: key)
      site.clock.advance(by: 30)
      #expect(try await statuses(from: "192.0.2.1") == [200, 429, 429])
    }
  }

  @Test(arguments: [
    ("{lisen: x}", "`listen`"), ("{listen: '0.0.0.0:8470'}", "plain HTTP"), ("{database: 'mysql://x'}", "`database`"),
    ("{apps: {campus: {apns: {topic: null}}}}", "apps.campus.apns.topic"), ("{admin_key_file: none.key}", "none.key"),
    ("{apps: {campus: {apns: {url: 'http://127.0.0.1'}}}}", "https://"), ("{rate_limits: {exempt: [x]}}", "exempt[0]"),
  ])
  func `a wrong configuration is refused with its key or file`(settings: String, words: String) async throws {
    try await withSite(.sqlite, settings, started: false) { site in
      #expect(complaint { try Secrets(site.configuration) }.contains(words))
    }
  }

  @Test func `variables override the file`() async throws {
    try await withSite(started: false) { site in
      let variables = ["TOCSIN_LISTEN": "127.0.0.1:9", "TOCSIN_REGISTRATION_OPEN": "no", "TOCSIN_LISEN": "x"]
      let configuration = try Configuration(file: site.configurationFile, environment: variables)
      #expect(configuration.listen.port == 9 && !configuration.isRegistrationOpen)
      #expect(configuration.warnings.joined().contains("TOCSIN_LISEN"))
    }
  }

  @Test func `the manual names every setting, and the program holds every template`() throws {
    let manual = try files(under: projectRoot + "/docs").filter { $0.hasSuffix(".md") }.map {
      try text(ofFile: "\(projectRoot)/docs/\($0)")
    }.joined()
    for key in ConfigurationKeys.all {
      let name = key.split(separator: "*.").last?.replacing(/^(apns|fcm|webpush)\./, with: "") ?? ""
      #expect(manual.contains("`\(name)`") == true, "\(key)")
    }
    #expect(try files(under: projectRoot + "/Templates") == Templates.all.keys.sorted(), "Run Scripts/embed")
  }
}
