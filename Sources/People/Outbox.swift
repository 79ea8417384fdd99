import Alerts
import Database
import Support

/// An email on its way. It is queued in the transaction that causes it, and tried until it expires.
package struct Letter: Sendable {
  package let id: Int64
  package let recipient: String, subject: String
  package var body: String
  let tries: Int
}

extension Books {
  /// Does nothing for a person with no address. With a `purpose`, a link is added when the letter leaves, so that no
  /// stored letter holds a secret.
  package func mail(_ text: Text, to person: Person, priority: Priority = .normal, linkFor purpose: Purpose? = nil)
    throws
  {
    guard let email = person.email else { return }
    try db.run(
      """
      INSERT INTO outbox (person_id, recipient, subject, body, purpose, priority, due_at, expires_at)
      VALUES (\(person.id), \(email), \(text.title ?? ""), \(text.body), \(purpose), \(priority), \(now), \(now + 86400))
      """)
  }

  package func hasLettersDue() throws -> Bool {
    try db.exists("SELECT 1 FROM outbox WHERE due_at <= \(now) AND expires_at > \(now)")
  }

  /// The most urgent letter that is due. It is due again in a minute, unless it is settled.
  package func takeLetter(siteURL: String) throws -> Letter? {
    let due = try db.first(
      """
      SELECT id, recipient, subject, body, tries, purpose, person_id FROM outbox WHERE due_at <= \(now) AND expires_at > \(now)
      ORDER BY priority DESC, id LIMIT 1 {skip locked}
      """
    ) {
      (
        Letter(id: $0.int64(0), recipient: $0.text(1), subject: $0.text(2), body: $0.text(3), tries: $0.int(4)),
        Purpose(rawValue: $0.text(5)), $0.int64(6)
      )
    }
    guard let (found, purpose, person) = due else { return nil }
    var letter = found
    try db.run("UPDATE outbox SET due_at = \(now + 60), tries = tries + 1 WHERE id = \(letter.id)")
    if let purpose {
      let secret = Bytes.random(24).hex
      try keepTicket(secret, purpose, for: person)
      letter.body += "\n\n\(siteURL)/account/\(purpose.rawValue)?token=\(secret)\n"
    }
    return letter
  }

  package func settle(_ letter: Letter, error: String?) throws {
    let retry = now + min(900, 5 * Double(1 << min(letter.tries, 10)))
    try db.run(
      error == nil
        ? "DELETE FROM outbox WHERE id = \(letter.id)"
        : "UPDATE outbox SET due_at = \(retry), error = \(error) WHERE id = \(letter.id)")
  }

  package func outboxStatus() throws -> (waiting: Int, error: String?) {
    let error = try db.first("SELECT error FROM outbox WHERE error IS NOT NULL ORDER BY id DESC LIMIT 1") { $0.text(0) }
    return (Int(try db.number("SELECT COUNT(*) FROM outbox") ?? 0), error)
  }
}
