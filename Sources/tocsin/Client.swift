import Server
import TocsinFormats
import TocsinNetworking
import TocsinOutbound
import TocsinSupport

/// The command line's way to a running server. It never opens the database itself.
struct Client {
  static let options = [
    Option.config, Option("url", "URL", "The server. Default: $TOCSIN_URL, or the one in the configuration"),
    Option("key-file", "FILE", "Holds the API key. Default: $TOCSIN_KEY, or the configuration's admin key"),
    Option("ca-file", "FILE", "The authority behind the server's certificate, if the system does not know it"),
  ]

  let url: String
  let key: String
  var caFile: String?

  func request(_ method: String, _ path: String) -> Fetch {
    var fetch = Fetch(url + path)
    (fetch.method, fetch.caFile) = (method, caFile)
    fetch.headers = ["authorization": "Bearer \(key)", "user-agent": "tocsin/\(version)"]
    return fetch
  }

  func call(_ method: String, _ path: String, body: JSON? = nil) async throws -> JSON {
    var fetch = request(method, path)
    fetch.body = body?.bytes
    fetch.headers.add("content-type", "application/json")
    return try await send(fetch)
  }

  /// The answer's JSON, or the server's refusal as an error.
  func send(_ fetch: Fetch) async throws -> JSON {
    let answer: Fetch.Answer
    do { answer = try await fetch.send() } catch let error as NetworkError {
      throw NetworkError("Cannot reach the server at \(url): \(error). Is `tocsin serve` running?")
    }
    let json = (try? JSON(parsing: answer.body)) ?? .null
    guard (200..<300).contains(answer.status) else {
      throw Problem(
        status: answer.status, code: "refused", json["detail"]?.string ?? "\(url) answered \(answer.status).")
    }
    return json
  }
}

extension Client {
  init(_ arguments: Arguments) throws {
    var url = arguments.text("url") ?? arguments.environment["TOCSIN_URL"]
    var key = try arguments.text("key-file").map(Secrets.key) ?? arguments.environment["TOCSIN_KEY"]
    if url == nil || key == nil {
      let configuration = try arguments.configuration()
      let listen = configuration.listen
      let host = listen.ip.isUnspecified ? SocketAddress(.loopback, port: listen.port) : listen
      url = url ?? (configuration.tls == nil ? "http://\(host)" : configuration.publicURL ?? "https://\(host)")
      key = try key ?? Secrets.key(inFile: configuration.adminKeyFile)
    }
    guard let url, let key, Endpoint(url) != nil else {
      throw UsageError("--url must be a URL, such as https://alerts.example.org.")
    }
    self.init(url: url.hasSuffix("/") ? String(url.dropLast()) : url, key: key, caFile: arguments.text("ca-file"))
  }
}
