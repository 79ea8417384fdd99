/// A local OpenID Connect issuer, with an RSA key that OpenSSL's own command signs with.
struct MockIssuer {
  let web: Website
  private let site: Site

  /// Starts the issuer, and adds it to the site's settings as `campus`. The site is started afterwards.
  /// - Parameter offering: The ways in which its discovery document says that it takes a client's secret.
  init(for site: Site, offering methods: [String]? = nil) async throws {
    self.site = site
    web = try await Website()

    let modulus = try await makeKey()
    let keys = try json("{keys: [{kid: one, kty: RSA, e: AQAB, n: '\(modulus.base64URL)'}]}")
    web.serve("/keys", keys.description)
    let endpoints: JSON = [
      "jwks_uri": "\(web.url)/keys",
      "authorization_endpoint": "\(web.url)/login",
      "token_endpoint": "\(web.url)/token",
      "token_endpoint_auth_methods_supported": methods,
    ]
    web.serve("/.well-known/openid-configuration", endpoints.compacted.description)
    try site.set("{oidc: {campus: {issuer: '\(web.url)', client_id: web, client_secret: hush, audiences: [ios]}}}")
  }

  /// A new ID token. `fields` are laid over the claims of a valid one.
  func token(_ fields: String = "", algorithm: String = "RS256") async throws -> String {
    let now = site.clock.now.seconds
    let times = "iat: \(now), exp: \(now + 600)"
    let usualClaims = try json(
      "{iss: '\(web.url)', aud: ios, sub: '7', name: Ana, \(times), jti: x\(Bytes.random(4).hex)}")
    let claims = try usualClaims.merging(json("{\(fields)}"))
    let header = try json("{alg: \(algorithm), kid: one}")
    let signedPart = "\(header.bytes.base64URL).\(claims.bytes.base64URL)"
    let signature = try await sign(signedPart)
    return "\(signedPart).\(signature.base64URL)"
  }

  /// Signs in at the site as an app does.
  func signIn(_ token: String) async throws -> Reply {
    try await site.call("POST /v1/sessions", "{provider: campus, id_token: \(token)}", as: nil)
  }

  /// Goes to the issuer and comes back as a browser does.
  /// - Parameter accepts: Whether the token endpoint takes the client's request.
  func signInWithBrowser(accepts: @escaping @Sendable (Website.Visit) -> Bool = { _ in true }) async throws -> Reply {
    let redirect = try await site.call("GET /auth/campus", as: nil)
    let query = try Request.form(#require(redirect.headers["location"]?.cut(at: "?")?.after)).json
    let grant: JSON = ["id_token": try await token("aud: web, nonce: '\(query.at("nonce").text)'")]
    web.pages.change { pages in
      pages["/token"] = { accepts($0) ? Response(json: grant) : Response(401) }
    }
    let cookie = String(try #require(redirect.headers["set-cookie"]).prefix { $0 != ";" })
    return try await site.call(
      "GET /auth/campus/callback?code=abc&state=\(query.at("state").text)", as: nil, headers: ["cookie": cookie])
  }

  /// Writes a new key to `rsa.pem`, and returns its modulus.
  private func makeKey() async throws -> Bytes {
    let file = site.scratch.path + "/rsa.pem"
    try await Program.run("openssl", "genrsa", "-out", file, "2048")
    let openssl = try await Program.run("openssl", "rsa", "-in", file, "-noout", "-modulus")
    let digits = openssl.output.trimmed.dropFirst("Modulus=".count)
    return try #require(Bytes(hex: digits.utf8))
  }

  private func sign(_ text: String) async throws -> Bytes {
    let folder = site.scratch.path
    let file = try site.scratch.write("signed", text.bytes)
    try await Program.run("openssl", "dgst", "-sha256", "-sign", "rsa.pem", "-out", "signature", file, in: folder)
    return try File.contents(of: folder + "/signature")
  }
}
