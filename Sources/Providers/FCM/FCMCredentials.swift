import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinProviderKit
import TocsinSupport

/// How one app reaches its Firebase project, with its service account read.
struct FCMCredentials: PushCredentials {
  /// The name of the channel, for the log.
  let channelName: String
  let settings: FCMSettings
  let account: ServiceAccount
  let destination: Destination
  private let proxy: ProxyRule?

  /// Reads the files that `settings` name.
  init(_ settings: FCMSettings, for channel: Channel, proxy: ProxyRule?) throws {
    self.settings = settings
    self.proxy = proxy
    channelName = channel.description
    account = try ServiceAccount(file: settings.serviceAccountFile)
    let tls = try TLSContext.client(caFile: settings.caFile)
    destination = Destination(settings.endpoint, tls: tls, proxy: proxy?.proxy(for: settings.endpoint))
  }

  var probe: CredentialProbe? {
    CredentialProbe(endpoint: destination.endpoint, address: Bytes(repeating: UInt8(ascii: "0"), count: 32))
  }

  func makeTransport(on loop: EventLoop, log: Log) -> any Transport {
    FCMTransport(self, on: loop, log: log)
  }

  func renew(_ transport: any Transport) {
    (transport as? FCMTransport)?.renew(self)
  }

  func fetchAccessToken(at now: Instant) async throws -> AccessToken {
    try await AccessToken.fetch(for: account, at: now, proxy: proxy, caFile: settings.caFile)
  }
}
