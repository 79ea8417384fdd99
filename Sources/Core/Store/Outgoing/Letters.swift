import TocsinFormats
import TocsinModel
import TocsinSupport

extension AppTransaction {
  package var letters: Letters { Letters(transaction: self) }
}

/// Emails to one person that stand alone, and that no later letter replaces. Each call does nothing for a person with no
/// address, or on a server that sends no email.
package struct Letters: TransactionScoped {
  /// Seconds for which such a letter is tried.
  private static let lifetime = 86400.0

  package let transaction: AppTransaction

  /// - Parameter purpose: Adds a secret link for it when the letter leaves.
  package func send(_ text: Text, to person: Person, linkFor purpose: TicketPurpose? = nil) throws {
    guard installation.canMail, var letter = person.letter(text, priority: .normal, until: now + Self.lifetime) else {
      return
    }
    letter.purpose = purpose?.name
    try transaction.outgoing.enqueue(letter)
  }

  /// Sends a personal alert by email too, with the link that its push has.
  package func send(_ alert: Alert, to people: some Sequence<Person.ID>) throws {
    guard installation.canMail else { return }
    let revision = alert.revision
    for person in try transaction.people.all(people) {
      var text = revision.content.text(for: person.language)
      if let link = revision.content.link { text.body += "\n\n" + link }
      guard var letter = person.letter(text, priority: revision.priority, until: now + Self.lifetime) else { continue }
      letter.revision = revision.id
      try transaction.outgoing.enqueue(letter)
    }
  }

  /// Those of `people` who were sent a letter of some revision of a personal alert.
  package func readers(of alert: Alert.ID, among people: [Person.ID]) throws -> Set<Person.ID> {
    let found: [Person.ID] = try sql.values(
      """
      SELECT person_id FROM outgoing WHERE person_id \(in: people) AND person_id IS NOT NULL
      AND outlet || '' = \(Outlet.email) AND revision_id + 0 IN (SELECT id FROM revisions WHERE alert_id = \(alert))
      """)
    return Set(found)
  }

  /// Sends a personal alert by email to those of `people` whom no push can reach.
  package func send(_ alert: Alert, toThoseWithoutPushAmong people: [Person.ID]) throws {
    guard installation.canMail else { return }
    let pushed = try transaction.reachability.byPush(among: people)
    try send(alert, to: people.filter { !pushed.contains($0) })
  }
}

extension Text {
  /// Bytes of a body that stand in for a missing title.
  private static let subjectLength = 80

  package var subject: String { title ?? body.cut(to: Self.subjectLength) }
}

extension Person {
  /// Nil if the person has no address.
  package func letter(_ text: Text, priority: Priority, until expiry: Instant) -> OutgoingMessage? {
    guard let email else { return nil }
    var letter = OutgoingMessage(to: .email, body: text.body, priority: priority, expiresAt: expiry)
    letter.address = email
    letter.subject = text.subject
    letter.person = id
    return letter
  }
}
