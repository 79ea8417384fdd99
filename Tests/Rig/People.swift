struct User: Sendable {
  static let password = "correct horse battery"

  let id: String
  let email: String
  let session: String
}

extension Site {
  /// Signs someone up and in.
  func person(_ name: String, _ fields: String = "") async throws -> User {
    let email = "\(name.lowercased())@example.org"
    let signUp = "{name: \(name), email: \(email), password: \(User.password), \(fields)}"
    let id = try await ok("POST /v1/people", signUp, as: nil).id
    let session = try await signIn(email)["token"].text
    return User(id: id, email: email, session: session)
  }

  /// Someone with a role. `grant` holds the members of `PUT /v1/people/{id}/roles`.
  func staff(_ name: String, _ grant: String = "roles: [publisher]") async throws -> User {
    let user = try await person(name)
    try await ok("PUT /v1/people/\(user.id)/roles", "{\(grant)}")
    return user
  }

  /// The entries of the audit log whose action starts with `action`, oldest first.
  func audited(_ action: String) async throws -> [JSON] {
    try await ok("GET /v1/audit?action=\(action)").items.reversed()
  }

  /// Someone with the role responder, and with a phone of that number.
  func responder(_ name: String, phone number: Int) async throws -> (user: User, phone: Phone) {
    let user = try await staff(name, "roles: [responder]")
    return (user, try await register(number, as: user.session))
  }

  /// Marks every address as verified.
  func verifyAddresses() throws {
    _ = try Session(database).transaction { try $0.run("UPDATE people SET is_verified = 1") }
  }

  /// Waits until no email and no webhook's event is pending.
  func settleOutgoing(hurrying: Bool = false) async throws {
    try await settle()
    try await until(hurrying: hurrying ? clock : nil) {
      try count("SELECT COUNT(*) FROM outgoing WHERE outcome = 0") == 0
    }
  }

  func warningCodes() async throws -> [String] {
    try await ok("GET /v1/status")["warnings.*.code"].array?.map(\.text) ?? []
  }

  func signIn(_ name: String, password: String = User.password) async throws -> Reply {
    try await call("POST /v1/sessions", "{username: '\(name)', password: '\(password)'}", as: nil)
  }

  func inbox(of user: User) async throws -> Reply { try await ok("GET /v1/people/me/alerts", as: user.session) }
}
