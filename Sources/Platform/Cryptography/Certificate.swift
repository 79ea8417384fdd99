import TocsinCOpenSSL
import TocsinSupport

/// An X.509 certificate. It never changes, so any thread may use it.
package final class Certificate: @unchecked Sendable {
  package let handle: OpaquePointer

  package init(owning handle: OpaquePointer) { self.handle = handle }

  deinit { X509_free(handle) }

  /// Every certificate in a PEM file, or the one in a DER file. The result is never empty. `name` is the file's, for
  /// errors.
  package static func all(in bytes: Bytes, name: String) throws -> [Certificate] {
    let certificates = readPEM(bytes)
    if !certificates.isEmpty { return certificates }
    if let certificate = readDER(bytes) { return [certificate] }

    let instead = bytes.text.contains("PRIVATE KEY") ? ", only a private key" : ""
    throw CryptoError("\(name) holds no certificate\(instead).")
  }

  private static func readPEM(_ bytes: Bytes) -> [Certificate] {
    withInputStream(tidyPEM(bytes)) { stream in
      var certificates: [Certificate] = []
      while let handle = PEM_read_bio_X509(stream, nil, nil, nil) {
        certificates.append(Certificate(owning: handle))
      }
      return certificates
    }
  }

  private static func readDER(_ bytes: Bytes) -> Certificate? {
    let handle = withInputStream(bytes) { d2i_X509_bio($0, nil) }
    return handle.map(Certificate.init(owning:))
  }

  package func pem() throws -> Bytes {
    try collectOutput { PEM_write_bio_X509($0, handle) }
  }

  /// The end of the certificate's validity. A date that cannot be read counts as long past.
  package var expiry: Instant {
    var parts = tm()
    guard ASN1_TIME_to_tm(X509_get0_notAfter(handle), &parts) == 1 else { return .epoch }
    return Instant(milliseconds: Int64(timegm(&parts)) * 1000)
  }
}
