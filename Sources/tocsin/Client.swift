import TocsinFeatureKit
import TocsinFormats
import TocsinNetworking
import TocsinOutbound
import TocsinServing
import TocsinSupport

/// The command line's way to a running server. It never opens the database itself.
struct Client {
  static let options = [
    Option.config,
    Option("url", "URL", "The server. Default: $TOCSIN_URL, or the one in the configuration"),
    Option("key-file", "FILE", "Holds the API key. Default: $TOCSIN_KEY, or the configuration's admin key"),
    Option("ca-file", "FILE", "The authority behind the server's certificate, if the system does not know it"),
  ]

  /// The value of `Fetch.timeout` that lets a transfer take as long as it needs.
  private static let noTimeout = 0
  private static let bytesPerKilobyte = 1024
  private static let longestPage = 1000
  private static let noContent = 204

  let url: String
  let key: String
  var caFile: String?

  func request(_ method: String, _ path: String) -> Fetch {
    var fetch = Fetch(url + path)
    fetch.method = method
    fetch.caFile = caFile
    fetch.headers = ["authorization": "Bearer \(key)", "user-agent": "tocsin/\(Release.version)"]
    return fetch
  }

  @discardableResult func call(_ method: String, _ path: String, body: JSON? = nil, idempotencyKey: String? = nil)
    async throws -> JSON
  {
    var fetch = request(method, path)
    fetch.body = body?.bytes
    fetch.headers.add("content-type", "application/json")
    if let idempotencyKey { fetch.headers.add("idempotency-key", idempotencyKey) }
    return try await send(fetch)
  }

  /// The items of a list, from as many of its pages as it takes.
  /// - Parameter query: Parameters beside `limit` and `cursor`.
  func items(of path: String, query: [String: String] = [:], limit: Int = .max) async throws -> [JSON] {
    var items: [JSON] = []
    var parameters = query
    repeat {
      parameters["limit"] = String(min(limit - items.count, Self.longestPage))
      let written = parameters.map { "\($0.key)=\(percentEncoded($0.value))" }.joined(separator: "&")
      let page = try await call("GET", "\(path)?\(written)")
      items += page["items"]?.array ?? []
      parameters["cursor"] = page["next"]?.string
    } while parameters["cursor"] != nil && items.count < limit
    return items
  }

  /// The answer's JSON, or the server's refusal as an error.
  @discardableResult func send(_ fetch: Fetch) async throws -> JSON {
    let answer: Fetch.Answer
    do {
      answer = try await fetch.send()
    } catch let error as NetworkError {
      throw NetworkError("Cannot reach the server at \(url): \(error). Is `tocsin serve` running?")
    }
    let json = (try? JSON(parsing: answer.body)) ?? .null
    guard (200..<300).contains(answer.status) else {
      let detail = json["detail"]?.string ?? "\(url) answered \(answer.status)."
      throw Problem(status: answer.status, code: json["code"]?.string ?? "refused", detail)
    }
    guard json != .null || answer.status == Self.noContent || fetch.download != nil else {
      throw NetworkError("\(url) gave an answer that is not Tocsin's, so nothing is known to have been done.")
    }
    return json
  }

  /// Posts a file, or standard input for `-`, and shows the progress.
  func upload(_ path: String, to route: String) async throws -> JSON {
    let file = path == "-" ? File.standardInput : try File(reading: path)
    let size = file.size
    var fetch = request("POST", route)
    fetch.upload = file
    fetch.timeout = Self.noTimeout
    fetch.onUpload = { sent in
      let kilobytes = sent / Self.bytesPerKilobyte
      ProgressBar.show(sent, of: size, "\(kilobytes.grouped) KB")
    }
    fetch.headers.add("content-type", "application/octet-stream")
    defer { ProgressBar.clear() }
    return try await send(fetch)
  }

  func download(_ route: String, to file: File) async throws {
    var fetch = request("GET", route)
    fetch.download = file
    fetch.timeout = Self.noTimeout
    try await send(fetch)
  }
}

extension Client {
  /// An option wins over the environment. The configuration is read only if they leave something open.
  init(_ arguments: Arguments) throws {
    var url = arguments.text("url") ?? arguments.environment["TOCSIN_URL"]
    var key = try arguments.text("key-file").map(Secrets.key) ?? arguments.environment["TOCSIN_KEY"]
    if url == nil || key == nil {
      let configuration = try arguments.configuration()
      url = url ?? Self.url(of: configuration)
      key = try key ?? Secrets.key(inFile: configuration.adminKeyFile)
    }
    guard let url, let key, Endpoint(url) != nil else {
      throw UsageError("--url must be a URL, such as https://alerts.example.org.")
    }
    let baseURL = url.hasSuffix("/") ? String(url.dropLast()) : url
    self.init(url: baseURL, key: key, caFile: arguments.text("ca-file"))
  }

  private static func url(of configuration: Configuration) -> String {
    let listen = configuration.network.listen
    let host = listen.ip.isUnspecified ? SocketAddress(.loopback, port: listen.port) : listen
    guard configuration.network.tls != nil else { return "http://\(host)" }
    return configuration.network.publicURL ?? "https://\(host)"
  }
}
