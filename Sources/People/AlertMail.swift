import Alerts
import TocsinDatabase
import TocsinSupport

/// Alerts by email, to the verified addresses of those whom they are for. Whoever was written to once also gets each
/// update and the all-clear, so that their last letter never gives an old instruction.
extension Books {
  /// For `Hooks.listed`: writes to the people behind a stretch of a revision's recipients.
  package func mail(_ revision: Revision, listed devices: [Int64], isFirst: Bool) throws {
    guard installation.canMail else { return }
    let isNews = revision.scope == .all || revision.scope == .reached
    let isEmailStep = try isEmailStep(revision)
    var people: [Int64] = []
    if isFirst, isNews, revision.number > 1 {
      people += try db.numbers("SELECT person_id FROM mailed WHERE alert_id = \(revision.alert)")
    }
    if revision.content.isMailed || isEmailStep {
      people += try db.numbers("SELECT person_id FROM devices WHERE id \(in: devices) AND person_id IS NOT NULL")
      // Those who are named are written to even if they have no device.
      for case let audience? in [revision.audience, revision.escalation] where isFirst && audience.namesOnlyPeople {
        people += audience.people ?? []
      }
    }
    guard !people.isEmpty else { return }

    // A repeat or a quiet update writes only to those who have no letter since the last news.
    let since = isNews || isEmailStep ? revision.id : try lastNews(of: revision.alert)
    var isOwed: SQL = """
      NOT EXISTS (SELECT 1 FROM mailed WHERE person_id = p.id AND alert_id = \(revision.alert) AND revision_id >= \(since))
      """
    if revision.scope == .unacknowledged {
      isOwed +=
        " AND NOT EXISTS (SELECT 1 FROM acknowledgements WHERE alert_id = \(revision.alert) AND device_id = -p.id)"
    }
    try write(revision, toPeopleWhere: "id \(in: Set(people)) AND \(isOwed)")
  }

  /// For `Hooks.instructionChanged`: withdraws the letters that have not left yet.
  package func withdrawLetters(of alert: Alert) throws {
    let unsent = try withdrawMessages(of: .email, where: "alert_id = \(alert.id)")
    // A quiet update goes to those who do not have the alert yet, which these people do not.
    if !alert.isCancelled, alert.revision.scope == .newcomers {
      try write(alert.revision, toPeopleWhere: "id \(in: unsent)")
    }
  }

  private func write(_ revision: Revision, toPeopleWhere condition: SQL) throws {
    for person in try people(where: "\(condition) AND is_dependant = 0 ORDER BY id") {
      let isFirstLetter =
        try db.run("INSERT INTO mailed VALUES (\(revision.alert), \(revision.id), \(person.id)) ON CONFLICT DO NOTHING")
        == 1
      guard isFirstLetter else { continue }
      let text = revision.content.text(for: person.language)
      guard person.isVerified, var letter = person.letter(text, priority: revision.priority, until: revision.expiresAt)
      else {
        try recordUnsendable(revision, to: person.id, by: .email, because: "The person has no verified address.")
        continue
      }
      letter.alert = revision.alert
      letter.revision = revision.id
      letter.sequence = "\(revision.alert) \(person.id)"
      try enqueue(letter)
    }
  }

  /// Whether the revision is the repeat that `email_after` names.
  private func isEmailStep(_ revision: Revision) throws -> Bool {
    guard revision.scope == .unacknowledged else { return false }
    let alert = try alert(revision.alert)
    return alert.repetition?.emailAfter == alert.repeats - 1
  }
}
