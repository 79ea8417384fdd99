import TocsinCOpenSSL
import TocsinSupport

private let digestSize = Int(SHA256_DIGEST_LENGTH)

package func sha256(_ bytes: Bytes) -> Bytes {
  Bytes(unsafeUninitializedCapacity: digestSize) { digest, count in
    SHA256(bytes, bytes.count, digest.baseAddress)
    count = digestSize
  }
}

package func hmacSHA256(key: Bytes, _ message: Bytes) -> Bytes {
  Bytes(unsafeUninitializedCapacity: digestSize) { digest, count in
    HMAC(EVP_sha256(), key, Int32(key.count), message, message.count, digest.baseAddress, nil)
    count = digestSize
  }
}

/// Only for checking the signatures of a service that offers nothing stronger.
package func hmacSHA1(key: Bytes, _ message: Bytes) -> Bytes {
  let size = Int(SHA_DIGEST_LENGTH)
  return Bytes(unsafeUninitializedCapacity: size) { digest, count in
    HMAC(EVP_sha1(), key, Int32(key.count), message, message.count, digest.baseAddress, nil)
    count = size
  }
}

/// Compares in a time that does not depend on where the two differ.
package func secretsMatch(_ left: Bytes, _ right: Bytes) -> Bool {
  left.count == right.count && CRYPTO_memcmp(left, right, left.count) == 0
}
