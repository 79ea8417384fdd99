import TocsinFormats
import TocsinSupport

/// The section `registration`: what holds for every route by which a stranger can add a device.
package struct RegistrationPolicy: Sendable {
  package static let settingKeys = Settings.keys(["open", "per_address", "max_devices"], under: "registration")

  package let isOpen: Bool
  package let deviceLimit: Int
  package let rateLimit: RateLimit

  package init(_ settings: Settings) throws(Problem) {
    let section = settings.root["registration"]
    rateLimit = try RateLimit("registration", 120, per: 3600).withCount(from: section?["per_address"])
    isOpen = try section?["open"]?.bool() ?? true
    deviceLimit = try section?["max_devices"]?.int(0...1_000_000_000) ?? 2_000_000
  }
}
