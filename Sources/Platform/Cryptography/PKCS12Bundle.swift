import TocsinCOpenSSL
import TocsinSupport

/// A .p12 file, the form in which Keychain Access exports a certificate with its key.
final class PKCS12Bundle {
  private let handle: OpaquePointer

  /// Fails if `bytes` are in another format.
  init?(_ bytes: Bytes) {
    guard let handle = withInputStream(bytes, { d2i_PKCS12_bio($0, nil) }) else { return nil }
    self.handle = handle
  }

  deinit { PKCS12_free(handle) }

  /// Decrypts the bundle. `name` is the file's, for errors.
  func identity(password: String?, name: String) throws -> Identity {
    // Keychain Access exports with RC2, which OpenSSL 3 keeps in a module that is off by default.
    let legacyCiphers = OSSL_PROVIDER_try_load(nil, "legacy", 1)
    defer { if let legacyCiphers { OSSL_PROVIDER_unload(legacyCiphers) } }
    defer { ERR_clear_error() }
    guard accepts(password) else {
      throw CryptoError(password == nil ? "\(name) needs a password." : "The password for \(name) is wrong.")
    }

    var key: OpaquePointer?
    var ownCertificate: OpaquePointer?
    var otherCertificates: OpaquePointer?
    guard PKCS12_parse(handle, password ?? "", &key, &ownCertificate, &otherCertificates) == 1 else {
      let command = "openssl pkcs12 -legacy -in \(name) -nodes -out apns.pem"
      throw CryptoError("\(name) uses a cipher that this OpenSSL lacks. Convert it where it was made: \(command)")
    }
    defer { shim_free_certificate_stack(otherCertificates) }

    var certificates: [Certificate] = []
    if let ownCertificate { certificates.append(Certificate(owning: ownCertificate)) }
    while let other = shim_shift_certificate(otherCertificates) {
      certificates.append(Certificate(owning: other))
    }
    guard let key else {
      throw CryptoError("\(name) holds no private key. Export the certificate and its key together.")
    }
    return try Identity(certificates: certificates, key: Key(owning: key), name: name)
  }

  private func accepts(_ password: String?) -> Bool {
    guard PKCS12_mac_present(handle) != 0 else { return true }
    // A length of -1 makes OpenSSL measure the password.
    if PKCS12_verify_mac(handle, password ?? "", -1) == 1 { return true }
    // PKCS #12 tells an empty password from none, and programs write either when the user gives none.
    return password == nil && PKCS12_verify_mac(handle, nil, 0) == 1
  }
}
