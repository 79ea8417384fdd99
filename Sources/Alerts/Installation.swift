import TocsinDatabase
import TocsinFormats
import TocsinSupport

package enum Platform: String, CaseIterable, Sendable, JSONRepresentable, SQLBindable {
  case apns, fcm, webpush, tracker
}

package enum Environment: String, CaseIterable, Sendable, JSONRepresentable, SQLBindable {
  case production, sandbox
}

/// One app's way to one provider's environment. Every device belongs to exactly one.
package struct Channel: Hashable, Sendable, CustomStringConvertible {
  package var id: Int64 = 0
  package let app: String
  package let platform: Platform
  package let environment: Environment
  /// Whether devices that name no environment go here.
  package let isDefault: Bool
  /// For Web Push, where the endpoints of its devices may be.
  package var hosts: [String] = []

  package init(app: String, platform: Platform, environment: Environment = .production, isDefault: Bool = true) {
    (self.app, self.platform, self.environment, self.isDefault) = (app, platform, environment, isDefault)
  }

  package var description: String { "\(app)/\(platform)/\(environment)" }

  fileprivate var key: SQL { "(\(app), \(platform), \(environment))" }
}

/// What every transaction needs to know of this installation, and what never changes while it runs.
package struct Installation: Sendable {
  package let ids: PublicIDs
  /// The configured channels, the first app's first.
  package let channels: [Channel]
  /// Called after a commit that leaves something to send or to stop.
  package var queueChanged: @Sendable () -> Void = {}
  /// Called after a commit that leaves an audience to list or batches to settle.
  package var choresAdded: @Sendable () -> Void = {}

  package var hooks = Hooks()
  package var listeners: [Listener] = []
  package var canMail = false
  /// The address that people use, for links.
  package var url = ""
  /// The number that someone is told to call when Tocsin can reach nobody for them.
  package var emergencyNumber: String?
  package var log = Log.silent
  package let outages = Outages()
  let areas = AreaCache()
  let clockWatch = ClockWatch()

  /// Gives each channel its lasting id, and makes the key for public ids on first use.
  package init(channels wanted: [Channel], in transaction: Transaction) throws {
    try transaction.run("INSERT INTO settings VALUES ('id_key', \(Bytes.random(16))) ON CONFLICT DO NOTHING")
    for channel in wanted {
      try transaction.run(
        "INSERT INTO channels (app, platform, environment) VALUES \(channel.key) ON CONFLICT DO NOTHING")
    }
    try self.init(reading: wanted, in: transaction)
  }

  /// Changes nothing. A channel that no server has started with gets the id 0, which no device has.
  package init(reading wanted: [Channel], in transaction: Transaction) throws {
    let key = try transaction.first("SELECT value FROM settings WHERE name = 'id_key'") { $0.bytes(0) }
    ids = try PublicIDs(key: key ?? [])
    channels = try wanted.map { channel in
      var channel = channel
      channel.id =
        try transaction.number("SELECT id FROM channels WHERE (app, platform, environment) = \(channel.key)") ?? 0
      return channel
    }
  }

  /// Fills `{number}` in a phrase such as "Call the emergency number{number}.", with nothing if none is configured.
  package var emergencyPhraseValues: [String: String] { ["number": emergencyNumber.map { " " + $0 } ?? ""] }

  package var apps: [String] { channels.reduce(into: []) { if $0.last != $1.app { $0.append($1.app) } } }

  package func app(named field: Field) throws(Problem) -> String {
    let name = try field.string(limit: 100)
    guard channels.contains(where: { $0.app == name }) else {
      throw field.refusal("names \(name.quoted), which is not an app here: \(apps.joined(separator: ", ")).")
    }
    return name
  }

  /// The channel that the `app` and `environment` of `fields` choose.
  package func channel(for platform: Platform, in fields: Field) throws(Problem) -> Channel {
    let app: String
    if let only = channels.first?.app, only == channels.last?.app, fields["app"] == nil {
      app = only
    } else {
      app = try self.app(named: fields.required("app"))
    }
    let environment = platform == .apns ? try fields["environment"]?.choice(Environment.self) : nil
    let match = channels.first { channel in
      channel.app == app && channel.platform == platform
        && (environment == nil ? channel.isDefault : environment == channel.environment)
    }
    guard let match else {
      throw .invalid("`platform` is \(platform), and the app \(app.quoted) is not set up for it.", code: "no_provider")
    }
    return match
  }

  /// The channel and those that differ from it only in environment. A token is one device across them.
  func siblings(of channel: Channel) -> [Int64] {
    channels.filter { $0.app == channel.app && $0.platform == channel.platform }.map(\.id)
  }

  /// Apps that have active devices and are not in the configuration. No alert targets those devices.
  package func abandonedApps(in transaction: Transaction) throws -> [String] {
    try transaction.all(
      """
      SELECT DISTINCT app FROM channels WHERE id NOT IN \(list: channels.map(\.id))
      AND EXISTS (SELECT 1 FROM devices WHERE channel_id = channels.id AND state = 0)
      """
    ) { $0.text(0) }
  }
}
