import Alerts
import TocsinCryptography
import TocsinDatabase
import TocsinFormats
import TocsinSupport

/// A person who has signed in. Only the hash of the token is stored.
package struct SignIn: Sendable {
  package static let prefix = "tss_"

  package let session: Int64
  package let person: Person
}

extension Books {
  private static let sessionLimit = 100

  package func openSession(for person: Int64, agent: String?, lasting seconds: Double) throws -> (
    token: String, expiry: Instant
  ) {
    let token = SignIn.prefix + Bytes.random(24).hex
    try db.run(
      """
      INSERT INTO sessions (person_id, hash, agent, created_at, expires_at)
      VALUES (\(person), \(sha256(token.bytes)), \(agent?.cut(to: 200)), \(now), \(now + seconds))
      """)
    let own: SQL = "FROM sessions WHERE person_id = \(person)"
    try db.run("DELETE \(own) AND id NOT IN (SELECT id \(own) ORDER BY id DESC LIMIT \(Self.sessionLimit))")
    return (token, now + seconds)
  }

  package func signIn(withToken token: String) throws -> SignIn? {
    try db.first(
      """
      SELECT \(Person.columns), s.id FROM sessions s JOIN people p ON p.id = s.person_id
      WHERE s.hash = \(sha256(token.bytes)) AND s.expires_at > \(now)
      """
    ) { SignIn(session: $0.int64(Person.columnCount), person: Person($0)) }
  }

  /// Newest first.
  package func sessions(of person: Int64, current: Int64?) throws -> [JSON] {
    try db.all(
      "SELECT id, agent, created_at, expires_at FROM sessions WHERE person_id = \(person) AND expires_at > \(now) ORDER BY id DESC"
    ) {
      [
        "id": ids.text(.session, $0.int64(0)), "agent": $0.optional(1, $0.text), "created_at": $0.instant(2),
        "expires_at": $0.instant(3), "current": $0.int64(0) == current,
      ]
    }
  }

  /// Unties the devices that it tied.
  package func endSession(_ id: Int64, of person: Int64) throws {
    guard try db.run("DELETE FROM sessions WHERE id = \(id) AND person_id = \(person)") == 1 else {
      throw Problem.notFound("session")
    }
    try untie(where: "person_id = \(person) AND session_id = \(id)")
  }
}

/// What a one-use secret is for. The names are stored.
package enum Purpose: String, Sendable, SQLBindable {
  case verify, reset, pairing, idToken

  /// Seconds.
  package var lifetime: Double {
    switch self {
    case .verify: 3 * 86400
    case .reset: 3600
    case .pairing: 900
    case .idToken: 86400
    }
  }
}

extension Books {
  /// False if that secret is in use.
  @discardableResult package func keepTicket(_ secret: String, _ purpose: Purpose, for person: Int64?) throws -> Bool {
    try db.run(
      "INSERT INTO tickets VALUES (\(sha256(secret.bytes)), \(purpose), \(person), \(now + purpose.lifetime)) ON CONFLICT DO NOTHING"
    ) == 1
  }

  /// Uses a ticket up, and returns its person.
  package func redeem(_ secret: String, _ purpose: Purpose) throws -> Int64? {
    try db.number(
      "DELETE FROM tickets WHERE hash = \(sha256(secret.bytes)) AND purpose = \(purpose) AND expires_at > \(now) RETURNING person_id"
    )
  }
}
