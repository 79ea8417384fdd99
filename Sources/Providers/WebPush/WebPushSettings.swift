import TocsinFeatureKit
import TocsinFormats
import TocsinNetworking
import TocsinSupport

/// An app's `webpush` section, before its files are read.
struct WebPushSettings: Sendable {
  /// The file of the VAPID key.
  let keyFile: String
  let caFile: String?
  /// Where a push service can reach the operator.
  let subject: String
  /// The usual hosts, and then the operator's own.
  let allowedHosts: [String]

  init(_ section: Field, folder: Folder) throws(Problem) {
    keyFile = try folder.path(section.required("key_file"))
    caFile = try section["ca_file"].read(folder.path)
    subject = try Self.subject(section.required("subject"))
    let ownHosts = try section["allowed_hosts"]?.list(limit: 100, mayBeEmpty: true).map(Self.hostPattern)
    allowedHosts = PushHosts.usual + (ownHosts ?? [])
  }

  private static func subject(_ field: Field) throws(Problem) -> String {
    let subject = try field.string(limit: 300).trimmed
    let host = subject.hasPrefix("mailto:") ? subject.cut(at: "@")?.after.lowercased() : Endpoint(subject)?.host
    guard let host, isPublicName(host), !subject.hasPrefix("http:"), !subject.contains(" ") else {
      throw field.refusal(
        "must be mailto:you@your.domain or an https:// address, and not at localhost. Safari refuses any other.")
    }
    return subject
  }

  private static func isPublicName(_ host: String) -> Bool {
    guard host.contains("."), IPAddress(host) == nil else { return false }
    return !host.hasSuffix(".localhost") && !host.hasSuffix(".local")
  }

  private static func hostPattern(_ field: Field) throws(Problem) -> String {
    let text = try field.string(limit: 300).trimmed.lowercased()
    let wildcard = text.hasPrefix("*.") ? "*." : ""
    guard !text.contains("/"), let endpoint = Endpoint("https://\(text.dropFirst(wildcard.count))") else {
      throw field.refusal("must be a host, such as push.example.org:8443 or *.example.org.")
    }
    return wildcard + endpoint.authority
  }
}
