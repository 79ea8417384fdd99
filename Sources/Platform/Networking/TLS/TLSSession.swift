import Glibc
import TocsinCOpenSSL
import TocsinCryptography
import TocsinSupport

/// One TLS connection on a non-blocking socket.
final class TLSSession {
  /// The most bytes that one TLS record carries.
  static let recordSize = 16384

  private let handle: OpaquePointer

  /// The session is a client if there is a `host` to verify, and otherwise a server.
  init(_ context: TLSContext, socket: Int32, host: String?) throws {
    guard let handle = SSL_new(context.handle) else { throw CryptoError.library("Cannot start TLS") }
    self.handle = handle
    SSL_set_fd(handle, socket)
    if let host {
      SSL_set_connect_state(handle)
      guard expect(host: host) else { throw CryptoError.library("Cannot verify the host name \(host)") }
    } else {
      SSL_set_accept_state(handle)
    }
  }

  deinit { SSL_free(handle) }

  /// Demands a certificate for `host`. A name is also sent to the server, which SNI does not allow for an address.
  private func expect(host: String) -> Bool {
    if IPAddress(host) != nil {
      return X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(handle), host) == 1
    }
    return SSL_set1_host(handle, host) == 1 && shim_set_server_name(handle, host) == 1
  }

  /// Whether bytes were read from the socket and not yet handed out, which polling cannot see.
  var hasBuffered: Bool { SSL_has_pending(handle) == 1 }

  var hasPeerCertificate: Bool { SSL_get0_peer_certificate(handle) != nil }

  var hasNegotiatedHTTP2: Bool {
    var name: UnsafePointer<UInt8>?
    var size: UInt32 = 0
    SSL_get0_alpn_selected(handle, &name, &size)
    return UnsafeBufferPointer(start: name, count: Int(size)).text == "h2"
  }

  func handshake() -> SocketResult {
    interpret(SSL_do_handshake(handle))
  }

  func read(into buffer: UnsafeMutableRawBufferPointer) -> SocketResult {
    interpret(SSL_read(handle, buffer.baseAddress, Int32(clamping: buffer.count)))
  }

  func write(_ bytes: UnsafeRawBufferPointer) -> SocketResult {
    interpret(SSL_write(handle, bytes.baseAddress, Int32(clamping: bytes.count)))
  }

  /// Tells the peer that nothing more will be sent.
  func sendCloseNotify() {
    SSL_shutdown(handle)
    ERR_clear_error()
  }

  private func interpret(_ result: Int32) -> SocketResult {
    if result > 0 { return .done(count: Int(result)) }
    let systemCode = errno
    switch SSL_get_error(handle, result) {
    case SSL_ERROR_WANT_READ:
      return .needsRead
    case SSL_ERROR_WANT_WRITE:
      return .needsWrite
    case SSL_ERROR_ZERO_RETURN:
      return .ended
    case SSL_ERROR_SYSCALL:
      ERR_clear_error()
      guard systemCode != 0 else { return .ended }
      return .failed(reason: SystemError("The connection broke", code: systemCode).description)
    default:
      return .failed(reason: explainFailure())
    }
  }

  private func explainFailure() -> String {
    let verification = SSL_get_verify_result(handle)
    // Making the error also clears OpenSSL's queue, which has to happen in either case.
    let failure = CryptoError.library("TLS failed")
    guard verification != X509_V_OK else { return failure.description }
    let reason = String(cString: X509_verify_cert_error_string(verification))
    return "The peer's certificate is not trusted: \(reason)"
  }
}
