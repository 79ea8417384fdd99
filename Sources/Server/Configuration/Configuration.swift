import FoundationEssentials
import TocsinDatabase
import TocsinDelivery
import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinProviderKit
import TocsinStore
import TocsinSupport

/// The settings of one server, checked, and the plug-ins that have read theirs. `Secrets` loads the files that they name.
package struct Configuration: Sendable {
  /// The server's own keys. Each plug-in brings more.
  private static let keys: [[String]] = [
    [
      "listen", "public_url", "database", "admin_key_file", "trusted_proxies", "proxy", "no_proxy", "log_level",
      "drain_seconds", "approval_from", "web_app.emergency_number", "accounts.second_factor", "phone_region",
      OwnSites.settingKey,
    ],
    Settings.keys(["cert_file", "key_file"], under: "tls"),
    Settings.keys(
      [
        "connections", "header_bytes", "body_bytes", "area_bytes", "import_bytes", "idle_seconds", "backlog",
        "unrecorded_pushes",
      ],
      under: "limits"),
    Settings.keys(["exempt", "per_address", "per_key", "per_device"], under: "rate_limits"),
    Settings.keys(["alert_days", "audit_days"], under: "retention"),
    Settings.keys(["url", "interval"], under: "heartbeat"),
  ]

  private enum SecondFactorPolicy: String, CaseIterable {
    case optional, staff
  }

  package let network: NetworkSettings
  package let database: DatabaseLocation
  package let adminKeyFile: String
  package let logLevel: Log.Level
  /// What is odd but no reason to refuse.
  package private(set) var warnings: [String] = []
  /// Every channel that devices can register on.
  package let channels: [Channel]
  let drainSeconds: Double
  /// Batches in the queue from which alerts below priority 4 are turned away.
  let backlogLimit: Int
  /// The most pushes that may be sent and not yet recorded.
  let unrecordedLimit: Int
  let rateLimits: Throttle.Rules
  let ownSites: OwnSites
  let settings: Settings
  let monitor: OutsideMonitor?
  let pluginTypes: Plugins
  let providers: [any Provider]
  let pushProviders: [any PushProvider]
  private let features: [any Feature]
  private let approvalFrom: Priority?
  private let secondFactor: SecondFactorPolicy
  private let emergencyNumber: String?

  /// Reads a YAML file, with `TOCSIN_*` variables laid over it. Errors name the file and the key.
  package init(file: String, environment: [String: String], plugins: Plugins = .standard) throws {
    let bytes = try File.contents(of: file)
    do {
      var document = try YAML.parse(TextDecoder.decode(bytes))
      if document == .null { document = [:] }
      let keys = Self.keys(with: plugins)
      try keys.check(Field(document))
      let unknownVariables = keys.override(&document, from: environment)
      let folder = Folder(URL(filePath: file).deletingLastPathComponent().path(percentEncoded: false))
      try self.init(Field(document, isTextual: true), folder: folder, environment: environment, plugins: plugins)
      warnings = unknownVariables.map { "\($0) names no setting, and is ignored." }
    } catch {
      throw Problem.invalid("\(file): \(error)", code: "bad_configuration")
    }
  }

  package static func keys(with plugins: Plugins) -> ConfigurationKeys {
    ConfigurationKeys(Array(keys.joined()) + plugins.all.flatMap { $0.settingKeys })
  }

  private init(_ root: Field, folder: Folder, environment: [String: String], plugins: Plugins) throws {
    database = try Self.database(root["database"], folder: folder)
    adminKeyFile = try folder.path(root.required("admin_key_file"))
    logLevel = try root["log_level"]?.choice() ?? .info
    drainSeconds = try root["drain_seconds"]?.double(0...600) ?? 15
    backlogLimit = try root["limits"]?["backlog"]?.int(1...100_000_000) ?? 100_000
    unrecordedLimit = try root["limits"]?["unrecorded_pushes"]?.int(1000...1_000_000) ?? Dispatcher.usualUnrecordedLimit
    rateLimits = try Throttle.Rules(root["rate_limits"], exempt: IPNetwork.list(root["rate_limits"]?["exempt"]))
    approvalFrom = try root["approval_from"].read(Priority.init)
    secondFactor = try root["accounts"]?["second_factor"]?.choice() ?? .optional
    emergencyNumber = try root["web_app"]?["emergency_number"].read(Self.phoneNumber)
    ownSites = try OwnSites(root)
    let apps = try Self.apps(root.required("apps"))
    network = try NetworkSettings(root, folder: folder, environment: environment)

    let settings = try Settings(root: root, folder: folder, apps: apps, url: network.url, proxy: network.proxy)
    self.settings = settings
    monitor = try root["heartbeat"].map { try OutsideMonitor($0, settings: settings) }
    pluginTypes = plugins
    let providers = try plugins.providers.map { try $0.init(settings) }
    self.providers = providers
    let pushProviders = providers.compactMap { $0 as? any PushProvider }
    self.pushProviders = pushProviders
    channels = try apps.flatMap { try Self.channels(of: $0, from: pushProviders) }
    features = try plugins.features.map { try $0.init(settings) }
  }

  var plugins: [any Plugin] { features.map { $0 } + providers.map { $0 } }

  /// Gives an installation all that follows from the configuration.
  func complete(_ stored: Installation, outlets: [any OutletTransport], log: Log) -> Installation {
    stored.changing { options in
      options.addressFormats = pushProviders.map { (type(of: $0).platform, type(of: $0).addressFormat) }
      options.outlets = Set(outlets.map(\.outlet))
      for transport in outlets { options.tariffs[transport.outlet] = transport.tariff }
      options.observers = Observers(plugins.flatMap { $0.observers })
      options.url = network.url
      options.approvalFrom = approvalFrom
      options.staffNeedSecondFactor = secondFactor == .staff
      options.emergencyNumber = emergencyNumber
      options.log = log
    }
  }

  private static func database(_ field: Field?, folder: Folder) throws(Problem) -> DatabaseLocation {
    let text = try field?.string(limit: 4096) ?? "tocsin.db"
    if DatabaseLocation.isPostgres(text) { return .postgres(url: text) }
    guard !text.contains("://") else { throw .invalid("`database` must be a file or a postgres:// URL.") }
    return .sqlite(path: folder.resolve(text))
  }

  private static func phoneNumber(_ field: Field) throws(Problem) -> String {
    let number = try field.string(limit: 30).filter { $0 != " " }
    guard number.wholeMatch(of: /\+?[0-9-]+/) != nil else { throw field.refusal("must be a phone number.") }
    return number
  }

  private static func apps(_ field: Field) throws(Problem) -> [Settings.App] {
    var apps: [Settings.App] = []
    for (name, section) in try field.entries(limit: 200) {
      let isPlain = name.utf8.allSatisfy { $0.isLetter || $0.isDigit || "-_.".utf8.contains($0) }
      guard isPlain, (1...64).contains(name.utf8.count) else {
        throw section.refusal("must be named with up to 64 letters, digits, dots, dashes or underscores.")
      }
      apps.append(Settings.App(name: name, section: section))
    }
    guard !apps.isEmpty else { throw .invalid("`apps` needs at least one app.") }
    return apps
  }

  private static func channels(of app: Settings.App, from providers: [any PushProvider]) throws(Problem) -> [Channel] {
    let channels = providers.flatMap { $0.channels(of: app.name) }
    guard !channels.isEmpty else {
      let sections = providers.map { "`\(type(of: $0).platform)`" }
      throw app.section.refusal(
        "needs \(sections.dropLast().joined(separator: ", ")) or \(sections.last ?? "a provider").")
    }
    return channels + [Channel(app: app.name, platform: .tracker)]
  }
}
