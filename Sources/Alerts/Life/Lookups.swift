import TocsinDatabase
import TocsinFormats
import TocsinSupport

extension Migration {
  package static let console = Migration(
    7, "templates and second approvals",
    """
    CREATE TABLE alert_templates (id {serial}, name TEXT NOT NULL UNIQUE, alert TEXT NOT NULL);
    ALTER TABLE alerts ADD COLUMN written_by TEXT
    """)
}

/// Saved alerts, and the searches of staff.
extension Books {
  private static let templateLimit = 200

  package func templates() throws -> [JSON] {
    try db.all("SELECT id, name, alert FROM alert_templates ORDER BY name") {
      ["id": ids.text(.template, $0.int64(0)), "name": $0.text(1), "alert": try $0.json(2)]
    }
  }

  /// It replaces one of the same name.
  package func saveTemplate(named name: String, alert: JSON) throws -> JSON {
    try db.run("DELETE FROM alert_templates WHERE name = \(name)")
    guard try db.number("SELECT COUNT(*) FROM alert_templates") ?? 0 < Self.templateLimit else {
      throw Problem.conflict("There may be \(Self.templateLimit) templates. Delete one.", code: "too_many_templates")
    }
    let id = try db.insert("INSERT INTO alert_templates (name, alert) VALUES (\(name), \(alert.description))")
    return ["id": ids.text(.template, id), "name": name, "alert": alert]
  }

  package func removeTemplate(_ id: Int64) throws {
    guard try db.run("DELETE FROM alert_templates WHERE id = \(id)") == 1 else { throw Problem.notFound("template") }
  }

  /// Why pushes failed or wait, the most common first.
  package func reasons(of revision: Int64) throws -> [JSON] {
    var counts: [String: Int] = [:]
    try db.each("SELECT devices, outcomes FROM batches WHERE revision_id = \(revision)") { row in
      let (count, stored) = (row.bytes(0).count { $0 < 0x80 }, row.bytes(1))
      guard stored.count > count else { return }
      let sheet = Sheet(count: count, stored: stored)
      for case let reason? in (0..<count).map(sheet.reason) { counts[reason, default: 0] += 1 }
    }
    return counts.sorted { ($1.value, $0.key) < ($0.value, $1.key) }.map { ["reason": $0.key, "devices": $0.value] }
  }

  /// Newest first. `search` is a device's id, a whole token or a topic.
  package func devices(matching search: String, before: Int64, limit: Int) throws -> [Device] {
    let hasToken: SQL = "d.token = \((try? Token.apns(Field(search.json))) ?? search.bytes)"
    let inTopic: SQL =
      "d.id IN (SELECT device_id FROM device_topics WHERE topic = \(search) AND device_id < \(before) ORDER BY device_id DESC LIMIT \(limit))"
    let match: SQL =
      search.isEmpty
      ? "1 = 1"
      : try ids.row(.device, search).map { "d.id = \($0)" }
        ?? (db.exists("SELECT 1 FROM devices d WHERE \(hasToken)") ? hasToken : inTopic)
    return try db.all(
      "\(Device.selection) WHERE \(match) AND d.id < \(before) ORDER BY d.id DESC LIMIT \(limit)", Device.init)
  }

  /// What became of the alerts to one device, without those that would tell where it was or whom it concerns.
  package func outcomes(of device: Device, before: Int64, limit: Int) throws -> (items: [JSON], next: Int64?) {
    let (alerts, next) = try history(of: device, before: before, limit: limit)
    let items = try alerts.filter { try !$0.isPersonal && !isLocated($0.id) }.map { alert in
      let entry = try latestRevision(of: alert.id, targeting: device.id).flatMap {
        try entries(of: $0, in: device.id...device.id).first
      }
      var item = notice(of: alert, in: nil)
      (item["outcome"], item["reason"]) = ((entry?.outcome.name).json, (entry?.reason).json)
      return item
    }
    return (items, next)
  }
}
