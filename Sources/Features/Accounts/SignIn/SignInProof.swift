import TocsinFeatureKit
import TocsinModel
import TocsinStore
import TocsinSupport

/// What someone has shown in order to sign in. It is checked outside a transaction, since that is slow, and resolved to
/// a person inside the one that opens the session.
enum SignInProof: Sendable {
  /// The password that this person had when it was checked.
  case password(of: Person, isCommon: Bool)
  /// The word of a directory.
  case directory(ExternalIdentity)
  /// The word of an issuer that Tocsin itself has asked, for a browser that came back from there.
  case browserReturn(ExternalIdentity)
  /// The ticket that such a browser got, since its person has a second factor.
  case secondStep(ticket: String)
  /// An ID token that an app has brought, which works once.
  case idToken(String, ExternalIdentity)

  /// What the audit log calls it.
  var kind: String {
    switch self {
    case .password: "password"
    case .directory: "ldap"
    case .browserReturn, .secondStep, .idToken: "openid"
    }
  }

  func person(in transaction: AppTransaction) throws -> Person.ID {
    switch self {
    case .password(let checked, _):
      // The password may have been reset meanwhile.
      guard try transaction.people.lock(withSamePasswordAs: checked) != nil else { throw Problem.wrongCredentials }
      return checked.id
    case .directory(let identity), .browserReturn(let identity), .idToken(_, let identity):
      return try identity.person(in: transaction).id
    case .secondStep(let ticket):
      guard let person = try transaction.tickets.holder(of: ticket, for: .secondStep) else { throw Self.tooLate }
      return person
    }
  }

  /// It comes only once the session is certain, so that a mistyped code spends nothing.
  func useUp(in transaction: AppTransaction) throws {
    switch self {
    case .password(let person, let isCommon):
      // A password from before that was recorded is seen here for the first time.
      if isCommon != person.hasCommonPassword { try transaction.people.notePassword(isCommon: isCommon, of: person.id) }
    case .secondStep(let ticket):
      guard try transaction.tickets.redeem(ticket, for: .secondStep) != nil else { throw Self.tooLate }
    case .idToken(let token, _):
      // The signature is left out, since it can be written in more than one way.
      let signedParts = token.split(separator: ".").prefix(2).joined()
      guard try transaction.tickets.keep(signedParts, for: .usedIDToken, of: nil) else {
        throw Problem.badIDToken("has been used. Get a new one")
      }
    case .directory, .browserReturn:
      return
    }
  }

  static let tooLate = Problem(
    status: 401, code: "sign_in_again", "The sign-in has taken too long. Start again.")
}

extension TicketPurpose {
  fileprivate static let usedIDToken = TicketPurpose("idToken", lifetime: 86400)
  static let secondStep = TicketPurpose("secondStep", lifetime: 600)
}

extension Cookie {
  /// It holds the ticket of `SignInProof.secondStep`.
  static let secondStep = "tocsin_second_step"
}

extension Problem {
  static let wrongCredentials = Problem(status: 401, code: "wrong_credentials", "The name or the password is wrong.")
}
