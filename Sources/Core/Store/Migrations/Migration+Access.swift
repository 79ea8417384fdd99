import TocsinDatabase
import TocsinFormats
import TocsinModel
import TocsinSupport

extension Migration {
  /// `tied_by` is 0 for a tie whose caretaker is not known.
  static let access = Migration(
    21, "scopes, second factors, who tied a device and who sends an alert",
    """
    ALTER TABLE api_keys ADD COLUMN scope TEXT;
    ALTER TABLE api_keys ADD COLUMN expires_at BIGINT;
    ALTER TABLE api_keys ADD COLUMN last_used_at BIGINT;
    ALTER TABLE api_keys ADD COLUMN maker_id TEXT;
    ALTER TABLE api_keys ADD COLUMN maker_name TEXT;

    ALTER TABLE people ADD COLUMN scope TEXT;
    ALTER TABLE people ADD COLUMN has_second_factor BIGINT NOT NULL DEFAULT 0;
    ALTER TABLE people ADD COLUMN has_common_password BIGINT NOT NULL DEFAULT 0;
    ALTER TABLE sessions ADD COLUMN has_shown_second_factor BIGINT NOT NULL DEFAULT 0;

    ALTER TABLE devices ADD COLUMN tied_by BIGINT;
    ALTER TABLE devices ADD COLUMN unconfirmed_for BIGINT;
    ALTER TABLE devices ADD COLUMN last_person_id BIGINT;
    CREATE INDEX unconfirmed_devices ON devices (unconfirmed_for) WHERE unconfirmed_for IS NOT NULL;

    ALTER TABLE alerts ADD COLUMN sender TEXT;
    ALTER TABLE alerts ADD COLUMN held_because TEXT;
    ALTER TABLE alerts ADD COLUMN is_confined BIGINT NOT NULL DEFAULT 0;
    ALTER TABLE alerts ADD COLUMN collapse_id TEXT;
    CREATE INDEX scheduled_alerts ON alerts (sender, starts_at) WHERE starts_at > created_at;
    CREATE INDEX collapsing_alerts ON alerts (collapse_id, priority, expires_at) WHERE collapse_id IS NOT NULL
    """
  ) { sql in
    try copyCollapseIDs(in: sql)
    try copyActorsFromAuditLog(in: sql)
  }

  private static func copyCollapseIDs(in sql: Transaction) throws {
    let live = try sql.all(
      """
      SELECT a.id, r.content FROM alerts a JOIN revisions r ON r.alert_id = a.id AND r.number = a.revision
      WHERE a.expires_at > \(sql.now) AND {find}(r.content, 'collapse_id') > 0
      """
    ) { row -> (alert: Int64, content: Bytes) in
      try (row["id"], row["content"])
    }
    for (alert, content) in live {
      guard let collapseID = (try? JSON(parsing: content))?["apns"]?["collapse_id"]?.string else { continue }
      try sql.run("UPDATE alerts SET collapse_id = \(collapseID) WHERE id = \(alert)")
    }
  }

  private struct Deed {
    let actor: String
    let actorName: String
    let subject: String
  }

  /// Finds who made each key and who wrote each scheduled alert. The latter's rights are then checked at once.
  private static func copyActorsFromAuditLog(in sql: Transaction) throws {
    guard let key: Bytes = try sql.value("SELECT value FROM settings WHERE name = 'id_key'") else { return }
    let ids = try PublicIDs(key: key)
    let scheduled = Set(try sql.values("SELECT id FROM alerts WHERE starts_at > \(sql.now)", as: Alert.ID.self))
    var makers: [APIKey.ID: Deed] = [:]
    var senders: [Alert.ID: Deed] = [:]
    try sql.each(
      """
      SELECT actor, actor_name, subject FROM audit
      WHERE action IN ('key.create', 'alert.send', 'alert.hold', 'alert.update') AND subject IS NOT NULL ORDER BY id
      """
    ) { row in
      let deed = try Deed(actor: row["actor"], actorName: row["actor_name"], subject: row["subject"])
      if let key = ids.parse(deed.subject, as: APIKey.self) { makers[key] = deed }
      if let alert = ids.parse(deed.subject, as: Alert.self), scheduled.contains(alert) { senders[alert] = deed }
    }
    for (key, deed) in makers {
      try sql.run("UPDATE api_keys SET maker_id = \(deed.actor), maker_name = \(deed.actorName) WHERE id = \(key)")
    }
    for (alert, deed) in senders {
      try sql.run("UPDATE alerts SET sender = \(deed.actor) WHERE id = \(alert)")
      try sql.run("INSERT INTO timers VALUES ('sender', \(alert), 0)")
    }
  }
}
