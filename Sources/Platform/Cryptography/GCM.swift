import TocsinCOpenSSL
import TocsinSupport

/// AES-128-GCM with one key and nonce, and so for one message.
struct GCM {
  /// The bytes of the tag that follows the ciphertext.
  static let tagSize = 16

  /// Only the first 16 bytes of the key are read.
  let key: Bytes
  /// Only the first 12 bytes of the nonce are read.
  let nonce: Bytes

  /// Returns the ciphertext followed by its tag.
  func seal(_ plaintext: Bytes) -> Bytes? {
    let context = EVP_CIPHER_CTX_new()
    defer { EVP_CIPHER_CTX_free(context) }
    var tag = Bytes(repeating: 0, count: Self.tagSize)
    guard EVP_EncryptInit_ex(context, EVP_aes_128_gcm(), nil, key, nonce) == 1,
      let ciphertext = Self.transform(plaintext, in: context),
      Self.finish(context),
      EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_GCM_GET_TAG, Int32(Self.tagSize), &tag) == 1
    else { return nil }
    return ciphertext + tag
  }

  /// Returns the plaintext, or nil if the tag at the end of `sealed` does not match.
  func open(_ sealed: Bytes) -> Bytes? {
    guard sealed.count >= Self.tagSize else { return nil }
    let context = EVP_CIPHER_CTX_new()
    defer { EVP_CIPHER_CTX_free(context) }
    var tag = Bytes(sealed.suffix(Self.tagSize))
    guard EVP_DecryptInit_ex(context, EVP_aes_128_gcm(), nil, key, nonce) == 1,
      let plaintext = Self.transform(Bytes(sealed.dropLast(Self.tagSize)), in: context),
      EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_GCM_SET_TAG, Int32(Self.tagSize), &tag) == 1,
      Self.finish(context)
    else { return nil }
    return plaintext
  }

  private static func transform(_ input: Bytes, in context: OpaquePointer?) -> Bytes? {
    var output = Bytes(repeating: 0, count: input.count)
    var size: Int32 = 0
    guard EVP_CipherUpdate(context, &output, &size, input, Int32(input.count)) == 1 else { return nil }
    return output
  }

  private static func finish(_ context: OpaquePointer?) -> Bool {
    // GCM writes nothing at the end, but OpenSSL asks for the room of one block.
    var unusedBlock = Bytes(repeating: 0, count: 16)
    var size: Int32 = 0
    return EVP_CipherFinal_ex(context, &unusedBlock, &size) == 1
  }
}
