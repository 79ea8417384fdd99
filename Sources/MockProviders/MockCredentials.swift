import FoundationEssentials
import TocsinCryptography
import TocsinFormats
import TocsinNetworking
import TocsinSupport

/// The certificates of a mock and a signing key for its clients, kept in a folder so that they outlast a restart.
package struct MockCredentials: Sendable {
  package static let teamID = "MOCKTEAM01"
  package static let keyID = "MOCKKEY001"

  private static let authorityDays = 3650
  private static let loopbackHosts = ["localhost", "127.0.0.1", "::1"]
  private static let ownerOnly: UInt32 = 0o600
  private static let readableByAll: UInt32 = 0o644

  package let folder: String
  package let authority: Identity
  package let server: Identity
  /// The key that signs provider tokens for APNs.
  package let key: Key

  package var caFile: String { "\(folder)/ca.pem" }
  package var keyFile: String { "\(folder)/AuthKey.p8" }

  /// Makes whatever the folder lacks. The server's certificate is new each time, and names `hosts` and loopback.
  package init(in folder: String, hosts: [String] = []) throws {
    try FileManager.default.createDirectory(atPath: folder, withIntermediateDirectories: true)
    self.folder = folder
    authority = try Self.loadOrMakeAuthority(in: folder)
    key = try Self.loadOrMakeKey(at: "\(folder)/AuthKey.p8", make: Key.generateP256)
    server = try Identity.generate(name: "localhost", hosts: Self.loopbackHosts + hosts, issuer: authority)
  }

  package var signer: AppleRules.Signer { AppleRules.Signer(teamID: Self.teamID, keyID: Self.keyID, key: key) }

  /// A client that shows a certificate from this authority, or from one of `others`, needs no provider token.
  package func tls(alsoTrusting others: [Certificate] = []) throws -> TLSContext {
    try .server(server, clientAuthorities: [authority.certificate] + others)
  }

  // MARK: Settings for Tocsin

  /// The `apns` section that points Tocsin at a mock on `address`.
  package func settings(for address: SocketAddress, topic: String = "org.example.app") -> JSON {
    [
      "topic": topic,
      "team_id": Self.teamID,
      "key_id": Self.keyID,
      "key_file": keyFile,
      "url": "https://\(address)",
      "ca_file": caFile,
    ]
  }

  /// Writes a service account that `mock` then takes, and returns the `fcm` section that uses it.
  package func fcmSettings(for mock: MockAPNs) async throws -> JSON {
    let accountKey = try Self.loadOrMakeKey(at: "\(folder)/firebase-key.pem", make: Key.generateRSA)
    let account: JSON = [
      "type": "service_account",
      "project_id": "mock",
      "private_key_id": Self.keyID,
      "client_email": "push@example.org",
      "private_key": try accountKey.privatePEM().text,
      "token_uri": "https://\(mock.address)/token",
    ]
    let accountFile = "\(folder)/firebase.json"
    try File(writing: accountFile).write(account.bytes)
    await mock.change { $0.serviceAccount = accountKey }
    return ["service_account_file": accountFile, "url": "https://\(mock.address)", "ca_file": caFile]
  }

  /// The section for Web Push that lets Tocsin send to the mocks on `addresses`.
  package func webPushSettings(for addresses: SocketAddress...) throws -> JSON {
    var settings = try browserSettings()
    settings["allowed_hosts"] = addresses.map(\.description).json
    settings["ca_file"] = caFile.json
    return settings
  }

  /// The section for Web Push that real browsers can subscribe to.
  package func browserSettings() throws -> JSON {
    let vapidFile = "\(folder)/vapid.pem"
    _ = try Self.loadOrMakeKey(at: vapidFile, make: Key.generateP256)
    return ["key_file": vapidFile, "subject": "mailto:safety@example.org"]
  }

  // MARK: Files

  private static func loadOrMakeAuthority(in folder: String) throws -> Identity {
    let path = "\(folder)/ca-key.pem"
    try writeIfMissing(path, mode: ownerOnly) {
      let authority = try Identity.generate(name: "Tocsin mock authority", days: authorityDays)
      return try authority.certificate.pem() + authority.key.privatePEM()
    }
    let authority = try Identity(certificateFile: path)
    try writeIfMissing("\(folder)/ca.pem", mode: readableByAll, contents: authority.certificate.pem)
    return authority
  }

  private static func loadOrMakeKey(at path: String, make: () throws -> Key) throws -> Key {
    try writeIfMissing(path, mode: ownerOnly) { try make().privatePEM() }
    return try Key(private: File.contents(of: path), name: path)
  }

  private static func writeIfMissing(_ path: String, mode: UInt32, contents: () throws -> Bytes) throws {
    guard !File.exists(path) else { return }
    try File(writing: path, mode: mode).write(contents())
  }
}
