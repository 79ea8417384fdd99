import TocsinDatabase

extension Migration {
  /// Devices, alerts and who got what. docs/architecture.md explains how the tables work together.
  static let alerts = Migration(
    1, "devices and alerts",
    """
    CREATE TABLE settings (name TEXT PRIMARY KEY, value {bytes} NOT NULL);
    CREATE TABLE counters (name TEXT PRIMARY KEY, value BIGINT NOT NULL);
    INSERT INTO counters VALUES ('open_registrations', 0);

    CREATE TABLE channels (
      id {serial}, app TEXT NOT NULL, platform TEXT NOT NULL, environment TEXT NOT NULL,
      UNIQUE (app, platform, environment));

    CREATE TABLE devices (
      id {serial}, channel_id BIGINT NOT NULL, state BIGINT NOT NULL DEFAULT 0, token {bytes}, language TEXT,
      registered_at BIGINT NOT NULL, secret_hash {bytes}, private_from BIGINT NOT NULL DEFAULT 0,
      is_stranger BIGINT NOT NULL DEFAULT 0);
    CREATE UNIQUE INDEX devices_by_token ON devices (token, channel_id);

    CREATE TABLE device_topics (
      topic TEXT NOT NULL, device_id BIGINT NOT NULL REFERENCES devices ON DELETE CASCADE,
      PRIMARY KEY (topic, device_id)) {clustered};
    CREATE INDEX topics_by_device ON device_topics (device_id);

    CREATE TABLE alerts (
      id {serial}, author TEXT NOT NULL, revision BIGINT NOT NULL, priority BIGINT NOT NULL,
      created_at BIGINT NOT NULL, starts_at BIGINT NOT NULL, expires_at BIGINT NOT NULL,
      is_public BIGINT NOT NULL, public_choice BIGINT, is_cancelled BIGINT NOT NULL DEFAULT 0,
      is_wide BIGINT NOT NULL DEFAULT 0, repetition TEXT, repeats BIGINT NOT NULL DEFAULT 0,
      acknowledged BIGINT NOT NULL DEFAULT 0);
    CREATE INDEX alerts_by_expiry ON alerts (expires_at);
    CREATE INDEX public_alerts ON alerts (starts_at, id) WHERE is_public = 1;
    CREATE INDEX live_public_alerts ON alerts (expires_at) WHERE is_public = 1 AND is_cancelled = 0;
    CREATE INDEX wide_alerts ON alerts (id) WHERE is_wide = 1;
    CREATE INDEX emergencies ON alerts (is_wide, expires_at) WHERE priority >= 4 AND is_cancelled = 0;

    CREATE TABLE revisions (
      id {serial}, alert_id BIGINT NOT NULL, number BIGINT NOT NULL, priority BIGINT NOT NULL, scope TEXT NOT NULL,
      starts_at BIGINT NOT NULL, expires_at BIGINT NOT NULL, planned_through BIGINT,
      targeted BIGINT NOT NULL DEFAULT 0, accepted BIGINT NOT NULL DEFAULT 0, failed BIGINT NOT NULL DEFAULT 0,
      expired BIGINT NOT NULL DEFAULT 0, cancelled BIGINT NOT NULL DEFAULT 0,
      nonce {bytes} NOT NULL, content TEXT NOT NULL, audience TEXT NOT NULL, escalation TEXT,
      UNIQUE (alert_id, number));
    CREATE INDEX unplanned_revisions ON revisions (starts_at) WHERE planned_through IS NOT NULL;

    CREATE TABLE batches (
      id {serial}, revision_id BIGINT NOT NULL, is_ranged BIGINT NOT NULL, first_device BIGINT NOT NULL,
      last_device BIGINT NOT NULL, devices {bytes} NOT NULL, outcomes {bytes} NOT NULL);
    CREATE INDEX batches_by_range ON batches (revision_id, is_ranged, last_device);

    CREATE TABLE batch_members (
      device_id BIGINT NOT NULL, alert_id BIGINT NOT NULL, revision_id BIGINT NOT NULL, batch_id BIGINT NOT NULL,
      PRIMARY KEY (device_id, alert_id, revision_id)) {clustered};

    CREATE TABLE queue (
      batch_id {key}, revision_id BIGINT NOT NULL, channel_id BIGINT NOT NULL, is_small BIGINT NOT NULL,
      priority BIGINT NOT NULL, turn BIGINT NOT NULL, pending BIGINT NOT NULL, ready_at BIGINT NOT NULL,
      expires_at BIGINT NOT NULL, owner BIGINT, generation BIGINT NOT NULL DEFAULT 0);
    CREATE INDEX queue_in_order ON queue (channel_id, is_small, priority DESC, turn, batch_id);
    CREATE INDEX queue_by_expiry ON queue (expires_at);
    CREATE INDEX queue_by_revision ON queue (revision_id);

    CREATE TABLE acknowledgements (
      alert_id BIGINT NOT NULL, device_id BIGINT NOT NULL, at BIGINT NOT NULL,
      PRIMARY KEY (alert_id, device_id)) {clustered};

    CREATE TABLE idempotency_keys (
      actor TEXT NOT NULL, name TEXT NOT NULL, fingerprint {bytes} NOT NULL, alert_id BIGINT NOT NULL,
      PRIMARY KEY (actor, name)) {clustered};
    CREATE INDEX idempotency_by_alert ON idempotency_keys (alert_id);

    CREATE TABLE timers (
      kind TEXT NOT NULL, subject BIGINT NOT NULL, due_at BIGINT NOT NULL, PRIMARY KEY (kind, subject)) {clustered};
    CREATE INDEX timers_by_time ON timers (due_at);

    CREATE TABLE audit (
      id {serial}, at BIGINT NOT NULL, actor TEXT NOT NULL, actor_name TEXT NOT NULL, action TEXT NOT NULL,
      subject TEXT, detail TEXT NOT NULL)
    """,
    extras: [
      .sqlite: """
      CREATE TRIGGER audit_is_append_only BEFORE UPDATE ON audit
      BEGIN SELECT RAISE(ABORT, 'The audit log is append-only'); END
      """,
      .postgres: """
      CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql
      AS 'BEGIN RAISE EXCEPTION ''The audit log is append-only''; END';
      CREATE TRIGGER audit_is_append_only BEFORE UPDATE ON audit EXECUTE FUNCTION refuse_change()
      """,
    ])

  /// Where devices are, and the areas of alerts.
  static let areas = Migration(
    3, "positions, zones and areas",
    """
    CREATE TABLE positions (
      device_id BIGINT NOT NULL REFERENCES devices ON DELETE CASCADE, slot BIGINT NOT NULL, cell BIGINT NOT NULL,
      channel_id BIGINT NOT NULL, lat DOUBLE PRECISION NOT NULL, lon DOUBLE PRECISION NOT NULL, accuracy BIGINT NOT NULL,
      at BIGINT NOT NULL, PRIMARY KEY (device_id, slot)) {clustered};
    CREATE INDEX positions_by_cell ON positions (cell, at, device_id, channel_id, lat, lon, accuracy);

    CREATE TABLE zones (name TEXT PRIMARY KEY, title TEXT, shape {bytes} NOT NULL);

    CREATE TABLE areas (digest TEXT NOT NULL, alert_id BIGINT NOT NULL, shape {bytes} NOT NULL, PRIMARY KEY (digest, alert_id));
    CREATE INDEX areas_by_alert ON areas (alert_id);
    CREATE TABLE area_cells (
      cell BIGINT NOT NULL, expires_at BIGINT NOT NULL, alert_id BIGINT NOT NULL, south DOUBLE PRECISION NOT NULL,
      north DOUBLE PRECISION NOT NULL, west DOUBLE PRECISION NOT NULL, east DOUBLE PRECISION NOT NULL,
      PRIMARY KEY (cell, expires_at, alert_id)) {clustered};
    CREATE INDEX cells_by_alert ON area_cells (alert_id);

    ALTER TABLE alerts ADD COLUMN is_held BIGINT NOT NULL DEFAULT 0;
    ALTER TABLE alerts ADD COLUMN changed_at BIGINT NOT NULL DEFAULT 0;
    CREATE INDEX held_alerts ON alerts (id) WHERE is_held = 1
    """)

  static let console = Migration(
    7, "templates and second approvals",
    """
    CREATE TABLE alert_templates (id {serial}, name TEXT NOT NULL UNIQUE, alert TEXT NOT NULL);
    ALTER TABLE alerts ADD COLUMN written_by TEXT
    """)

  /// A batch `is_waiting` while it is a repeat whose turn has not come, and `is_tried` once each of its pushes has had
  /// a try.
  static let repeatOrder = Migration(
    14, "repeats wait for the untold",
    """
    ALTER TABLE queue ADD COLUMN is_waiting BIGINT NOT NULL DEFAULT 0;
    ALTER TABLE queue ADD COLUMN is_tried BIGINT NOT NULL DEFAULT 0;
    CREATE INDEX waiting_repeats ON queue (revision_id, channel_id) WHERE is_waiting = 1;
    ALTER TABLE batches ADD COLUMN channel_id BIGINT
    """)
}
