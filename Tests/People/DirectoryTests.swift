@Suite struct DirectoryTests {
  @Test func `staff sign in against slapd over TLS, with no role until one is given`() async throws {
    try await withSite(started: false) { site in
      let (folder, identity, port) = (site.scratch.path, site.credentials.server, try Wire(listens: false).address.port)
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
      let file = try site.scratch.write("slapd.conf", settings.bytes)
      try #require(
        try await Program.run("/usr/sbin/slapadd", "-f", file, "-l", site.scratch.write("entries", entries.bytes))
          .status == 0)
      let slapd = try Program(["/usr/sbin/slapd", "-d", "none", "-f", file, "-h", "ldap://127.0.0.1:\(port)"])
      try await until { (try? Wire(to: SocketAddress(.loopback, port: port))) != nil }
      try site.set("{ldap: {url: 'ldap://127.0.0.1:\(port)', base_dn: dc=example, ca_file: ca.pem}}")
      try await site.start()

      let squatter = try await site.person("Ana", "username: ana")
      let staff = try await site.signIn("ANA", password: "directory secret")
      #expect(
        staff["person.name"] == "Ana Staff" && staff["person.roles"] == [] && staff["person.id"].text != squatter.id)
      #expect(try await site.signIn("ana@example.org", password: "directory secret")["person.id"] == staff["person.id"])
      for (name, password) in [("ana", ""), ("ana", "wrong"), ("a*", "directory secret")] {
        #expect(try await site.signIn(name, password: password).refuses(401))
      }
      try site.scratch.write("other.pem", Identity.generate(name: "other").certificate.pem())
      try site.set("{ldap: {ca_file: other.pem}}")
      try await site.restart()
      #expect(try await site.signIn("ana", password: "directory secret").refuses(503, "directory") && slapd.isRunning)
    }
  }

  /// A local OpenID Connect issuer, with an RSA key that OpenSSL's own command signs with.
  private struct Issuer {
    let web: Website, site: Site

    init(for site: Site) async throws {
      (web, self.site) = (try await Website(), site)
      try await Program.run("openssl", "genrsa", "-out", site.scratch.path + "/rsa.pem", "2048")
      let modulus = try await Program.run("openssl", "rsa", "-in", site.scratch.path + "/rsa.pem", "-noout", "-modulus")
        .output
      let number = try #require(Bytes(hex: modulus.trimmed.dropFirst(8).utf8))
      web.serve("/keys", try json("{keys: [{kid: one, kty: RSA, e: AQAB, n: '\(number.base64URL)'}]}").description)
      let endpoints =
        "{jwks_uri: '\(web.url)/keys', authorization_endpoint: '\(web.url)/login', token_endpoint: '\(web.url)/token'}"
      web.serve("/.well-known/openid-configuration", try json(endpoints).description)
      try site.set("{oidc: {campus: {issuer: '\(web.url)', client_id: web, client_secret: hush, audiences: [ios]}}}")
    }

    func token(_ fields: String = "", algorithm: String = "RS256") async throws -> String {
      let now = site.clock.now.seconds
      let usual =
        "{iss: '\(web.url)', aud: ios, sub: '7', name: Ana, iat: \(now), exp: \(now + 600), jti: x\(Bytes.random(4).hex)}"
      let signed = try [json("{alg: \(algorithm), kid: one}"), json(usual).merging(json("{\(fields)}"))].map(
        \.bytes.base64URL
      ).joined(separator: ".")
      let file = try site.scratch.write("signed", signed.bytes)
      try await Program.run(
        "openssl", "dgst", "-sha256", "-sign", "rsa.pem", "-out", "signature", file, in: site.scratch.path)
      return try "\(signed).\(File.contents(of: site.scratch.path + "/signature").base64URL)"
    }

    func signIn(_ token: String) async throws -> Reply {
      try await site.call("POST /v1/sessions", "{provider: campus, id_token: \(token)}", as: nil)
    }
  }

  @Test func `an app signs in with an ID token that is signed, fresh, its own and unused`() async throws {
    try await withSite(started: false) { site in
      let issuer = try await Issuer(for: site)
      try await site.start()
      let (squatter, token) = (
        try await site.person("Ana"), try await issuer.token("email: ana@example.org, email_verified: true")
      )
      let person = try await issuer.signIn(token)["person.id"]
      #expect(person != .null && person.text != squatter.id)
      #expect(try await issuer.signIn(issuer.token("aud: [other, web]"))["person.id"] == person)
      let forged =
        try await issuer.token("sub: '8'").split(separator: ".").prefix(2).joined(separator: ".") + "."
        + token.split(separator: ".")[2]
      let refused = try await [
        (token, "used"), (forged, "not signed"), (issuer.token(algorithm: "none"), "not signed"),
        (issuer.token("aud: other"), "another app"),
        (issuer.token("iss: 'https://example.org'"), "another issuer"), (issuer.token("exp: 5"), "expired"),
      ]
      for (token, words) in refused { #expect(try await issuer.signIn(token).refuses(401, words)) }
    }
  }

  @Test(arguments: [false, true]) func `a browser signs in with a code, bound to its cookie by state, nonce and PKCE`(
    isApple: Bool
  ) async throws {
    try await withSite(started: false) { site in
      let issuer = try await Issuer(for: site)
      if isApple { try site.set("{oidc: {campus: {team_id: TEAM, key_id: KEY, key_file: AuthKey.p8}}}") }
      try await site.start()
      let start = try await site.call("GET /auth/campus", as: nil)
      let asked = try Request.form(#require(start.headers["location"]?.cut(at: "?")?.after)).json
      let cookie: Headers = ["cookie": String(try #require(start.headers["set-cookie"]).prefix { $0 != ";" })]
      func comeBack(nonce: String, headers: Headers) async throws -> Reply {
        issuer.web.serve(
          "/token", try await (["id_token": issuer.token("aud: web, nonce: '\(nonce)'")] as JSON).description)
        let answer = "code=abc&state=\(asked.at("state").text)"
        return try await site.call(
          isApple ? "POST /auth/campus/callback" : "GET /auth/campus/callback?\(answer)",
          raw: isApple ? answer.bytes : nil, as: nil, headers: headers)
      }
      #expect(try await comeBack(nonce: asked.at("nonce").text, headers: [:]).refuses(400, "this browser"))
      #expect(try await comeBack(nonce: "other", headers: cookie).refuses(401, "nonce"))
      let session = try #require(await comeBack(nonce: asked.at("nonce").text, headers: cookie).headers["set-cookie"])
      #expect(
        try await site.call("GET /v1/people/me", as: nil, headers: ["cookie": String(session.prefix { $0 != ";" })])[
          "name"] == "Ana")
      let sent = try Request.form(#require(issuer.web.visits(to: "/token").last).body.text).json
      #expect(sha256(sent.at("code_verifier").text.bytes).base64URL == asked.at("code_challenge").text)
      let parts = sent.at("client_secret").text.split(separator: ".")
      #expect(
        isApple
          ? site.credentials.key.verifyES256(Bytes(base64: parts[2]) ?? [], of: "\(parts[0]).\(parts[1])".bytes)
          : parts == ["hush"])
    }
  }
}
