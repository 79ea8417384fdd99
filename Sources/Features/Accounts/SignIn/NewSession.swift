import TocsinFeatureKit
import TocsinModel
import TocsinNetworking
import TocsinStore
import TocsinSupport

/// A session that has just been opened.
struct NewSession: Sendable {
  let token: String
  let expiresAt: Instant
  let person: PersonAnswer
  /// The `Set-Cookie` value that gives it to a browser.
  let cookie: String

  /// - Parameter lifetime: Seconds.
  static func open(with proof: SignInProof, lasting lifetime: Double, for request: RequestContext) async throws
    -> NewSession
  {
    try await request.database.write(.urgent) { transaction in
      let person = try proof.person(in: transaction)
      let agent = request.http.headers["user-agent"]
      let opened = try transaction.sessions.open(for: person.id, agent: agent, lasting: lifetime)
      return NewSession(
        token: opened.token, expiresAt: opened.expiresAt, person: try PersonAnswer(person, in: transaction),
        cookie: request.cookie(Cookie.session, opened.token, seconds: lifetime))
    }
  }
}
