import TocsinCOpenSSL
import TocsinSupport

package func hmacSHA256(key: Bytes, _ message: Bytes) -> Bytes {
  Bytes(unsafeUninitializedCapacity: 32) { digest, count in
    HMAC(EVP_sha256(), key, Int32(key.count), message, message.count, digest.baseAddress, nil)
    count = 32
  }
}

/// A P-256 key pair for agreeing on a secret. It works on bare points, which costs half of what a `Key` does.
package struct Agreement: Sendable {
  nonisolated(unsafe) private static let group = EC_GROUP_new_by_curve_name(NID_X9_62_prime256v1)

  /// The public half, uncompressed.
  package let point: Bytes
  private let scalar: Bytes

  /// Random bytes exceed the group's order once in four billion times, and are then as good as their remainder.
  package init(scalar: Bytes = .random(32)) throws {
    guard let point = Self.multiply(nil, by: scalar) else { throw CryptoError.library("Cannot make a key") }
    (self.scalar, self.point) = (scalar, point)
  }

  package static func isOnCurve(_ bytes: Bytes) -> Bool {
    let point = EC_POINT_new(group)
    defer {
      EC_POINT_free(point)
      ERR_clear_error()
    }
    return bytes.count == 65 && bytes[0] == 4 && EC_POINT_oct2point(group, point, bytes, 65, nil) == 1
  }

  func secret(with other: Bytes) -> Bytes? { Self.multiply(other, by: scalar).map { Bytes($0[1...32]) } }

  /// No `base` means the generator.
  private static func multiply(_ base: Bytes?, by scalar: Bytes) -> Bytes? {
    let (factor, context) = (BN_bin2bn(scalar, Int32(scalar.count), nil), BN_CTX_new())
    let (given, product) = (EC_POINT_new(group), EC_POINT_new(group))
    defer {
      BN_clear_free(factor)
      BN_CTX_free(context)
      EC_POINT_free(given)
      EC_POINT_clear_free(product)
      ERR_clear_error()
    }
    BN_set_flags(factor, BN_FLG_CONSTTIME)
    if let base {
      guard EC_POINT_oct2point(group, given, base, base.count, context) == 1,
        EC_POINT_mul(group, product, nil, given, factor, context) == 1
      else { return nil }
    } else if EC_POINT_mul(group, product, factor, nil, nil, context) != 1 {
      return nil
    }
    var bytes = Bytes(repeating: 0, count: 65)
    return EC_POINT_point2oct(group, product, POINT_CONVERSION_UNCOMPRESSED, &bytes, 65, context) == 65 ? bytes : nil
  }
}

/// Message encryption for Web Push (RFC 8291), in one record.
package enum WebPushCipher {
  private static let headerSize = 86, tagSize = 16

  package static func seal(
    _ text: Bytes, for receiver: Bytes, auth: Bytes, from sender: Agreement, salt: Bytes = .random(16)
  ) -> Bytes? {
    guard let secret = sender.secret(with: receiver) else { return nil }
    var tag = Bytes(repeating: 0, count: tagSize)
    let keys = keys(secret, auth: auth, points: receiver + sender.point, salt: salt)
    return gcm(text + [2], keys, tag: &tag, encrypting: true).map {
      salt + [0, 0, 16, 0, 65] + sender.point + $0 + tag
    }
  }

  /// What a browser does.
  package static func open(_ body: Bytes, as receiver: Agreement, auth: Bytes) -> Bytes? {
    guard body.count > headerSize + tagSize, body[20] == 65 else { return nil }
    let sender = Bytes(body[21..<headerSize])
    guard let secret = receiver.secret(with: sender) else { return nil }
    var tag = Bytes(body.suffix(tagSize))
    let keys = keys(secret, auth: auth, points: receiver.point + sender, salt: Bytes(body[..<16]))
    guard let padded = gcm(Bytes(body[headerSize...].dropLast(tagSize)), keys, tag: &tag, encrypting: false),
      let end = padded.lastIndex(where: { $0 != 0 }), padded[end] == 2
    else { return nil }
    return Bytes(padded[..<end])
  }

  /// AES-128 reads the first 16 bytes of the key, and GCM the first 12 of the nonce.
  private static func keys(_ secret: Bytes, auth: Bytes, points: Bytes, salt: Bytes) -> (key: Bytes, nonce: Bytes) {
    let material = hmacSHA256(key: hmacSHA256(key: auth, secret), "WebPush: info\0".bytes + points + [1])
    let root = hmacSHA256(key: salt, material)
    return (
      hmacSHA256(key: root, "Content-Encoding: aes128gcm\0\u{1}".bytes),
      hmacSHA256(key: root, "Content-Encoding: nonce\0\u{1}".bytes)
    )
  }

  private static func gcm(_ input: Bytes, _ keys: (key: Bytes, nonce: Bytes), tag: inout Bytes, encrypting: Bool)
    -> Bytes?
  {
    let context = EVP_CIPHER_CTX_new()
    defer { EVP_CIPHER_CTX_free(context) }
    var (output, rest, size) = (input, Bytes(repeating: 0, count: 16), Int32(0))
    let isDone =
      EVP_CipherInit_ex(context, EVP_aes_128_gcm(), nil, keys.key, keys.nonce, encrypting ? 1 : 0) == 1
      && EVP_CipherUpdate(context, &output, &size, input, Int32(input.count)) == 1
      && (encrypting || EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_GCM_SET_TAG, Int32(tagSize), &tag) == 1)
      && EVP_CipherFinal_ex(context, &rest, &size) == 1
      && (!encrypting || EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_GCM_GET_TAG, Int32(tagSize), &tag) == 1)
    return isDone ? output : nil
  }
}
