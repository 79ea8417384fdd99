import Alerts
import Crypto
import Formats
import Networking
import Providers
import Support

/// The keys and certificates that a configuration names, read and checked. SIGHUP reads them again.
package struct Secrets: Sendable {
  package let adminKey: String
  package let tls: TLSContext?
  /// By the channel's description.
  package private(set) var apns: [String: APNsSettings] = [:]
  private var expiries: [(what: String, at: Instant)] = []

  package init(_ configuration: Configuration) throws {
    adminKey = try Self.key(inFile: configuration.adminKeyFile)
    let identity = try configuration.tls.map { try Identity(certificateFile: $0.certificate, keyFile: $0.key) }
    tls = try identity.map { try TLSContext.server($0) }
    if let identity { expiries.append(("The server's certificate", identity.certificate.expiry)) }
    for app in configuration.apps {
      for channel in app.channels where channel.platform == .apns {
        let (settings, expiry) = try app.apns.load(channel.environment, proxy: configuration.proxy)
        apns[channel.description] = settings
        if let expiry { expiries.append(("The certificate of \(channel)", expiry)) }
      }
    }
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
  package func warnings(at now: Instant) -> [String] {
    expiries.filter { $0.at < now + 30 * 86400 }.map {
      "\($0.what) \($0.at < now ? "expired" : "expires") at \($0.at). Renew it."
    }
  }
}
