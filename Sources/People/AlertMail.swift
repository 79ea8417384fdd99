import Alerts
import Database
import Support

/// Alerts by email, to the verified addresses of those whom they are for.
extension Books {
  /// For `Hooks.listed`.
  package func mail(_ revision: Revision, listed devices: [Int64], isFirst: Bool) throws {
    guard installation.canMail, try isMailed(revision) else { return }
    var ids = try db.numbers("SELECT person_id FROM devices WHERE id \(in: devices) AND person_id IS NOT NULL")
    if isFirst, revision.scope == .reached {
      ids = try db.numbers("SELECT person_id FROM mailed WHERE alert_id = \(revision.alert)")
    } else if revision.scope == .reached {
      return
    } else if isFirst {
      // Those who are named are written to even if they have no device.
      ids += [revision.audience, revision.escalation].flatMap {
        $0.flatMap { $0 == Audience(people: $0.people ?? []) ? $0.people : nil } ?? []
      }
    }
    let unanswered: SQL =
      revision.scope == .unacknowledged
      ? "AND NOT EXISTS (SELECT 1 FROM acknowledgements WHERE alert_id = \(revision.alert) AND device_id = -p.id)" : ""
    for person in try people(where: "id \(in: Set(ids)) AND is_verified = 1 \(unanswered)") {
      guard
        try db.run("INSERT INTO mailed VALUES (\(revision.alert), \(revision.id), \(person.id)) ON CONFLICT DO NOTHING")
          == 1
      else { continue }
      let text = revision.content.text(for: person.language)
      try db.run(
        """
        INSERT INTO outbox (person_id, recipient, subject, body, priority, due_at, expires_at, revision_id)
        VALUES (\(person.id), \(person.email), \(text.title ?? text.body.cut(to: 80)), \(text.body), \(revision.priority),
          \(now), \(revision.expiresAt), \(revision.id))
        """)
    }
  }

  private func isMailed(_ revision: Revision) throws -> Bool {
    switch revision.scope {
    case .newcomers, .silent: return false
    case .reached: return true
    case .all: return revision.content.isMailed
    case .unacknowledged:
      let alert = try alert(revision.alert)
      return alert.repetition?.emailAfter == alert.repeats - 1
    }
  }
}
