import TocsinDatabase

extension Migration {
  static let keys = Migration(
    2, "API keys",
    """
    CREATE TABLE api_keys (
      id {serial}, name TEXT NOT NULL, roles TEXT NOT NULL, max_priority BIGINT NOT NULL, hash {bytes} NOT NULL UNIQUE,
      created_at BIGINT NOT NULL)
    """)

  /// People, and what ties devices and alerts to them.
  static let people = Migration(
    5, "people",
    """
    CREATE TABLE people (
      id {serial}, name TEXT NOT NULL, email TEXT UNIQUE, username TEXT UNIQUE, phone TEXT, language TEXT, time_zone TEXT,
      roles TEXT NOT NULL DEFAULT '', max_priority BIGINT NOT NULL DEFAULT 5, is_dependant BIGINT NOT NULL DEFAULT 0,
      is_verified BIGINT NOT NULL DEFAULT 0, terms_version TEXT, terms_accepted_at BIGINT, created_at BIGINT NOT NULL,
      password_hash TEXT, read_through BIGINT NOT NULL DEFAULT 0);
    CREATE TABLE photos (person_id {key} REFERENCES people ON DELETE CASCADE, content {bytes} NOT NULL);
    CREATE TABLE identities (
      issuer TEXT NOT NULL, subject TEXT NOT NULL, person_id BIGINT NOT NULL REFERENCES people ON DELETE CASCADE,
      PRIMARY KEY (issuer, subject));
    CREATE INDEX identities_by_person ON identities (person_id);
    CREATE TABLE sessions (
      id {serial}, person_id BIGINT NOT NULL REFERENCES people ON DELETE CASCADE, hash {bytes} NOT NULL UNIQUE, agent TEXT,
      created_at BIGINT NOT NULL, expires_at BIGINT NOT NULL);
    CREATE INDEX sessions_by_person ON sessions (person_id);
    CREATE INDEX sessions_by_expiry ON sessions (expires_at);
    CREATE TABLE tickets (
      hash {bytes} PRIMARY KEY, purpose TEXT NOT NULL, person_id BIGINT REFERENCES people ON DELETE CASCADE,
      expires_at BIGINT NOT NULL);
    CREATE INDEX tickets_by_person ON tickets (person_id);
    CREATE TABLE outbox (
      id {serial}, person_id BIGINT NOT NULL REFERENCES people ON DELETE CASCADE, recipient TEXT NOT NULL, subject TEXT NOT NULL,
      body TEXT NOT NULL, purpose TEXT, priority BIGINT NOT NULL, due_at BIGINT NOT NULL, expires_at BIGINT NOT NULL,
      tries BIGINT NOT NULL DEFAULT 0, error TEXT);
    CREATE INDEX outbox_by_time ON outbox (due_at);

    ALTER TABLE devices ADD COLUMN person_id BIGINT;
    ALTER TABLE devices ADD COLUMN session_id BIGINT;
    CREATE INDEX devices_by_person ON devices (person_id) WHERE person_id IS NOT NULL;
    ALTER TABLE alerts ADD COLUMN is_personal BIGINT NOT NULL DEFAULT 0;
    CREATE TABLE person_alerts (
      person_id BIGINT NOT NULL REFERENCES people ON DELETE CASCADE, alert_id BIGINT NOT NULL REFERENCES alerts ON DELETE CASCADE,
      PRIMARY KEY (person_id, alert_id)) {clustered};
    CREATE INDEX people_by_alert ON person_alerts (alert_id);
    CREATE TABLE restricted_topics (name TEXT PRIMARY KEY)
    """)
}
