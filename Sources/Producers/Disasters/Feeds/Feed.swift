import TocsinCryptography
import TocsinFormats
import TocsinNetworking
import TocsinSupport

/// One entry of `feeds`.
package struct Feed: Sendable {
  package static let keys = ["name", "url", "interval", "ca_file"] + Rules.keys

  package let name: String
  let url: String
  let interval: Double
  let caFile: String?
  let rules: Rules
  /// Changes with the settings, so that new rules are applied to a document that has not changed.
  let setup: String

  /// `path` resolves the name of a file.
  package init(_ field: Field, path: (Field) throws(Problem) -> String) throws(Problem) {
    try field.only(Self.keys)
    let address = try field.required("url")
    (name, url) = try (field.required("name").string(limit: 64), address.string(limit: 2000).trimmed)
    guard name.utf8.allSatisfy({ $0.isLetter || $0.isDigit || "-_. ".utf8.contains($0) }) else {
      throw try field.required("name").refusal("may have only letters, digits, spaces, dots, dashes and underscores.")
    }
    guard let endpoint = Endpoint(url), endpoint.isSecure || endpoint.isLoopback else {
      throw address.refusal("must start with https://, since whoever could change a feed could raise an alarm.")
    }
    interval = try field["interval"]?.double(1...86400) ?? 60
    (caFile, rules, setup) = try (field["ca_file"].read(path), Rules(field, path: path), shortDigest(field.json.bytes))
  }
}

func shortDigest(_ bytes: Bytes) -> String { sha256(bytes).prefix(16).hex }
