import TocsinFeatureKit
import TocsinModel
import TocsinNetworking
import TocsinProviderKit
import TocsinSupport

/// Pushes to browsers, through the push service of each one's maker.
package struct WebPushProvider: PushProvider {
  package static let platform = Platform.webpush
  package static var addressFormat: any AddressFormat { SubscriptionFormat() }
  package static let settingKeys = Settings.keys(
    ["key_file", "subject", "allowed_hosts", "ca_file"], under: "apps.*.webpush")

  /// By the app's name.
  private var apps: [String: WebPushSettings] = [:]
  private let proxy: ProxyRule?

  package init(_ settings: Settings) throws(Problem) {
    proxy = settings.proxy
    for app in settings.apps {
      guard let section = app.section["webpush"] else { continue }
      apps[app.name] = try WebPushSettings(section, folder: settings.folder)
    }
  }

  package var routes: [Route] { [PublicKeyRoute.route] }

  package func channels(of app: String) -> [Channel] {
    guard let settings = apps[app] else { return [] }
    var channel = Channel(app: app, platform: .webpush)
    channel.allowedHosts = settings.allowedHosts
    return [channel]
  }

  package func loadCredentials(for channel: Channel) throws -> any PushCredentials {
    guard let settings = apps[channel.app] else { throw Problem.notFound("app") }
    return try WebPushCredentials(settings, for: channel, proxy: proxy)
  }
}
