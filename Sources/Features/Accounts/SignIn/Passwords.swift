import TocsinCryptography
import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinStore
import TocsinSupport

extension RequestContext {
  var passwords: Passwords { Passwords(request: self) }
}

struct NewPassword: Sendable {
  let hash: String
  let isCommon: Bool
}

/// Hashes and checks passwords on a thread of their own, since each is slow on purpose.
struct Passwords {
  /// Bytes.
  static let lengthLimit = 1024
  private static let fewestCharacters = 8
  private static let worker = Result { try Worker(name: "passwords", limit: 40, priority: .reduced) }

  let request: RequestContext

  /// Checks a new password, and hashes it.
  func hash(_ field: Field) async throws -> NewPassword {
    let password = try field.string(limit: Self.lengthLimit)
    guard password.count >= Self.fewestCharacters else {
      throw field.refusal("needs at least \(Self.fewestCharacters) characters.")
    }
    let cost = request.server.passwordCost
    let hash = try await Self.worker.get().run { try Password.hash(password, cost: cost) }
    return NewPassword(hash: hash, isCommon: CommonPasswords.contains(password))
  }

  /// It takes as long without a `hash`, so that the time does not tell who has an account.
  func matches(_ password: String, hash: String?) async throws -> Bool {
    let cost = request.server.passwordCost
    return try await Self.worker.get().run { try Password.matches(password, hash: hash, cost: cost) }
  }

  /// Checks the password that a person who is signed in gives to allow a change.
  func confirm(_ field: Field, of person: Person) async throws {
    try request.throttle.take(.guesses, for: "password \(person.id)", from: request.address)
    let password = try field.string(limit: Self.lengthLimit, mayBeEmpty: true)
    guard try await matches(password, hash: person.passwordHash) else {
      throw Problem.forbidden("`\(field.path)` is wrong.", code: "wrong_password")
    }
  }
}

extension PersonStore {
  /// Staff cannot have a very common password.
  func set(_ password: NewPassword, of id: Person.ID, keeping session: LoginSession.ID? = nil) throws {
    if password.isCommon, try lock(id).isStaff {
      throw Problem.invalid(
        "`password` is one of the most common, which someone with a role cannot have. Choose another.",
        code: "common_password")
    }
    try setPassword(hash: password.hash, of: id, keeping: session)
    try notePassword(isCommon: password.isCommon, of: id)
  }

  /// For a change that `Passwords.confirm` has allowed before this transaction began.
  func checkPasswordUnchanged(since checked: Person) throws {
    guard try lock(withSamePasswordAs: checked) == nil else { return }
    throw Problem.forbidden("The password has just been changed. Sign in again.", code: "wrong_password")
  }
}
