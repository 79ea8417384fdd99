import TocsinDatabase

extension Migration {
  static let outlets = Migration(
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

  /// Joins the queues of emails and of webhooks' events into one.
  static let outgoing = Migration(
    15, "one queue for all that is not push",
    """
    CREATE TABLE outgoing (
      id {serial}, outlet TEXT NOT NULL, message_id TEXT NOT NULL, address TEXT, subject TEXT, body TEXT NOT NULL,
      purpose TEXT, person_id BIGINT REFERENCES people ON DELETE CASCADE,
      alert_id BIGINT REFERENCES alerts ON DELETE CASCADE, revision_id BIGINT, sequence TEXT, priority BIGINT NOT NULL,
      due_at BIGINT NOT NULL, expires_at BIGINT NOT NULL, leased_until BIGINT NOT NULL DEFAULT 0,
      generation BIGINT NOT NULL DEFAULT 0, tries BIGINT NOT NULL DEFAULT 0, error TEXT,
      outcome BIGINT NOT NULL DEFAULT 0, ended_at BIGINT);
    CREATE INDEX outgoing_in_order ON outgoing (outlet, priority DESC, tries, id) WHERE outcome = 0;
    CREATE INDEX outgoing_sequences ON outgoing (outlet, sequence, id) WHERE outcome = 0;
    CREATE INDEX outgoing_by_expiry ON outgoing (expires_at) WHERE outcome = 0;
    CREATE INDEX outgoing_by_end ON outgoing (outcome, ended_at) WHERE outcome > 0;
    CREATE INDEX outgoing_by_alert ON outgoing (alert_id) WHERE alert_id IS NOT NULL;
    CREATE INDEX outgoing_by_person ON outgoing (person_id) WHERE person_id IS NOT NULL;

    INSERT INTO outgoing (outlet, message_id, address, subject, body, purpose, person_id, alert_id, revision_id, sequence,
      priority, due_at, expires_at, tries, error)
    SELECT 'email', 'letter-' || o.id || '-' || o.expires_at, recipient, subject, body, purpose, person_id, r.alert_id, r.id,
      r.alert_id || ' ' || person_id, o.priority, due_at, o.expires_at, tries, error
    FROM outbox o LEFT JOIN revisions r ON r.id = o.revision_id ORDER BY o.id;
    INSERT INTO outgoing (outlet, message_id, body, priority, due_at, expires_at, tries, error)
    SELECT 'webhook ' || webhook, message_id, body, priority, due_at, expires_at, tries, error
    FROM announcements ORDER BY id;
    DROP TABLE outbox;
    DROP TABLE announcements
    """,
    extras: [
      .sqlite: "UPDATE outgoing SET sequence = body ->> '$.data.alert.id' WHERE outlet <> 'email' AND priority >= 0",
      .postgres: """
      UPDATE outgoing SET sequence = CAST(body AS json) #>> '{data,alert,id}' WHERE outlet <> 'email' AND priority >= 0
      """,
    ])
}
