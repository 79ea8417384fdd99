import Glibc
import TocsinCLDAP
import TocsinFormats
import TocsinNetworking
import TocsinSupport

/// An organisation's LDAP directory. A person is searched for, and then bound as.
struct Directory: Sendable {
  private let url: String, base: String, filter: String
  private let login: (name: String, password: String)?
  private let nameAttribute: String, emailAttribute: String
  private let caFile: String?
  private let startsTLS: Bool

  init(_ field: Field, path: (Field) throws(Problem) -> String) throws(Problem) {
    let address = try field.required("url")
    (url, base) = try (address.string(limit: 500), field.required("base_dn").string(limit: 1000))
    guard url.hasPrefix("ldap"), let endpoint = Endpoint("http" + url.dropFirst(4)) else {
      throw address.refusal("must be such as ldaps://directory.example.org.")
    }
    filter = try field["filter"]?.string(limit: 1000) ?? "(|(uid={username})(mail={username}))"
    guard filter.contains("{username}") else { throw try field.required("filter").refusal("must hold {username}.") }
    login = try field["bind_dn"].read { name throws(Problem) in
      try (name.string(limit: 1000), field.required("bind_password").string(limit: 1000))
    }
    nameAttribute = try field["name_attribute"]?.string(limit: 100) ?? "cn"
    emailAttribute = try field["email_attribute"]?.string(limit: 100) ?? "mail"
    caFile = try field["ca_file"].read(path)
    startsTLS = !endpoint.isSecure && (!endpoint.isLoopback || caFile != nil)
  }

  /// Nil for a wrong name or password. It blocks, and throws if the directory cannot be used.
  func authenticate(_ username: String, password: String) throws -> Voucher? {
    // With an empty password, a bind is anonymous and succeeds.
    guard !password.isEmpty else { return nil }
    var handle: OpaquePointer?
    try check(ldap_initialize(&handle, url))
    defer { if handle != nil { ldap_unbind_ext_s(handle, nil, nil) } }
    var (version, demand, isServer) = (LDAP_VERSION3, LDAP_OPT_X_TLS_DEMAND, Int32(0))
    var patience = timeval(tv_sec: 5, tv_usec: 0)
    ldap_set_option(handle, LDAP_OPT_PROTOCOL_VERSION, &version)
    ldap_set_option(handle, LDAP_OPT_REFERRALS, nil)
    for option in [LDAP_OPT_NETWORK_TIMEOUT, LDAP_OPT_TIMEOUT] { ldap_set_option(handle, option, &patience) }
    ldap_set_option(handle, LDAP_OPT_X_TLS_REQUIRE_CERT, &demand)
    ldap_set_option(handle, LDAP_OPT_X_TLS_CACERTFILE, caFile ?? "/etc/ssl/certs/ca-certificates.crt")
    if startsTLS || url.hasPrefix("ldaps") { ldap_set_option(handle, LDAP_OPT_X_TLS_NEWCTX, &isServer) }
    if startsTLS { try check(ldap_start_tls_s(handle, nil, nil)) }
    if let login { try check(bind(handle, as: login.name, password: login.password)) }
    guard let (name, voucher) = try find(username, on: handle) else { return nil }
    let result = bind(handle, as: name, password: password)
    if result < 0 || result == LDAP_UNAVAILABLE || result == LDAP_BUSY { try check(result) }
    return result == LDAP_SUCCESS ? voucher : nil
  }

  private func find(_ username: String, on handle: OpaquePointer?) throws -> (name: String, Voucher)? {
    let escaped = username.utf8.map { $0.isLetter || $0.isDigit ? [$0].text : "\\" + [$0].hex }.joined()
    var wanted =
      [nameAttribute, emailAttribute, "entryUUID", "objectGUID"].map { (name: String) in strdup(name) } + [nil]
    var answer: OpaquePointer?
    defer {
      for text in wanted { free(text) }
      ldap_msgfree(answer)
    }
    let subtree: Int32 = 2
    let result = ldap_search_ext_s(
      handle, base, subtree, filter.replacing("{username}", with: escaped), &wanted, 0, nil, nil, nil, 2, &answer)
    if result != LDAP_SIZELIMIT_EXCEEDED { try check(result) }
    guard ldap_count_entries(handle, answer) == 1, let entry = ldap_first_entry(handle, answer),
      let name = ldap_get_dn(handle, entry)
    else { return nil }
    defer { ldap_memfree(name) }
    func value(_ attribute: String) -> Bytes? {
      let values = ldap_get_values_len(handle, entry, attribute)
      defer { ldap_value_free_len(values) }
      return values?.pointee.map {
        Bytes(UnsafeRawBufferPointer(start: $0.pointee.bv_val, count: Int($0.pointee.bv_len)))
      }
    }
    // A name can pass to a new colleague, and an entry's own id does not.
    let subject = value("entryUUID")?.text ?? value("objectGUID")?.hex ?? String(cString: name).lowercased()
    return (
      String(cString: name),
      Voucher(
        issuer: "ldap", subject: subject, name: value(nameAttribute)?.text ?? username,
        email: value(emailAttribute)?.text)
    )
  }

  private func bind(_ handle: OpaquePointer?, as name: String, password: String) -> Int32 {
    password.withCString { text in
      var secret = berval(bv_len: ber_len_t(password.utf8.count), bv_val: UnsafeMutablePointer(mutating: text))
      return ldap_sasl_bind_s(handle, name, nil, &secret, nil, nil, nil)
    }
  }

  private func check(_ result: Int32) throws {
    guard result != LDAP_SUCCESS else { return }
    throw Problem(
      status: 503, code: "directory_unavailable",
      "The directory cannot be used: \(String(cString: ldap_err2string(result))).", retryAfter: 10)
  }
}
