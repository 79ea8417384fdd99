import Glibc

/// An answer of the API.
struct Reply: Sendable {
  let status: Int
  let headers: Headers
  let body: Bytes
  let json: JSON

  subscript(path: String) -> JSON { json.at(path) }

  var id: String { self["id"].text }
  var items: [JSON] { self["items"].array ?? [] }

  /// Whether it is a refusal with that status whose detail has those words.
  func refuses(_ status: Int, _ words: String = "") -> Bool {
    self.status == status && (words.isEmpty || self["detail"].text.contains(words))
      && headers["content-type"] == "application/problem+json"
  }
}

extension Reply: CustomTestStringConvertible {
  var testDescription: String { "\(status) \(body.prefix(600).text)" }
}

/// A gateway with its mock of APNs, used through its API alone. It runs in this process or as a program.
final class Site {
  static let admin = "the-first-admin-key"

  let scratch: Scratch
  let clock = TestClock(), startedAt = SystemClock().now
  let credentials: MockCredentials
  let mock: MockAPNs
  let database: DatabaseLocation
  let log = Shared<[String]>([])
  var settings: JSON
  private(set) var gateway: Gateway?, program: Program?
  private(set) var url = ""
  private var otherMocks: [MockAPNs] = []

  fileprivate init(_ dialect: Dialect, _ extra: String) async throws {
    scratch = try Scratch()
    (credentials, database) = try (MockCredentials(in: scratch.path), dialect.fresh(in: scratch))
    mock = try await MockAPNs(tls: credentials.tls(), rules: AppleRules(signers: [credentials.signer]), clock: clock)
    await mock.change { $0.memory = 1_000_000 }
    try scratch.write("admin.key", Self.admin.bytes)
    let base: JSON = [
      "listen": "127.0.0.1:0", "admin_key_file": "admin.key", "database": database.setting, "log_level": "debug",
      "drain_seconds": 2, "apps": ["campus": ["apns": credentials.settings(for: mock.address)]],
    ]
    settings = base.merging(try json(extra))
  }

  var configurationFile: String { get throws { try scratch.write("tocsin.yaml", settings.bytes) } }
  var configuration: Configuration { get throws { try Configuration(file: configurationFile, environment: [:]) } }

  func set(_ extra: String) throws { settings = settings.merging(try json(extra)) }

  func start() async throws {
    let lines = Log(level: .debug) { [log] line in log.change { $0.append(line) } }
    let gateway = try await Gateway(configuration, clock: clock, log: lines)
    (self.gateway, url) = (gateway, "\(settings["tls"] == nil ? "http" : "https")://\(gateway.address)")
  }

  /// Starts `tocsin serve`, on the machine's own clock.
  /// - Parameter wrapper: A command that runs the words after it.
  @discardableResult func spawn(through wrapper: [String] = []) async throws -> Program {
    let program = try Program(wrapper + [Program.tocsin, "serve", "--config", configurationFile])
    self.program = program
    try await until { program.errors.contains("Serving") || !program.isRunning }
    let line = try #require(program.errors.split(separator: "\n").first { $0.contains("Serving") }, "\(program.errors)")
    url = "http://" + (try JSON(parsing: String(line)).at("address").text)
    return program
  }

  func stop() async throws {
    await exchange(&gateway, with: nil)?.stop()
    program?.signal(SIGKILL)
    try await exchange(&program, with: nil)?.wait()
  }

  func restart() async throws {
    try await stop()
    try await start()
  }

  func reload() async throws { try await gateway?.reload(configuration) }

  /// Another provider, which ends with the site.
  func addMock(signers: [AppleRules.Signer]? = nil, tls: TLSContext? = nil) async throws -> MockAPNs {
    let rules = AppleRules(signers: signers ?? [credentials.signer])
    let other = try await MockAPNs(tls: tls ?? credentials.tls(), rules: rules, clock: clock)
    otherMocks.append(other)
    return other
  }

  fileprivate func end() async throws {
    try await stop()
    for mock in otherMocks + [mock] { await mock.stop() }
  }

  /// `route` is such as `POST /v1/alerts`, and `body` is JSON in YAML's flow style.
  @discardableResult func call(
    _ route: String, _ body: String? = nil, raw: Bytes? = nil, as secret: String? = Site.admin, headers: Headers = [:]
  ) async throws -> Reply {
    let (method, path) = try #require(route.cut(at: " "))
    var fetch = Fetch(url + path)
    (fetch.method, fetch.headers, fetch.caFile, fetch.timeout) = (method, headers, credentials.caFile, 90)
    fetch.body = try raw ?? body.map { try json($0).bytes }
    if let secret { fetch.headers.add("authorization", "Bearer \(secret)") }
    let answer = try await fetch.send()
    return Reply(
      status: answer.status, headers: answer.headers, body: answer.body,
      json: (try? JSON(parsing: answer.body)) ?? .null)
  }

  /// A call that must succeed.
  @discardableResult func ok(
    _ route: String, _ body: String? = nil, raw: Bytes? = nil, as secret: String? = Site.admin,
    sourceLocation: SourceLocation = #_sourceLocation
  ) async throws -> Reply {
    let reply = try await call(route, body, raw: raw, as: secret)
    try #require(
      (200..<300).contains(reply.status), "\(route): \(reply.testDescription)", sourceLocation: sourceLocation)
    return reply
  }

  /// Reads the store beside the gateway.
  func count(_ query: SQL) throws -> Int {
    try Int(Session(database, writing: false).transaction(writing: false) { try $0.number(query) } ?? 0)
  }
}

/// `settings` are laid over the usual configuration. Unless `started`, the body starts the gateway itself.
func withSite(
  _ dialect: Dialect = .sqlite, _ settings: String = "{}", started: Bool = true, _ body: (Site) async throws -> Void
) async throws {
  let site = try await Site(dialect, settings)
  do {
    if started { try await site.start() }
    try await body(site)
  } catch {
    try await site.end()
    throw error
  }
  try await site.end()
}
