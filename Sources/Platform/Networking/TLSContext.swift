import Glibc
import TocsinCOpenSSL
import TocsinCryptography
import TocsinSupport

/// The settings from which TLS sessions are made. They never change; a reload makes a new context.
package final class TLSContext: @unchecked Sendable {
  let handle: OpaquePointer

  private init(method: OpaquePointer?, identity: Identity?, trusting authorities: [Certificate]) throws {
    guard let handle = SSL_CTX_new(method) else { throw CryptoError.library("Cannot set up TLS") }
    self.handle = handle
    shim_configure_context(handle)
    // The suites that HTTP/2 allows on TLS 1.2. TLS 1.3 has only good ones.
    SSL_CTX_set_cipher_list(handle, "ECDHE+AESGCM:ECDHE+CHACHA20")
    SSL_CTX_set_ciphersuites(handle, "TLS_AES_128_GCM_SHA256:TLS_AES_256_GCM_SHA384:TLS_CHACHA20_POLY1305_SHA256")
    for authority in authorities { X509_STORE_add_cert(SSL_CTX_get_cert_store(handle), authority.handle) }
    guard let identity else { return }
    guard SSL_CTX_use_certificate(handle, identity.certificate.handle) == 1,
      SSL_CTX_use_PrivateKey(handle, identity.key.handle) == 1,
      identity.chain.allSatisfy({ shim_add_chain_certificate(handle, $0.handle) == 1 })
    else { throw CryptoError.library("Cannot use the certificate") }
  }

  deinit { SSL_CTX_free(handle) }

  /// An HTTP/2 client that verifies the chain and the host name, against the system's roots and `authorities`.
  package static func client(trusting authorities: [Certificate] = [], identity: Identity? = nil) throws -> TLSContext {
    let context = try TLSContext(method: TLS_client_method(), identity: identity, trusting: authorities)
    // The hashed folder is read one root at a time, as needed; the bundle costs 50 ms and a megabyte for each context.
    let folder = String(
      cString: getenv(X509_get_default_cert_dir_env()).map { UnsafePointer($0) } ?? X509_get_default_cert_dir())
    if getenv(X509_get_default_cert_file_env()) == nil, hasHashedRoots(folder) {
      SSL_CTX_set_default_verify_dir(context.handle)
    } else {
      SSL_CTX_set_default_verify_paths(context.handle)
    }
    SSL_CTX_set_verify(context.handle, SSL_VERIFY_PEER, nil)
    SSL_CTX_set_alpn_protos(context.handle, [2] + "h2".bytes, 3)
    return context
  }

  private static func hasHashedRoots(_ folder: String) -> Bool {
    guard let listing = opendir(folder) else { return false }
    defer { closedir(listing) }
    while let entry = readdir(listing) {
      if withUnsafeBytes(of: entry.pointee.d_name, { $0.prefix { $0 != 0 }.text }).hasSuffix(".0") { return true }
    }
    return false
  }

  /// A server for HTTP/2 and HTTP/1.1. With `clientAuthorities` it asks for a client certificate, but demands none.
  package static func server(_ identity: Identity, clientAuthorities: [Certificate] = []) throws -> TLSContext {
    let context = try TLSContext(method: TLS_server_method(), identity: identity, trusting: clientAuthorities)
    if !clientAuthorities.isEmpty {
      SSL_CTX_set_verify(context.handle, SSL_VERIFY_PEER, nil)
      SSL_CTX_set_session_id_context(context.handle, "tocsin".bytes, 6)
    }
    SSL_CTX_set_alpn_select_cb(
      context.handle,
      { _, chosen, chosenSize, offered, offeredSize, _ in
        let ours: StaticString = "\u{2}h2\u{8}http/1.1"
        var match: UnsafeMutablePointer<UInt8>?
        let result = SSL_select_next_proto(
          &match, chosenSize, ours.utf8Start, UInt32(ours.utf8CodeUnitCount), offered, offeredSize)
        chosen?.pointee = UnsafePointer(match)
        return result == OPENSSL_NPN_NEGOTIATED ? SSL_TLSEXT_ERR_OK : SSL_TLSEXT_ERR_NOACK
      }, nil)
    return context
  }
}
