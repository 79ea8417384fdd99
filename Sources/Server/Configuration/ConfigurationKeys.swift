import TocsinFormats
import TocsinSupport

/// Every key of the configuration, from which both the check for misspelt keys and the `TOCSIN_*` names follow.
package enum ConfigurationKeys {
  /// `*` stands for a name that the operator chooses.
  package static let all: [String] =
    [
      "listen", "public_url", "database", "admin_key_file", "trusted_proxies", "proxy", "no_proxy", "log_level",
      "drain_seconds", "feeds", "geocoder_url", "name", "approval_from", "webhooks",
    ]
    + under("web_app", "topics emergency_number")
    + under("tls", "cert_file key_file")
    + under("limits", "connections header_bytes body_bytes area_bytes import_bytes idle_seconds backlog")
    + under("rate_limits", "exempt per_address per_key per_device")
    + under("registration", "open per_address max_devices")
    + under("retention", "alert_days audit_days history_days")
    + under("accounts", "open per_address session_days terms_url terms_version")
    + under("map", "tiles attribution lat lon zoom")
    + under("smtp", "url from username password ca_file")
    + under("ldap", "url base_dn filter bind_dn bind_password name_attribute email_attribute ca_file")
    + under("oidc.*", "issuer client_id client_secret audiences sign_up token_url team_id key_id key_file ca_file")
    + under("apps.*.apns", "topic team_id environment critical_alerts connections ca_file \(credential)")
    + under("apps.*.apns.sandbox", credential)
    + under("apps.*.fcm", "service_account_file url ca_file connections quota_per_minute")
    + under("apps.*.webpush", "key_file subject allowed_hosts ca_file")

  private static let credential = "key_id key_file cert_file cert_password url"
  /// The command line's own variables.
  private static let notSettings = ["TOCSIN_CONFIG", "TOCSIN_URL", "TOCSIN_KEY"]

  private static func under(_ section: String, _ names: String) -> [String] {
    names.split(separator: " ").map { "\(section).\($0)" }
  }

  private static var paths: [[String]] { all.map { $0.split(separator: ".").map(String.init) } }

  static func check(_ root: Field) throws(Problem) { try check(root, against: paths.map { $0[...] }) }

  private static func check(_ field: Field, against paths: [ArraySlice<String>]) throws(Problem) {
    let names = paths.compactMap(\.first).reduce(into: [String]()) { if !$0.contains($1) { $0.append($1) } }
    guard !names.isEmpty, field.json != .null else { return }
    if names != ["*"] { try field.only(names) }
    for (name, child) in try field.entries(limit: 200) {
      try check(child, against: paths.filter { $0.first == name || $0.first == "*" }.map { $0.dropFirst() })
    }
  }

  /// `TOCSIN_APPS_CAMPUS_APNS_KEY_FILE` sets `apps.campus.apns.key_file`. Returns the variables that name no key.
  static func override(_ document: inout JSON, from environment: [String: String]) -> [String] {
    var unknown: [String] = []
    for (variable, value) in environment.sorted(by: <)
    where variable.hasPrefix("TOCSIN_") && !notSettings.contains(variable) {
      let name = variable.dropFirst("TOCSIN_".count).lowercased()
      guard let path = paths.compactMap({ match(name, to: $0, in: document) }).first else {
        unknown.append(variable)
        continue
      }
      set(path[...], to: value.isEmpty ? .null : .string(value), in: &document)
    }
    return unknown
  }

  private static func match(_ name: String, to path: [String], in document: JSON) -> [String]? {
    guard let star = path.firstIndex(of: "*") else { return name == path.joined(separator: "_") ? path : nil }
    let (start, end) = (path[..<star].joined(separator: "_") + "_", "_" + path[(star + 1)...].joined(separator: "_"))
    guard name.count > start.count + end.count, name.hasPrefix(start), name.hasSuffix(end) else { return nil }
    let chosen = String(name.dropFirst(start.count).dropLast(end.count))
    let known = document[path[0]]?.members?.map(\.name)
      .first { String($0.lowercased().map { $0 == "-" || $0 == "." ? "_" : $0 }) == chosen }
    return path.map { $0 == "*" ? known ?? chosen : $0 }
  }

  private static func set(_ path: ArraySlice<String>, to value: JSON, in document: inout JSON) {
    guard let name = path.first else {
      document = value
      return
    }
    var child = document[name] ?? [:]
    set(path.dropFirst(), to: value, in: &child)
    document[name] = child
  }
}
