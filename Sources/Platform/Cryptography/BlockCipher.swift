import TocsinCOpenSSL
import TocsinSupport

/// AES-128 on a single block: a keyed permutation of 16 bytes, for ids that cannot be guessed or counted.
package final class BlockCipher: @unchecked Sendable {
  private let lock = Mutex(())
  private let encrypter = EVP_CIPHER_CTX_new()
  private let decrypter = EVP_CIPHER_CTX_new()

  package init(key: Bytes) throws {
    guard key.count == 16, EVP_EncryptInit_ex(encrypter, EVP_aes_128_ecb(), nil, key, nil) == 1,
      EVP_DecryptInit_ex(decrypter, EVP_aes_128_ecb(), nil, key, nil) == 1
    else { throw CryptoError.library("Cannot set up AES") }
    EVP_CIPHER_CTX_set_padding(encrypter, 0)
    EVP_CIPHER_CTX_set_padding(decrypter, 0)
  }

  deinit {
    EVP_CIPHER_CTX_free(encrypter)
    EVP_CIPHER_CTX_free(decrypter)
  }

  package func encrypt(_ block: UInt128) -> UInt128 { apply(encrypter, to: block) }

  package func decrypt(_ block: UInt128) -> UInt128 { apply(decrypter, to: block) }

  private func apply(_ context: OpaquePointer?, to block: UInt128) -> UInt128 {
    var (output, size) = (Bytes(repeating: 0, count: 32), Int32(0))
    lock.withLock { _ in _ = EVP_CipherUpdate(context, &output, &size, block.bigEndianBytes, 16) }
    return UInt128(bigEndianBytes: output.prefix(16))
  }
}
