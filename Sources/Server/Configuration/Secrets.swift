import TocsinCryptography
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinProviderKit
import TocsinSupport

/// The keys and certificates that a configuration names, read and checked. SIGHUP reads them again.
package struct Secrets: Sendable {
  struct CertificateExpiry: Sendable {
    /// The server, or a channel.
    let owner: String
    let time: Instant
  }

  /// Seconds before its expiry from which a certificate is warned of.
  private static let renewalNotice = 30.0 * 86400

  package let adminKey: String
  package let tls: TLSContext?
  private(set) var expiries: [CertificateExpiry] = []
  /// What the credentials tell the web pages.
  private(set) var pageFacts: JSON = [:]
  /// By the channel's description.
  private var credentials: [String: any PushCredentials] = [:]

  package init(_ configuration: Configuration) throws {
    adminKey = try Self.key(inFile: configuration.adminKeyFile)
    let identity = try configuration.network.tls.map { try Identity(certificateFile: $0.certificate, keyFile: $0.key) }
    tls = try identity.map { try TLSContext.server($0) }
    if let identity { expiries.append(CertificateExpiry(owner: "the server", time: identity.certificate.expiry)) }
    for channel in configuration.channels {
      guard let provider = configuration.pushProviders.first(where: { type(of: $0).platform == channel.platform })
      else {
        continue
      }
      add(try provider.loadCredentials(for: channel), of: channel)
    }
  }

  private mutating func add(_ loaded: any PushCredentials, of channel: Channel) {
    credentials[channel.description] = loaded
    if let time = loaded.certificateExpiry {
      expiries.append(CertificateExpiry(owner: channel.description, time: time))
    }
    for fact in loaded.pageFacts.members ?? [] where pageFacts[fact.name] == nil {
      pageFacts[fact.name] = fact.value
    }
  }

  /// Nil for a channel on which nothing is pushed.
  package func credentials(of channel: Channel) -> (any PushCredentials)? {
    credentials[channel.description]
  }

  package static func key(inFile path: String) throws -> String {
    let key = try TextDecoder.decode(File.contents(of: path)).text.trimmed
    guard (16...512).contains(key.utf8.count), key.utf8.allSatisfy(\.isVisible) else {
      throw Problem.invalid(
        "\(path) must hold one line of 16 to 512 characters without spaces. `tocsin init` makes one.")
    }
    return key
  }

  package func warnings(at now: Instant) -> [Warning] {
    let due = expiries.filter { $0.time < now + Self.renewalNotice }
    return due.map { expiry in
      let verb = expiry.time < now ? "expired" : "expires"
      return .gap("certificate_expiring", "The certificate of \(expiry.owner) \(verb) at \(expiry.time). Renew it.")
    }
  }
}
