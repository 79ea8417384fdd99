import Glibc

/// A gateway with its mock of APNs, used through its API alone. It runs in this process or as a program.
final class Site {
  static let admin = "the-first-admin-key"

  let scratch: Scratch
  let clock = TestClock()
  let startedAt = SystemClock().now
  let credentials: MockCredentials
  let mock: MockAPNs
  let database: DatabaseLocation
  let log = Shared<[String]>([])
  var settings: JSON
  /// What a gateway in this process is made of.
  var plugins = Plugins.standard
  private(set) var gateway: Gateway?
  private(set) var program: Program?
  private(set) var url = ""
  private var otherMocks: [MockAPNs] = []

  fileprivate init(_ dialect: Dialect, _ extra: String) async throws {
    scratch = try Scratch()
    credentials = try MockCredentials(in: scratch.path)
    database = try dialect.fresh(in: scratch)
    mock = try await MockAPNs(tls: credentials.tls(), rules: AppleRules(signers: [credentials.signer]), clock: clock)
    await mock.change { $0.memory = 1_000_000 }
    try scratch.write("admin.key", Self.admin.bytes)
    let app: JSON = ["apns": credentials.settings(for: mock.address)]
    let usual: JSON = [
      "listen": "127.0.0.1:0", "admin_key_file": "admin.key", "database": database.setting, "log_level": "debug",
      "drain_seconds": 2, "apps": ["campus": app],
    ]
    settings = usual.merging(try json(extra))
  }

  // MARK: Settings

  var configurationFile: String {
    get throws { try scratch.write("tocsin.yaml", settings.bytes) }
  }

  var configuration: Configuration {
    get throws { try Configuration(file: configurationFile, environment: [:], plugins: plugins) }
  }

  /// Lays settings in YAML's flow style over those that the site has.
  func set(_ extra: String) throws { settings = settings.merging(try json(extra)) }

  // MARK: Starting and stopping

  func start() async throws {
    let lines = Log(level: .debug) { [log] line in
      log.change { $0.append(line) }
    }
    let gateway = try await Gateway(configuration, clock: clock, log: lines, passwordCost: .negligible)
    self.gateway = gateway
    let scheme = settings["tls"] == nil ? "http" : "https"
    url = "\(scheme)://\(gateway.address)"
  }

  /// Starts `tocsin serve`, on the machine's own clock.
  /// - Parameter wrapper: A command that runs the words after it.
  @discardableResult func spawn(through wrapper: [String] = []) async throws -> Program {
    let program = try Program(wrapper + [Program.tocsin, "serve", "--config", configurationFile])
    self.program = program
    try await until { program.errors.contains("Serving") || !program.isRunning }
    let lines = program.errors.split(separator: "\n")
    let announcement = try #require(lines.first { $0.contains("Serving") }, "\(program.errors)")
    let address = try JSON(parsing: String(announcement)).at("address").text
    url = "http://" + address
    return program
  }

  /// Stops a gateway in this process in good order, and kills a program.
  func stop() async throws {
    await gateway?.stop()
    gateway = nil
    program?.signal(SIGKILL)
    try await program?.wait()
    program = nil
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

  /// Adds an app that shares the mock of the first. The site is started afterwards.
  func addApp(_ name: String) {
    let app: JSON = ["apns": credentials.settings(for: mock.address)]
    settings = settings.merging(["apps": [name: app]])
  }

  fileprivate func end() async throws {
    try await stop()
    for mock in otherMocks + [mock] {
      await mock.stop()
    }
  }

  // MARK: Calling

  /// `route` is such as `POST /v1/alerts`, and `body` is JSON in YAML's flow style.
  @discardableResult func call(
    _ route: String, _ body: String? = nil, raw: Bytes? = nil, as secret: String? = Site.admin, headers: Headers = [:]
  ) async throws -> Reply {
    let (method, path) = try #require(route.cut(at: " "))
    var fetch = Fetch(url + path)
    fetch.method = method
    fetch.headers = headers
    fetch.caFile = credentials.caFile
    fetch.timeout = Int(patience)
    fetch.body = try raw ?? body.map { try json($0).bytes }
    if let secret { fetch.headers.add("authorization", "Bearer \(secret)") }
    let answer = try await fetch.send()
    let reply = Reply(status: answer.status, headers: answer.headers, body: answer.body)
    let hasOwnProvider = plugins.providers.count != Plugins.standard.providers.count
    if !hasOwnProvider { try Exchanges.record(method, path, body: fetch.body, reply: reply) }
    return reply
  }

  /// A call that must succeed.
  @discardableResult func ok(
    _ route: String, _ body: String? = nil, raw: Bytes? = nil, as secret: String? = Site.admin,
    sourceLocation: SourceLocation = #_sourceLocation
  ) async throws -> Reply {
    let reply = try await call(route, body, raw: raw, as: secret)
    let isSuccess = (200..<300).contains(reply.status)
    try #require(isSuccess, "\(route): \(reply.testDescription)", sourceLocation: sourceLocation)
    return reply
  }

  /// Reads the store beside the gateway.
  func count(_ query: SQL) throws -> Int {
    try Session(database, writing: false).transaction(writing: false) { try $0.count(query) }
  }
}

/// Runs `body` with a new site, once it is the test's turn.
/// - Parameters:
///   - settings: They are laid over the usual configuration.
///   - started: False leaves it to the body to start the gateway.
func withSite(
  _ dialect: Dialect = .sqlite, _ settings: String = "{}", started: Bool = true, _ body: (Site) async throws -> Void
) async throws {
  try await Turns.take {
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
}
