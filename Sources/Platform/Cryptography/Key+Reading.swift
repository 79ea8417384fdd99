import TocsinCOpenSSL
import TocsinSupport

extension Key {
  /// Reads a private key in PEM or DER. `name` is the file's, for errors.
  package convenience init(private bytes: Bytes, name: String, password: String? = nil) throws {
    guard let handle = Self.readPrivatePEM(bytes, password: password) ?? Self.readPrivateDER(bytes) else {
      throw CryptoError("\(name) should hold a private key, but it is \(Self.describe(bytes, password: password)).")
    }
    self.init(owning: handle)
  }

  /// Reads a public key, or the private key that holds it.
  package static func verifying(_ bytes: Bytes, name: String) throws -> Key {
    let handle = withInputStream(tidyPEM(bytes)) { PEM_read_bio_PUBKEY($0, nil, nil, nil) }
    guard let handle else { return try Key(private: bytes, name: name) }
    return Key(owning: handle)
  }

  private static func readPrivatePEM(_ bytes: Bytes, password: String?) -> OpaquePointer? {
    // With a password given, even an empty one, OpenSSL never prompts at the terminal.
    (password ?? "").withCString { password in
      withInputStream(tidyPEM(bytes)) { stream in
        PEM_read_bio_PrivateKey(stream, nil, nil, UnsafeMutableRawPointer(mutating: password))
      }
    }
  }

  private static func readPrivateDER(_ bytes: Bytes) -> OpaquePointer? {
    withInputStream(bytes) { d2i_PrivateKey_bio($0, nil) }
  }

  /// Says what a file holds in place of a private key.
  private static func describe(_ bytes: Bytes, password: String?) -> String {
    let text = tidyPEM(bytes).text
    if text.trimmed.isEmpty { return "empty" }
    if text.contains("-----BEGIN"), !text.contains("-----END") { return "a PEM file that is cut short (no END line)" }
    if text.contains("ENCRYPTED") {
      return password == nil ? "encrypted, and no password is set" : "encrypted with another password"
    }
    if text.contains("PRIVATE KEY") { return "a PEM key whose contents are damaged" }
    if text.contains("PUBLIC KEY") { return "a public key" }
    if text.contains("CERTIFICATE REQUEST") { return "a certificate request" }
    if (try? Certificate.all(in: bytes, name: "")) != nil { return "a certificate" }
    if PKCS12Bundle(bytes) != nil { return "a .p12 certificate bundle" }
    if text.hasPrefix("{") { return "JSON" }
    return "in no format known for keys"
  }
}
