import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinStore
import TocsinSupport

/// What someone has typed as their second factor, without spaces and dashes.
enum SecondFactorCode: Sendable {
  case authenticator(String)
  case recovery(String)

  init(_ field: Field) throws(Problem) {
    let text = try field.string(limit: 100).lowercased().filter { !$0.isWhitespace && $0 != "-" }
    self = text.count <= AuthenticatorSecret.digits ? .authenticator(text) : .recovery(text)
  }

  /// What the audit log calls it.
  var kind: String {
    if case .recovery = self { "recovery_code" } else { "authenticator" }
  }
}

extension RequestContext {
  /// Uses a code up, or counts it as a guess. A recovery code is too long to guess and is not counted, so that whoever
  /// has stolen the password cannot lock its owner out.
  func redeem(_ code: SecondFactorCode, of person: Person.ID, in transaction: AppTransaction) throws -> Bool {
    guard case .authenticator = code else { return try transaction.secondFactors.redeem(code, of: person) }
    let guesser = Self.codeGuesser(person)
    let limits = Self.codeLimits
    for limit in limits {
      try throttle.take(limit, for: guesser, from: address)
    }
    guard try transaction.secondFactors.redeem(code, of: person) else { return false }
    for limit in limits {
      throttle.giveBack(limit, for: guesser)
    }
    return true
  }

  /// Guesses at a factor that is gone say nothing of the next one.
  func forgetWrongCodes(of person: Person.ID) {
    for limit in Self.codeLimits {
      throttle.forget(limit, for: Self.codeGuesser(person))
    }
  }

  private static let codeLimits = [RateLimit.guesses, .codesInADay]

  private static func codeGuesser(_ person: Person.ID) -> String { "second factor \(person)" }
}

extension Problem {
  static func wrongCode(status: Int) -> Problem {
    Problem(
      status: status, code: "wrong_code",
      "The `code` is wrong or has been used. Wait for the app's next one, or give a recovery code.")
  }
}
