import Alerts
import Providers
import TocsinCryptography
import TocsinFormats
import TocsinNetworking
import TocsinSupport

/// One entry of `apps`.
package struct AppSettings: Sendable {
  package let name: String
  let apns: APNsFiles?, fcm: FCMFiles?, webpush: WebPushFiles?

  init(named name: String, _ field: Field, folder: Folder) throws(Problem) {
    guard (1...64).contains(name.utf8.count),
      name.utf8.allSatisfy({ $0.isLetter || $0.isDigit || "-_.".utf8.contains($0) })
    else { throw field.refusal("must be named with up to 64 letters, digits, dots, dashes or underscores.") }
    self.name = name
    apns = try field["apns"].read { section throws(Problem) in try APNsFiles(section, folder: folder) }
    fcm = try field["fcm"].read { section throws(Problem) in try FCMFiles(section, folder: folder) }
    webpush = try field["webpush"].read { section throws(Problem) in try WebPushFiles(section, folder: folder) }
    guard apns != nil || fcm != nil || webpush != nil else { throw field.refusal("needs `apns`, `fcm` or `webpush`.") }
  }

  var channels: [Channel] {
    var all = (apns == nil ? [] : Environment.allCases).map {
      Channel(app: name, platform: .apns, environment: $0, isDefault: $0 == apns?.environment)
    }
    if fcm != nil { all.append(Channel(app: name, platform: .fcm)) }
    if let webpush {
      all.append(Channel(app: name, platform: .webpush))
      all[all.count - 1].hosts = webpush.hosts
    }
    return all + [Channel(app: name, platform: .tracker)]
  }
}

/// An app's `apns` section, before its files are read.
package struct APNsFiles: Sendable {
  private enum Credential {
    case token(teamID: String, keyID: String, file: String)
    case certificate(file: String, keyFile: String?, password: String?)
  }

  package let environment: Environment
  private let topic: String
  private let hasCriticalAlerts: Bool
  private let connections: Int
  private let caFile: String?
  private var routes: [Environment: (endpoint: Endpoint, credential: Credential)] = [:]

  init(_ field: Field, folder: Folder) throws(Problem) {
    topic = try Self.word(field.required("topic"))
    environment = try field["environment"]?.choice() ?? .production
    hasCriticalAlerts = try field["critical_alerts"]?.bool() ?? false
    connections = try field["connections"]?.int(1...64) ?? 2
    caFile = try field["ca_file"].read(folder.path)
    for environment in Environment.allCases {
      let own = environment == .sandbox ? field["sandbox"] : nil
      let url = own?["url"] ?? field["url"] ?? Field(APNsSettings.host(for: environment).json)
      let endpoint = try Endpoint(url)
      guard endpoint.isSecure else { throw url.refusal("must start with https://. APNs speaks only TLS.") }
      let source = own.flatMap { $0["key_file"] != nil || $0["cert_file"] != nil ? $0 : nil } ?? field
      routes[environment] = (endpoint, try Self.credential(in: source, of: field, folder: folder))
    }
  }

  private static func credential(in source: Field, of section: Field, folder: Folder) throws(Problem) -> Credential {
    guard let certificate = source["cert_file"] else {
      let file = try folder.path(source.required("key_file"))
      return try .token(teamID: word(section.required("team_id")), keyID: word(source.required("key_id")), file: file)
    }
    return try .certificate(
      file: folder.path(certificate), keyFile: source["key_file"].read(folder.path),
      password: source["cert_password"]?.string(limit: 1000, mayBeEmpty: true))
  }

  private static func word(_ field: Field) throws(Problem) -> String {
    let text = try field.string(limit: 200).trimmed
    guard text.utf8.allSatisfy({ (33...126).contains($0) }) else {
      throw field.refusal("must be ASCII without spaces.")
    }
    return text
  }

  /// Reads the key or the certificate for one environment, and returns when that certificate expires.
  func load(_ environment: Environment, proxy: ProxyRule?) throws -> (settings: APNsSettings, expiry: Instant?) {
    guard let (endpoint, credential) = routes[environment] else { throw Problem.notFound("environment") }
    var (signingKey, identity) = (SigningKey?.none, Identity?.none)
    switch credential {
    case .token(let teamID, let keyID, let file):
      signingKey = try SigningKey(
        Key(private: File.contents(of: file), name: file), named: file, teamID: teamID, keyID: keyID)
    case .certificate(let file, let keyFile, let password):
      identity = try Identity(certificateFile: file, keyFile: keyFile, password: password)
    }
    let tls = try TLSContext.client(caFile: caFile, identity: identity)
    var settings = APNsSettings(
      topic: topic, signingKey: signingKey,
      destination: Destination(endpoint, tls: tls, proxy: proxy?.proxy(for: endpoint)))
    (settings.connections, settings.hasCriticalAlerts) = (connections, hasCriticalAlerts)
    return (settings, identity?.certificate.expiry)
  }
}
