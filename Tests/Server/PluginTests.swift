/// A feature and a provider that only this file knows work as the standard ones do. They also serve as examples.
@Suite struct PluginTests {
  /// Runs a site that also has both plug-ins, and gives it a device on the new platform.
  private func withPlugins(_ dialect: Dialect = .sqlite, _ body: (Site, Phone) async throws -> Void) async throws {
    let settings = "{tea: {message: Your tea is ready.}, apps: {campus: {pager: {network: Campus}}}}"
    try await withSite(dialect, settings, started: false) { site in
      site.plugins = Plugins(
        features: Plugins.standard.features + [TeaFeature.self],
        providers: Plugins.standard.providers + [PagerProvider.self])
      try await site.start()
      let number = Bytes.random(8).hex
      let device = try await site.ok("POST /v1/devices", "{platform: pager, token: '\(number)'}", as: nil)
      try await body(site, Phone(id: device.id, secret: device["secret"].text, token: number))
    }
  }

  @Test(arguments: dialects)
  func `a new feature's route and timer publish an alert, which arrives through a new provider`(dialect: Dialect)
    async throws
  {
    try await withPlugins(dialect) { site, pager in
      let order = try await site.call("POST /v1/tea", as: pager.secret)
      try await site.settle()
      #expect(order.status == 202)
      #expect(PagerTransport.pages(to: pager.token).isEmpty)

      try await site.pass(TeaFeature.steepingTime + 1)

      let migrations = try site.count("SELECT COUNT(*) FROM migrations WHERE number = 1000")
      #expect(PagerTransport.pages(to: pager.token) == ["Campus: Your tea is ready."])
      #expect(site.pushes.isEmpty)
      #expect(migrations == 1)
    }
  }

  @Test func `a new feature's route keeps to its access rule, and is in the OpenAPI document`() async throws {
    try await withPlugins { site, _ in
      let byStranger = try await site.call("POST /v1/tea", as: nil)
      let document = try await site.ok("GET /openapi.json", as: nil)

      #expect(byStranger.refuses(401))
      #expect(document["paths./v1/tea.post.summary"] == "Order tea")
      #expect(document["paths./v1/alerts.post"] != .null)
    }
  }

  @Test func `a plug-in's setting is known only with that plug-in, and is checked for misspellings`() async throws {
    try await withPlugins { site, _ in
      try site.set("{tea: {mesage: Ready.}}")
      let misspelt = complaint { try site.configuration }
      site.plugins = .standard
      let withoutPlugin = complaint { try site.configuration }

      #expect(misspelt.contains("mesage"))
      #expect(withoutPlugin.contains(#""tea" is not a known field"#))
    }
  }

  @Test(arguments: dialects)
  func `a new observer of moves does not displace the one that watches safe zones`(dialect: Dialect) async throws {
    try await withPlugins(dialect) { site, _ in
      let family = try await Family(site)

      try await family.walk(0, 400)

      let moves = try site.count("SELECT COUNT(*) FROM tea_moves")
      #expect(moves == 2)
      #expect(family.told() == ["zone_exit 4"])
    }
  }
}

// MARK: A feature

/// Tells a device when its tea has steeped, and notes each time that a device moves.
private struct TeaFeature: Feature {
  /// Seconds.
  static let steepingTime = 240.0
  static let migrations = [Migration(1000, "tea", "CREATE TABLE tea_moves (device_id BIGINT NOT NULL)")]
  static let settingKeys = ["tea.message"]
  static let openAPI = """
    paths:
      /v1/tea:
        post:
          summary: Order tea
          responses:
            "202": {description: The tea is steeping.}
    """

  private static let steeped = TimerKind<Device>("tea_steeped")

  private let message: String

  init(_ settings: Settings) throws(Problem) {
    message = try settings.root["tea"]?["message"]?.string(limit: 100) ?? "Tea."
  }

  var routes: [Route] { [Route("POST", "/v1/tea", .recipient, handler: order)] }
  var timers: [TimerHandler] { [TimerHandler(Self.steeped, announce)] }
  var observers: [Observer] { [Observer(of: DeviceMoved.self, note)] }

  private func order(_ request: RequestContext) async throws -> Response {
    guard let device = request.caller.device else { throw Problem.forbidden("Only a device can order tea.") }
    try await request.database.write { transaction in
      try transaction.timers.set(Self.steeped, for: device.id, at: transaction.now + Self.steepingTime)
    }
    return Response(202)
  }

  private func announce(to device: Device.ID, in transaction: AppTransaction) throws {
    let draft = Draft(.normal, Content(Text(body: message)), to: Audience(devices: [device]))
    try transaction.publishing.publish(draft, by: .system)
  }

  private func note(_ move: DeviceMoved, in transaction: AppTransaction) throws {
    try transaction.sql.run("INSERT INTO tea_moves VALUES (\(move.device))")
  }
}

// MARK: A provider

/// Pushes to pagers, which exist only in memory.
private struct PagerProvider: PushProvider {
  static let platform = Platform(rawValue: "pager")
  static let addressFormat: any AddressFormat = PagerNumberFormat()
  static let settingKeys = ["apps.*.pager.network"]

  /// The name of each app's network, by the app's name.
  private var networks: [String: String] = [:]

  init(_ settings: Settings) throws(Problem) {
    for app in settings.apps {
      networks[app.name] = try app.section["pager"]?.required("network").string(limit: 100)
    }
  }

  func channels(of app: String) -> [Channel] {
    networks[app] == nil ? [] : [Channel(app: app, platform: Self.platform)]
  }

  func loadCredentials(for channel: Channel) throws -> any PushCredentials {
    guard let network = networks[channel.app] else { throw Problem.notFound("app") }
    return PagerCredentials(network: network)
  }
}

private struct PagerNumberFormat: AddressFormat {
  func read(_ field: Field, for channel: Channel) throws(Problem) -> Bytes { try field.string(limit: 20).bytes }

  func text(of address: Bytes) -> String { address.text }
}

private struct PagerCredentials: PushCredentials {
  let network: String

  func makeTransport(on loop: EventLoop, log: Log) -> any Transport { PagerTransport(network: network) }

  func renew(_ transport: any Transport) { (transport as? PagerTransport)?.network = network }
}

/// Accepts every page at the next tick.
private final class PagerTransport: Transport {
  private final class PreparedPage: PreparedPayload {
    private let text: String
    private let transport: PagerTransport

    init(_ text: String, for transport: PagerTransport) {
      self.text = text
      self.transport = transport
    }

    func send(
      to token: ArraySlice<UInt8>, device: Device.ID, postscript: ArraySlice<UInt8>?, yields: Bool, ticket: UInt64
    ) -> Bool {
      PagerTransport.pagesByNumber.change { $0[token.text, default: []].append(text) }
      transport.openTickets.append(ticket)
      return true
    }
  }

  /// Tests that run side by side share it, so each pager has a random number.
  private static let pagesByNumber = Shared<[String: [String]]>([:])

  var network: String
  var delegate: (any TransportDelegate)?
  let streamLimit = 10
  let isAvailable = true
  let condition = TransportCondition(connections: 1)
  private var openTickets: [UInt64] = []

  init(network: String) { self.network = network }

  static func pages(to number: String) -> [String] { pagesByNumber.value[number] ?? [] }

  var freeStreams: Int { streamLimit - openTickets.count }

  func prepare(_ revision: Revision, alertID: String, language: String?) -> any PreparedPayload {
    PreparedPage("\(network): \(revision.content.pushText(for: language).body)", for: self)
  }

  func wake() {}
  func flush() {}

  func tick() {
    guard !openTickets.isEmpty else { return }
    for ticket in exchange(&openTickets, with: []) {
      delegate?.push(ticket, ended: .accepted)
    }
    delegate?.transportChanged()
  }

  func close() {
    tick()
    delegate = nil
  }
}
