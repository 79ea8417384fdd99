import TocsinDatabase
import TocsinFormats
import TocsinSupport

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
  /// An alert's events keep their order. Once this many wait, further acknowledgements go out of turn, so that a crowd's
  /// answers cannot hold up an all-clear.
  private static let longestLine: Int64 = 50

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
      let isMinor = event == .dead || event == .acknowledged
      var message = OutgoingMessage(
        to: .webhook(named: listener.name), body: body.description,
        priority: isMinor ? nil : alert?.revision.priority ?? (event == .help ? .emergency : .background),
        expiresAt: now + Self.lifetime)
      message.messageID = "msg_" + message.messageID
      if let alert {
        let sequence = ids.text(.alert, alert.id)
        let keepsOrder = try !isMinor || pendingCount(inSequence: sequence, of: message.outlet) < Self.longestLine
        message.sequence = keepsOrder ? sequence : nil
      }
      try enqueue(message)
    }
  }

  /// A revision starts to go out.
  func announce(_ revision: Revision) throws {
    guard !installation.listeners.isEmpty, revision.scope != .newcomers else { return }
    var alert = try alert(revision.alert)
    alert.revision = revision
    try announce(.sent, about: alert, ["repeat": revision.scope.isRepeat])
  }
}
