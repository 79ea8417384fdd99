import Glibc
import TocsinCOpenSSL
import TocsinCryptography
import TocsinSupport

/// The settings from which TLS sessions are made. They never change, so a reload makes a new context.
package final class TLSContext: @unchecked Sendable {
  /// The suites that HTTP/2 allows on TLS 1.2.
  private static let tls12Ciphers = "ECDHE+AESGCM:ECDHE+CHACHA20"
  private static let tls13Ciphers = "TLS_AES_128_GCM_SHA256:TLS_AES_256_GCM_SHA384:TLS_CHACHA20_POLY1305_SHA256"
  /// ALPN lists the protocols in order of preference, each after a byte with its length.
  private static let clientProtocols: StaticString = "\u{2}h2"
  private static let serverProtocols: StaticString = "\u{2}h2\u{8}http/1.1"

  let handle: OpaquePointer

  private init(method: OpaquePointer?, identity: Identity?, trusting authorities: [Certificate]) throws {
    guard let handle = SSL_CTX_new(method) else { throw CryptoError.library("Cannot set up TLS") }
    self.handle = handle
    shim_configure_context(handle)
    SSL_CTX_set_cipher_list(handle, Self.tls12Ciphers)
    SSL_CTX_set_ciphersuites(handle, Self.tls13Ciphers)
    for authority in authorities {
      X509_STORE_add_cert(SSL_CTX_get_cert_store(handle), authority.handle)
    }
    if let identity { try use(identity) }
  }

  deinit { SSL_CTX_free(handle) }

  private func use(_ identity: Identity) throws {
    guard SSL_CTX_use_certificate(handle, identity.certificate.handle) == 1,
      SSL_CTX_use_PrivateKey(handle, identity.key.handle) == 1,
      identity.chain.allSatisfy({ shim_add_chain_certificate(handle, $0.handle) == 1 })
    else { throw CryptoError.library("Cannot use the certificate") }
  }

  // MARK: Clients

  /// An HTTP/2 client that verifies the chain and the host name, against the system's roots and `authorities`.
  package static func client(trusting authorities: [Certificate] = [], identity: Identity? = nil) throws -> TLSContext {
    let context = try TLSContext(method: TLS_client_method(), identity: identity, trusting: authorities)
    context.trustSystemRoots()
    SSL_CTX_set_verify(context.handle, SSL_VERIFY_PEER, nil)
    SSL_CTX_set_alpn_protos(context.handle, clientProtocols.utf8Start, UInt32(clientProtocols.utf8CodeUnitCount))
    return context
  }

  /// Prefers the hashed folder, which is read one root at a time, as needed. The bundle costs 50 ms and a megabyte for
  /// each context.
  private func trustSystemRoots() {
    let isBundleChosen = getenv(X509_get_default_cert_file_env()) != nil
    if !isBundleChosen, Self.hasHashedRoots(in: Self.rootsFolder) {
      SSL_CTX_set_default_verify_dir(handle)
    } else {
      SSL_CTX_set_default_verify_paths(handle)
    }
  }

  private static var rootsFolder: String {
    if let chosen = getenv(X509_get_default_cert_dir_env()) { return String(cString: chosen) }
    return String(cString: X509_get_default_cert_dir())
  }

  /// Whether the folder has files with names such as `5ad8a5d6.0`, by which OpenSSL finds a root.
  private static func hasHashedRoots(in folder: String) -> Bool {
    guard let listing = opendir(folder) else { return false }
    defer { closedir(listing) }
    while let entry = readdir(listing) {
      let name = withUnsafeBytes(of: entry.pointee.d_name) { bytes in
        bytes.prefix { $0 != 0 }.text
      }
      if name.hasSuffix(".0") { return true }
    }
    return false
  }

  // MARK: Servers

  /// A server for HTTP/2 and HTTP/1.1. With `clientAuthorities` it asks for a client certificate, but demands none.
  package static func server(_ identity: Identity, clientAuthorities: [Certificate] = []) throws -> TLSContext {
    let context = try TLSContext(method: TLS_server_method(), identity: identity, trusting: clientAuthorities)
    if !clientAuthorities.isEmpty { context.askForClientCertificates() }
    context.offerServerProtocols()
    return context
  }

  private func askForClientCertificates() {
    SSL_CTX_set_verify(handle, SSL_VERIFY_PEER, nil)
    // A server that verifies its clients cannot resume a session unless its context has a name.
    let name = "tocsin".bytes
    SSL_CTX_set_session_id_context(handle, name, UInt32(name.count))
  }

  private func offerServerProtocols() {
    let choose: SSL_CTX_alpn_select_cb_func = { _, chosen, chosenSize, offered, offeredSize, _ in
      let ours = TLSContext.serverProtocols
      var match: UnsafeMutablePointer<UInt8>?
      let result = SSL_select_next_proto(
        &match, chosenSize, ours.utf8Start, UInt32(ours.utf8CodeUnitCount), offered, offeredSize)
      chosen?.pointee = UnsafePointer(match)
      return result == OPENSSL_NPN_NEGOTIATED ? SSL_TLSEXT_ERR_OK : SSL_TLSEXT_ERR_NOACK
    }
    SSL_CTX_set_alpn_select_cb(handle, choose, nil)
  }
}
