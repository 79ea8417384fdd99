import TocsinDatabase

extension Migration {
  /// Whoever `mailed` names gets a message of no revision, so that they are owed the updates and count in no outcome.
  static let reach = Migration(
    26, "people's addresses and topics, receipts, and the ladder",
    """
    ALTER TABLE people ADD COLUMN verified_number TEXT;
    ALTER TABLE people ADD COLUMN roster_standing BIGINT NOT NULL DEFAULT 0;
    ALTER TABLE people ADD COLUMN roster_email TEXT;
    ALTER TABLE people ADD COLUMN roster_number TEXT;
    ALTER TABLE people ADD COLUMN lat DOUBLE PRECISION;
    ALTER TABLE people ADD COLUMN lon DOUBLE PRECISION;
    ALTER TABLE people ADD COLUMN quiet_from BIGINT;
    ALTER TABLE people ADD COLUMN quiet_to BIGINT;
    CREATE INDEX people_by_verified_number ON people (verified_number) WHERE verified_number IS NOT NULL;
    CREATE INDEX people_by_roster_number ON people (roster_number) WHERE roster_number IS NOT NULL;
    CREATE INDEX people_by_roster_email ON people (roster_email) WHERE roster_email IS NOT NULL;
    CREATE INDEX quiet_people ON people (id) WHERE quiet_from IS NOT NULL;
    CREATE TABLE merged_people (former_id {key}, person_id BIGINT NOT NULL REFERENCES people ON DELETE CASCADE);
    CREATE INDEX merged_by_person ON merged_people (person_id);
    CREATE TABLE text_opt_outs (number TEXT PRIMARY KEY, at BIGINT NOT NULL);

    CREATE TABLE person_topics (
      topic TEXT NOT NULL, person_id BIGINT NOT NULL REFERENCES people ON DELETE CASCADE,
      PRIMARY KEY (topic, person_id)) {clustered};
    CREATE INDEX topics_by_person ON person_topics (person_id);
    ALTER TABLE device_topics ADD COLUMN is_inherited BIGINT NOT NULL DEFAULT 0;
    CREATE INDEX owned_devices ON devices (id, person_id) WHERE person_id IS NOT NULL;

    CREATE TABLE alert_people (
      alert_id BIGINT NOT NULL REFERENCES alerts ON DELETE CASCADE,
      person_id BIGINT NOT NULL REFERENCES people ON DELETE CASCADE, revision_id BIGINT NOT NULL,
      PRIMARY KEY (alert_id, person_id)) {clustered};
    CREATE INDEX alerts_by_person ON alert_people (person_id);
    CREATE TABLE ladder_jobs (
      id {serial}, alert_id BIGINT NOT NULL REFERENCES alerts ON DELETE CASCADE, revision_id BIGINT NOT NULL,
      task TEXT NOT NULL, argument BIGINT NOT NULL, only_person BIGINT, done_through BIGINT NOT NULL,
      priority BIGINT NOT NULL, due_at BIGINT NOT NULL);
    CREATE INDEX jobs_by_time ON ladder_jobs (due_at);
    CREATE INDEX jobs_by_alert ON ladder_jobs (alert_id);

    CREATE TABLE receipts (
      alert_id BIGINT NOT NULL REFERENCES alerts ON DELETE CASCADE, device_id BIGINT NOT NULL, revision_id BIGINT NOT NULL,
      PRIMARY KEY (alert_id, device_id, revision_id)) {clustered};
    ALTER TABLE revisions ADD COLUMN received BIGINT NOT NULL DEFAULT 0;

    ALTER TABLE outgoing ADD COLUMN rung BIGINT NOT NULL DEFAULT 0;
    ALTER TABLE outgoing ADD COLUMN excuse TEXT;
    ALTER TABLE outgoing ADD COLUMN is_received BIGINT NOT NULL DEFAULT 0;
    ALTER TABLE outgoing ADD COLUMN redials BIGINT NOT NULL DEFAULT 0;
    ALTER TABLE outgoing ADD COLUMN lane BIGINT NOT NULL DEFAULT 0;
    UPDATE outgoing SET lane = CASE WHEN priority >= 4 THEN priority + 7 ELSE 2 * priority + 1 END WHERE outcome = 0;
    DROP INDEX outgoing_in_order;
    CREATE INDEX outgoing_in_order ON outgoing (outlet, lane DESC, tries, id) WHERE outcome = 0;
    DROP INDEX outgoing_by_alert;
    CREATE INDEX outgoing_by_alert ON outgoing (alert_id, person_id) WHERE alert_id IS NOT NULL;
    CREATE INDEX outgoing_by_report ON outgoing (outlet, is_received, ended_at) WHERE outcome = 1;
    CREATE TABLE outlet_meters (
      outlet TEXT PRIMARY KEY, free_at DOUBLE PRECISION NOT NULL, day BIGINT NOT NULL, used BIGINT NOT NULL);

    INSERT INTO outgoing (outlet, message_id, body, person_id, alert_id, revision_id, priority, due_at, expires_at,
      generation, outcome, ended_at)
    SELECT DISTINCT 'email', '', '', person_id, alert_id, 0, 0, 0, 0, 1, 1, 0 FROM mailed;
    DROP TABLE mailed
    """)
}
