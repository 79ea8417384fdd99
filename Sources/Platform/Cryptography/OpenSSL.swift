import TocsinCOpenSSL
import TocsinSupport

/// A key, certificate or TLS setting that cannot be used, with what was found and the cure.
package struct CryptoError: Error, CustomStringConvertible {
  package let description: String

  package init(_ description: String) { self.description = description }

  /// Adds OpenSSL's own reason to `action`, and clears its queue of errors.
  package static func library(_ action: String) -> CryptoError {
    defer { ERR_clear_error() }
    let reason = ERR_reason_error_string(ERR_peek_error()).map { ": " + String(cString: $0) }
    return CryptoError(action + (reason ?? ""))
  }
}

/// Lends `bytes` to OpenSSL as a stream to read.
func reading<Value>(_ bytes: Bytes, _ body: (OpaquePointer?) -> Value) -> Value {
  bytes.withUnsafeBytes { buffer in
    let stream = BIO_new_mem_buf(buffer.baseAddress, Int32(clamping: buffer.count))
    defer {
      BIO_free(stream)
      ERR_clear_error()
    }
    return body(stream)
  }
}

/// Collects what OpenSSL writes to a stream.
func writing(_ body: (OpaquePointer?) -> Int32) throws -> Bytes {
  let stream = BIO_new(BIO_s_mem())
  defer { BIO_free(stream) }
  guard body(stream) == 1 else { throw CryptoError.library("Cannot encode") }
  var contents: UnsafeMutablePointer<CChar>?
  let size = shim_memory_contents(stream, &contents)
  return Bytes(UnsafeRawBufferPointer(start: contents, count: size))
}

/// PEM as people paste it: with a byte order mark, CRLF, indentation, quotes, UTF-16's zeros or literal `\n`.
func tidyPEM(_ bytes: Bytes) -> Bytes {
  let text = bytes.filter { $0 != 0 && $0 < 0x80 && $0 != 34 }.text
  let lines = text.split(separator: "\\r").joined().split(separator: "\\n").flatMap {
    $0.split(whereSeparator: \.isNewline)
  }
  return lines.flatMap { $0.trimmed.bytes + [10] }
}

package func sha256(_ bytes: Bytes) -> Bytes {
  Bytes(unsafeUninitializedCapacity: 32) { digest, count in
    SHA256(bytes, bytes.count, digest.baseAddress)
    count = 32
  }
}

/// Compares in a time that does not depend on where the two differ.
package func secretsMatch(_ left: Bytes, _ right: Bytes) -> Bool {
  left.count == right.count && CRYPTO_memcmp(left, right, left.count) == 0
}
