import TocsinCOpenSSL
import TocsinSupport

extension Key {
  /// An RSA public key from its big-endian numbers.
  package static func rsa(modulus: Bytes, exponent: Bytes) -> Key? {
    func integer(_ bytes: Bytes) -> Bytes {
      let digits = bytes.drop { $0 == 0 }
      return der(0x02, (digits.first ?? 0x80 >= 0x80 ? [0] : []) + digits)
    }
    let algorithm = der(0x06, [0x2A, 0x86, 0x48, 0x86, 0xF7, 0x0D, 1, 1, 1]) + der(0x05, [])
    return modulus.count >= 256 ? decoded(algorithm, der(0x30, integer(modulus) + integer(exponent))) : nil
  }

  /// A P-256 public key from its uncompressed point.
  package static func p256(point: Bytes) -> Key? {
    decoded(
      der(0x06, [0x2A, 0x86, 0x48, 0xCE, 0x3D, 2, 1]) + der(0x06, [0x2A, 0x86, 0x48, 0xCE, 0x3D, 3, 1, 7]), point)
  }

  private static func decoded(_ algorithm: Bytes, _ key: Bytes) -> Key? {
    reading(der(0x30, der(0x30, algorithm) + der(0x03, [0] + key))) { d2i_PUBKEY_bio($0, nil) }.map(Key.init)
  }

  private static func der(_ tag: UInt8, _ contents: Bytes) -> Bytes {
    let length = contents.count.bigEndianBytes.drop { $0 == 0 }
    return [tag] + (contents.count < 128 ? [UInt8(contents.count)] : [0x80 | UInt8(length.count)] + length) + contents
  }

  package func verifyRS256(_ signature: Bytes, of message: Bytes) -> Bool {
    let context = EVP_MD_CTX_new()
    defer {
      EVP_MD_CTX_free(context)
      ERR_clear_error()
    }
    return kind.hasPrefix("RSA") && EVP_DigestVerifyInit(context, nil, EVP_sha256(), nil, handle) == 1
      && EVP_DigestVerify(context, signature, signature.count, message, message.count) == 1
  }
}
