import Glibc
import TocsinCOpenSSL
import TocsinCryptography
import TocsinSupport

/// What one attempt to read or write a socket came to.
enum Step {
  case done(Int)
  case needsRead, needsWrite
  /// The peer has closed its side.
  case ended
  case failed(String)
}

/// One TLS connection on a non-blocking socket.
final class TLSSession {
  private let handle: OpaquePointer

  /// A client if there is a `host` to verify, else a server.
  init(_ context: TLSContext, socket: Int32, host: String?) throws {
    guard let handle = SSL_new(context.handle) else { throw CryptoError.library("Cannot start TLS") }
    self.handle = handle
    SSL_set_fd(handle, socket)
    guard let host else {
      SSL_set_accept_state(handle)
      return
    }
    SSL_set_connect_state(handle)
    let isBound =
      IPAddress(host) != nil
      ? X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(handle), host) == 1
      : SSL_set1_host(handle, host) == 1 && shim_set_server_name(handle, host) == 1
    guard isBound else { throw CryptoError.library("Cannot verify the host name \(host)") }
  }

  deinit { SSL_free(handle) }

  func handshake() -> Step { step(SSL_do_handshake(handle)) }

  func read(into buffer: UnsafeMutableRawBufferPointer) -> Step {
    step(SSL_read(handle, buffer.baseAddress, Int32(clamping: buffer.count)))
  }

  func write(_ bytes: UnsafeRawBufferPointer) -> Step {
    step(SSL_write(handle, bytes.baseAddress, Int32(clamping: bytes.count)))
  }

  func sayGoodbye() {
    SSL_shutdown(handle)
    ERR_clear_error()
  }

  /// Whether bytes were read from the socket and not yet handed out, which polling cannot see.
  var hasBuffered: Bool { SSL_has_pending(handle) == 1 }

  var hasPeerCertificate: Bool { SSL_get0_peer_certificate(handle) != nil }

  var negotiatedProtocol: String {
    var (name, size) = (UnsafePointer<UInt8>?.none, UInt32(0))
    SSL_get0_alpn_selected(handle, &name, &size)
    return UnsafeBufferPointer(start: name, count: Int(size)).text
  }

  private func step(_ result: Int32) -> Step {
    if result > 0 { return .done(Int(result)) }
    let code = errno
    switch SSL_get_error(handle, result) {
    case SSL_ERROR_WANT_READ: return .needsRead
    case SSL_ERROR_WANT_WRITE: return .needsWrite
    case SSL_ERROR_ZERO_RETURN: return .ended
    case SSL_ERROR_SYSCALL:
      ERR_clear_error()
      return code == 0 ? .ended : .failed(SystemError("The connection broke", code: code).description)
    default:
      let (verdict, failure) = (SSL_get_verify_result(handle), CryptoError.library("TLS failed"))
      guard verdict != X509_V_OK else { return .failed(failure.description) }
      return .failed(
        "The peer's certificate is not trusted: \(String(cString: X509_verify_cert_error_string(verdict)))")
    }
  }
}
