import TocsinDatabase
import TocsinFormats
import TocsinModel
import TocsinSupport

extension Migration {
  /// `half_at` and `most_at` are the times at which providers had accepted half and 95% of a revision's pushes.
  static let authors = Migration(
    31, "who wrote, approved and stopped each revision, and how fast it went out",
    """
    ALTER TABLE revisions ADD COLUMN author TEXT;
    ALTER TABLE revisions ADD COLUMN writer_id BIGINT;
    ALTER TABLE revisions ADD COLUMN approver TEXT;
    ALTER TABLE revisions ADD COLUMN approved_at BIGINT;
    ALTER TABLE revisions ADD COLUMN stopper TEXT;
    ALTER TABLE revisions ADD COLUMN stopped_at BIGINT;
    ALTER TABLE revisions ADD COLUMN half_at BIGINT;
    ALTER TABLE revisions ADD COLUMN most_at BIGINT
    """, conversion: copyAuthorsFromAuditLog)

  private struct RevisionDeed {
    let alert: Alert.ID
    let revision: Int
    let change: SQL
  }

  /// A program's correction stays under the author that it gave the alert.
  @Sendable private static func copyAuthorsFromAuditLog(in sql: Transaction) throws {
    guard let key: Bytes = try sql.value("SELECT value FROM settings WHERE name = 'id_key'") else { return }
    let ids = try PublicIDs(key: key)
    var deeds: [RevisionDeed] = []
    try sql.each(
      """
      SELECT at, actor_name, action, subject, detail FROM audit WHERE subject IS NOT NULL
      AND (action IN ('alert.approve', 'alert.cancel')
        OR action IN ('alert.update', 'alert.all_clear') AND actor LIKE 'person:%') ORDER BY id
      """
    ) { row in
      let detail = try? JSON(parsing: row["detail"] as Bytes)
      guard let alert = ids.parse(try row["subject"] as String, as: Alert.self), let revision = detail?["revision"]?.int
      else {
        return
      }
      let name: String = try row["actor_name"]
      let time: Instant = try row["at"]
      let change: SQL =
        switch try row["action"] as String {
        case "alert.approve": "approver = \(name), approved_at = \(time)"
        case "alert.cancel": "stopper = \(name), stopped_at = \(time)"
        default: "author = \(name)"
        }
      deeds.append(RevisionDeed(alert: alert, revision: revision, change: change))
    }
    for deed in deeds {
      try sql.run("UPDATE revisions SET \(deed.change) WHERE alert_id = \(deed.alert) AND number = \(deed.revision)")
    }
  }
}
