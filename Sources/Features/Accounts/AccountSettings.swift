import TocsinFeatureKit
import TocsinFormats
import TocsinNetworking
import TocsinSupport

/// The sections `accounts`, `ldap` and `oidc`.
struct AccountSettings: Sendable {
  /// The terms of use that a new person must accept.
  struct Terms: Sendable {
    let url: String
    let version: String
  }

  static let keys = Settings.keys(
    ["open", "per_address", "session_days", "terms_url", "terms_version"], under: "accounts")
  private static let secondsInDay = 86400.0

  /// What an authenticator app calls this installation.
  let siteName: String
  /// Whether anyone may sign up.
  let isOpen: Bool
  let signUpLimit: RateLimit
  /// Seconds.
  let sessionLifetime: Double
  let terms: Terms?
  let directory: Directory?
  let issuers: [Issuer]

  init(_ settings: Settings) throws(Problem) {
    siteName = try settings.root["name"]?.string(limit: 100) ?? "Tocsin"
    let section = settings.root["accounts"]
    let isOpen = try section?["open"]?.bool() ?? true
    self.isOpen = isOpen
    signUpLimit = try RateLimit.signUp.withCount(from: section?["per_address"])
    let sessionDays = try section?["session_days"]?.double(0.001...3650) ?? 90
    sessionLifetime = sessionDays * Self.secondsInDay
    terms = try section?["terms_url"].read { field throws(Problem) in
      let url = try field.string(limit: 2000)
      guard Endpoint(url) != nil else { throw field.refusal("must be a URL.") }
      return Terms(url: url, version: try section?["terms_version"]?.string(limit: 200) ?? url)
    }
    directory = try settings.root["ldap"].read { field throws(Problem) in try Directory(field, folder: settings.folder)
    }
    let providers = try settings.root["oidc"]?.entries(limit: 20) ?? []
    issuers = try providers.map { entry throws(Problem) in
      try Issuer(named: entry.name, entry.field, allowsSignUp: isOpen, in: settings)
    }
  }

  func issuer(named name: String?) -> Issuer? {
    issuers.first { $0.name == name }
  }
}

extension Problem {
  static let signUpClosed = Problem.forbidden("Sign-up is off. Ask an admin for an account.", code: "sign_up_closed")
}
