@Suite struct OpenIDConnectTests {
  /// The header with which a browser sends back the cookie that a reply has set.
  private func cookie(setBy reply: Reply) throws -> Headers {
    let setCookie = try #require(reply.headers["set-cookie"])
    let nameAndValue = setCookie.prefix { $0 != ";" }
    return ["cookie": String(nameAndValue)]
  }

  /// The header and claims of one token, with the signature of another.
  private func forge(_ token: String, withSignatureOf other: String) -> String {
    let signedPart = token.split(separator: ".").prefix(2)
    let signature = other.split(separator: ".").suffix(1)
    return (signedPart + signature).joined(separator: ".")
  }

  @Test func `an app signs in with an ID token that is signed, fresh, its own and unused`() async throws {
    try await withSite(started: false) { site in
      let issuer = try await MockIssuer(for: site)
      try await site.start()
      let squatter = try await site.person("Ana")

      let firstToken = try await issuer.token("email: ana@example.org, email_verified: true")
      let person = try await issuer.signIn(firstToken)["person.id"]
      #expect(person != .null)
      #expect(person.text != squatter.id)

      let forSeveralApps = try await issuer.signIn(issuer.token("aud: [other, web]"))
      #expect(forSeveralApps["person.id"] == person)

      let causes: KeyValuePairs<String, String> = try await [
        firstToken: "used",
        forge(issuer.token("sub: '8'"), withSignatureOf: firstToken): "not signed",
        issuer.token(algorithm: "none"): "not signed",
        issuer.token("aud: other"): "another app",
        issuer.token("iss: 'https://example.org'"): "another issuer",
        issuer.token("exp: 5"): "expired",
      ]
      for (token, cause) in causes {
        let reply = try await issuer.signIn(token)
        #expect(reply.refuses(401, cause))
      }
    }
  }

  @Test(arguments: [false, true])
  func `a browser signs in with a code, bound to its cookie by state, nonce and PKCE`(isApple: Bool) async throws {
    try await withSite(started: false) { site in
      let issuer = try await MockIssuer(for: site)
      if isApple {
        try site.set("{oidc: {campus: {team_id: TEAM, key_id: KEY, key_file: AuthKey.p8}}}")
      }
      try await site.start()

      let redirect = try await site.call("GET /auth/campus", as: nil)
      let query = try #require(redirect.headers["location"]?.cut(at: "?")?.after)
      let authorization = try Request.form(query).json
      let nonce = authorization.at("nonce").text
      let browserCookie = try cookie(setBy: redirect)

      /// Returns from the issuer with a code, for which the issuer then gives a token with `nonce`.
      func comeBack(nonce: String, headers: Headers) async throws -> Reply {
        let token = try await issuer.token("aud: web, nonce: '\(nonce)'")
        let grant: JSON = ["id_token": token]
        issuer.web.serve("/token", grant.description)
        let form = "code=abc&state=\(authorization.at("state").text)"
        if isApple {
          return try await site.call("POST /auth/campus/callback", raw: form.bytes, as: nil, headers: headers)
        }
        return try await site.call("GET /auth/campus/callback?\(form)", as: nil, headers: headers)
      }

      let withoutCookie = try await comeBack(nonce: nonce, headers: [:])
      let withOtherNonce = try await comeBack(nonce: "other", headers: browserCookie)
      #expect(withoutCookie.refuses(400, "this browser"))
      #expect(withOtherNonce.refuses(401, "nonce"))

      let signedIn = try await comeBack(nonce: nonce, headers: browserCookie)
      let profile = try await site.call("GET /v1/people/me", as: nil, headers: cookie(setBy: signedIn))
      #expect(profile["name"] == "Ana")

      let visit = try #require(issuer.web.visits(to: "/token").last)
      let tokenRequest = try Request.form(visit.body.text).json
      let challenge = sha256(tokenRequest.at("code_verifier").text.bytes).base64URL
      #expect(challenge == authorization.at("code_challenge").text)

      let clientSecret = tokenRequest.at("client_secret").text
      if isApple {
        // Apple takes a token, signed with the team's key, in place of a secret.
        let parts = clientSecret.split(separator: ".")
        try #require(parts.count == 3)
        let signature = Bytes(base64: parts[2]) ?? []
        let isSigned = site.credentials.key.verifyES256(signature, of: "\(parts[0]).\(parts[1])".bytes)
        #expect(isSigned)
      } else {
        #expect(clientSecret == "hush")
      }
    }
  }

  @Test(arguments: [["client_secret_basic"], ["client_secret_basic", "client_secret_post"]])
  func `an issuer that takes the secret only by Basic gets it that way, and at once if it says so`(offered: [String])
    async throws
  {
    try await withSite(started: false) { site in
      let issuer = try await MockIssuer(for: site, offering: offered)
      try site.set("{oidc: {campus: {client_secret: 'a+b:c'}}}")
      try await site.start()

      let reply = try await issuer.signInWithBrowser { visit in
        visit.headers["authorization"] == "Basic " + "web:a%2Bb%3Ac".bytes.base64 && !visit.body.text.contains("secret")
      }
      #expect(reply.status == 303)
      #expect(issuer.web.visits(to: "/token").count == offered.count)
    }
  }
}
