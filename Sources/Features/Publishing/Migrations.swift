import TocsinDatabase

extension Migration {
  /// An installation that has run before has its own templates, and so gets no starter set unasked.
  static let reports = Migration(
    32, "after-action reports",
    """
    CREATE TABLE alert_reports (
      alert_id {key}, is_open BIGINT NOT NULL, heading TEXT, folded TEXT, started_at BIGINT, ended_at BIGINT, report TEXT);
    CREATE INDEX open_reports ON alert_reports (alert_id) WHERE is_open = 1;
    CREATE INDEX reports_by_end ON alert_reports (ended_at) WHERE is_open = 0;
    INSERT INTO alert_reports (alert_id, is_open)
      SELECT a.id, 1 FROM alerts a JOIN revisions r ON r.alert_id = a.id AND r.number = a.revision
      WHERE a.is_personal = 0 AND r.content NOT LIKE '%"background":true%'
      AND r.audience NOT LIKE '%"devices":%' AND r.audience NOT LIKE '%"people":%';
    CREATE TABLE starter_templates (offered {key});
    INSERT INTO starter_templates SELECT 1 FROM settings WHERE name = 'id_key'
    """)
}
