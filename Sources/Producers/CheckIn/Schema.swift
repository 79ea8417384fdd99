import Alerts
import TocsinDatabase
import TocsinFormats
import TocsinSupport

extension Migration {
  /// `who` is a device's id, or the negative of a person's.
  package static let checkIns = Migration(
    9, "check-ins and requests for help",
    """
    CREATE TABLE roll_calls (alert_id {key} REFERENCES alerts ON DELETE CASCADE, author TEXT NOT NULL);
    CREATE TABLE check_ins (
      id {serial}, alert_id BIGINT NOT NULL REFERENCES alerts ON DELETE CASCADE, who BIGINT NOT NULL, status TEXT NOT NULL,
      name TEXT, lat DOUBLE PRECISION, lon DOUBLE PRECISION, at BIGINT NOT NULL, is_listed BIGINT NOT NULL, photo {bytes},
      folded TEXT, UNIQUE (who, alert_id));
    CREATE INDEX check_ins_in_order ON check_ins (alert_id, id);
    CREATE TABLE help_requests (
      id {serial}, who BIGINT NOT NULL, alert_id BIGINT, state TEXT NOT NULL, name TEXT, text TEXT, lat DOUBLE PRECISION,
      lon DOUBLE PRECISION, created_at BIGINT NOT NULL, updated_at BIGINT NOT NULL, taken_by TEXT, notes TEXT NOT NULL,
      photo {bytes});
    CREATE UNIQUE INDEX one_request_each ON help_requests (who) WHERE state <> 'closed';
    CREATE INDEX help_by_state ON help_requests (state, updated_at);
    CREATE INDEX help_by_sender ON help_requests (who)
    """)

  package static let helpCalls = Migration(
    16, "who has taken a request for help, and which alert first called to it",
    """
    ALTER TABLE help_requests ADD COLUMN taker_id TEXT;
    ALTER TABLE help_requests ADD COLUMN first_call_id BIGINT;
    CREATE INDEX staff ON people (id) WHERE roles <> ''
    """)
}

extension TimerKind {
  static let reminder = TimerKind("check_in"), help = TimerKind("help")
  static let helpReach = TimerKind("help reach")
  static let helpWait = TimerKind("help wait")

  package static let checkInHandlers: [TimerKind: Handler] = [
    .reminder: { if try !$0.remindSilent(of: $1) { try $0.setTimer(.reminder, for: $1, at: $0.now + 30) } },
    .help: { books, _ in try books.callResponders() },
    .helpReach: { try $0.checkReach(ofRequest: $1) },
    .helpWait: { try $0.noteLongWait(ofRequest: $1) },
  ]
}

extension Hooks {
  package mutating func addCheckIn() {
    published = { books, alert, actor in
      guard alert.revision.content.asksCheckIn else { return }
      try books.db.run("INSERT INTO roll_calls VALUES (\(alert.id), \(actor.id)) ON CONFLICT DO NOTHING")
      let wait = min(600, alert.revision.expiresAt.seconds(since: alert.startsAt) / 2)
      try books.setTimer(.reminder, for: alert.id, at: alert.startsAt + wait)
    }
    answered = { books, alert, devices in
      try books.db.numbers(
        """
        SELECT id FROM devices d WHERE id \(in: devices)
        AND EXISTS (SELECT 1 FROM check_ins WHERE who IN (d.id, -d.person_id) AND alert_id = \(alert))
        """)
    }
    warnings.append { try $0.helpWarnings() }
    exports.append { books, person in
      [
        "check_ins": try books.answers(where: "who = \(-person)", withPositions: true).map(\.view),
        "help_requests": try books.helpRequests(where: "who = \(-person)").map(\.view),
      ]
    }
    farewells.append { books, person in
      let own = try [-person] + books.devices(of: person).map(\.id)
      try books.db.run("DELETE FROM check_ins WHERE who \(in: own)")
      try books.db.run("DELETE FROM help_requests WHERE who \(in: own)")
    }
  }
}
