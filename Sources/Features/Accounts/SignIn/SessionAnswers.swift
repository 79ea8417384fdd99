import TocsinFeatureKit
import TocsinModel
import TocsinStore
import TocsinSupport

/// How people sign up and in on this server.
struct SignInOptions: Encodable {
  let signUp: Bool
  @Nullable var termsURL: String?
  @Nullable var termsVersion: String?
  let passwordReset: Bool
  let providers: [String]
}

struct NewSessionAnswer: Encodable {
  /// Nil if the session went into a cookie.
  @Nullable var token: String?
  let expiresAt: Instant
  let person: PersonAnswer
}

struct SessionAnswer: Encodable, Sendable {
  let id: LoginSession.ID
  @Nullable var agent: String?
  let createdAt: Instant
  let expiresAt: Instant
  let current: Bool

  init(_ session: LoginSession, isCurrent: Bool) {
    id = session.id
    agent = session.agent
    createdAt = session.createdAt
    expiresAt = session.expiresAt
    current = isCurrent
  }
}
