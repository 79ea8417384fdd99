import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinSupport

/// An app's `apns` section, before its files are read.
struct APNsSettings: Sendable {
  /// How the app proves itself to Apple.
  enum Authentication {
    case signingKey(file: String, teamID: String, keyID: String)
    case certificate(file: String, keyFile: String?, password: String?)
  }

  /// The way into one of Apple's environments.
  struct Entrance {
    let endpoint: Endpoint
    let authentication: Authentication
  }

  /// The app's bundle id.
  let topic: String
  /// The environment of devices that name none.
  let usualEnvironment: Environment
  /// Whether Apple has entitled the app to sound through Do Not Disturb.
  let hasCriticalAlerts: Bool
  let connections: Int
  let caFile: String?
  private let production: Entrance
  private let sandbox: Entrance

  init(_ section: Field, folder: Folder) throws(Problem) {
    topic = try Self.word(section.required("topic"))
    usualEnvironment = try section["environment"]?.choice() ?? .production
    hasCriticalAlerts = try section["critical_alerts"]?.bool() ?? false
    connections = try section["connections"]?.int(1...64) ?? 2
    caFile = try section["ca_file"].read(folder.path)
    production = try Self.entrance(section, overrides: nil, usualURL: "https://api.push.apple.com", folder: folder)
    sandbox = try Self.entrance(
      section, overrides: section["sandbox"], usualURL: "https://api.sandbox.push.apple.com", folder: folder)
  }

  func entrance(to environment: Environment) -> Entrance {
    environment == .production ? production : sandbox
  }

  /// - Parameter overrides: The part of `section` that gives one environment its own address or credential.
  private static func entrance(
    _ section: Field, overrides: Field?, usualURL: String, folder: Folder
  ) throws(Problem) -> Entrance {
    let url = overrides?["url"] ?? section["url"] ?? Field(usualURL.json)
    let endpoint = try Endpoint(url)
    guard endpoint.isSecure else { throw url.refusal("must start with https://. APNs speaks only TLS.") }
    var source = section
    if let overrides, overrides["key_file"] != nil || overrides["cert_file"] != nil {
      source = overrides
    }
    return Entrance(endpoint: endpoint, authentication: try authentication(in: source, of: section, folder: folder))
  }

  private static func authentication(
    in source: Field, of section: Field, folder: Folder
  ) throws(Problem) -> Authentication {
    if let certificate = source["cert_file"] {
      let file = try folder.path(certificate)
      let keyFile = try source["key_file"].read(folder.path)
      let password = try source["cert_password"]?.string(limit: 1000, mayBeEmpty: true)
      return .certificate(file: file, keyFile: keyFile, password: password)
    }
    let file = try folder.path(source.required("key_file"))
    let teamID = try word(section.required("team_id"))
    let keyID = try word(source.required("key_id"))
    return .signingKey(file: file, teamID: teamID, keyID: keyID)
  }

  private static func word(_ field: Field) throws(Problem) -> String {
    let text = try field.string(limit: 200).trimmed
    guard text.utf8.allSatisfy(\.isVisible) else { throw field.refusal("must be ASCII without spaces.") }
    return text
  }
}
