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

  static let careIncidents = Migration(
    29, "incidents, searches, journeys and care teams",
    """
    ALTER TABLE history ADD COLUMN device_id BIGINT;
    CREATE TABLE care_incidents (
      id {serial}, patient_id BIGINT NOT NULL REFERENCES patients ON DELETE CASCADE, kind TEXT NOT NULL,
      opened_at BIGINT NOT NULL, closed_at BIGINT, outcome TEXT, state TEXT NOT NULL);
    CREATE INDEX incidents_by_patient ON care_incidents (patient_id, closed_at);
    CREATE INDEX incidents_by_end ON care_incidents (closed_at);
    CREATE TABLE care_incident_log (
      id {serial}, incident_id BIGINT NOT NULL REFERENCES care_incidents ON DELETE CASCADE, at BIGINT NOT NULL,
      event TEXT NOT NULL, person_id BIGINT REFERENCES people ON DELETE SET NULL, note TEXT, fix TEXT);
    CREATE INDEX log_by_incident ON care_incident_log (incident_id, id);
    CREATE INDEX log_by_person ON care_incident_log (person_id);
    ALTER TABLE care_alerts ADD COLUMN incident_id BIGINT;
    CREATE TABLE care_descriptions (
      person_id {key} REFERENCES patients ON DELETE CASCADE, words TEXT, own_phone TEXT, contact_phone TEXT, photo {bytes});
    CREATE TABLE care_searches (
      id {serial}, patient_id BIGINT NOT NULL REFERENCES patients ON DELETE CASCADE, secret TEXT NOT NULL UNIQUE,
      made_by BIGINT NOT NULL REFERENCES people ON DELETE CASCADE, created_at BIGINT NOT NULL, expires_at BIGINT NOT NULL);
    CREATE INDEX searches_by_patient ON care_searches (patient_id);
    CREATE INDEX searches_by_maker ON care_searches (made_by);
    CREATE TABLE care_journeys (
      id {serial}, person_id BIGINT NOT NULL REFERENCES people ON DELETE CASCADE, name TEXT NOT NULL,
      zone_id BIGINT NOT NULL REFERENCES safe_zones ON DELETE CASCADE, hours TEXT NOT NULL);
    CREATE INDEX journeys_by_person ON care_journeys (person_id);
    CREATE INDEX journeys_by_zone ON care_journeys (zone_id);
    CREATE TABLE care_teams (id {serial}, name TEXT NOT NULL);
    CREATE TABLE care_team_members (
      team_id BIGINT NOT NULL REFERENCES care_teams ON DELETE CASCADE, person_id BIGINT NOT NULL REFERENCES people ON DELETE CASCADE,
      role TEXT NOT NULL, is_on_duty BIGINT NOT NULL, joined_at BIGINT NOT NULL, PRIMARY KEY (team_id, person_id));
    CREATE INDEX teams_by_member ON care_team_members (person_id);
    CREATE TABLE care_team_residents (
      team_id BIGINT NOT NULL REFERENCES care_teams ON DELETE CASCADE, patient_id BIGINT NOT NULL REFERENCES patients ON DELETE CASCADE,
      PRIMARY KEY (team_id, patient_id));
    CREATE INDEX teams_by_resident ON care_team_residents (patient_id);
    CREATE TABLE care_team_invitations (
      hash {bytes} PRIMARY KEY, team_id BIGINT NOT NULL REFERENCES care_teams ON DELETE CASCADE, role TEXT NOT NULL,
      expires_at BIGINT NOT NULL);
    CREATE INDEX invitations_by_team ON care_team_invitations (team_id)
    """)

  /// Release 0.1 left an exit marked as open if the return came over a day later, so the patient's state decides.
  static let careOpenAlarms = Migration(30, "the alarms that are open become incidents") { sql in
    let isOpen: SQL = """
      c.is_open = 1 AND a.priority >= 4 AND a.is_cancelled = 0 AND (
        (c.kind = 'zone_exit' AND {find}(p.state, \(#""away":true"#)) > 0)
        OR (c.kind = 'sos' AND a.acknowledged = 0 AND a.expires_at > \(sql.now)))
      """
    let alarms: SQL = """
      FROM care_alerts c JOIN alerts a ON a.id = c.alert_id JOIN patients p ON p.person_id = c.patient_id WHERE \(isOpen)
      """
    try sql.run(
      """
      INSERT INTO care_incidents (patient_id, kind, opened_at, state)
      SELECT c.patient_id, c.kind, MAX(c.at), '{}' \(alarms) GROUP BY c.patient_id, c.kind
      """)
    try sql.run(
      """
      UPDATE care_alerts SET incident_id = (
        SELECT id FROM care_incidents i WHERE i.patient_id = care_alerts.patient_id AND i.kind = care_alerts.kind)
      WHERE alert_id IN (SELECT c.alert_id \(alarms))
      """)
  }
}
