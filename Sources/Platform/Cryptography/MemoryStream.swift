import TocsinCOpenSSL
import TocsinSupport

/// Lends `bytes` to OpenSSL as a stream to read, and clears the errors that reading leaves behind.
func withInputStream<Value>(_ bytes: Bytes, _ read: (_ stream: OpaquePointer?) -> Value) -> Value {
  bytes.withUnsafeBytes { buffer in
    let stream = BIO_new_mem_buf(buffer.baseAddress, Int32(clamping: buffer.count))
    defer {
      BIO_free(stream)
      ERR_clear_error()
    }
    return read(stream)
  }
}

/// Collects what OpenSSL writes to a stream. `write` returns 1 on success, as OpenSSL's functions do.
func collectOutput(_ write: (_ stream: OpaquePointer?) -> Int32) throws -> Bytes {
  let stream = BIO_new(BIO_s_mem())
  defer { BIO_free(stream) }
  guard write(stream) == 1 else { throw CryptoError.library("Cannot encode") }
  var contents: UnsafeMutablePointer<CChar>?
  let size = shim_memory_contents(stream, &contents)
  return Bytes(UnsafeRawBufferPointer(start: contents, count: size))
}
