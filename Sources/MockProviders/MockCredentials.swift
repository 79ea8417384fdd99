import FoundationEssentials
import TocsinCryptography
import TocsinFormats
import TocsinNetworking
import TocsinSupport

/// The certificates of a mock and a signing key for its clients, kept in a folder so that they outlast a restart.
package struct MockCredentials: Sendable {
  package static let teamID = "MOCKTEAM01", keyID = "MOCKKEY001"

  package let folder: String
  package let authority: Identity, server: Identity
  package let key: Key

  package var caFile: String { "\(folder)/ca.pem" }
  package var keyFile: String { "\(folder)/AuthKey.p8" }

  /// Makes whatever the folder lacks.
  package init(in folder: String, hosts: [String] = []) throws {
    try FileManager.default.createDirectory(atPath: folder, withIntermediateDirectories: true)
    func keep(_ name: String, mode: UInt32 = 0o600, _ make: () throws -> Bytes) throws -> String {
      let path = "\(folder)/\(name)"
      if !File.exists(path) { try File(writing: path, mode: mode).write(make()) }
      return path
    }
    func bundle(_ identity: Identity) throws -> Bytes { try identity.certificate.pem() + identity.key.privatePEM() }
    let authority = try Identity(
      certificateFile: keep("ca-key.pem") { try bundle(.generate(name: "Tocsin mock authority", days: 3650)) })
    _ = try keep("ca.pem", mode: 0o644, authority.certificate.pem)
    let keyFile = try keep("AuthKey.p8") { try Key.generateP256().privatePEM() }
    (self.folder, self.authority) = (folder, authority)
    server = try .generate(name: "localhost", hosts: ["localhost", "127.0.0.1", "::1"] + hosts, issuer: authority)
    key = try Key(private: File.contents(of: keyFile), name: keyFile)
  }

  package var signer: AppleRules.Signer { AppleRules.Signer(teamID: Self.teamID, keyID: Self.keyID, key: key) }

  /// A client that shows a certificate from this authority, or from one of `others`, needs no provider token.
  package func tls(alsoTrusting others: [Certificate] = []) throws -> TLSContext {
    try .server(server, clientAuthorities: [authority.certificate] + others)
  }

  private func key(_ name: String, _ make: () throws -> Key) throws -> Key {
    let path = "\(folder)/\(name)"
    if !File.exists(path) { try File(writing: path).write(make().privatePEM()) }
    return try Key(private: File.contents(of: path), name: path)
  }

  /// Writes a service account that `mock` then takes, and returns the `fcm` section that uses it.
  package func fcmSettings(for mock: MockAPNs) async throws -> JSON {
    let (key, file) = (try key("firebase-key.pem", Key.generateRSA), "\(folder)/firebase.json")
    let account: JSON = [
      "type": "service_account", "project_id": "mock", "private_key_id": Self.keyID, "client_email": "push@example.org",
      "private_key": try key.privatePEM().text, "token_uri": "https://\(mock.address)/token",
    ]
    try File(writing: file).write(account.bytes)
    await mock.change { $0.serviceAccount = key }
    return ["service_account_file": file, "url": "https://\(mock.address)", "ca_file": caFile]
  }

  package func webPushSettings(for addresses: SocketAddress...) throws -> JSON {
    _ = try key("vapid.pem", Key.generateP256)
    return [
      "key_file": "\(folder)/vapid.pem", "subject": "mailto:safety@example.org",
      "allowed_hosts": addresses.map(\.description),
      "ca_file": caFile,
    ]
  }

  /// The `apns` section that points Tocsin at a mock on `address`.
  package func settings(for address: SocketAddress, topic: String = "org.example.app") -> JSON {
    [
      "topic": topic, "team_id": Self.teamID, "key_id": Self.keyID, "key_file": keyFile, "url": "https://\(address)",
      "ca_file": caFile,
    ]
  }
}
