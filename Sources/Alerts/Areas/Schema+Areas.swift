import TocsinDatabase

extension Migration {
  /// Where devices are, and the areas of alerts.
  package static let areas = Migration(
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
}
