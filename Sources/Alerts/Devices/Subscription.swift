import TocsinCryptography
import TocsinFormats
import TocsinSupport

/// A browser's Web Push subscription. As a device's token it is the key, the secret and the endpoint, end to end.
package struct Subscription: Sendable {
  /// The push services of Chrome, Firefox, Safari and Edge.
  package static let usualHosts = [
    "fcm.googleapis.com", "jmt17.google.com", "updates.push.services.mozilla.com", "*.push.apple.com",
    "*.notify.windows.com",
  ]
  private static let scheme = "https://".bytes

  package let key: Bytes, auth: Bytes
  /// The endpoint's host, with its port unless that is 443, and the rest of its URL.
  package let authority: String, target: Bytes

  package init(token: some Collection<UInt8>) {
    (key, auth) = (Bytes(token.prefix(65)), Bytes(token.dropFirst(65).prefix(16)))
    let host = token.dropFirst(81).prefix { $0 != UInt8(ascii: "/") }
    (authority, target) = (host.text, Bytes(token.dropFirst(81 + host.count)))
  }

  /// `field` is the browser's object, or that as JSON text, as in a CSV file.
  init(_ given: Field, allowing hosts: [String]) throws(Problem) {
    let field = given.json.string.flatMap { try? JSON(parsing: $0) }.map { Field($0, at: "subscription") } ?? given
    let (keys, endpoint) = try (field.required("keys"), field.required("endpoint"))
    let (point, secret) = try (keys.required("p256dh"), keys.required("auth"))
    guard let key = Bytes(base64: try point.string(limit: 100)), Agreement.isOnCurve(key) else {
      throw point.refusal("is not a point of P-256 in base64url.", code: "bad_token")
    }
    guard let auth = Bytes(base64: try secret.string(limit: 100)), auth.count == 16 else {
      throw secret.refusal("must be 16 bytes in base64url.", code: "bad_token")
    }
    let url = try endpoint.string(limit: 2048).bytes
    let read = Subscription(token: key + auth + url.dropFirst(Self.scheme.count).prefix { $0 != UInt8(ascii: "#") })
    let host = read.authority.lowercased()
    (self.key, self.auth, target) = (key, auth, read.target)
    authority = host.hasSuffix(":443") ? String(host.dropLast(4)) : host
    guard url.starts(with: Self.scheme), !target.isEmpty, url.allSatisfy({ (33...126).contains($0) }) else {
      throw endpoint.refusal("must be an https URL with a path.", code: "bad_token")
    }
    guard Self.allows(authority, hosts) else {
      throw endpoint.refusal(
        "is not at a known push service. The operator can add its host to `allowed_hosts`.", code: "host_not_allowed")
    }
  }

  /// `*.` stands for host labels alone, so that no user name, port or backslash hides behind it.
  package static func allows(_ authority: String, _ hosts: [String]) -> Bool {
    hosts.contains { host in
      guard host.hasPrefix("*."), authority.hasSuffix(host.dropFirst()) else { return host == authority }
      let labels = authority.utf8.dropLast(host.utf8.count - 1)
      return !labels.isEmpty && labels.allSatisfy { $0.isLetter || $0.isDigit || ".-".utf8.contains($0) }
    }
  }

  var token: Bytes { key + auth + authority.bytes + target }

  var json: JSON {
    let keys: JSON = ["p256dh": key.base64URL, "auth": auth.base64URL]
    return ["endpoint": "https://\(authority)\(target.text)", "keys": keys]
  }
}
