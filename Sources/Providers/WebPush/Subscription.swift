import TocsinFormats
import TocsinSupport

/// A browser's Web Push subscription.
struct Subscription: Sendable {
  /// The bytes of an uncompressed point of P-256.
  static let keySize = 65
  static let authSize = 16

  /// The browser's public key.
  let key: Bytes
  /// The browser's secret.
  let auth: Bytes
  /// The endpoint's host, with its port unless that is 443.
  var authority: String
  /// The rest of the endpoint's URL.
  let target: Bytes

  /// - Parameter endpoint: The URL without its scheme.
  init(key: Bytes, auth: Bytes, endpoint: some Collection<UInt8>) {
    let host = endpoint.prefix { $0 != UInt8(ascii: "/") }
    self.key = key
    self.auth = auth
    authority = host.text
    target = Bytes(endpoint.dropFirst(host.count))
  }

  init(token: some Collection<UInt8>) {
    let afterKey = token.dropFirst(Self.keySize)
    self.init(
      key: Bytes(token.prefix(Self.keySize)),
      auth: Bytes(afterKey.prefix(Self.authSize)),
      endpoint: afterKey.dropFirst(Self.authSize))
  }

  /// The stored form: the key, the secret and the endpoint without its scheme, end to end.
  var token: Bytes {
    var token = key + auth
    token += authority.utf8
    token += target
    return token
  }

  /// The form in which browsers give it.
  var json: JSON {
    let keys: JSON = ["p256dh": key.base64URL, "auth": auth.base64URL]
    return ["endpoint": "https://\(authority)\(target.text)", "keys": keys]
  }
}
