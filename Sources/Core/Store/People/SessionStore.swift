import TocsinCryptography
import TocsinDatabase
import TocsinModel
import TocsinSupport

extension AppTransaction {
  package var sessions: SessionStore { SessionStore(transaction: self) }
}

package struct SessionStore: TransactionScoped {
  package struct Opened: Sendable {
    package let token: String
    package let expiresAt: Instant
  }

  /// Sessions of one person. A further one ends the oldest.
  private static let sessionLimit = 100
  /// Bytes of a `User-Agent` that are kept.
  private static let agentLimit = 200
  private static let sessionsInSlice = 1000

  package let transaction: AppTransaction

  package func open(for person: Person.ID, agent: String?, hasShownSecondFactor: Bool, lasting seconds: Double) throws
    -> Opened
  {
    let opened = Opened(token: LoginSession.tokenPrefix + Bytes.random(24).hex, expiresAt: now + seconds)
    try sql.run(
      """
      INSERT INTO sessions (person_id, hash, agent, created_at, expires_at, has_shown_second_factor)
      VALUES (\(person), \(sha256(opened.token.bytes)), \(agent?.cut(to: Self.agentLimit)), \(now), \(opened.expiresAt),
        \(hasShownSecondFactor))
      """)
    let own: SQL = "FROM sessions WHERE person_id = \(person)"
    try sql.run("DELETE \(own) AND id NOT IN (SELECT id \(own) ORDER BY id DESC LIMIT \(Self.sessionLimit))")
    return opened
  }

  package func signIn(withToken token: String) throws -> SignIn? {
    try sql.first(
      """
      SELECT \(Person.columns), s.id AS session_id, s.has_shown_second_factor
      FROM sessions s JOIN people p ON p.id = s.person_id
      WHERE s.hash = \(sha256(token.bytes)) AND s.expires_at > \(now)
      """
    ) { row in
      let person = try Person(row)
      let hasShownFactor: Bool = try row["has_shown_second_factor"]
      let needsFactor = person.hasSecondFactor || installation.options.staffNeedSecondFactor
      return try SignIn(
        session: row["session_id"], person: person, hasShownSecondFactor: hasShownFactor,
        areRolesLocked: person.isStaff && needsFactor && !hasShownFactor)
    }
  }

  package func noteSecondFactorShown(in session: LoginSession.ID) throws {
    try sql.run("UPDATE sessions SET has_shown_second_factor = 1 WHERE id = \(session)")
  }

  /// Newest first.
  package func all(of person: Person.ID) throws -> [LoginSession] {
    try sql.all(
      """
      SELECT id, agent, created_at, expires_at FROM sessions WHERE person_id = \(person) AND expires_at > \(now)
      ORDER BY id DESC
      """
    ) { row in
      try LoginSession(id: row["id"], agent: row["agent"], createdAt: row["created_at"], expiresAt: row["expires_at"])
    }
  }

  /// It also unties the devices that the session tied.
  package func end(_ id: LoginSession.ID, of person: Person.ID) throws {
    guard try sql.run("DELETE FROM sessions WHERE id = \(id) AND person_id = \(person)") == 1 else {
      throw Problem.notFound("session")
    }
    try transaction.ownership.untie(where: "person_id = \(person) AND session_id = \(id)")
  }

  /// It also unties the devices that the sessions tied.
  package func endAll(of person: Person.ID, except kept: LoginSession.ID? = nil) throws {
    let kept = kept ?? .lowest
    try sql.run("DELETE FROM sessions WHERE person_id = \(person) AND id <> \(kept)")
    try transaction.ownership.untie(where: "person_id = \(person) AND session_id <> \(kept)")
  }

  /// The devices that the sessions tied stay the person's, until someone unties them.
  package func endAllKeepingDevices(of person: Person.ID) throws {
    try sql.run("DELETE FROM sessions WHERE person_id = \(person)")
  }

  /// Removes a slice of the sessions that have expired, and returns whether there may be more.
  package func prune() throws -> Bool {
    let expired: SQL = "SELECT id FROM sessions WHERE expires_at < \(now) LIMIT \(Self.sessionsInSlice)"
    return try sql.run("DELETE FROM sessions WHERE id IN (\(expired))") > 0
  }
}

extension Problem {
  package static let sessionEnded = Problem(
    status: 401, code: "unauthenticated", "The session has ended. Sign in again.")
}
