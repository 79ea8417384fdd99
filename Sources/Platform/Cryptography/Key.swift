import TocsinCOpenSSL
import TocsinSupport

/// A private or public key. It never changes, so any thread may use it.
package final class Key: @unchecked Sendable {
  package let handle: OpaquePointer

  init(owning handle: OpaquePointer) { self.handle = handle }

  deinit { EVP_PKEY_free(handle) }

  package static func generateP256() throws -> Key {
    guard let handle = shim_generate_p256() else { throw CryptoError.library("Cannot make a key") }
    return Key(owning: handle)
  }

  /// Of 2,048 bits.
  package static func generateRSA() throws -> Key {
    let context = EVP_PKEY_CTX_new_from_name(nil, "RSA", nil)
    defer { EVP_PKEY_CTX_free(context) }
    var handle: OpaquePointer?
    guard EVP_PKEY_keygen_init(context) == 1, EVP_PKEY_generate(context, &handle) == 1, let handle else {
      throw CryptoError.library("Cannot make a key")
    }
    return Key(owning: handle)
  }

  /// Reads a private key in PEM or DER. `name` is the file's, for errors.
  package convenience init(private bytes: Bytes, name: String, password: String? = nil) throws {
    // With a password given, even an empty one, OpenSSL never prompts at the terminal.
    let handle = (password ?? "").withCString { password in
      reading(tidyPEM(bytes)) { PEM_read_bio_PrivateKey($0, nil, nil, UnsafeMutableRawPointer(mutating: password)) }
    }
    guard let handle = handle ?? reading(bytes, { d2i_PrivateKey_bio($0, nil) }) else {
      throw CryptoError("\(name) should hold a private key, but it is \(Self.describe(bytes, password: password)).")
    }
    self.init(owning: handle)
  }

  /// Reads a public key, or the private key that holds it.
  package static func verifying(_ bytes: Bytes, name: String) throws -> Key {
    try reading(tidyPEM(bytes)) { PEM_read_bio_PUBKEY($0, nil, nil, nil) }.map(Key.init)
      ?? Key(private: bytes, name: name)
  }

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
    if Identity.isPKCS12(bytes) { return "a .p12 certificate bundle" }
    return text.hasPrefix("{") ? "JSON" : "in no format known for keys"
  }

  /// Such as "RSA (2048 bits)" or "EC (prime256v1)".
  package var kind: String {
    let type = EVP_PKEY_get0_type_name(handle).map { String(cString: $0) } ?? "unknown"
    return "\(type) (\(curve ?? "\(EVP_PKEY_get_bits(handle)) bits"))"
  }

  package var isP256: Bool { curve == "prime256v1" }

  private var curve: String? {
    var (name, size) = ([CChar](repeating: 0, count: 80), 0)
    defer { ERR_clear_error() }
    guard EVP_PKEY_get_group_name(handle, &name, name.count, &size) == 1 else { return nil }
    return name.prefix(size).map(UInt8.init(bitPattern:)).text
  }

  /// PKCS #8, the form of Apple's .p8 files.
  package func privatePEM() throws -> Bytes {
    try writing { PEM_write_bio_PrivateKey($0, handle, nil, nil, 0, nil, nil) }
  }

  /// The public half of a P-256 key, uncompressed.
  package var point: Bytes {
    var (bytes, size) = (Bytes(repeating: 0, count: 65), 0)
    EVP_PKEY_get_octet_string_param(handle, "encoded-pub-key", &bytes, bytes.count, &size)
    return Bytes(bytes.prefix(size))
  }

  package func signRS256(_ message: Bytes) throws -> Bytes { try sign(message) }

  private func sign(_ message: Bytes) throws -> Bytes {
    let context = EVP_MD_CTX_new()
    defer { EVP_MD_CTX_free(context) }
    var size = Int(EVP_PKEY_get_size(handle))
    var signature = Bytes(repeating: 0, count: size)
    guard EVP_DigestSignInit(context, nil, EVP_sha256(), nil, handle) == 1,
      EVP_DigestSign(context, &signature, &size, message, message.count) == 1
    else { throw CryptoError.library("Cannot sign") }
    return Bytes(signature.prefix(size))
  }

  /// An ES256 signature as JWTs carry it: r and s, each padded to 32 bytes.
  package func signES256(_ message: Bytes) throws -> Bytes {
    let der = try sign(message)
    let pair = der.withUnsafeBufferPointer { buffer in
      var cursor = buffer.baseAddress
      return d2i_ECDSA_SIG(nil, &cursor, buffer.count)
    }
    guard let pair else { throw CryptoError.library("Cannot sign") }
    defer { ECDSA_SIG_free(pair) }
    return [ECDSA_SIG_get0_r(pair), ECDSA_SIG_get0_s(pair)].flatMap { number in
      var half = Bytes(repeating: 0, count: 32)
      BN_bn2binpad(number, &half, 32)
      return half
    }
  }

  package func verifyES256(_ signature: Bytes, of message: Bytes) -> Bool {
    guard signature.count == 64 else { return false }
    let (pair, context) = (ECDSA_SIG_new(), EVP_MD_CTX_new())
    var der: UnsafeMutablePointer<UInt8>?
    defer {
      ECDSA_SIG_free(pair)
      EVP_MD_CTX_free(context)
      CRYPTO_free(der, nil, 0)
      ERR_clear_error()
    }
    ECDSA_SIG_set0(pair, BN_bin2bn(Bytes(signature[..<32]), 32, nil), BN_bin2bn(Bytes(signature[32...]), 32, nil))
    let size = i2d_ECDSA_SIG(pair, &der)
    return size > 0 && EVP_DigestVerifyInit(context, nil, EVP_sha256(), nil, handle) == 1
      && EVP_DigestVerify(context, der, Int(size), message, message.count) == 1
  }
}
