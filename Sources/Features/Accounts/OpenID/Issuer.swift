import TocsinFeatureKit
import TocsinFormats
import TocsinNetworking
import TocsinSupport

/// One OpenID Connect provider.
struct Issuer: Sendable {
  static let settingKeys = Settings.keys(
    [
      "issuer", "client_id", "client_secret", "audiences", "sign_up", "token_url", "team_id", "key_id", "key_file",
      "ca_file",
    ], under: "oidc.*")
  /// Seconds between two looks for a new key, so that forged tokens cannot flood the provider.
  private static let keyRefreshInterval = 60.0

  let name: String
  private let url: String
  private let clientID: String
  /// The apps whose tokens are taken.
  private let audiences: [String]
  private let clientSecret: String?
  /// Only Apple has one.
  private let signer: ClientSecretSigner?
  private let tokenURL: String?
  private let allowsSignUp: Bool
  private let client: IssuerClient

  /// - Parameter allowsSignUp: What holds if the section has no `sign_up`.
  init(named name: String, _ section: Field, allowsSignUp: Bool, in settings: Settings) throws(Problem) {
    self.name = name
    let address = try section.required("issuer")
    url = try address.string(limit: 500)
    clientID = try section.required("client_id").string(limit: 500)
    guard IssuerClient.safeEndpoint(url) != nil else { throw address.refusal("must start with https://.") }
    let otherApps = try section["audiences"]?.list(limit: 20).map { id throws(Problem) in try id.string(limit: 500) }
    audiences = [clientID] + (otherApps ?? [])
    clientSecret = try section["client_secret"]?.string(limit: 4000)
    tokenURL = try section["token_url"]?.string(limit: 500)
    let caFile = try section["ca_file"].read(settings.folder.path)
    self.allowsSignUp = try section["sign_up"]?.bool() ?? allowsSignUp
    signer = try ClientSecretSigner(section, folder: settings.folder)
    client = IssuerClient(name: name, url: url, caFile: caFile, proxy: settings.proxy)
  }

  private var isApple: Bool { signer != nil }

  private var scope: String {
    if isApple { return "openid email" }
    return url.hasSuffix("facebook.com") ? "openid email public_profile" : "openid email profile"
  }

  /// Where a browser goes to sign in.
  func authorizationURL(for attempt: SignInAttempt, redirect: String, at now: Instant) async throws -> String {
    let endpoint = try await client.discover(at: now).document["authorization_endpoint"]?.string ?? ""
    var query = [
      ("response_type", "code"), ("client_id", clientID), ("redirect_uri", redirect), ("scope", scope),
      ("state", attempt.state), ("nonce", attempt.nonce), ("code_challenge", attempt.challenge),
      ("code_challenge_method", "S256"),
    ]
    if isApple { query.append(("response_mode", "form_post")) }
    let separator = endpoint.contains("?") ? "&" : "?"
    return endpoint + separator + formEncoded(query)
  }

  /// Trades the code that a browser has brought back for an ID token, and verifies that.
  func redeem(code: String, of attempt: SignInAttempt, redirect: String, at now: Instant) async throws
    -> ExternalIdentity
  {
    let grant = [
      ("grant_type", "authorization_code"), ("code", code), ("redirect_uri", redirect),
      ("code_verifier", attempt.verifier),
    ]
    let secret = try signer?.secret(clientID: clientID, issuer: url, at: now) ?? clientSecret
    let document = try await client.discover(at: now).document
    var answer = JSON.null
    for method in ClientAuthentication.methods(offeredIn: document, secret: secret) {
      answer = try await client.fetch(
        tokenURL ?? document["token_endpoint"]?.string, form: grant + method.formFields(clientID: clientID),
        authorization: method.header(clientID: clientID))
      guard answer["error"]?.string == ClientAuthentication.refusal else { break }
    }
    guard let token = answer["id_token"]?.string else {
      let reason = answer["error"]?.string ?? "no reason"
      throw Problem.badIDToken("was not given: \(reason.quoted)")
    }
    return try await verify(token, nonce: attempt.nonce, at: now)
  }

  func verify(_ text: String, nonce: String?, at now: Instant) async throws -> ExternalIdentity {
    let token = try IDToken(text)
    guard try await hasSigned(token, at: now) else {
      throw Problem.badIDToken("is not signed by \(name) with RS256 or ES256")
    }
    guard token.isFrom(url) else { throw Problem.badIDToken("is from another issuer") }
    guard token.isFor(anyOf: audiences) else { throw Problem.badIDToken("is for another app") }
    guard token.isFresh(at: now) else { throw Problem.badIDToken("has expired") }
    let claims = token.claims
    guard nonce == nil || claims["nonce"]?.string == nonce, let subject = claims["sub"]?.string?.nonEmpty else {
      throw Problem.badIDToken("has another nonce, or no subject")
    }
    return ExternalIdentity(
      issuer: url, subject: subject, name: claims["name"]?.string, email: claims["email"]?.string,
      isEmailVerified: token.isEmailVerified, mayBeNew: allowsSignUp)
  }

  private func hasSigned(_ token: IDToken, at now: Instant) async throws -> Bool {
    if try await token.isSigned(byAnyOf: client.discover(at: now).keys) { return true }
    return try await token.isSigned(byAnyOf: client.discover(at: now, maxAge: Self.keyRefreshInterval).keys)
  }
}
