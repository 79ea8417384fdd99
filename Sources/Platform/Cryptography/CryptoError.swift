import TocsinCOpenSSL

/// A key, certificate or TLS setting that cannot be used, with what was found and the cure.
package struct CryptoError: Error, CustomStringConvertible {
  package let description: String

  package init(_ description: String) { self.description = description }

  /// Adds OpenSSL's own reason to `action`, and clears OpenSSL's queue of errors.
  package static func library(_ action: String) -> CryptoError {
    defer { ERR_clear_error() }
    guard let reason = ERR_reason_error_string(ERR_peek_error()) else { return CryptoError(action) }
    return CryptoError("\(action): \(String(cString: reason))")
  }
}
