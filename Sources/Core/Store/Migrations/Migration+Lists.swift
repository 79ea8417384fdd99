import TocsinDatabase

extension Migration {
  /// Indexes by which the public lists and a device's own do not grow with the alerts that are stored. `WideAlertIndex`
  /// explains the table. The alerts that are there already get a row of the form that stands for any device.
  static let lists = Migration(
    19, "indexes for the lists of alerts",
    """
    CREATE TABLE wide_alert_spans (
      form BIGINT NOT NULL, span BIGINT NOT NULL, alert_id BIGINT NOT NULL, devices {bytes} NOT NULL,
      PRIMARY KEY (form, span, alert_id)) {clustered};
    CREATE INDEX spans_by_alert ON wide_alert_spans (alert_id);
    INSERT INTO wide_alert_spans SELECT 0, 0, id, CAST('' AS {bytes}) FROM alerts WHERE is_wide = 1;
    DROP INDEX wide_alerts;

    DROP INDEX live_public_alerts;
    CREATE INDEX unexpired_public_alerts ON alerts ((expires_at + 0)) WHERE is_public > 0;

    DROP INDEX batches_by_range;
    CREATE INDEX batches_by_range ON batches (revision_id, is_ranged, last_device, channel_id)
    """)
}
