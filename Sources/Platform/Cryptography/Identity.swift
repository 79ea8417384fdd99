import TocsinCOpenSSL
import TocsinSupport

/// A certificate with its private key and the chain behind it: what one side of TLS shows.
package struct Identity: Sendable {
  package let certificate: Certificate
  package let chain: [Certificate]
  package let key: Key

  /// `certificates` may be in any order, and one of them must belong to `key`.
  package init(certificates: [Certificate], key: Key, name: String) throws {
    defer { ERR_clear_error() }
    guard let own = certificates.first(where: { X509_check_private_key($0.handle, key.handle) == 1 }) else {
      throw CryptoError("The private key does not belong to the certificate in \(name).")
    }
    (certificate, chain, self.key) = (own, certificates.filter { $0 !== own }, key)
  }

  /// Loads a .p12 bundle, or PEM with the key in the same file or in `keyFile`.
  package init(certificateFile: String, keyFile: String? = nil, password: String? = nil) throws {
    let bytes = try File.contents(of: certificateFile)
    if Self.isPKCS12(bytes) {
      try self.init(pkcs12: bytes, password: password, name: certificateFile)
    } else {
      let certificates = try Certificate.all(in: bytes, name: certificateFile)
      let keyBytes = try keyFile.map { try File.contents(of: $0) } ?? bytes
      let key = try Key(private: keyBytes, name: keyFile ?? certificateFile, password: password)
      try self.init(certificates: certificates, key: key, name: certificateFile)
    }
  }

  /// A new identity for development and tests: an authority, or one that `issuer` vouches for.
  package static func generate(
    name: String, hosts: [String] = [], days: Int = 825, issuer: Identity? = nil
  ) throws -> Identity {
    let key = try Key.generateP256()
    let certificate = try Certificate.issue(to: name, key: key, hosts: hosts, days: days, issuer: issuer)
    return try Identity(certificates: [certificate], key: key, name: name)
  }

  static func isPKCS12(_ bytes: Bytes) -> Bool { reading(bytes) { d2i_PKCS12_bio($0, nil).map(PKCS12_free) != nil } }

  /// Keychain Access exports with RC2, which OpenSSL 3 keeps in a module that is off by default.
  private static let hasLegacyCiphers = OSSL_PROVIDER_try_load(nil, "legacy", 1) != nil

  private init(pkcs12 bytes: Bytes, password: String?, name: String) throws {
    _ = Self.hasLegacyCiphers
    let bundle = reading(bytes) { d2i_PKCS12_bio($0, nil) }
    defer {
      PKCS12_free(bundle)
      ERR_clear_error()
    }
    let opens = [password ?? "", password].contains { candidate in
      candidate.map { PKCS12_verify_mac(bundle, $0, -1) == 1 } ?? (PKCS12_verify_mac(bundle, nil, 0) == 1)
    }
    guard opens || PKCS12_mac_present(bundle) == 0 else {
      throw CryptoError(password == nil ? "\(name) needs a password." : "The password for \(name) is wrong.")
    }
    var (key, certificate, others): (OpaquePointer?, OpaquePointer?, OpaquePointer?)
    guard PKCS12_parse(bundle, password ?? "", &key, &certificate, &others) == 1 else {
      throw CryptoError(
        "\(name) uses a cipher that this OpenSSL lacks. Convert it where it was made: "
          + "openssl pkcs12 -legacy -in \(name) -nodes -out apns.pem")
    }
    defer { shim_free_certificate_stack(others) }
    let handles = [certificate].compactMap { $0 } + AnyIterator { shim_shift_certificate(others) }
    let certificates = handles.map(Certificate.init)
    guard let key else {
      throw CryptoError("\(name) holds no private key. Export the certificate and its key together.")
    }
    try self.init(certificates: certificates, key: Key(owning: key), name: name)
  }
}
