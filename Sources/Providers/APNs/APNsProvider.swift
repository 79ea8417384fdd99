import TocsinFeatureKit
import TocsinModel
import TocsinNetworking
import TocsinProviderKit
import TocsinSupport

/// Pushes to Apple's devices.
package struct APNsProvider: PushProvider {
  package static let platform = Platform.apns
  package static var addressFormat: any AddressFormat { APNsTokenFormat() }

  package static var settingKeys: [String] {
    let shared = ["topic", "team_id", "environment", "critical_alerts", "connections", "ca_file"]
    let forEachEnvironment = ["key_id", "key_file", "cert_file", "cert_password", "url"]
    return Settings.keys(shared + forEachEnvironment, under: "apps.*.apns")
      + Settings.keys(forEachEnvironment, under: "apps.*.apns.sandbox")
  }

  /// By the app's name.
  private var apps: [String: APNsSettings] = [:]
  private let proxy: ProxyRule?

  package init(_ settings: Settings) throws(Problem) {
    proxy = settings.proxy
    for app in settings.apps {
      guard let section = app.section["apns"] else { continue }
      apps[app.name] = try APNsSettings(section, folder: settings.folder)
    }
  }

  package func channels(of app: String) -> [Channel] {
    guard let settings = apps[app] else { return [] }
    return Environment.allCases.map { environment in
      let isDefault = environment == settings.usualEnvironment
      var channel = Channel(app: app, platform: .apns, environment: environment, isDefault: isDefault)
      channel.bundleID = settings.topic
      return channel
    }
  }

  package func loadCredentials(for channel: Channel) throws -> any PushCredentials {
    guard let settings = apps[channel.app] else { throw Problem.notFound("app") }
    return try APNsCredentials(settings, for: channel, proxy: proxy)
  }
}
