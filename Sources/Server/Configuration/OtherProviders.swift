import Alerts
import Providers
import TocsinCryptography
import TocsinFormats
import TocsinNetworking
import TocsinSupport

extension TLSContext {
  static func client(caFile: String?, identity: Identity? = nil) throws -> TLSContext {
    try client(
      trusting: caFile.map { try Certificate.all(in: File.contents(of: $0), name: $0) } ?? [], identity: identity)
  }
}

/// An app's `fcm` section, before its files are read.
struct FCMFiles: Sendable {
  private let accountFile: String, caFile: String?
  private let endpoint: Endpoint
  private let connections: Int?, quota: Int?

  init(_ field: Field, folder: Folder) throws(Problem) {
    accountFile = try folder.path(field.required("service_account_file"))
    caFile = try field["ca_file"].read(folder.path)
    let url = field["url"] ?? Field("https://fcm.googleapis.com".json)
    endpoint = try Endpoint(url)
    guard endpoint.isSecure else { throw url.refusal("must start with https://. FCM speaks only TLS.") }
    (connections, quota) = try (field["connections"]?.int(1...64), field["quota_per_minute"]?.int(60...1_000_000_000))
  }

  func load(proxy: ProxyRule?) throws -> FCMSettings {
    var settings = try FCMSettings(
      account: ServiceAccount(file: accountFile),
      destination: Destination(endpoint, tls: .client(caFile: caFile), proxy: proxy?.proxy(for: endpoint)))
    (settings.proxy, settings.caFile) = (proxy, caFile)
    settings.connections = connections ?? settings.connections
    settings.quotaPerMinute = quota ?? settings.quotaPerMinute
    return settings
  }
}

/// An app's `webpush` section, before its files are read.
struct WebPushFiles: Sendable {
  let hosts: [String]
  private let keyFile: String, caFile: String?, subject: String

  init(_ field: Field, folder: Folder) throws(Problem) {
    (keyFile, caFile) = try (folder.path(field.required("key_file")), field["ca_file"].read(folder.path))
    let contact = try field.required("subject")
    subject = try contact.string(limit: 300).trimmed
    let host = subject.hasPrefix("mailto:") ? subject.cut(at: "@")?.after.lowercased() : Endpoint(subject)?.host
    guard let host, !subject.hasPrefix("http:"), !subject.contains(" "), host.contains("."), IPAddress(host) == nil,
      !host.hasSuffix(".localhost"), !host.hasSuffix(".local")
    else {
      throw contact.refusal(
        "must be mailto:you@your.domain or an https:// address, and not at localhost. Safari refuses any other.")
    }
    let own = try field["allowed_hosts"]?.list(limit: 100, mayBeEmpty: true).map { entry throws(Problem) in
      let text = try entry.string(limit: 300).trimmed.lowercased()
      let prefix = text.hasPrefix("*.") ? "*." : ""
      guard !text.contains("/"), let named = Endpoint("https://" + text.dropFirst(prefix.count)) else {
        throw entry.refusal("must be a host, such as push.example.org:8443 or *.example.org.")
      }
      return prefix + named.authority
    }
    hosts = Subscription.usualHosts + (own ?? [])
  }

  func load(proxy: ProxyRule?) throws -> WebPushSettings {
    try WebPushSettings(keyFile: keyFile, subject: subject, hosts: hosts, tls: .client(caFile: caFile), proxy: proxy)
  }
}
