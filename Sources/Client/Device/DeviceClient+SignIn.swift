/// How someone proves who they are.
public struct Credentials: Encodable, Sendable {
  var email: String?
  var username: String?
  var password: String?
  var provider: String?
  var idToken: String?
  var nonce: String?
  var name: String?
  /// From an authenticator app. A refusal with the code `second_factor_required` asks for it.
  public var code: String?

  public static func password(_ password: String, email: String, code: String? = nil) -> Credentials {
    Credentials(email: email, password: password, code: code)
  }

  /// For an account with a username, such as one of a directory.
  public static func password(_ password: String, username: String, code: String? = nil) -> Credentials {
    Credentials(username: username, password: password, code: code)
  }

  /// For Sign in with Apple and other providers of OpenID Connect.
  /// - Parameters:
  ///   - provider: Its name in the server's configuration.
  ///   - name: The person's, for a token that has none.
  public static func idToken(_ token: String, provider: String, nonce: String? = nil, name: String? = nil)
    -> Credentials
  {
    Credentials(provider: provider, idToken: token, nonce: nonce, name: name)
  }
}

extension DeviceClient {
  /// Who has signed in on this installation. `device()` tells whether the server still sends their alerts here.
  public var person: Person? { (try? registrar.record())?.signIn?.person }

  /// The bearer token for the routes that this client does not cover.
  public var sessionToken: String? { (try? registrar.record())?.signIn?.token }

  /// Signs in, and makes the device that person's. If it has no token yet, that is done when it registers.
  @discardableResult public func signIn(with credentials: Credentials) async throws -> Person {
    let signIn: DeviceRecord.SignIn = try await connection.send(Request("POST", "sessions", body: credentials), as: nil)
    let before = try registrar.record()
    if let earlier = before.signIn, earlier.person.id != signIn.person.id { try await signOut() }
    try await registrar.change { $0.signIn = signIn }
    guard before.address != nil else { return signIn.person }
    do {
      if before.owesRegistration { try await registrar.catchUpAfresh() }
      try await registrar.asDevice { [registrar] in try await registrar.tie($0, to: signIn) }
    } catch {
      // Nobody may seem signed in on a device that does not get their alerts.
      try await registrar.change { $0.signIn = nil }
      throw error
    }
    await courier.keepTrying(after: nil)
    return signIn.person
  }

  /// Ends the session, and the device gets that person's alerts no more. It needs the server.
  public func signOut() async throws {
    guard let signIn = try registrar.record().signIn else { return }
    // What waits is this person's, and must not go out in the next one's name.
    switch await courier.sendWaiting() {
    case nil, .notRegistered: break
    case let hindrance?: throw hindrance
    }
    await courier.discard { _ in true }
    if let device = try registrar.record().credential {
      try await end(Request("DELETE", "devices", device.id.rawValue, "person"), as: device.secret)
    }
    try await end(Request("DELETE", "sessions", "current"), as: signIn.token)
    try await registrar.change { $0.signIn = nil }
  }

  private func end(_ request: Request, as credential: String) async throws {
    do {
      _ = try await connection.send(request, as: credential, expecting: Connection.NoContent.self)
    } catch TocsinError.refused(let refusal) where refusal.status == 401 {
      // The server has ended it already.
    }
  }
}
