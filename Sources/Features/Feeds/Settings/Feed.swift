import TocsinFeatureKit
import TocsinFormats
import TocsinNetworking
import TocsinSupport

/// One entry of `feeds`.
struct Feed: Sendable {
  private static let keys = ["name", "url", "interval", "ca_file", "cancels"] + FeedRules.keys

  private(set) var name: String
  private(set) var url: String
  /// Seconds between two polls.
  let interval: Double
  let caFile: String?
  let rules: FeedRules
  /// Where the source lists the cancels that `url` leaves out.
  private var cancelsURL: String?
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
    if try field["cancels"]?.bool() ?? true { cancelsURL = Self.cancelsURL(beside: url) }
  }

  /// The feed of its cancels, which is polled and shown in the status as one more feed.
  var cancels: Feed? {
    guard let cancelsURL else { return nil }
    var feed = self
    feed.name += "/cancels"
    feed.url = cancelsURL
    feed.cancelsURL = nil
    return feed
  }

  /// The National Weather Service lists a cancel only under `/alerts`, and never under `/alerts/active`.
  private static func cancelsURL(beside url: String) -> String? {
    let pattern =
      /(?<root>.*\/alerts)\/active(?:\/(?<kind>area|zone|region)\/(?<code>\w+))?(?:\.atom|\/)?(?:\?(?<query>.*))?/
    guard let match = url.wholeMatch(of: pattern) else { return nil }
    // A cancel has the place of its warning, but not its severity or urgency.
    var filters = (match.query ?? "").split(separator: "&").map(String.init).filter { filter in
      ["area=", "zone=", "region=", "region_type=", "point="].contains(where: filter.hasPrefix)
    }
    if let kind = match.kind, let code = match.code { filters.append("\(kind)=\(code)") }
    return "\(match.root)?" + (filters + ["message_type=cancel"]).joined(separator: "&")
  }
}
