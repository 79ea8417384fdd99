import TocsinDatabase
import TocsinFormats
import TocsinSupport

extension Books {
  /// Only an admin puts a device in a restricted topic, and the device's own list of topics does not take it out.
  func setTopics(_ topics: [String], of id: Int64, asAdmin: Bool) throws {
    let restricted: SQL = "topic IN (SELECT name FROM restricted_topics)"
    try db.run("DELETE FROM device_topics WHERE device_id = \(id) \(asAdmin ? "" : "AND NOT \(restricted)" as SQL)")
    let refused: SQL = """
      SELECT name FROM restricted_topics WHERE name IN \(list: topics)
      AND NOT EXISTS (SELECT 1 FROM device_topics WHERE device_id = \(id) AND topic = name)
      """
    if !asAdmin, !topics.isEmpty, let name = try db.first(refused, { $0.text(0) }) {
      throw Problem.forbidden(
        "`topics` names \(name.quoted), which only an admin can put a device in.", code: "topic_restricted")
    }
    try addTopics(topics, to: id)
  }

  func addTopics(_ topics: [String], to id: Int64) throws {
    for topic in topics { try db.run("INSERT INTO device_topics VALUES (\(topic), \(id)) ON CONFLICT DO NOTHING") }
  }

  /// Those who are in it already stay.
  package func setRestricted(_ isRestricted: Bool, topic: String) throws -> JSON {
    try db.run(
      isRestricted
        ? "INSERT INTO restricted_topics VALUES (\(topic)) ON CONFLICT DO NOTHING"
        : "DELETE FROM restricted_topics WHERE name = \(topic)")
    return [
      "name": topic, "restricted": isRestricted,
      "devices": try db.number("SELECT COUNT(*) FROM device_topics WHERE topic = \(topic)"),
    ]
  }

  /// The largest first.
  package func topicList(offset: Int64, limit: Int) throws -> [JSON] {
    try db.all(
      """
      SELECT name, SUM(devices), MAX(restricted) FROM (
        SELECT topic AS name, COUNT(*) AS devices, 0 AS restricted FROM device_topics GROUP BY topic
        UNION ALL SELECT name, 0, 1 FROM restricted_topics) parts
      GROUP BY name ORDER BY 2 DESC, name LIMIT \(limit) OFFSET \(offset)
      """
    ) { ["name": $0.text(0), "restricted": $0.bool(2), "devices": $0.int(1)] }
  }
}
