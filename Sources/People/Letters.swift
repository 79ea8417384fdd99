import Alerts
import TocsinDatabase
import TocsinFormats
import TocsinSupport

/// Emails to one person that stand alone, and that no later letter replaces.
extension Books {
  private static let letterLifetime = 86400.0

  /// Does nothing for a person with no address, or on a server that sends no email.
  /// - Parameter purpose: Adds a secret link for it when the letter leaves.
  package func mail(_ text: Text, to person: Person, priority: Priority = .normal, linkFor purpose: Purpose? = nil)
    throws
  {
    guard installation.canMail, var letter = person.letter(text, priority: priority, until: now + Self.letterLifetime)
    else { return }
    letter.purpose = purpose?.rawValue
    try enqueue(letter)
  }

  /// Sends a personal alert by email, with the link that its push has.
  package func mail(_ alert: Alert, to people: [Int64]) throws {
    guard installation.canMail else { return }
    let content = alert.revision.content
    for person in try self.people(where: "id \(in: people)") {
      var text = content.text(for: person.language)
      if let link = content.data["url"]?.string { text.body += "\n\n" + link }
      guard var letter = person.letter(text, priority: alert.revision.priority, until: now + Self.letterLifetime) else {
        continue
      }
      letter.revision = alert.revision.id
      try enqueue(letter)
    }
  }

  /// Sends a personal alert by email to those of `people` whom no push can reach.
  package func mailThoseWithoutDevice(_ alert: Alert, among people: [Int64]) throws {
    let pushed = try peopleWithWorkingDevice(among: people)
    try mail(alert, to: people.filter { !pushed.contains($0) })
  }

  /// Those of `people` whom a push or an email can reach.
  package func reachablePeople(among people: [Int64]) throws -> Set<Int64> {
    guard !people.isEmpty else { return [] }
    return Set(try db.numbers("SELECT id FROM people p WHERE id \(in: people) AND \(isReachable("p"))"))
  }

  /// A condition that holds for a row of `people` whom a push or an email can reach. A provider that fails, and an
  /// address that the mail server has just refused, do not count.
  package func isReachable(_ person: SQL) -> SQL {
    let mailWorks = installation.canMail && !installation.outages.isDown(.email)
    return """
      (\(hasWorkingDevice("\(person).id")) OR (\(mailWorks) = 1 AND \(person).email IS NOT NULL AND NOT EXISTS (
        SELECT 1 FROM outgoing WHERE person_id = \(person).id AND outcome + 0 = 0 AND error IS NOT NULL)))
      """
  }

  /// Whether a provider has taken a push or a letter of a personal alert.
  package func wasAccepted(_ alert: Int64) throws -> Bool {
    let revisions: SQL = "FROM revisions WHERE alert_id = \(alert)"
    return try db.exists("SELECT 1 \(revisions) AND accepted > 0")
      || db.exists(
        """
        SELECT 1 FROM outgoing WHERE person_id IN (SELECT person_id FROM person_alerts WHERE alert_id = \(alert))
        AND outcome + 0 = \(Int(Outcome.accepted.rawValue)) AND revision_id IN (SELECT id \(revisions))
        """)
  }
}

extension Person {
  /// Nil if the person has no address.
  func letter(_ text: Text, priority: Priority, until expiry: Instant) -> OutgoingMessage? {
    guard let email else { return nil }
    var letter = OutgoingMessage(to: .email, body: text.body, priority: priority, expiresAt: expiry)
    letter.address = email
    letter.subject = text.title ?? text.body.cut(to: 80)
    letter.person = id
    return letter
  }
}
