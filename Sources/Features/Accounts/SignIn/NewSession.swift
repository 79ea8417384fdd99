import TocsinFeatureKit
import TocsinFormats
import TocsinModel
import TocsinStore
import TocsinSupport

/// A session that has just been opened.
struct NewSession: Sendable {
  /// How far a proof has brought someone.
  enum Result: Sendable {
    case opened(NewSession)
    /// The person has a second factor. The ticket stands for their proof while they fetch a code.
    case needsCode(ticket: String)
    case wrongCode
  }

  let token: String
  let expiresAt: Instant
  let person: PersonAnswer
  /// The `Set-Cookie` value that gives it to a browser.
  let cookie: String

  /// The one way to a session, whatever the proof.
  /// - Parameter lifetime: Seconds.
  static func open(
    with proof: SignInProof, code: SecondFactorCode?, lasting lifetime: Double, for request: RequestContext
  )
    async throws -> Result
  {
    try await request.database.write(.urgent) { transaction in
      let person = try transaction.people.lock(proof.person(in: transaction))
      let log = request.accountLog(in: transaction)
      if person.hasSecondFactor {
        guard let code else { return try askForCode(from: person, with: proof, in: transaction) }
        guard try request.redeem(code, of: person.id, in: transaction) else {
          try log.recordRefusal(.wrongCode, of: person)
          return .wrongCode
        }
      }
      try proof.useUp(in: transaction)
      let opened = try transaction.sessions.open(
        for: person.id, agent: request.http.headers["user-agent"], hasShownSecondFactor: person.hasSecondFactor,
        lasting: lifetime)
      let factor = person.hasSecondFactor ? code?.kind : nil
      try log.record(.signedIn, of: person, detail: ["with": proof.kind, "second_factor": factor])
      let session = NewSession(
        token: opened.token, expiresAt: opened.expiresAt, person: try PersonAnswer(person, in: transaction),
        cookie: request.cookie(Cookie.session, opened.token, seconds: lifetime))
      return .opened(session)
    }
  }

  /// Only a browser that comes back from a provider needs the ticket, since it cannot show its proof a second time.
  private static func askForCode(from person: Person, with proof: SignInProof, in transaction: AppTransaction) throws
    -> Result
  {
    guard case .browserReturn = proof else {
      throw Problem(
        status: 401, code: "second_factor_required",
        "Also give the `code` from your authenticator app, or a recovery code."
      )
    }
    let ticket = Bytes.random(24).hex
    try transaction.tickets.keep(ticket, for: .secondStep, of: person.id)
    return .needsCode(ticket: ticket)
  }
}
