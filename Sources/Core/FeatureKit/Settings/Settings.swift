import TocsinFormats
import TocsinNetworking
import TocsinOutbound
import TocsinSupport
import TocsinTelephony

/// What a plug-in reads its settings from: the whole configuration, and the server's own values that several need.
package struct Settings: Sendable {
  /// One entry of `apps`.
  package struct App: Sendable {
    package let name: String
    package let section: Field

    package init(name: String, section: Field) {
      self.name = name
      self.section = section
    }
  }

  package let root: Field
  package let folder: Folder
  package let apps: [App]
  /// The address that people use, without a final slash.
  package let url: String
  package let proxy: ProxyRule?
  package let limits: SizeLimits
  package let retention: Retention
  /// The country of a telephone number that names none.
  package let phoneRegion: PhoneRegion?

  package init(root: Field, folder: Folder, apps: [App], url: String, proxy: ProxyRule?) throws(Problem) {
    self.root = root
    self.folder = folder
    self.apps = apps
    self.url = url
    self.proxy = proxy
    limits = try SizeLimits(root["limits"])
    retention = try Retention(root["retention"])
    phoneRegion = try root["phone_region"].read(PhoneRegion.init)
  }

  /// Fetches addresses that the configuration or a feed names.
  package var fetcher: GuardedFetcher {
    GuardedFetcher(userAgent: "Tocsin/\(Release.version) (\(url))", proxy: proxy)
  }

  /// For `Plugin.settingKeys`: the keys `section.name` for each of `names`.
  package static func keys(_ names: [String], under section: String) -> [String] {
    names.map { "\(section).\($0)" }
  }
}

/// The most bytes that a request's body may have.
package struct SizeLimits: Sendable {
  private static let mebibyte = 1 << 20
  private static let smallest = 1024

  package let body: Int
  /// For a body that can hold an area or a file of places.
  package let area: Int
  /// For a file of devices, which is never held whole.
  package let deviceImport: Int

  fileprivate init(_ section: Field?) throws(Problem) {
    func limit(_ key: String, usualMebibytes: Int, mostMebibytes: Int) throws(Problem) -> Int {
      let most = mostMebibytes * Self.mebibyte
      return try section?[key]?.int(Self.smallest...most) ?? usualMebibytes * Self.mebibyte
    }
    body = try limit("body_bytes", usualMebibytes: 1, mostMebibytes: 64)
    deviceImport = try limit("import_bytes", usualMebibytes: 4096, mostMebibytes: 1 << 20)
    area = try limit("area_bytes", usualMebibytes: 32, mostMebibytes: 256)
  }
}

/// How long ended things are kept, in seconds.
package struct Retention: Sendable {
  private static let day = 86400.0

  package let alerts: Double
  package let audit: Double

  fileprivate init(_ section: Field?) throws(Problem) {
    let alertDays = try section?["alert_days"]?.double(0...36500) ?? 90
    let auditDays = try section?["audit_days"]?.double(1...36500) ?? 730
    alerts = alertDays * Self.day
    audit = auditDays * Self.day
  }
}
