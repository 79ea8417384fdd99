import TocsinDatabase
import TocsinFormats
import TocsinModel
import TocsinSupport

/// What every transaction needs to know of this installation. It is a class, since every store and request carries it.
package final class Installation: Sendable {
  /// What follows from the configuration, and from the engine that runs on the installation.
  package struct Options: Sendable {
    /// How each platform's addresses are written, in the order of the list of providers.
    package var addressFormats: [(platform: Platform, format: any AddressFormat)] = []
    /// The configured ways out that are not push.
    package var outlets: Set<Outlet> = []
    /// Those of them that are paced and capped.
    package var tariffs: [Outlet: Tariff] = [:]
    package var observers = Observers()
    /// The address that people use, without a final slash. It never comes from a request.
    package var url = ""
    /// From this priority on, what one person writes waits for another.
    package var approvalFrom: Priority?
    /// Whether a role works only in a session that has shown a second factor.
    package var staffNeedSecondFactor = false
    /// The number that someone is told to call when Tocsin can reach nobody for them.
    package var emergencyNumber: String?
    package var log = Log.silent

    /// Called after a commit that leaves something to send or to stop.
    package var queueChanged: @Sendable () -> Void = {}
    /// Called after a commit that leaves an audience to list, batches to settle or a timer that is due.
    package var workAdded: @Sendable () -> Void = {}
  }

  private static let idKeySize = 16

  package let ids: PublicIDs
  /// The configured channels, the first app's first.
  package let channels: [Channel]
  package let options: Options

  package let outages: Outages
  package let publicChanges: PublicChanges
  let areaCache: AreaCache
  let clockWatch: ClockWatch

  /// Gives each channel its lasting id, and makes the key for public ids on first use.
  package convenience init(channels wanted: [Channel], in sql: Transaction) throws {
    try sql.run("INSERT INTO settings VALUES ('id_key', \(Bytes.random(Self.idKeySize))) ON CONFLICT DO NOTHING")
    for channel in wanted {
      try sql.run("INSERT INTO channels (app, platform, environment) VALUES \(channel.key) ON CONFLICT DO NOTHING")
    }
    try self.init(reading: wanted, in: sql)
  }

  /// Changes nothing. A channel that no server has started with gets an id that no device has.
  package init(reading wanted: [Channel], in sql: Transaction) throws {
    ids = try PublicIDs(key: sql.value("SELECT value FROM settings WHERE name = 'id_key'") ?? [])
    channels = try wanted.map { channel in
      var channel = channel
      channel.id =
        try sql.value("SELECT id FROM channels WHERE (app, platform, environment) = \(channel.key)") ?? .lowest
      return channel
    }
    options = Options()
    outages = Outages()
    publicChanges = PublicChanges()
    areaCache = AreaCache()
    clockWatch = ClockWatch()
  }

  private init(_ other: Installation, options: Options) {
    self.options = options
    ids = other.ids
    channels = other.channels
    outages = other.outages
    publicChanges = other.publicChanges
    areaCache = other.areaCache
    clockWatch = other.clockWatch
  }

  /// The same installation with other options. The two share their caches.
  package func changing(_ change: (inout Options) -> Void) -> Installation {
    var changed = options
    change(&changed)
    return Installation(self, options: changed)
  }

  package var url: String { options.url }
  package var log: Log { options.log }
  package var canMail: Bool { offers(.email) }
  /// The ways to a person that are set up, beside push.
  package var ways: [ContactWay] { ContactWay.allCases.filter(offers) }

  package func offers(_ way: ContactWay) -> Bool { options.outlets.contains(way.outlet) }

  /// The names of the apps, in the order of the configuration.
  package var apps: [String] {
    var names: [String] = []
    for channel in channels where names.last != channel.app {
      names.append(channel.app)
    }
    return names
  }

  package func addressFormat(of platform: Platform) -> (any AddressFormat)? {
    options.addressFormats.first { $0.platform == platform }?.format
  }

  /// A device's address in the form that registration takes. Nil for a tracker.
  package func addressText(of device: Device) -> String? {
    guard let token = device.token else { return nil }
    return addressFormat(of: device.platform)?.text(of: token) ?? token.hex
  }

  /// The channels on which pushes leave, of some apps or of all.
  func pushChannels(of apps: [String]? = nil) -> [Channel.ID] {
    channels.filter { $0.platform != .tracker && apps?.contains($0.app) != false }.map(\.id)
  }

  /// The channel and those that differ from it only in environment. A token is one device across them.
  func siblings(of channel: Channel) -> [Channel.ID] {
    channels.filter { $0.app == channel.app && $0.platform == channel.platform }.map(\.id)
  }
}

extension Channel {
  fileprivate var key: SQL { "(\(app), \(platform), \(environment))" }
}
