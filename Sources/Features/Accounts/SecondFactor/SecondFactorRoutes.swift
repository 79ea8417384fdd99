import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport
import TocsinWording

/// Sets up, shows and removes a second factor.
struct SecondFactorRoutes: Sendable {
  /// Seconds after a sign-in in which someone with no password here may set up a factor.
  private static let freshSignIn = 600.0
  /// Bytes of an account's name in the authenticator app.
  private static let accountNameLimit = 100

  /// What the authenticator app calls this installation.
  let issuer: String

  var all: [Route] {
    [
      Route("GET", "/v1/second-factor", .person, handler: show),
      Route("POST", "/v1/second-factor", .person, handler: begin),
      Route("POST", "/v1/second-factor/confirm", .person, handler: confirm),
      Route("POST", "/v1/second-factor/codes", .person, traits: [.signIn], handler: unlockSession),
      Route("DELETE", "/v1/second-factor", .person, handler: turnOff),
      Route("DELETE", "/v1/people/{id}/second-factor", .role(.admin), handler: reset),
    ]
  }

  private struct StateAnswer: Encodable {
    let enabled: Bool
    let required: Bool
    let rolesLocked: Bool
    let hasPassword: Bool
    let recoveryCodesLeft: Int
  }

  private func show(_ request: RequestContext) async throws -> Response {
    let own = try request.signIn()
    let codesLeft = try await request.database.read { try $0.secondFactors.recoveryCodesLeft(of: own.person.id) }
    let answer = StateAnswer(
      enabled: own.person.hasSecondFactor,
      required: own.person.isStaff && request.installation.options.staffNeedSecondFactor,
      rolesLocked: own.areRolesLocked, hasPassword: own.person.passwordHash != nil, recoveryCodesLeft: codesLeft)
    return try request.answer(answer)
  }

  // MARK: Setting up

  private struct SetUpAnswer: Encodable {
    let uri: String
    let secret: String
    @Nullable var qrCode: String?
  }

  private func begin(_ request: RequestContext) async throws -> Response {
    let body = try await request.body(mayBeEmpty: true).only(["current_password"])
    let own = try request.signIn()
    let hasPassword = own.person.passwordHash != nil
    if hasPassword { try await request.passwords.confirm(body.required("current_password"), of: own.person) }
    let secret = try await request.database.write { transaction in
      if hasPassword {
        try transaction.people.checkPasswordUnchanged(since: own.person)
      } else {
        try checkSignedInJustNow(own, in: transaction)
      }
      guard try !transaction.people.lock(own.person.id).hasSecondFactor else { throw Self.isOnAlready }
      return try transaction.secondFactors.begin(for: own.person.id)
    }
    let account = (own.person.email ?? own.person.username ?? own.person.name).cut(to: Self.accountNameLimit)
    let uri = try secret.address(issuer: issuer, account: account)
    return try request.answer(SetUpAnswer(uri: uri, secret: secret.base32(), qrCode: QRCode.imageURL(of: uri)))
  }

  private func checkSignedInJustNow(_ own: SignIn, in transaction: AppTransaction) throws {
    let session = try transaction.sessions.all(of: own.person.id).first { $0.id == own.session }
    if let session, transaction.now < session.createdAt + Self.freshSignIn { return }
    throw Problem.forbidden("Sign in again, and set up the second factor within ten minutes.", code: "sign_in_again")
  }

  private func confirm(_ request: RequestContext) async throws -> Response {
    let code = try await SecondFactorCode(request.body().only(["code"]).required("code"))
    let own = try request.signIn()
    let recoveryCodes = try await request.database.write { transaction in
      let person = try transaction.people.lock(own.person.id)
      guard !person.hasSecondFactor else { throw Self.isOnAlready }
      guard try transaction.secondFactors.secret(of: person.id) != nil else {
        throw Problem.conflict("Begin with POST /v1/second-factor.", code: "no_second_factor")
      }
      guard try request.redeem(code, of: person.id, in: transaction) else {
        throw Problem.invalid(
          "The `code` is wrong. Check the clock of the phone, and try the next.", code: "wrong_code")
      }
      let codes = try transaction.secondFactors.turnOn(for: person.id)
      try transaction.sessions.noteSecondFactorShown(in: own.session)
      try request.accountLog(in: transaction).record(.factorAdded, of: person)
      return codes
    }
    return try request.answer(["recovery_codes": recoveryCodes])
  }

  // MARK: Giving a code

  /// For a session that was opened before the factor was set up.
  private func unlockSession(_ request: RequestContext) async throws -> Response {
    let code = try await SecondFactorCode(request.body().only(["code"]).required("code"))
    let session = try request.signIn().session
    return try await withCode(code, for: request) { _, transaction in
      try transaction.sessions.noteSecondFactorShown(in: session)
    }
  }

  private func turnOff(_ request: RequestContext) async throws -> Response {
    let body = try await request.body(mayBeEmpty: true).only(["current_password", "code"])
    let code = try SecondFactorCode(body.required("code"))
    let own = try request.signIn().person
    if own.passwordHash != nil { try await request.passwords.confirm(body.required("current_password"), of: own) }
    return try await withCode(code, for: request) { person, transaction in
      try transaction.secondFactors.remove(of: person.id)
      try request.accountLog(in: transaction).record(.factorRemoved, of: person)
    }
  }

  /// Does `work` if the code is the caller's. A wrong code is recorded.
  private func withCode(
    _ code: SecondFactorCode, for request: RequestContext,
    _ work: @escaping @Sendable (Person, AppTransaction) throws -> Void
  ) async throws -> Response {
    let id = try request.signIn().person.id
    let isRight = try await request.database.write(.urgent) { transaction in
      let person = try transaction.people.lock(id)
      guard person.hasSecondFactor else { throw Self.isOff }
      guard try request.redeem(code, of: id, in: transaction) else {
        try request.accountLog(in: transaction).recordRefusal(.wrongCode, of: person)
        return false
      }
      try work(person, transaction)
      return true
    }
    guard isRight else { throw Problem.wrongCode(status: 403) }
    return .noContent
  }

  // MARK: An admin's reset

  /// For someone who has lost both their phone and their recovery codes.
  private func reset(_ request: RequestContext) async throws -> Response {
    let id = try request.personID()
    guard id != request.caller.person else {
      throw Problem.forbidden("Another admin, or an admin's key, must reset your own second factor.")
    }
    try await request.database.write { transaction in
      let person = try transaction.people.lock(id)
      guard !person.isDependant else { throw Problem.notFound("person") }
      guard person.hasSecondFactor else { throw Self.isOff }
      try transaction.secondFactors.remove(of: id)
      try request.accountLog(in: transaction).record(.factorReset, of: person, by: request.principal)
    }
    request.forgetWrongCodes(of: id)
    return .noContent
  }

  private static let isOnAlready = Problem.conflict(
    "You have a second factor. Turn it off before you set up another.", code: "second_factor_on")
  private static let isOff = Problem.conflict("The account has no second factor.", code: "no_second_factor")
}
