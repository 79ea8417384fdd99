import Alerts
import Providers
import TocsinCryptography
import TocsinFormats
import TocsinNetworking
import TocsinSupport

/// The keys and certificates that a configuration names, read and checked. SIGHUP reads them again.
package struct Secrets: Sendable {
  package let adminKey: String
  package let tls: TLSContext?
  /// By the channel's description.
  package private(set) var apns: [String: APNsSettings] = [:]
  private(set) var fcm: [String: FCMSettings] = [:], webpush: [String: WebPushSettings] = [:]
  /// Of each certificate: the server's, or a channel's.
  private(set) var expiries: [(owner: String, at: Instant)] = []

  package init(_ configuration: Configuration) throws {
    adminKey = try Self.key(inFile: configuration.adminKeyFile)
    let identity = try configuration.tls.map { try Identity(certificateFile: $0.certificate, keyFile: $0.key) }
    tls = try identity.map { try TLSContext.server($0) }
    if let identity { expiries.append(("the server", identity.certificate.expiry)) }
    for app in configuration.apps {
      for channel in app.channels {
        switch channel.platform {
        case .apns:
          let loaded = try app.apns?.load(channel.environment, proxy: configuration.proxy)
          apns[channel.description] = loaded?.settings
          if let expiry = loaded?.expiry { expiries.append((channel.description, expiry)) }
        case .fcm: fcm[channel.description] = try app.fcm?.load(proxy: configuration.proxy)
        case .webpush: webpush[channel.description] = try app.webpush?.load(proxy: configuration.proxy)
        case .tracker: break
        }
      }
    }
  }

  func carrier(for channel: Channel, on loop: EventLoop, log: Log) -> (any Carrier)? {
    let name = channel.description
    if let settings = apns[name] { return APNsCarrier(settings, name: name, on: loop, log: log) }
    if let settings = fcm[name] { return FCMCarrier(settings, name: name, on: loop, log: log) }
    return webpush[name].map { WebPushCarrier($0, name: name, on: loop, log: log) }
  }

  func reconfigure(_ channel: Channel, _ carrier: any Carrier) {
    let name = channel.description
    if let settings = apns[name] { (carrier as? APNsCarrier)?.reconfigure(settings) }
    if let settings = fcm[name] { (carrier as? FCMCarrier)?.reconfigure(settings) }
    if let settings = webpush[name] { (carrier as? WebPushCarrier)?.reconfigure(settings) }
  }

  package static func key(inFile path: String) throws -> String {
    let key = try TextDecoder.decode(File.contents(of: path)).text.trimmed
    guard (16...512).contains(key.utf8.count), key.utf8.allSatisfy({ (33...126).contains($0) }) else {
      throw Problem.invalid(
        "\(path) must hold one line of 16 to 512 characters without spaces. `tocsin init` makes one.")
    }
    return key
  }

  /// Certificates that have less than 30 days left.
  package func warnings(at now: Instant) -> [Warning] {
    expiries.filter { $0.at < now + 30 * 86400 }.map {
      let verb = $0.at < now ? "expired" : "expires"
      return .gap("certificate_expiring", "The certificate of \($0.owner) \(verb) at \($0.at). Renew it.")
    }
  }
}
