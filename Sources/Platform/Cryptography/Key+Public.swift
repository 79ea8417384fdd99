import TocsinCOpenSSL
import TocsinSupport

extension Key {
  /// The bytes of the smallest RSA modulus that is taken, which has 2,048 bits.
  private static let smallestModulusSize = 256

  /// The object identifier 1.2.840.113549.1.1.1.
  private static let rsaEncryption: Bytes = [0x2A, 0x86, 0x48, 0x86, 0xF7, 0x0D, 1, 1, 1]
  /// The object identifier 1.2.840.10045.2.1.
  private static let ecPublicKey: Bytes = [0x2A, 0x86, 0x48, 0xCE, 0x3D, 2, 1]
  /// The object identifier 1.2.840.10045.3.1.7.
  private static let prime256v1: Bytes = [0x2A, 0x86, 0x48, 0xCE, 0x3D, 3, 1, 7]

  /// An RSA public key from its big-endian numbers.
  package static func rsa(modulus: Bytes, exponent: Bytes) -> Key? {
    guard modulus.count >= smallestModulusSize else { return nil }
    let algorithm = DER.sequence(DER.objectIdentifier(rsaEncryption), DER.null)
    let numbers = DER.sequence(DER.unsignedInteger(modulus), DER.unsignedInteger(exponent))
    return publicKey(algorithm: algorithm, contents: numbers)
  }

  /// A P-256 public key from its uncompressed point.
  package static func p256(point: Bytes) -> Key? {
    let algorithm = DER.sequence(DER.objectIdentifier(ecPublicKey), DER.objectIdentifier(prime256v1))
    return publicKey(algorithm: algorithm, contents: point)
  }

  /// Has OpenSSL read the key as a SubjectPublicKeyInfo (RFC 5280).
  private static func publicKey(algorithm: Bytes, contents: Bytes) -> Key? {
    let encoded = DER.sequence(algorithm, DER.bitString(contents))
    let handle = withInputStream(encoded) { d2i_PUBKEY_bio($0, nil) }
    return handle.map(Key.init(owning:))
  }
}
