import TocsinCryptography
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinProviderKit
import TocsinSupport

/// How one app reaches one of Apple's environments, with its key or certificate read.
struct APNsCredentials: PushCredentials {
  /// The name of the channel, for the log.
  let channelName: String
  let topic: String
  /// Nil when the destination's TLS shows a client certificate.
  let signingKey: SigningKey?
  let destination: Destination
  var connections = 2
  var hasCriticalAlerts = false
  var certificateExpiry: Instant?

  var probe: CredentialProbe? {
    CredentialProbe(endpoint: destination.endpoint, address: Bytes(repeating: 0, count: 32))
  }

  func makeTransport(on loop: EventLoop, log: Log) -> any Transport {
    APNsTransport(self, on: loop, log: log)
  }

  func renew(_ transport: any Transport) {
    (transport as? APNsTransport)?.renew(self)
  }
}

extension APNsCredentials {
  /// Reads the files that `settings` name.
  init(_ settings: APNsSettings, for channel: Channel, proxy: ProxyRule?) throws {
    let entrance = settings.entrance(to: channel.environment)
    var signingKey: SigningKey?
    var identity: Identity?
    switch entrance.authentication {
    case .signingKey(let file, let teamID, let keyID):
      let key = try Key(private: File.contents(of: file), name: file)
      signingKey = try SigningKey(key, named: file, teamID: teamID, keyID: keyID)
    case .certificate(let file, let keyFile, let password):
      identity = try Identity(certificateFile: file, keyFile: keyFile, password: password)
    }
    let tls = try TLSContext.client(caFile: settings.caFile, identity: identity)
    self.init(
      channelName: channel.description,
      topic: settings.topic,
      signingKey: signingKey,
      destination: Destination(entrance.endpoint, tls: tls, proxy: proxy?.proxy(for: entrance.endpoint)),
      connections: settings.connections,
      hasCriticalAlerts: settings.hasCriticalAlerts,
      certificateExpiry: identity?.certificate.expiry)
  }
}
