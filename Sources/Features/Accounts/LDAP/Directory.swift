import TocsinFeatureKit
import TocsinFormats
import TocsinNetworking
import TocsinSupport

/// An organisation's LDAP directory. A person is searched for, and then bound as.
struct Directory: Sendable {
  /// The account with which Tocsin searches.
  private struct Login {
    let name: String
    let password: String
  }

  static let settingKeys = Settings.keys(
    ["url", "base_dn", "filter", "bind_dn", "bind_password", "name_attribute", "email_attribute", "ca_file"],
    under: "ldap")

  private let url: String
  private let base: String
  private let filter: String
  private let login: Login?
  private let nameAttribute: String
  private let emailAttribute: String
  private let caFile: String?
  private let startsTLS: Bool

  init(_ section: Field, folder: Folder) throws(Problem) {
    let address = try section.required("url")
    url = try address.string(limit: 500)
    base = try section.required("base_dn").string(limit: 1000)
    guard url.hasPrefix("ldap"), let endpoint = Endpoint("http" + url.dropFirst("ldap".count)) else {
      throw address.refusal("must be such as ldaps://directory.example.org.")
    }
    filter = try section["filter"]?.string(limit: 1000) ?? "(|(uid={username})(mail={username}))"
    guard filter.contains("{username}") else { throw try section.required("filter").refusal("must hold {username}.") }
    login = try section["bind_dn"].read { name throws(Problem) in
      try Login(name: name.string(limit: 1000), password: section.required("bind_password").string(limit: 1000))
    }
    nameAttribute = try section["name_attribute"]?.string(limit: 100) ?? "cn"
    emailAttribute = try section["email_attribute"]?.string(limit: 100) ?? "mail"
    caFile = try section["ca_file"].read(folder.path)
    startsTLS = !endpoint.isSecure && (!endpoint.isLoopback || caFile != nil)
  }

  /// Nil for a wrong name or password. It blocks, and throws if the directory cannot be used.
  func authenticate(_ username: String, password: String) throws -> ExternalIdentity? {
    // With an empty password, a bind is anonymous and succeeds.
    guard !password.isEmpty else { return nil }
    let connection = try LDAPConnection(url: url, caFile: caFile, startsTLS: startsTLS)
    if let login { try connection.bind(as: login.name, password: login.password) }
    let entry = try connection.onlyEntry(
      under: base, matching: filter.replacing("{username}", with: Self.escaped(username)),
      attributes: [nameAttribute, emailAttribute, "entryUUID", "objectGUID"])
    guard let entry, try connection.accepts(password, for: entry.name) else { return nil }

    // A name can pass to a new colleague, and an entry's own id does not.
    let lastingID = entry.values["entryUUID"]?.text ?? entry.values["objectGUID"]?.hex
    return ExternalIdentity(
      issuer: "ldap", subject: lastingID ?? entry.name.lowercased(),
      name: entry.values[nameAttribute]?.text ?? username,
      email: entry.values[emailAttribute]?.text)
  }

  /// Text that means only itself in a filter (RFC 4515).
  private static func escaped(_ text: String) -> String {
    var escaped = ""
    for byte in text.utf8 {
      escaped += byte.isLetter || byte.isDigit ? [byte].text : "\\" + [byte].hex
    }
    return escaped
  }
}
