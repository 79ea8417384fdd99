import Glibc
import TocsinCLDAP
import TocsinSupport

/// Owns one handle of libldap. Every call blocks.
final class LDAPConnection {
  struct Entry {
    /// The distinguished name.
    let name: String
    /// The first value of each attribute that was asked for and is there.
    let values: [String: Bytes]
  }

  private static let timeoutSeconds = 5
  private static let systemCertificates = "/etc/ssl/certs/ca-certificates.crt"
  /// `LDAP_SCOPE_SUBTREE`, which is a macro that Swift cannot import.
  private static let subtreeScope: Int32 = 2
  /// A second entry shows that the first is not the only one.
  private static let entryLimit: Int32 = 2

  private var handle: OpaquePointer?

  init(url: String, caFile: String?, startsTLS: Bool) throws {
    try check(ldap_initialize(&handle, url))
    var version = LDAP_VERSION3
    ldap_set_option(handle, LDAP_OPT_PROTOCOL_VERSION, &version)
    ldap_set_option(handle, LDAP_OPT_REFERRALS, nil)
    var timeout = timeval(tv_sec: Self.timeoutSeconds, tv_usec: 0)
    ldap_set_option(handle, LDAP_OPT_NETWORK_TIMEOUT, &timeout)
    ldap_set_option(handle, LDAP_OPT_TIMEOUT, &timeout)
    var demandCertificate = LDAP_OPT_X_TLS_DEMAND
    ldap_set_option(handle, LDAP_OPT_X_TLS_REQUIRE_CERT, &demandCertificate)
    ldap_set_option(handle, LDAP_OPT_X_TLS_CACERTFILE, caFile ?? Self.systemCertificates)
    if startsTLS || url.hasPrefix("ldaps") {
      var isServer: Int32 = 0
      ldap_set_option(handle, LDAP_OPT_X_TLS_NEWCTX, &isServer)
    }
    if startsTLS { try check(ldap_start_tls_s(handle, nil, nil)) }
  }

  deinit {
    if handle != nil { ldap_unbind_ext_s(handle, nil, nil) }
  }

  /// Throws if the directory refuses.
  func bind(as name: String, password: String) throws {
    try check(resultOfBind(as: name, password: password))
  }

  /// Throws only if the directory cannot tell.
  func accepts(_ password: String, for name: String) throws -> Bool {
    let result = resultOfBind(as: name, password: password)
    if result < 0 || result == LDAP_UNAVAILABLE || result == LDAP_BUSY { try check(result) }
    return result == LDAP_SUCCESS
  }

  /// Nil unless exactly one entry matches.
  func onlyEntry(under base: String, matching filter: String, attributes: [String]) throws -> Entry? {
    var wanted: [UnsafeMutablePointer<CChar>?] = attributes.map { strdup($0) }
    wanted.append(nil)
    var answer: OpaquePointer?
    defer {
      for text in wanted { free(text) }
      ldap_msgfree(answer)
    }
    let result = ldap_search_ext_s(
      handle, base, Self.subtreeScope, filter, &wanted, 0, nil, nil, nil, Self.entryLimit, &answer)
    if result != LDAP_SIZELIMIT_EXCEEDED { try check(result) }
    guard ldap_count_entries(handle, answer) == 1, let entry = ldap_first_entry(handle, answer),
      let name = ldap_get_dn(handle, entry)
    else { return nil }
    defer { ldap_memfree(name) }

    var values: [String: Bytes] = [:]
    for attribute in attributes {
      values[attribute] = firstValue(of: attribute, in: entry)
    }
    return Entry(name: String(cString: name), values: values)
  }

  private func firstValue(of attribute: String, in entry: OpaquePointer) -> Bytes? {
    let values = ldap_get_values_len(handle, entry, attribute)
    defer { ldap_value_free_len(values) }
    guard let first = values?.pointee?.pointee else { return nil }
    return Bytes(UnsafeRawBufferPointer(start: first.bv_val, count: Int(first.bv_len)))
  }

  private func resultOfBind(as name: String, password: String) -> Int32 {
    password.withCString { text in
      var secret = berval(bv_len: ber_len_t(password.utf8.count), bv_val: UnsafeMutablePointer(mutating: text))
      return ldap_sasl_bind_s(handle, name, nil, &secret, nil, nil, nil)
    }
  }

  private func check(_ result: Int32) throws {
    guard result != LDAP_SUCCESS else { return }
    let reason = String(cString: ldap_err2string(result))
    throw Problem(
      status: 503, code: "directory_unavailable", "The directory cannot be used: \(reason).", retryAfter: 10)
  }
}
