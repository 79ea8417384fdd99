import TocsinDatabase
import TocsinModel
import TocsinSupport

extension AppTransaction {
  package var topics: TopicStore { TopicStore(transaction: self) }
}

package struct TopicSummary: Sendable {
  package let name: String
  /// Whether only an admin can put a device in it.
  package let isRestricted: Bool
  package let devices: Int
}

/// Which device and which person is in which topic. A device also has its person's topics, as inherited rows.
package struct TopicStore: TransactionScoped {
  package let transaction: AppTransaction

  /// In order of name.
  package func names(of device: Device.ID) throws -> [String] {
    try names(of: device...device)[device] ?? []
  }

  /// For each device that has any, in order of name.
  package func names(of devices: ClosedRange<Device.ID>) throws -> [Device.ID: [String]] {
    var topics: [Device.ID: [String]] = [:]
    try sql.each(
      "SELECT device_id, topic FROM device_topics WHERE device_id BETWEEN \(devices.lowerBound) AND \(devices.upperBound)"
    ) { row in
      topics[try row["device_id"], default: []].append(try row["topic"])
    }
    return topics.mapValues { $0.sorted() }
  }

  package func isInRestrictedTopic(_ device: Device.ID) throws -> Bool {
    try sql.exists(
      "SELECT 1 FROM device_topics WHERE device_id = \(device) AND topic IN (SELECT name FROM restricted_topics)")
  }

  /// The largest first. With a scope, these are its own topics, or else those that the devices of its apps are in.
  package func list(in scope: AccessScope?, offset: Int, limit: Int) throws -> [TopicSummary] {
    var members: SQL = "device_topics"
    var empty: SQL = "SELECT name, 0, 1 FROM restricted_topics"
    var isWanted: SQL = "1 = 1"
    empty += " UNION ALL SELECT DISTINCT topic, 0, 0 FROM person_topics"
    if let apps = scope?.apps {
      members += " JOIN devices d ON d.id = device_id AND d.channel_id \(in: installation.pushChannels(of: apps))"
      isWanted = "SUM(devices) > 0"
    }
    if let own = scope?.topics {
      members += " WHERE topic IN \(list: own)"
      empty += " UNION ALL SELECT column1, 0, 0 FROM (VALUES \(rows: own)) AS own"
      isWanted = "name IN \(list: own)"
    }
    return try sql.all(
      """
      SELECT name, SUM(devices) AS devices, MAX(restricted) AS restricted FROM (
        SELECT topic AS name, COUNT(*) AS devices, 0 AS restricted FROM \(members) GROUP BY topic UNION ALL \(empty)) parts
      GROUP BY name HAVING \(isWanted) ORDER BY 2 DESC, name LIMIT \(limit) OFFSET \(offset)
      """
    ) { row in
      try TopicSummary(name: row["name"], isRestricted: row["restricted"], devices: row["devices"])
    }
  }

  /// The devices that are in the topic already stay.
  package func setRestricted(_ isRestricted: Bool, topic: String) throws -> TopicSummary {
    if isRestricted {
      try sql.run("INSERT INTO restricted_topics VALUES (\(topic)) ON CONFLICT DO NOTHING")
    } else {
      try sql.run("DELETE FROM restricted_topics WHERE name = \(topic)")
    }
    let devices = try sql.count("SELECT COUNT(*) FROM device_topics WHERE topic = \(topic)")
    return TopicSummary(name: topic, isRestricted: isRestricted, devices: devices)
  }

  /// Only an admin puts a device in a restricted topic, and the device's own list of topics does not take it out.
  func set(_ topics: [String], of device: Device.ID, asAdmin: Bool) throws {
    let sparesRestricted: SQL = asAdmin ? "" : "AND topic NOT IN (SELECT name FROM restricted_topics)"
    try sql.run("DELETE FROM device_topics WHERE device_id = \(device) AND is_inherited = 0 \(sparesRestricted)")
    if !asAdmin, !topics.isEmpty {
      let refused: String? = try sql.value(
        """
        SELECT name FROM restricted_topics WHERE name IN \(list: topics)
        AND NOT EXISTS (SELECT 1 FROM device_topics WHERE device_id = \(device) AND topic = name)
        """)
      if let refused {
        throw Problem.forbidden(
          "`topics` names \(refused.quoted), which only an admin can put a device in.", code: "topic_restricted")
      }
    }
    try add(topics, to: device)
    try inherit(by: device)
  }

  func add(_ topics: [String], to device: Device.ID) throws {
    for topic in topics {
      try sql.run("INSERT INTO device_topics (topic, device_id) VALUES (\(topic), \(device)) ON CONFLICT DO NOTHING")
    }
  }

  // MARK: People

  /// In order of name.
  package func names(of person: Person.ID) throws -> [String] {
    try sql.values("SELECT topic FROM person_topics WHERE person_id = \(person)").sorted()
  }

  func set(_ topics: Set<String>, of person: Person.ID) throws {
    try sql.run("DELETE FROM person_topics WHERE person_id = \(person)")
    for topic in topics {
      try sql.run("INSERT INTO person_topics VALUES (\(topic), \(person))")
    }
  }

  /// Gives a device the topics of the person whose it is now, in place of those that it has inherited before.
  func inherit(by device: Device.ID) throws {
    try sql.run("DELETE FROM device_topics WHERE device_id = \(device) AND is_inherited = 1")
    try sql.run(
      """
      INSERT INTO device_topics SELECT t.topic, d.id, 1 FROM devices d JOIN person_topics t ON t.person_id = d.person_id
      WHERE d.id = \(device) ON CONFLICT DO NOTHING
      """)
  }

  /// The topics that a device or a person has, or that are restricted.
  package func names(limit: Int) throws -> [String] {
    try sql.values(
      """
      SELECT name FROM restricted_topics UNION SELECT DISTINCT topic FROM person_topics
      UNION SELECT DISTINCT topic FROM device_topics LIMIT \(limit)
      """)
  }
}
