import TocsinFormats
import TocsinNetworking
import TocsinOutbound
import TocsinProviderKit
import TocsinSupport

/// What Google gives a service account to send with for a while.
struct AccessToken: Sendable {
  /// Seconds that the request for a token may take.
  private static let timeout = 10
  /// Bytes that Google's answer may have.
  private static let answerLimit = 65536
  /// Seconds that a token lasts if Google does not say.
  private static let usualLifetime = 3600

  let text: String
  /// Seconds.
  let lifetime: Double

  /// Trades a signed assertion for a token.
  static func fetch(
    for account: ServiceAccount, at now: Instant, proxy: ProxyRule?, caFile: String?
  ) async throws -> AccessToken {
    let form = [
      ("grant_type", "urn:ietf:params:oauth:grant-type:jwt-bearer"),
      ("assertion", try account.assertion(at: now)),
    ]
    var request = Fetch(account.tokenURL)
    request.method = "POST"
    request.headers = ["content-type": "application/x-www-form-urlencoded"]
    request.body = formEncoded(form).bytes
    request.timeout = timeout
    request.sizeLimit = answerLimit
    request.caFile = caFile
    request.proxy = Endpoint(account.tokenURL).flatMap { proxy?.proxy(for: $0) }
    return try AccessToken(await request.send())
  }

  private init(_ answer: Fetch.Answer) throws {
    let json = (try? JSON(parsing: answer.body)) ?? .null
    guard answer.status == 200, let token = json["access_token"]?.string, Self.fitsInHeader(token) else {
      let said = json["error"]?.string?.asReason ?? "status \(answer.status)"
      throw Problem.invalid("Google answers \(said). Check the service account's key and this machine's clock.")
    }
    text = token
    lifetime = Double(json["expires_in"]?.int ?? Self.usualLifetime).clamped(to: 2...86400)
  }

  private static func fitsInHeader(_ token: String) -> Bool {
    return (1...4096).contains(token.utf8.count) && token.utf8.allSatisfy(\.isVisible)
  }
}
