import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var alertMail: AlertMail { AlertMail(transaction: self) }
}

/// Alerts by email, to the verified addresses of those whom they are for. Whoever was written to once also gets each
/// update and the all-clear, so that their last letter never gives an old instruction.
struct AlertMail: TransactionScoped {
  let transaction: AppTransaction

  /// Writes to those who are owed a letter, now that a part of a revision's recipients is known.
  func write(toPeopleBehind listed: RecipientsListed) throws {
    guard installation.canMail else { return }
    let revision = listed.revision
    let isNews = revision.scope == .all || revision.scope == .reached
    let isEmailStep = try isEmailStep(revision)

    var people = Set<Person.ID>()
    if listed.isFirst, isNews, revision.number > 1 {
      people.formUnion(try transaction.mailed.people(of: revision.alert))
    }
    if revision.content.isMailed || isEmailStep {
      people.formUnion(try self.people(behind: listed))
    }
    guard !people.isEmpty else { return }

    // A repeat or a quiet update writes only to those who have no letter since the last news.
    let since = isNews || isEmailStep ? revision.id : try transaction.alerts.lastNews(of: revision.alert)
    people.subtract(try transaction.mailed.people(of: revision.alert, since: since, among: people))
    if revision.scope == .unacknowledged {
      people.subtract(try transaction.acknowledgements.people(of: revision.alert, among: people))
    }
    try write(revision, to: people)
  }

  /// Withdraws the letters that have not left yet.
  func withdrawLetters(of alert: Alert) throws {
    let unsent = try transaction.outgoing.withdraw(of: alert.id, on: .email)
    // A quiet update goes to those who do not have the alert yet, which these people do not.
    if !alert.isCancelled, alert.revision.scope == .newcomers {
      try write(alert.revision, to: unsent)
    }
  }

  /// The owners of the devices, and with the first part also those who are named, even if they have no device.
  private func people(behind listed: RecipientsListed) throws -> [Person.ID] {
    var people = Array(try transaction.ownership.owners(of: listed.recipients.map(\.device)).values)
    guard listed.isFirst else { return people }
    for case let audience? in [listed.revision.audience, listed.revision.escalation] where audience.namesOnlyPeople {
      people += audience.people ?? []
    }
    return people
  }

  /// Whether the revision is the repeat that `email_after` names.
  private func isEmailStep(_ revision: Revision) throws -> Bool {
    guard revision.scope == .unacknowledged else { return false }
    let alert = try transaction.alerts.get(revision.alert)
    return alert.repetition?.emailAfter == alert.repeats - 1
  }

  private func write(_ revision: Revision, to people: some Sequence<Person.ID>) throws {
    for person in try transaction.people.all(people) where !person.isDependant {
      guard try transaction.mailed.record(revision, to: person.id) else { continue }
      let text = revision.content.text(for: person.language)
      guard person.isVerified, var letter = person.letter(text, priority: revision.priority, until: revision.expiresAt)
      else {
        try transaction.outgoing.recordUnsendable(
          revision, to: person.id, on: .email, because: "The person has no verified address.")
        continue
      }
      letter.alert = revision.alert
      letter.revision = revision.id
      letter.sequence = "\(revision.alert.row) \(person.id.row)"
      try transaction.outgoing.enqueue(letter)
    }
  }
}
