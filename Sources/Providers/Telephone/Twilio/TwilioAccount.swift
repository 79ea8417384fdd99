import TocsinCryptography
import TocsinFeatureKit
import TocsinFormats
import TocsinNetworking
import TocsinOutbound
import TocsinProviderKit
import TocsinStore
import TocsinSupport

/// A section `twilio`, and the way to that account.
struct TwilioAccount: Sendable {
  static let keys = ["account_sid", "auth_token", "url"]

  private static let usualURL = "https://api.twilio.com"
  /// Twilio's errors that are about one recipient or one message. Any other refusal is about the account or the sender,
  /// which the operator can mend while the message waits.
  private static let permanentErrors: Set = [
    13223, 13224, 13225, 13227, 21211, 21214, 21215, 21216, 21217, 21265, 21266, 21268, 21401, 21408, 21602, 21610,
    21612, 21614, 21617, 21635,
  ]

  /// Where Twilio reaches Tocsin.
  let ownURL: String
  private let accountURL: String
  private let sid: String
  private let token: String
  private let proxy: Endpoint?
  private let connections = KeptConnections()

  init(_ section: Field, in settings: Settings) throws(Problem) {
    sid = try section.required("account_sid").string(limit: 100).trimmed
    token = try section.required("auth_token").string(limit: 200).trimmed
    let address = section["url"] ?? Field(Self.usualURL.json)
    let endpoint = try Endpoint(address)
    guard endpoint.isSecure || endpoint.isLoopback else { throw address.refusal("must start with https://.") }
    guard endpoint.isLoopback || Endpoint(settings.url)?.isLoopback == false else {
      throw section.refusal("needs a `public_url` at which Twilio can reach this server with reports and answers.")
    }
    ownURL = settings.url
    accountURL = "\(endpoint)/2010-04-01/Accounts/\(percentEncoded(sid))"
    proxy = settings.proxy?.proxy(for: endpoint)
  }

  // MARK: To Twilio

  /// - Parameter resource: `Messages` or `Calls`.
  func create(_ resource: String, _ fields: [(String, String)]) async -> Handover {
    var fetch = request("\(accountURL)/\(resource).json")
    fetch.method = "POST"
    fetch.headers.add("content-type", "application/x-www-form-urlencoded")
    fetch.body = formEncoded(fields).bytes
    do {
      let answer = try await fetch.send()
      if (200..<300).contains(answer.status) { return .accepted }
      let error = try? JSON(parsing: answer.body)
      let isPermanent = answer.status == 400 && Self.permanentErrors.contains(error?["code"]?.int ?? 0)
      return isPermanent ? .rejected(Self.complaint(in: answer)) : .unavailable(Self.complaint(in: answer))
    } catch {
      return .unavailable("Twilio cannot be reached: \(error)")
    }
  }

  /// Reads the account, which costs nothing.
  func trial(of subject: String) -> OutletTrial {
    OutletTrial(of: subject) {
      let answer = try await request("\(accountURL).json").send()
      guard answer.status == 200 else { throw NetworkError(Self.complaint(in: answer)) }
      let state = (try? JSON(parsing: answer.body))?["status"]?.string ?? "active"
      guard state == "active" else { throw NetworkError("The account is \(state.quoted).") }
    }
  }

  private func request(_ url: String) -> Fetch {
    var fetch = Fetch(url)
    fetch.headers = ["authorization": "Basic " + "\(sid):\(token)".bytes.base64]
    fetch.timeout = TextTransport.requestTimeout
    fetch.proxy = proxy
    fetch.connections = connections
    return fetch
  }

  private static func complaint(in answer: Fetch.Answer) -> String {
    let error = try? JSON(parsing: answer.body)
    let code = error?["code"]?.int.map { ", error \($0)" } ?? ""
    let message = error?["message"]?.string.map { ": \($0.cut(to: 200))" } ?? "."
    return "Twilio answers \(answer.status)\(code)\(message)"
  }

  // MARK: From Twilio

  /// The form of a request that Twilio has signed.
  func signedForm(of request: RequestContext) async throws -> Field {
    guard let signature = request.http.headers["x-twilio-signature"].flatMap({ Bytes(base64: $0) }) else {
      throw Problem.notFromProvider
    }
    let form = try await request.form()
    let members = (form.json.members ?? []).sorted { $0.name.utf8.lexicographicallyPrecedes($1.name.utf8) }
    let fields = members.map { $0.name + ($0.value.string ?? "") }.joined()
    let isSigned = spellingsOfOwnURL.contains { origin in
      secretsMatch(signature, hmacSHA1(key: token.bytes, (origin + request.http.head.target + fields).bytes))
    }
    guard isSigned else {
      request.server.log.warning("A request lacks Twilio's signature. Check `auth_token` and `public_url`")
      throw Problem.notFromProvider
    }
    return form
  }

  /// Twilio signs some requests with the port in the address, and some without.
  private var spellingsOfOwnURL: [String] {
    guard let endpoint = Endpoint(ownURL) else { return [ownURL] }
    let scheme = endpoint.isSecure ? "https" : "http"
    let path = endpoint.path == "/" ? "" : endpoint.path
    return [ownURL, "\(scheme)://\(endpoint.hostAndPort)\(path)", "\(scheme)://\(endpoint.host)\(path)"]
  }
}
