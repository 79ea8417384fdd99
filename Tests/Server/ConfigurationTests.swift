@testable import TocsinServing

@Suite struct ConfigurationTests {
  @Test(arguments: [
    ("{lisen: x}", "`listen`"),
    ("{listen: '0.0.0.0:8470'}", "plain HTTP"),
    ("{database: 'mysql://x'}", "`database`"),
    ("{apps: {campus: {apns: {topic: null}}}}", "apps.campus.apns.topic"),
    ("{admin_key_file: none.key}", "none.key"),
    ("{apps: {campus: {apns: {url: 'http://127.0.0.1'}}}}", "https://"),
    ("{rate_limits: {exempt: [x]}}", "exempt[0]"),
  ])
  func `a wrong configuration is refused with its key or file`(settings: String, words: String) async throws {
    try await withSite(.sqlite, settings, started: false) { site in
      let refusal = complaint { try Secrets(site.configuration) }

      #expect(refusal.contains(words))
    }
  }

  @Test func `variables override the file`() async throws {
    let variables = ["TOCSIN_LISTEN": "127.0.0.1:9", "TOCSIN_REGISTRATION_OPEN": "no", "TOCSIN_LISEN": "x"]
    try await withSite(started: false) { site in
      let configuration = try Configuration(file: site.configurationFile, environment: variables)

      #expect(configuration.network.listen.port == 9)
      #expect(try !RegistrationPolicy(configuration.settings).isOpen)
      let warnings: String = configuration.warnings.joined()
      #expect(warnings.contains("TOCSIN_LISEN"))
    }
  }

  @Test func `the manual names every setting`() throws {
    let pages = try files(under: projectRoot + "/docs").filter { $0.hasSuffix(".md") }
    let manual = try pages.map { try text(ofFile: "\(projectRoot)/docs/\($0)") }.joined()

    for key in Configuration.keys(with: .standard).all {
      // The manual names a setting of an app or a provider without the sections around it.
      let afterWildcard = key.split(separator: "*.").last ?? ""
      let name = afterWildcard.replacing(/^(apns|fcm|webpush)\./, with: "")
      let isNamed = manual.contains("`\(name)`")
      #expect(isNamed, "\(key)")
    }
  }
}
