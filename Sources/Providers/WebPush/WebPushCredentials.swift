import TocsinCryptography
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinProviderKit
import TocsinSupport

/// How one app reaches the browsers' push services, with its VAPID key read.
struct WebPushCredentials: PushCredentials {
  /// Seconds for which an authorization is valid.
  private static let authorizationLifetime: Int64 = 12 * 3600

  let channel: Channel
  let settings: WebPushSettings
  /// The VAPID key as browsers take it.
  let publicKey: String
  private let key: Key
  private let tls: TLSContext
  private let proxy: ProxyRule?

  /// Reads the files that `settings` name.
  init(_ settings: WebPushSettings, for channel: Channel, proxy: ProxyRule?) throws {
    self.channel = channel
    self.settings = settings
    self.proxy = proxy
    tls = try TLSContext.client(caFile: settings.caFile)
    let file = settings.keyFile
    key = try Key(private: File.contents(of: file), name: file)
    guard key.isP256 else { throw CryptoError("\(file) holds an \(key.kind) key. VAPID needs one of P-256.") }
    publicKey = key.point.base64URL
  }

  var pageFacts: JSON {
    let push: JSON = ["app": channel.app, "key": publicKey]
    return ["push": push, PublicKeyRoute.factName(of: channel.app): publicKey]
  }

  func makeTransport(on loop: EventLoop, log: Log) -> any Transport {
    WebPushTransport(self, on: loop, log: log)
  }

  func renew(_ transport: any Transport) {
    (transport as? WebPushTransport)?.renew(self)
  }

  func destination(of origin: Endpoint) -> Destination {
    Destination(origin, tls: tls, proxy: proxy?.proxy(for: origin))
  }

  /// The `authorization` header for one push service.
  func authorization(for origin: Endpoint, at now: Instant) throws -> Bytes {
    let expiry = now.seconds + Self.authorizationLifetime
    let claims: JSON = ["aud": origin.description, "exp": expiry, "sub": settings.subject]
    let token = try jsonWebToken(header: ["typ": "JWT", "alg": "ES256"], claims: claims, signedBy: key.signES256)
    return "vapid t=\(token), k=\(publicKey)".bytes
  }
}
