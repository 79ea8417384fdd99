import TocsinFormats
import TocsinNetworking
import TocsinOutbound
import TocsinSupport

/// Talks to one OpenID Connect provider, and remembers what it has published.
final class IssuerClient: Sendable {
  struct Discovery {
    let document: JSON
    /// The JSON Web Keys that sign its tokens.
    let keys: [JSON]
    let fetchedAt: Instant
  }

  private static let answerByteLimit = 1 << 20
  private static let timeoutSeconds = 10

  private let name: String
  private let url: String
  private let caFile: String?
  private let proxy: ProxyRule?
  private let discovered = Mutex<Discovery?>(nil)

  init(name: String, url: String, caFile: String?, proxy: ProxyRule?) {
    self.name = name
    self.url = url
    self.caFile = caFile
    self.proxy = proxy
  }

  /// Nil unless secrets can go to `url`: over TLS, or to this machine.
  static func safeEndpoint(_ url: String) -> Endpoint? {
    guard let endpoint = Endpoint(url), endpoint.isSecure || endpoint.isLoopback else { return nil }
    return endpoint
  }

  /// - Parameter maxAge: Seconds for which an earlier answer will do.
  func discover(at now: Instant, maxAge: Double = 3600) async throws -> Discovery {
    if let known = discovered.withLock({ $0 }), abs(now.seconds(since: known.fetchedAt)) < maxAge { return known }
    let base = url.hasSuffix("/") ? url : url + "/"
    let document = try await fetch(base + ".well-known/openid-configuration")
    let keys = try await fetch(document["jwks_uri"]?.string)["keys"]?.array ?? []
    let found = Discovery(document: document, keys: keys, fetchedAt: now)
    discovered.withLock { $0 = found }
    return found
  }

  /// Posts `form`, if there is one. The refusal of a form is returned as an answer, since it holds the reason.
  func fetch(_ url: String?, form: [(String, String)]? = nil, authorization: String? = nil) async throws -> JSON {
    do {
      guard let url, let endpoint = Self.safeEndpoint(url) else { throw NetworkError("it names no https endpoint") }
      var fetch = Fetch(url)
      fetch.caFile = caFile
      fetch.proxy = proxy?.proxy(for: endpoint)
      fetch.sizeLimit = Self.answerByteLimit
      fetch.timeout = Self.timeoutSeconds
      if let form {
        fetch.method = "POST"
        fetch.body = formEncoded(form).bytes
      }
      if let authorization { fetch.headers.add("authorization", authorization) }
      let answer = try await fetch.send()
      // A refusal of the client need not come as JSON.
      if form != nil, answer.status == 401 { return ["error": ClientAuthentication.refusal] }
      let isUsable = form == nil ? answer.status == 200 : answer.status < 500
      guard isUsable else { throw NetworkError("it answers \(answer.status)") }
      return try JSON(parsing: answer.body, lenient: true)
    } catch {
      throw Problem(
        status: 503, code: "issuer_unavailable", "Signing in with \(name) does not work now: \(error).", retryAfter: 10)
    }
  }
}
