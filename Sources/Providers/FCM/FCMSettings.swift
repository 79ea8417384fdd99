import TocsinFeatureKit
import TocsinFormats
import TocsinNetworking
import TocsinSupport

/// An app's `fcm` section, before its files are read.
struct FCMSettings: Sendable {
  /// The sends in a minute that Google allows a project unless it is asked for more.
  private static let usualQuota = 600_000

  let serviceAccountFile: String
  let caFile: String?
  let endpoint: Endpoint
  let connections: Int
  let quotaPerMinute: Int
  /// Whether the app shows each push itself, and so can report its arrival.
  let isShownByApp: Bool

  init(_ section: Field, folder: Folder) throws(Problem) {
    serviceAccountFile = try folder.path(section.required("service_account_file"))
    caFile = try section["ca_file"].read(folder.path)
    let url = section["url"] ?? Field("https://fcm.googleapis.com".json)
    endpoint = try Endpoint(url)
    guard endpoint.isSecure else { throw url.refusal("must start with https://. FCM speaks only TLS.") }
    connections = try section["connections"]?.int(1...64) ?? 4
    isShownByApp = try section["receipts"]?.bool() ?? false
    quotaPerMinute = try section["quota_per_minute"]?.int(60...1_000_000_000) ?? Self.usualQuota
  }
}
