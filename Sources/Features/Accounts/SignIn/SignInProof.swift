import TocsinModel
import TocsinStore
import TocsinSupport

/// What someone has shown in order to sign in. It is checked outside a transaction, since that is slow, and resolved to
/// a person inside the one that opens the session.
enum SignInProof: Sendable {
  /// The password that this person had when it was checked.
  case password(of: Person)
  /// The word of a directory, or of an issuer that Tocsin itself has asked.
  case external(ExternalIdentity)
  /// An ID token that an app has brought, which works once.
  case idToken(String, ExternalIdentity)

  func person(in transaction: AppTransaction) throws -> Person {
    switch self {
    case .password(let checked):
      // The password may have been reset meanwhile.
      guard let person = try transaction.people.lock(withSamePasswordAs: checked) else {
        throw Problem.wrongCredentials
      }
      return person
    case .external(let identity):
      return try identity.person(in: transaction)
    case .idToken(let token, let identity):
      // The signature is left out, since it can be written in more than one way.
      let signedParts = token.split(separator: ".").prefix(2).joined()
      guard try transaction.tickets.keep(signedParts, for: .usedIDToken, of: nil) else {
        throw Problem.badIDToken("has been used. Get a new one")
      }
      return try identity.person(in: transaction)
    }
  }
}

extension TicketPurpose {
  fileprivate static let usedIDToken = TicketPurpose("idToken", lifetime: 86400)
}

extension Problem {
  static let wrongCredentials = Problem(status: 401, code: "wrong_credentials", "The name or the password is wrong.")
}
