import Foundation

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// Makes requests to one server, and tells Tocsin's answers from those of a proxy or a captive portal.
struct Connection: Sendable {
  struct Request: Sendable {
    let method: String
    let path: [String]
    var query: [String: String?] = [:]
    var body: (any Encodable & Sendable)?
    var idempotencyKey: String?
    /// The time after which the request is given up.
    var patience = Duration.seconds(15)

    /// - Parameter path: The segments after `/v1`.
    init(_ method: String, _ path: String..., query: [String: String?] = [:], body: (any Encodable & Sendable)? = nil) {
      self.method = method
      self.path = path
      self.query = query
      self.body = body
    }
  }

  /// The answer of a route that has nothing to say.
  struct NoContent: Decodable, Sendable {}

  private static let noContentStatus = 204
  private static let unreservedCharacters = CharacterSet(
    charactersIn: "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_.")

  private let server: URL
  private let session: URLSession

  init(server: URL, session: URLSession?) {
    self.server = server
    self.session = session ?? .tocsin
  }

  /// - Throws: A `TocsinError`, or a `CancellationError`.
  func send<Answer: Decodable>(_ request: Request, as credential: String?, expecting: Answer.Type = Answer.self)
    async throws -> Answer
  {
    let (body, response) = try await exchange(urlRequest(for: request, as: credential), within: request.patience)
    if Answer.self == NoContent.self {
      if response.statusCode == Self.noContentStatus, let answer = NoContent() as? Answer { return answer }
    } else if (200..<300).contains(response.statusCode),
      let answer = try? JSONDecoder.tocsin.decode(Answer.self, from: body)
    {
      return answer
    }
    guard var refusal = try? JSONDecoder.tocsin.decode(Refusal.self, from: body) else {
      throw TocsinError.unreachable("\(server) gave an answer of status \(response.statusCode) that is not Tocsin's.")
    }
    refusal.retryAfter = response.value(forHTTPHeaderField: "Retry-After").flatMap { Int($0) }.map(Double.init)
    throw TocsinError.refused(refusal)
  }

  private func exchange(_ request: URLRequest, within patience: Duration) async throws -> (Data, HTTPURLResponse) {
    do {
      // A session's own timeout starts anew with each byte that arrives.
      return try await withThrowingTaskGroup(of: (Data, URLResponse).self) { race in
        race.addTask { try await session.data(for: request) }
        race.addTask {
          try await Task.sleep(for: patience)
          throw URLError(.timedOut)
        }
        defer { race.cancelAll() }
        guard let (body, response) = try await race.next(), let response = response as? HTTPURLResponse else {
          throw URLError(.badServerResponse)
        }
        return (body, response)
      }
    } catch {
      try Task.checkCancellation()
      throw TocsinError.unreachable(error.localizedDescription)
    }
  }

  private func urlRequest(for request: Request, as credential: String?) throws -> URLRequest {
    var made = URLRequest(url: try url(for: request))
    made.httpMethod = request.method
    made.httpShouldHandleCookies = false
    made.cachePolicy = .reloadIgnoringLocalCacheData
    made.setValue(credential.map { "Bearer \($0)" }, forHTTPHeaderField: "Authorization")
    made.setValue(request.idempotencyKey, forHTTPHeaderField: "Idempotency-Key")
    if let body = request.body {
      made.httpBody = try JSONEncoder.tocsin.encode(body)
      made.setValue("application/json", forHTTPHeaderField: "Content-Type")
    }
    return made
  }

  private func url(for request: Request) throws -> URL {
    let base = server.absoluteString.hasSuffix("/") ? server.absoluteString : server.absoluteString + "/"
    let path = request.path.map(Self.escaped).joined(separator: "/")
    let parameters = request.query.compactMap { name, value in value.map { "\(name)=\(Self.escaped($0))" } }
    let query = parameters.isEmpty ? "" : "?" + parameters.joined(separator: "&")
    guard let url = URL(string: base + "v1/" + path + query) else {
      throw TocsinError.unreachable("\(server) is not the address of a server.")
    }
    return url
  }

  private static func escaped(_ text: String) -> String {
    text.addingPercentEncoding(withAllowedCharacters: unreservedCharacters) ?? ""
  }
}

extension URLSession {
  fileprivate static let tocsin = URLSession(configuration: .ephemeral, delegate: RedirectRefuser(), delegateQueue: nil)
}

/// A redirect would turn a POST into a GET, whose answer would then be taken for that of the POST.
private final class RedirectRefuser: NSObject, URLSessionTaskDelegate, Sendable {
  func urlSession(
    _ session: URLSession, task: URLSessionTask, willPerformHTTPRedirection response: HTTPURLResponse,
    newRequest request: URLRequest, completionHandler: @escaping @Sendable (URLRequest?) -> Void
  ) {
    completionHandler(nil)
  }
}
