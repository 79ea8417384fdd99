import TocsinCryptography
import TocsinFormats
import TocsinNetworking
import TocsinOutbound
import TocsinSupport

/// One OpenID Connect provider.
final class Issuer: Sendable {
  private struct Discovery {
    let document: JSON, keys: [JSON]
    let at: Instant
  }

  let name: String
  private let url: String, clientID: String
  private let audiences: [String]
  private let secret: String?
  /// Apple's client secret is a token that is signed with a key.
  private let signer: (team: String, id: String, key: Key)?
  private let tokenURL: String?, caFile: String?, proxy: ProxyRule?
  private let isOpen: Bool
  private let discovered = Mutex<Discovery?>(nil)

  init(named name: String, _ field: Field, isOpen: Bool, proxy: ProxyRule?, path: (Field) throws(Problem) -> String)
    throws(Problem)
  {
    let address = try field.required("issuer")
    (self.name, self.proxy, url, clientID) = try (
      name, proxy, address.string(limit: 500), field.required("client_id").string(limit: 500)
    )
    guard Self.isSafe(url) else { throw address.refusal("must start with https://.") }
    audiences =
      try [clientID]
      + (field["audiences"]?.list(limit: 20).map { id throws(Problem) in try id.string(limit: 500) } ?? [])
    (secret, tokenURL) = try (field["client_secret"]?.string(limit: 4000), field["token_url"]?.string(limit: 500))
    (caFile, self.isOpen) = try (field["ca_file"].read(path), field["sign_up"]?.bool() ?? isOpen)
    signer = try field["key_file"].read { file throws(Problem) in
      let (team, id, name) = try (
        field.required("team_id").string(limit: 100), field.required("key_id").string(limit: 100), path(file)
      )
      do { return (team, id, try Key(private: File.contents(of: name), name: name)) } catch {
        throw file.refusal("cannot be used: \(error)")
      }
    }
  }

  private static func isSafe(_ url: String) -> Bool { Endpoint(url).map { $0.isSecure || $0.isLoopback } ?? false }

  private func fetch(_ url: String?, form: [(String, String)]? = nil) async throws -> (status: Int, json: JSON) {
    do {
      guard let url, Self.isSafe(url), let target = Endpoint(url) else {
        throw NetworkError("it names no https endpoint")
      }
      var fetch = Fetch(url)
      (fetch.caFile, fetch.proxy, fetch.sizeLimit, fetch.timeout) = (caFile, proxy?.proxy(for: target), 1 << 20, 10)
      if let form { (fetch.method, fetch.body) = ("POST", formEncoded(form).bytes) }
      let answer = try await fetch.send()
      guard answer.status == 200 || (form != nil && answer.status < 500) else {
        throw NetworkError("it answers \(answer.status)")
      }
      return (answer.status, try JSON(parsing: answer.body, lenient: true))
    } catch {
      throw Problem(
        status: 503, code: "issuer_unavailable", "Signing in with \(name) does not work now: \(error).", retryAfter: 10)
    }
  }

  private func discover(at now: Instant, maxAge: Double = 3600) async throws -> Discovery {
    if let known = discovered.withLock({ $0 }), abs(now.seconds(since: known.at)) < maxAge { return known }
    let document = try await fetch((url.hasSuffix("/") ? url : url + "/") + ".well-known/openid-configuration").json
    let found = Discovery(
      document: document, keys: try await fetch(document["jwks_uri"]?.string).json["keys"]?.array ?? [], at: now)
    discovered.withLock { $0 = found }
    return found
  }

  /// The state, the nonce and the PKCE verifier all follow from one secret, which only the browser keeps.
  static func derive(_ use: String, from seed: String) -> String { sha256("\(use) \(seed)".bytes).base64URL }

  func authorizationURL(seed: String, redirect: String, at now: Instant) async throws -> String {
    let endpoint = try await discover(at: now).document["authorization_endpoint"]?.string ?? ""
    let scope =
      signer != nil
      ? "openid email" : url.hasSuffix("facebook.com") ? "openid email public_profile" : "openid email profile"
    let query = [
      ("response_type", "code"), ("client_id", clientID), ("redirect_uri", redirect), ("scope", scope),
      ("state", Self.derive("state", from: seed)), ("nonce", Self.derive("nonce", from: seed)),
      ("code_challenge", sha256(Self.derive("verifier", from: seed).bytes).base64URL),
      ("code_challenge_method", "S256"),
    ]
    return endpoint + (endpoint.contains("?") ? "&" : "?")
      + formEncoded(query + (signer == nil ? [] : [("response_mode", "form_post")]))
  }

  func redeem(code: String, seed: String, redirect: String, at now: Instant) async throws -> Voucher {
    var form = [
      ("grant_type", "authorization_code"), ("code", code), ("redirect_uri", redirect), ("client_id", clientID),
      ("code_verifier", Self.derive("verifier", from: seed)),
    ]
    if let secret = try signedSecret(at: now) ?? secret { form.append(("client_secret", secret)) }
    let document = try await discover(at: now).document
    let answer = try await fetch(tokenURL ?? document["token_endpoint"]?.string, form: form).json
    guard let token = answer["id_token"]?.string else {
      throw refusal("was not given: \((answer["error"]?.string ?? "no reason").quoted)")
    }
    return try await verify(token, nonce: Self.derive("nonce", from: seed), at: now)
  }

  private func signedSecret(at now: Instant) throws -> String? {
    guard let signer else { return nil }
    let parts: [JSON] = [
      ["alg": "ES256", "kid": signer.id],
      ["iss": signer.team, "sub": clientID, "aud": url, "iat": now.seconds, "exp": now.seconds + 300],
    ]
    let signed = parts.map(\.bytes.base64URL).joined(separator: ".")
    return "\(signed).\(try signer.key.signES256(signed.bytes).base64URL)"
  }

  private func refusal(_ complaint: String) -> Problem {
    Problem(status: 401, code: "bad_id_token", "The ID token \(complaint).")
  }

  func verify(_ token: String, nonce: String?, at now: Instant) async throws -> Voucher {
    let parts = token.split(separator: ".").compactMap { Bytes(base64: $0) }
    guard parts.count == 3, let head = try? JSON(parsing: parts[0]), let claims = try? JSON(parsing: parts[1]),
      let signed = token.lastIndex(of: ".").map({ token[..<$0].bytes })
    else { throw refusal("is not a JWT") }
    func isSigned(by keys: [JSON]) -> Bool {
      keys.filter { head["kid"] == nil || $0["kid"] == head["kid"] }.contains { key in
        func number(_ name: String) -> Bytes { key[name]?.string.flatMap { Bytes(base64: $0) } ?? [] }
        return switch head["alg"]?.string {
        case "RS256": Key.rsa(modulus: number("n"), exponent: number("e"))?.verifyRS256(parts[2], of: signed) == true
        case "ES256": Key.p256(point: [4] + number("x") + number("y"))?.verifyES256(parts[2], of: signed) == true
        default: false
        }
      }
    }
    // A new key is looked for, but not so often that forged tokens could flood the provider.
    if try await !isSigned(by: discover(at: now).keys), try await !isSigned(by: discover(at: now, maxAge: 60).keys) {
      throw refusal("is not signed by \(name) with RS256 or ES256")
    }
    // Google also writes its issuer without the scheme.
    guard let issuer = claims["iss"]?.string, [issuer, "https://" + issuer].contains(url) else {
      throw refusal("is from another issuer")
    }
    let named = claims["aud"]?.array ?? [claims["aud"] ?? .null]
    guard named.contains(where: { audiences.contains($0.string ?? "") }) else { throw refusal("is for another app") }
    let (issued, expiry, time) = (claims["iat"]?.double ?? 0, claims["exp"]?.double ?? 0, Double(now.seconds))
    guard time < expiry + 60, abs(time - issued) < 3600 else { throw refusal("has expired") }
    guard nonce == nil || claims["nonce"]?.string == nonce, let subject = claims["sub"]?.string?.nonEmpty else {
      throw refusal("has another nonce, or no subject")
    }
    let isVerified = claims["email_verified"]?.bool ?? (claims["email_verified"]?.string == "true")
    return Voucher(
      issuer: url, subject: subject, name: claims["name"]?.string, email: claims["email"]?.string,
      isEmailVerified: isVerified, mayBeNew: isOpen)
  }
}
