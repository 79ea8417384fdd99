import TocsinCOpenSSL
import TocsinSupport

/// A certificate with its private key and the chain behind it: what one side of TLS shows.
package struct Identity: Sendable {
  package let certificate: Certificate
  package let chain: [Certificate]
  package let key: Key

  /// `certificates` may be in any order, and one of them must belong to `key`. `name` is the file's, for errors.
  package init(certificates: [Certificate], key: Key, name: String) throws {
    defer { ERR_clear_error() }
    let own = certificates.first { X509_check_private_key($0.handle, key.handle) == 1 }
    guard let own else { throw CryptoError("The private key does not belong to the certificate in \(name).") }
    certificate = own
    chain = certificates.filter { $0 !== own }
    self.key = key
  }

  /// Loads a .p12 bundle, or PEM with the key in the same file or in `keyFile`.
  package init(certificateFile: String, keyFile: String? = nil, password: String? = nil) throws {
    let bytes = try File.contents(of: certificateFile)
    if let bundle = PKCS12Bundle(bytes) {
      self = try bundle.identity(password: password, name: certificateFile)
      return
    }
    let certificates = try Certificate.all(in: bytes, name: certificateFile)
    let keyBytes = try keyFile.map { try File.contents(of: $0) } ?? bytes
    let key = try Key(private: keyBytes, name: keyFile ?? certificateFile, password: password)
    self = try Identity(certificates: certificates, key: key, name: certificateFile)
  }

  /// A new identity for development and tests: an authority, or one that `issuer` vouches for.
  package static func generate(
    name: String, hosts: [String] = [], days: Int = 825, issuer: Identity? = nil
  ) throws -> Identity {
    let key = try Key.generateP256()
    let certificate = try Certificate.issue(to: name, key: key, hosts: hosts, days: days, issuer: issuer)
    return try Identity(certificates: [certificate], key: key, name: name)
  }
}
