/// Signing in against an LDAP directory.
@Suite struct DirectoryTests {
  private struct DirectoryServer {
    let program: Program
    let url: String
  }

  /// Makes a directory that holds Ana, and that takes passwords only over TLS.
  /// - Returns: The path of slapd's configuration.
  private func makeDirectory(for site: Site) async throws -> String {
    let folder = site.scratch.path
    let identity = site.credentials.server
    try site.scratch.write("server.pem", identity.certificate.pem() + identity.key.privatePEM())
    let settings = """
      include /etc/ldap/schema/core.schema
      include /etc/ldap/schema/cosine.schema
      include /etc/ldap/schema/inetorgperson.schema
      allow bind_anon_dn
      security simple_bind=128
      TLSCertificateFile \(folder)/server.pem
      TLSCertificateKeyFile \(folder)/server.pem
      database ldif
      suffix dc=example
      directory \(folder)

      """
    let entries = """
      dn: dc=example
      objectClass: domain

      dn: uid=ana,dc=example
      objectClass: inetOrgPerson
      cn: Ana Staff
      sn: Staff
      mail: ana@example.org
      userPassword: directory secret

      """
    let settingsFile = try site.scratch.write("slapd.conf", settings.bytes)
    let entriesFile = try site.scratch.write("entries", entries.bytes)
    let slapadd = try await Program.run("/usr/sbin/slapadd", "-f", settingsFile, "-l", entriesFile)
    try #require(slapadd.status == 0, "\(slapadd.errors)")
    return settingsFile
  }

  /// Starts slapd on a free port, which it cannot choose itself.
  private func startServer(settingsFile: String) async throws -> DirectoryServer {
    let portHolder = try Wire(listens: false)
    defer { withExtendedLifetime(portHolder) {} }
    let address = portHolder.address
    let url = "ldap://\(address)"
    let slapd = try Program(["/usr/sbin/slapd", "-d", "none", "-f", settingsFile, "-h", url])
    try await until { slapd.errors.contains("slapd starting") || !slapd.isRunning }
    try #require(slapd.isRunning, "\(slapd.errors)")
    try await until { (try? Wire(to: address)) != nil }
    return DirectoryServer(program: slapd, url: url)
  }

  @Test func `staff sign in against slapd over TLS, with no role until one is given`() async throws {
    let password = "directory secret"
    try await withSite(started: false) { site in
      let server = try await startServer(settingsFile: makeDirectory(for: site))
      try site.set("{ldap: {url: '\(server.url)', base_dn: dc=example, ca_file: ca.pem}}")
      try await site.start()
      let squatter = try await site.person("Ana", "username: ana")

      let byUsername = try await site.signIn("ANA", password: password)
      let byEmail = try await site.signIn("ana@example.org", password: password)
      #expect(byUsername["person.name"] == "Ana Staff")
      #expect(byUsername["person.roles"] == [])
      #expect(byUsername["person.id"].text != squatter.id)
      #expect(byEmail["person.id"] == byUsername["person.id"])

      let withEmptyPassword = try await site.signIn("ana", password: "")
      let withWrongPassword = try await site.signIn("ana", password: "wrong")
      let withWildcard = try await site.signIn("a*", password: password)
      #expect(withEmptyPassword.refuses(401))
      #expect(withWrongPassword.refuses(401))
      #expect(withWildcard.refuses(401))

      try site.scratch.write("other.pem", Identity.generate(name: "other").certificate.pem())
      try site.set("{ldap: {ca_file: other.pem}}")
      try await site.restart()
      let withUntrustedServer = try await site.signIn("ana", password: password)
      #expect(withUntrustedServer.refuses(503, "directory"))
      #expect(server.program.isRunning)
    }
  }
}
