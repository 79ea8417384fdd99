import TocsinDatabase
import TocsinStore

extension Migration {
  /// `who` is a device's id, or the negative of a person's.
  static let checkIns = Migration(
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

  static let helpCalls = Migration(
    16, "who has taken a request for help, and which alert first called to it",
    """
    ALTER TABLE help_requests ADD COLUMN taker_id TEXT;
    ALTER TABLE help_requests ADD COLUMN first_call_id BIGINT
    """)

  static let checkInMarks = Migration(
    33, "who has marked someone as safe", "ALTER TABLE check_ins ADD COLUMN marked_by TEXT")

  static let checkInSearch = Migration(18, "search of check-ins without any Latin accent") {
    try $0.refold(table: "check_ins")
  }
}
