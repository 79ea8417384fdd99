import TocsinCOpenSSL
import TocsinSupport

extension Key {
  package func signRS256(_ message: Bytes) throws -> Bytes { try sign(message) }

  package func verifyRS256(_ signature: Bytes, of message: Bytes) -> Bool {
    kind.hasPrefix("RSA") && verify(signature, of: message)
  }

  /// An ES256 signature as JWTs carry it: r and s, each padded to 32 bytes.
  package func signES256(_ message: Bytes) throws -> Bytes {
    let encoded = try sign(message)
    let pair = encoded.withUnsafeBufferPointer { buffer in
      var cursor = buffer.baseAddress
      return d2i_ECDSA_SIG(nil, &cursor, buffer.count)
    }
    guard let pair else { throw CryptoError.library("Cannot sign") }
    defer { ECDSA_SIG_free(pair) }
    return Self.paddedBytes(of: ECDSA_SIG_get0_r(pair)) + Self.paddedBytes(of: ECDSA_SIG_get0_s(pair))
  }

  package func verifyES256(_ signature: Bytes, of message: Bytes) -> Bool {
    guard let encoded = Self.derEncoding(ofES256: signature) else { return false }
    return verify(encoded, of: message)
  }

  private static func paddedBytes(of number: OpaquePointer?) -> Bytes {
    var bytes = Bytes(repeating: 0, count: P256.numberSize)
    BN_bn2binpad(number, &bytes, Int32(P256.numberSize))
    return bytes
  }

  /// Converts a JWT's signature to the form that OpenSSL verifies.
  private static func derEncoding(ofES256 signature: Bytes) -> Bytes? {
    guard signature.count == 2 * P256.numberSize else { return nil }
    let pair = ECDSA_SIG_new()
    var encoded: UnsafeMutablePointer<UInt8>?
    defer {
      ECDSA_SIG_free(pair)
      CRYPTO_free(encoded, nil, 0)
      ERR_clear_error()
    }

    // The pair takes both numbers over, and frees them.
    let r = BN_bin2bn(Bytes(signature.prefix(P256.numberSize)), Int32(P256.numberSize), nil)
    let s = BN_bin2bn(Bytes(signature.suffix(P256.numberSize)), Int32(P256.numberSize), nil)
    ECDSA_SIG_set0(pair, r, s)
    let size = i2d_ECDSA_SIG(pair, &encoded)
    guard size > 0 else { return nil }
    return Bytes(UnsafeBufferPointer(start: encoded, count: Int(size)))
  }

  /// Signs the message's SHA-256 digest.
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

  private func verify(_ signature: Bytes, of message: Bytes) -> Bool {
    let context = EVP_MD_CTX_new()
    defer {
      EVP_MD_CTX_free(context)
      ERR_clear_error()
    }
    guard EVP_DigestVerifyInit(context, nil, EVP_sha256(), nil, handle) == 1 else { return false }
    return EVP_DigestVerify(context, signature, signature.count, message, message.count) == 1
  }
}
