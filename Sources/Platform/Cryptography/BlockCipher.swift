import TocsinCOpenSSL
import TocsinSupport

/// AES-128 on a single block: a keyed permutation of 16 bytes, for ids that cannot be guessed or counted.
package final class BlockCipher: @unchecked Sendable {
  private static let keySize = 16
  private static let blockSize = 16

  /// OpenSSL's contexts may be used by only one thread at a time.
  private let lock = Mutex(())
  private let encrypter = EVP_CIPHER_CTX_new()
  private let decrypter = EVP_CIPHER_CTX_new()

  package init(key: Bytes) throws {
    guard key.count == Self.keySize,
      EVP_EncryptInit_ex(encrypter, EVP_aes_128_ecb(), nil, key, nil) == 1,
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
    // OpenSSL asks for room for one block more than it is given.
    var output = Bytes(repeating: 0, count: 2 * Self.blockSize)
    var outputSize: Int32 = 0
    lock.withLock { _ in
      _ = EVP_CipherUpdate(context, &output, &outputSize, block.bigEndianBytes, Int32(Self.blockSize))
    }
    return UInt128(bigEndianBytes: output.prefix(Self.blockSize))
  }
}
