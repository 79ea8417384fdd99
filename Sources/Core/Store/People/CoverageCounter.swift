import TocsinDatabase
import TocsinModel

extension AppTransaction {
  package var coverage: CoverageCounter { CoverageCounter(transaction: self) }
}

/// How many people of a group can be reached by each way, and by none.
package struct Coverage: Encodable, Sendable {
  var total = 0
  var push = 0
  var email = 0
  var sms = 0
  var voice = 0
  var unreachable = 0

  package static let nobody = Coverage()
}

/// Counts who could be told, before there is anything to tell. It leaves dependants out.
package struct CoverageCounter: TransactionScoped {
  package let transaction: AppTransaction

  package func ofEveryone() throws -> Coverage {
    let everyone: SQL = "SELECT '' AS name, id AS person_id FROM people p WHERE \(transaction.peopleFinder.isPresent)"
    return try count(groups: everyone)[""] ?? .nobody
  }

  /// - Parameter apps: Counts only those who are in a topic with a device of these apps.
  package func of(topics: [String], inApps apps: [String]?) throws -> [String: Coverage] {
    guard try sql.exists("SELECT 1 FROM people") else { return [:] }
    var members: SQL = """
      SELECT t.topic AS name, d.person_id FROM devices d CROSS JOIN device_topics t
      WHERE d.person_id IS NOT NULL AND t.device_id = d.id AND t.topic || '' IN \(list: topics)
      AND d.state = \(Device.State.active) AND d.channel_id \(in: installation.pushChannels(of: apps))
      """
    if apps == nil { members += " UNION SELECT topic, person_id FROM person_topics WHERE topic IN \(list: topics)" }
    return try count(groups: "SELECT DISTINCT name, person_id FROM (\(members)) members")
  }

  /// - Parameter groups: Selects the columns `name` and `person_id`, each pair once.
  private func count(groups: SQL) throws -> [String: Coverage] {
    let book = transaction.addressBook
    func flag(_ condition: SQL) -> SQL { "CASE WHEN \(condition) THEN 1 ELSE 0 END" }
    var counts: [String: Coverage] = [:]
    try sql.each(
      """
      SELECT g.name, \(flag(book.hasDevice)) AS push, \(flag(book.hasAddress(for: .email))) AS email,
        \(flag(book.hasAddress(for: .sms))) AS sms, \(flag(book.hasAddress(for: .voice))) AS voice, COUNT(*) AS people
      FROM (\(groups)) g JOIN people p ON p.id = g.person_id WHERE p.is_dependant = 0 GROUP BY 1, 2, 3, 4, 5
      """
    ) { row in
      let name: String = try row["name"]
      let people: Int = try row["people"]
      let ways: [String: WritableKeyPath<Coverage, Int>] = [
        "push": \.push, "email": \.email, "sms": \.sms, "voice": \.voice,
      ]
      let open = try ways.filter { try row[$0.key] as Bool }.values
      for way in open.isEmpty ? [\.total, \.unreachable] : [\.total] + open {
        counts[name, default: .nobody][keyPath: way] += people
      }
    }
    return counts
  }
}
