import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// A way out of Tocsin. One that pushes to devices is a `PushProvider`. Any other names its outlets, and queues its
/// messages with `transaction.outgoing` from its observers.
package protocol Provider: Plugin {
  /// One for each outlet that is configured.
  func outlets(clock: any TimeSource) -> [any OutletTransport]
}

extension Provider {
  package func outlets(clock: any TimeSource) -> [any OutletTransport] { [] }
}

/// Pushes to the devices of one platform. Its settings stand under `apps.*.<platform>`.
package protocol PushProvider: Provider {
  static var platform: Platform { get }
  static var addressFormat: any AddressFormat { get }
  /// Empty for an app that is not set up for this provider.
  func channels(of app: String) -> [Channel]
  /// Reads the keys and certificates of one of its channels. It is called at the start, and again on SIGHUP.
  func loadCredentials(for channel: Channel) throws -> any PushCredentials
}

/// All that one channel needs to reach its provider.
package protocol PushCredentials: Sendable {
  /// When the client certificate expires, if there is one.
  var certificateExpiry: Instant? { get }
  /// Members for the `site` object that the web pages read. Of two channels that give one, the first counts.
  var pageFacts: JSON { get }
  /// How `tocsin check` tries the credential. Nil if it cannot be tried without a real device.
  var probe: CredentialProbe? { get }
  func makeTransport(on loop: EventLoop, log: Log) -> any Transport
  /// Gives these credentials to a transport that older ones of the same channel have made.
  func renew(_ transport: any Transport)
}

extension PushCredentials {
  package var certificateExpiry: Instant? { nil }
  package var pageFacts: JSON { [:] }
  package var probe: CredentialProbe? { nil }
}

/// A push to an address that no device has. A provider that objects to the address has taken the credential.
package struct CredentialProbe: Sendable {
  package let endpoint: Endpoint
  package let address: Bytes

  package init(endpoint: Endpoint, address: Bytes) {
    self.endpoint = endpoint
    self.address = address
  }
}
