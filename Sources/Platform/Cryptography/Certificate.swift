import TocsinCOpenSSL
import TocsinSupport

/// An X.509 certificate. It never changes, so any thread may use it.
package final class Certificate: @unchecked Sendable {
  package let handle: OpaquePointer

  package init(owning handle: OpaquePointer) { self.handle = handle }

  deinit { X509_free(handle) }

  /// Every certificate in a PEM file, or the one in a DER file. Never empty.
  package static func all(in bytes: Bytes, name: String) throws -> [Certificate] {
    var found = reading(tidyPEM(bytes)) { stream in
      Array(AnyIterator { PEM_read_bio_X509(stream, nil, nil, nil).map(Certificate.init) })
    }
    if found.isEmpty, let handle = reading(bytes, { d2i_X509_bio($0, nil) }) { found = [Certificate(owning: handle)] }
    guard !found.isEmpty else {
      let instead = bytes.text.contains("PRIVATE KEY") ? ", only a private key" : ""
      throw CryptoError("\(name) holds no certificate\(instead).")
    }
    return found
  }

  package func pem() throws -> Bytes { try writing { PEM_write_bio_X509($0, handle) } }

  package var expiry: Instant {
    var parts = tm()
    guard ASN1_TIME_to_tm(X509_get0_notAfter(handle), &parts) == 1 else { return .epoch }
    return Instant(milliseconds: Int64(timegm(&parts)) * 1000)
  }

  /// Issues a certificate for development and tests: an authority if there is no `issuer`, else one for `hosts`.
  package static func issue(
    to name: String, key: Key, hosts: [String] = [], days: Int = 825, issuer: Identity? = nil
  ) throws -> Certificate {
    guard let handle = X509_new() else { throw CryptoError.library("Cannot make a certificate") }
    let certificate = Certificate(owning: handle)
    let signer = issuer?.certificate.handle ?? handle
    X509_set_version(handle, 2)
    ASN1_INTEGER_set_int64(X509_get_serialNumber(handle), .random(in: 1...Int64.max))
    X509_gmtime_adj(X509_getm_notBefore(handle), min(0, days * 86400) - 86400)
    X509_gmtime_adj(X509_getm_notAfter(handle), days * 86400)
    X509_NAME_add_entry_by_txt(X509_get_subject_name(handle), "CN", MBSTRING_UTF8, name, -1, -1, 0)
    X509_set_issuer_name(handle, X509_get_subject_name(signer))
    X509_set_pubkey(handle, key.handle)

    var extensions = [(NID_subject_key_identifier, "hash")]
    if issuer == nil {
      extensions += [(NID_basic_constraints, "critical,CA:TRUE"), (NID_key_usage, "critical,keyCertSign,cRLSign")]
    } else {
      extensions += [(NID_authority_key_identifier, "keyid"), (NID_ext_key_usage, "serverAuth,clientAuth")]
    }
    if !hosts.isEmpty {
      let names = hosts.map { ($0.contains(":") || $0.utf8.allSatisfy { !$0.isLetter } ? "IP:" : "DNS:") + $0 }
      extensions.append((NID_subject_alt_name, names.joined(separator: ",")))
    }
    var context = X509V3_CTX()
    X509V3_set_ctx(&context, signer, handle, nil, nil, 0)
    for (kind, value) in extensions {
      guard let made = X509V3_EXT_conf_nid(nil, &context, kind, value) else {
        throw CryptoError.library("Cannot put \(value) in a certificate")
      }
      X509_add_ext(handle, made, -1)
      X509_EXTENSION_free(made)
    }
    guard X509_sign(handle, (issuer?.key ?? key).handle, EVP_sha256()) > 0 else {
      throw CryptoError.library("Cannot sign a certificate")
    }
    return certificate
  }
}
