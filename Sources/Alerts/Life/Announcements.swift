import Database
import Formats
import Support

extension Migration {
  package static let outlets = Migration(
    8, "webhooks and alerts by email",
    """
    CREATE TABLE announcements (
      id {serial}, webhook TEXT NOT NULL, message_id TEXT NOT NULL, body TEXT NOT NULL, priority BIGINT NOT NULL,
      due_at BIGINT NOT NULL, expires_at BIGINT NOT NULL, tries BIGINT NOT NULL DEFAULT 0, error TEXT);
    CREATE INDEX announcements_in_order ON announcements (webhook, priority DESC, id);
    CREATE INDEX announcements_by_expiry ON announcements (expires_at);

    CREATE TABLE mailed (
      alert_id BIGINT NOT NULL REFERENCES alerts ON DELETE CASCADE, revision_id BIGINT NOT NULL,
      person_id BIGINT NOT NULL REFERENCES people ON DELETE CASCADE,
      PRIMARY KEY (alert_id, revision_id, person_id)) {clustered};
    CREATE INDEX mailed_by_person ON mailed (person_id);
    ALTER TABLE outbox ADD COLUMN revision_id BIGINT;
    CREATE INDEX outbox_by_revision ON outbox (revision_id)
    """)
}

/// What one webhook wants to hear.
package struct Listener: Sendable {
  package enum Event: String, CaseIterable, Sendable, JSONRepresentable {
    case sent = "alert.sent"
    case cancelled = "alert.cancelled"
    case acknowledged = "alert.acknowledged"
    case help = "help.requested"
    case dead = "device.dead"
  }

  package let name: String
  package var events = Event.allCases
  package var minPriority = Priority.background
  /// Whether it hears the alerts of care, which are otherwise for their recipients alone.
  package var hearsPersonal = false

  package init(name: String) { self.name = name }
}

/// Events for webhooks. Each is stored by the transaction that caused it.
extension Books {
  private static let lifetime = 3.0 * 86400

  package func announce(_ event: Listener.Event, about alert: Alert?, _ facts: JSON = [:]) throws {
    for listener in installation.listeners where listener.events.contains(event) {
      var data = facts
      if let alert {
        let mayRead = !alert.isPersonal || listener.hearsPersonal
        guard alert.revision.priority >= listener.minPriority, mayRead || event == .help else { continue }
        data["alert"] = mayRead ? notice(of: alert, in: nil) : ["id": ids.text(.alert, alert.id)]
        if mayRead { data["audience"] = alert.revision.audience.view(ids) }
      }
      let body: JSON = ["type": event, "timestamp": now, "data": data]
      let priority = event == .dead || event == .acknowledged ? -1 : alert?.revision.priority.rawValue ?? 0
      try db.run(
        """
        INSERT INTO announcements (webhook, message_id, body, priority, due_at, expires_at)
        VALUES (\(listener.name), \("msg_" + Bytes.random(16).hex), \(body.description), \(priority), \(now), \(now + Self.lifetime))
        """)
    }
  }

  /// A revision starts to go out.
  func announce(_ revision: Revision) throws {
    guard !installation.listeners.isEmpty, revision.scope != .newcomers else { return }
    var alert = try alert(revision.alert)
    alert.revision = revision
    try announce(.sent, about: alert, ["repeat": revision.scope == .unacknowledged || revision.scope == .silent])
    if revision.number == 1, revision.content.kind == "sos" { try announce(.help, about: alert) }
  }
}
