import TocsinDatabase

extension Migration {
  static let care = Migration(
    6, "care",
    """
    CREATE TABLE care_links (
      id {serial}, patient_id BIGINT NOT NULL REFERENCES people ON DELETE CASCADE,
      caretaker_id BIGINT NOT NULL REFERENCES people ON DELETE CASCADE, created_at BIGINT NOT NULL, UNIQUE (patient_id, caretaker_id));
    CREATE INDEX links_by_caretaker ON care_links (caretaker_id);
    CREATE TABLE patients (
      person_id {key} REFERENCES people ON DELETE CASCADE, state TEXT NOT NULL, lat DOUBLE PRECISION, lon DOUBLE PRECISION);
    CREATE INDEX patients_by_position ON patients (lat, lon);
    CREATE TABLE safe_zones (
      id {serial}, person_id BIGINT NOT NULL REFERENCES people ON DELETE CASCADE, name TEXT NOT NULL, shape {bytes} NOT NULL, hours TEXT);
    CREATE INDEX zones_by_person ON safe_zones (person_id);
    CREATE TABLE bookmarks (
      id {serial}, person_id BIGINT NOT NULL REFERENCES people ON DELETE CASCADE, name TEXT NOT NULL, address TEXT,
      lat DOUBLE PRECISION NOT NULL, lon DOUBLE PRECISION NOT NULL, is_home BIGINT NOT NULL);
    CREATE INDEX bookmarks_by_person ON bookmarks (person_id);
    CREATE TABLE history (
      person_id BIGINT NOT NULL REFERENCES patients ON DELETE CASCADE, at BIGINT NOT NULL, fix TEXT NOT NULL,
      PRIMARY KEY (person_id, at)) {clustered};
    CREATE INDEX history_by_time ON history (at);
    CREATE TABLE care_alerts (
      alert_id {key} REFERENCES alerts ON DELETE CASCADE, patient_id BIGINT NOT NULL REFERENCES people ON DELETE CASCADE,
      kind TEXT NOT NULL, at BIGINT NOT NULL, cause BIGINT, is_open BIGINT NOT NULL DEFAULT 1);
    CREATE INDEX alerts_by_patient ON care_alerts (patient_id, at)
    """)

  /// Beside a backend, only a caretaker has ever tied a device without a session. With several, 0 stands for any of them.
  static let careTies = Migration(
    23, "which caretaker has tied a patient's device",
    """
    UPDATE devices SET tied_by = (
      SELECT CASE WHEN COUNT(*) = 1 THEN MIN(caretaker_id) ELSE 0 END FROM care_links WHERE patient_id = devices.person_id)
    WHERE person_id IN (SELECT person_id FROM patients) AND person_id IS NOT NULL AND session_id IS NULL
    """)
}
