import TocsinFeatureKit
import TocsinFormats
import TocsinNetworking
import TocsinSupport

/// One entry of `feeds`.
struct Feed: Sendable {
  private static let keys = ["name", "url", "interval", "ca_file"] + FeedRules.keys

  let name: String
  let url: String
  /// Seconds between two polls.
  let interval: Double
  let caFile: String?
  let rules: FeedRules
  /// Changes with the settings, so that new rules are applied to a document that has not changed.
  let settingsDigest: String

  init(_ field: Field, folder: Folder) throws(Problem) {
    try field.only(Self.keys)
    let urlField = try field.required("url")
    let nameField = try field.required("name")
    name = try nameField.string(limit: 64)
    url = try urlField.string(limit: 2000).trimmed
    guard name.utf8.allSatisfy({ $0.isLetter || $0.isDigit || "-_. ".utf8.contains($0) }) else {
      throw nameField.refusal("may have only letters, digits, spaces, dots, dashes and underscores.")
    }
    guard let endpoint = Endpoint(url), endpoint.isSecure || endpoint.isLoopback else {
      throw urlField.refusal("must start with https://, since whoever could change a feed could raise an alarm.")
    }
    interval = try field["interval"]?.double(1...86400) ?? 60
    caFile = try field["ca_file"].read(folder.path)
    rules = try FeedRules(field, folder: folder)
    settingsDigest = shortDigest(field.json.bytes)
  }
}
