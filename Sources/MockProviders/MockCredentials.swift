import Crypto
import Formats
import FoundationEssentials
import Networking
import Support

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

  /// The `apns` section that points Tocsin at a mock on `address`.
  package func settings(for address: SocketAddress, topic: String = "org.example.app") -> JSON {
    [
      "topic": topic, "team_id": Self.teamID, "key_id": Self.keyID, "key_file": keyFile, "url": "https://\(address)",
      "ca_file": caFile,
    ]
  }
}
