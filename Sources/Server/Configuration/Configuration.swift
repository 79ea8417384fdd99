import API
import Accounts
import Alerts
import Care
import Delivery
import Disasters
import FoundationEssentials
import TocsinDatabase
import TocsinFormats
import TocsinNetworking
import TocsinOutbound
import TocsinSupport

/// The settings of one server, checked. `Secrets` loads the files that they name.
package struct Configuration: Sendable {
  package var listen = SocketAddress(.loopback, port: 8470)
  package var publicURL: String?
  package var tls: (certificate: String, key: String?)?
  package var database: DatabaseLocation
  package var adminKeyFile: String
  package var trustedProxies: [IPNetwork]
  package var proxy: ProxyRule?
  var webhooks: [Webhook] = []
  package var logLevel: Log.Level
  package var drainSeconds: Double
  package var limits = ServerLimits()
  package var bodyBytes: Int, areaBytes: Int, importBytes: Int, backlog: Int
  package var rates = Throttle.Settings()
  package var isRegistrationOpen: Bool, maxOpenDevices: Int
  package var retention = Retention()
  package var apps: [AppSettings]
  package var feeds: [Feed] = []
  package var accounts: AccountSettings
  package var care: CareSettings
  package var web: WebSettings
  /// What is odd but no reason to refuse.
  package var warnings: [String] = []

  /// Reads a YAML file, with `TOCSIN_*` variables laid over it. Errors name the file and the key.
  package init(file: String, environment: [String: String]) throws {
    let bytes = try File.contents(of: file)
    do {
      var document = try YAML.parse(TextDecoder.decode(bytes))
      if document == .null { document = [:] }
      try ConfigurationKeys.check(Field(document))
      let unknown = ConfigurationKeys.override(&document, from: environment)
      let folder = URL(filePath: file).deletingLastPathComponent().path(percentEncoded: false)
      try self.init(Field(document, isTextual: true), folder: Folder(folder), environment: environment)
      warnings += unknown.map { "\($0) names no setting, and is ignored." }
    } catch { throw Problem.invalid("\(file): \(error)", code: "bad_configuration") }
  }

  init(_ root: Field, folder: Folder, environment: [String: String]) throws(Problem) {
    let store = try root["database"]?.string(limit: 4096) ?? "tocsin.db"
    let isPostgres = DatabaseLocation.isPostgres(store)
    guard isPostgres || !store.contains("://") else {
      throw .invalid("`database` must be a file or a postgres:// URL.")
    }
    database = isPostgres ? .postgres(url: store) : .sqlite(path: folder.resolve(store))
    adminKeyFile = try folder.path(root.required("admin_key_file"))
    trustedProxies = try Self.networks(root["trusted_proxies"])
    logLevel = try root["log_level"]?.choice() ?? .info
    drainSeconds = try root["drain_seconds"]?.double(0...600) ?? 15

    let sizes = root["limits"]
    limits.connections = try sizes?["connections"]?.int(1...1_000_000) ?? limits.connections
    limits.headerBytes = try sizes?["header_bytes"]?.int(1024...65536) ?? limits.headerBytes
    limits.idleSeconds = try sizes?["idle_seconds"]?.double(1...3600) ?? limits.idleSeconds
    bodyBytes = try sizes?["body_bytes"]?.int(1024...64 << 20) ?? 1 << 20
    importBytes = try sizes?["import_bytes"]?.int(1024...1 << 40) ?? 4 << 30
    areaBytes = try sizes?["area_bytes"]?.int(1024...256 << 20) ?? 32 << 20
    backlog = try sizes?["backlog"]?.int(1...100_000_000) ?? 100_000

    rates.exempt = try Self.networks(root["rate_limits"]?["exempt"])
    let counts: [(Throttle.Kind, Field?)] = [
      (.address, root["rate_limits"]?["per_address"]), (.credential, root["rate_limits"]?["per_key"]),
      (.device, root["rate_limits"]?["per_device"]), (.registration, root["registration"]?["per_address"]),
      (.signUp, root["accounts"]?["per_address"]),
    ]
    for case (let kind, let field?) in counts { rates.rates[kind]?.count = try field.int(1...100_000_000) }
    isRegistrationOpen = try root["registration"]?["open"]?.bool() ?? true
    maxOpenDevices = try root["registration"]?["max_devices"]?.int(0...1_000_000_000) ?? 2_000_000
    if let days = try root["retention"]?["alert_days"]?.double(0...36500) { retention.alerts = days * 86400 }
    if let days = try root["retention"]?["audit_days"]?.double(1...36500) { retention.audit = days * 86400 }

    apps = try root.required("apps").entries(limit: 200).map { app throws(Problem) in
      try AppSettings(named: app.name, app.field, folder: folder)
    }
    guard !apps.isEmpty else { throw .invalid("`apps` needs at least one app.") }
    proxy = try Self.proxy(root, environment: environment)
    (accounts, care) = try (AccountSettings(root, proxy: proxy, path: folder.path), CareSettings(root))
    webhooks = try Webhook.all(in: root["webhooks"], folder: folder, proxy: proxy)
    web = try WebSettings(root)
    try readAddresses(root, folder: folder)
    for entry in try root["feeds"]?.list(limit: 200, mayBeEmpty: true) ?? [] {
      let feed = try Feed(entry, path: folder.path)
      guard !feeds.contains(where: { $0.name == feed.name }) else {
        throw entry.refusal("has the `name` of another feed.")
      }
      feeds.append(feed)
    }
  }

  private mutating func readAddresses(_ root: Field, folder: Folder) throws(Problem) {
    if let field = root["listen"] {
      let text = try field.string(limit: 100).replacing("localhost:", with: "127.0.0.1:")
      guard let address = SocketAddress(text) else {
        throw field.refusal("must be an address and a port, such as 127.0.0.1:8470 or [::]:443.")
      }
      listen = address
    }
    if let field = root["tls"] {
      tls = try (folder.path(field.required("cert_file")), field["key_file"].read(folder.path))
    }
    guard tls != nil || listen.ip.isLoopback || !trustedProxies.isEmpty else {
      throw .invalid("`listen` is \(listen), where plain HTTP would expose every key. Set `tls`, or `trusted_proxies`.")
    }
    guard let field = root["public_url"] else { return }
    let endpoint = try Endpoint(field)
    publicURL = endpoint.description + (endpoint.path.hasSuffix("/") ? String(endpoint.path.dropLast()) : endpoint.path)
  }

  private static func networks(_ field: Field?) throws(Problem) -> [IPNetwork] {
    try field?.list(limit: 1000, mayBeEmpty: true).map { item throws(Problem) in
      guard let network = IPNetwork(try item.string(limit: 60)) else {
        throw item.refusal("must be an address or a network, such as 10.8.0.0/16.")
      }
      return network
    } ?? []
  }

  /// A proxy that only the environment names is not used for loopback, as with most programs.
  private static func proxy(_ root: Field, environment: [String: String]) throws(Problem) -> ProxyRule? {
    func usual(_ name: String) -> Field? {
      (environment[name.lowercased()] ?? environment[name])?.nonEmpty.map { Field($0.json, at: name, isTextual: true) }
    }
    guard let field = root["proxy"] ?? usual("HTTPS_PROXY") else { return nil }
    let text = try field.string(limit: 2000)
    guard let proxy = Endpoint(text.contains("://") ? text : "http://" + text), !proxy.isSecure else {
      throw field.refusal("must be an HTTP proxy, such as http://proxy.example.org:3128.")
    }
    let isOwn = root["proxy"] != nil
    let listed = try (root["no_proxy"] ?? (isOwn ? nil : usual("NO_PROXY")))?.list(limit: 1000, mayBeEmpty: true)
    return ProxyRule(
      proxy: proxy,
      exceptions: (listed ?? []).compactMap(\.json.string) + (isOwn ? [] : ["localhost", "127.0.0.0/8", "::1"]))
  }

  /// The address that people use.
  package var url: String { publicURL ?? "\(tls == nil ? "http" : "https")://\(listen)" }

  var browser: GuardedFetcher { GuardedFetcher(userAgent: "Tocsin/\(version) (\(url))", proxy: proxy) }

  /// Every channel that devices can register on.
  package var channels: [Channel] { apps.flatMap(\.channels) }
}

/// The folder of the configuration file, from which relative paths count.
struct Folder {
  private let base: String

  init(_ base: String) { self.base = base.isEmpty || base.hasSuffix("/") ? base : base + "/" }

  func resolve(_ path: String) -> String { path.hasPrefix("/") ? path : base + path }

  func path(_ field: Field) throws(Problem) -> String { resolve(try field.string(limit: 4096)) }
}

extension Endpoint {
  init(_ field: Field) throws(Problem) {
    guard let endpoint = Endpoint(try field.string(limit: 2000)) else {
      throw field.refusal("must be a URL, such as https://alerts.example.org.")
    }
    self = endpoint
  }
}
