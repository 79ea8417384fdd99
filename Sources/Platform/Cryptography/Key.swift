import TocsinCOpenSSL
import TocsinSupport

/// A private or public key. It never changes, so any thread may use it.
package final class Key: @unchecked Sendable {
  /// The bytes set aside for a curve's name. OpenSSL's longest name has fewer than 50.
  private static let curveNameCapacity = 80

  package let handle: OpaquePointer

  init(owning handle: OpaquePointer) { self.handle = handle }

  deinit { EVP_PKEY_free(handle) }

  package static func generateP256() throws -> Key {
    guard let handle = shim_generate_p256() else { throw CryptoError.library("Cannot make a key") }
    return Key(owning: handle)
  }

  /// Makes an RSA key of 2,048 bits.
  package static func generateRSA() throws -> Key {
    let context = EVP_PKEY_CTX_new_from_name(nil, "RSA", nil)
    defer { EVP_PKEY_CTX_free(context) }
    var handle: OpaquePointer?
    guard EVP_PKEY_keygen_init(context) == 1, EVP_PKEY_generate(context, &handle) == 1, let handle else {
      throw CryptoError.library("Cannot make a key")
    }
    return Key(owning: handle)
  }

  /// The key's type in words, such as "RSA (2048 bits)" or "EC (prime256v1)".
  package var kind: String {
    let type = EVP_PKEY_get0_type_name(handle).map { String(cString: $0) } ?? "unknown"
    let detail = curve ?? "\(EVP_PKEY_get_bits(handle)) bits"
    return "\(type) (\(detail))"
  }

  package var isP256: Bool { curve == "prime256v1" }

  private var curve: String? {
    defer { ERR_clear_error() }
    var name = [CChar](repeating: 0, count: Self.curveNameCapacity)
    var size = 0
    guard EVP_PKEY_get_group_name(handle, &name, name.count, &size) == 1 else { return nil }
    return name.prefix(size).map(UInt8.init(bitPattern:)).text
  }

  /// The private key as PKCS #8, the form of Apple's .p8 files.
  package func privatePEM() throws -> Bytes {
    try collectOutput { PEM_write_bio_PrivateKey($0, handle, nil, nil, 0, nil, nil) }
  }

  /// The public half of a P-256 key, uncompressed.
  package var point: Bytes {
    var bytes = Bytes(repeating: 0, count: P256.pointSize)
    var size = 0
    EVP_PKEY_get_octet_string_param(handle, "encoded-pub-key", &bytes, bytes.count, &size)
    return Bytes(bytes.prefix(size))
  }
}
