import TocsinFeatureKit
import TocsinModel
import TocsinNetworking
import TocsinProviderKit
import TocsinSupport

extension Platform {
  package static let fcm = Platform(rawValue: "fcm")
}

/// Pushes to Android devices, through Firebase Cloud Messaging.
package struct FCMProvider: PushProvider {
  package static let platform = Platform.fcm
  package static var addressFormat: any AddressFormat { FCMTokenFormat() }
  package static let settingKeys = Settings.keys(
    ["service_account_file", "url", "ca_file", "connections", "quota_per_minute", "receipts"], under: "apps.*.fcm")

  /// By the app's name.
  private var apps: [String: FCMSettings] = [:]
  private let proxy: ProxyRule?

  package init(_ settings: Settings) throws(Problem) {
    proxy = settings.proxy
    for app in settings.apps {
      guard let section = app.section["fcm"] else { continue }
      apps[app.name] = try FCMSettings(section, folder: settings.folder)
    }
  }

  package func channels(of app: String) -> [Channel] {
    apps[app] == nil ? [] : [Channel(app: app, platform: .fcm)]
  }

  package func loadCredentials(for channel: Channel) throws -> any PushCredentials {
    guard let settings = apps[channel.app] else { throw Problem.notFound("app") }
    return try FCMCredentials(settings, for: channel, proxy: proxy)
  }
}
