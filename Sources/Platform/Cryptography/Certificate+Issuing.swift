import TocsinCOpenSSL
import TocsinSupport

extension Certificate {
  /// An X.509 extension, with its value in the syntax of OpenSSL's configuration files.
  private struct Extension {
    let id: Int32
    let value: String
  }

  private static let secondsPerDay = 86400
  /// X.509 counts its versions from zero.
  private static let version3 = 2

  /// Issues a certificate for development and tests: an authority if there is no `issuer`, and otherwise one for
  /// `hosts`. Apple's systems take none that is valid for more than 825 days. Negative `days` make an expired one.
  package static func issue(
    to name: String, key: Key, hosts: [String] = [], days: Int = 825, issuer: Identity? = nil
  ) throws -> Certificate {
    guard let handle = X509_new() else { throw CryptoError.library("Cannot make a certificate") }
    let certificate = Certificate(owning: handle)
    let signer = issuer?.certificate ?? certificate
    let signingKey = issuer?.key ?? key

    X509_set_version(handle, version3)
    ASN1_INTEGER_set_int64(X509_get_serialNumber(handle), .random(in: 1...Int64.max))
    certificate.setValidity(days: days)
    X509_NAME_add_entry_by_txt(X509_get_subject_name(handle), "CN", MBSTRING_UTF8, name, -1, -1, 0)
    X509_set_issuer_name(handle, X509_get_subject_name(signer.handle))
    X509_set_pubkey(handle, key.handle)
    try certificate.add(extensions(isAuthority: issuer == nil, hosts: hosts), signer: signer)

    guard X509_sign(handle, signingKey.handle, EVP_sha256()) > 0 else {
      throw CryptoError.library("Cannot sign a certificate")
    }
    return certificate
  }

  /// The validity starts a day early, for peers whose clocks are behind.
  private func setValidity(days: Int) {
    let firstDay = min(0, days) - 1
    X509_gmtime_adj(X509_getm_notBefore(handle), firstDay * Self.secondsPerDay)
    X509_gmtime_adj(X509_getm_notAfter(handle), days * Self.secondsPerDay)
  }

  private static func extensions(isAuthority: Bool, hosts: [String]) -> [Extension] {
    var extensions = [Extension(id: NID_subject_key_identifier, value: "hash")]
    if isAuthority {
      extensions.append(Extension(id: NID_basic_constraints, value: "critical,CA:TRUE"))
      extensions.append(Extension(id: NID_key_usage, value: "critical,keyCertSign,cRLSign"))
    } else {
      extensions.append(Extension(id: NID_authority_key_identifier, value: "keyid"))
      extensions.append(Extension(id: NID_ext_key_usage, value: "serverAuth,clientAuth"))
    }
    if !hosts.isEmpty {
      let names = hosts.map(alternativeName).joined(separator: ",")
      extensions.append(Extension(id: NID_subject_alt_name, value: names))
    }
    return extensions
  }

  private static func alternativeName(for host: String) -> String {
    let isAddress = host.contains(":") || !host.utf8.contains(where: \.isLetter)
    return isAddress ? "IP:\(host)" : "DNS:\(host)"
  }

  private func add(_ extensions: [Extension], signer: Certificate) throws {
    var context = X509V3_CTX()
    X509V3_set_ctx(&context, signer.handle, handle, nil, nil, 0)
    for entry in extensions {
      guard let encoded = X509V3_EXT_conf_nid(nil, &context, entry.id, entry.value) else {
        throw CryptoError.library("Cannot put \(entry.value) in a certificate")
      }
      X509_add_ext(handle, encoded, -1)
      X509_EXTENSION_free(encoded)
    }
  }
}
