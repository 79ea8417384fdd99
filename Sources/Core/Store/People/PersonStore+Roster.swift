import TocsinDatabase
import TocsinGeo
import TocsinModel
import TocsinSupport
import TocsinTelephony

/// What rosters and verified numbers add to people.
extension PersonStore {
  /// The topics and the position reach the person's devices too.
  package func setRosterEntry(_ entry: RosterEntry, topics: Set<String>, of id: Person.ID) throws {
    try sql.run(
      """
      UPDATE people SET roster_standing = \(entry.standing), roster_email = \(entry.email),
        roster_number = \(entry.number), lat = \(entry.position?.lat), lon = \(entry.position?.lon) WHERE id = \(id)
      """)
    try transaction.topics.set(topics, of: id)
    for device in try transaction.devices.all(of: id) {
      try transaction.ownership.followPerson(device.id)
    }
  }

  /// Adds a person with no sign-in, in one statement.
  package func add(named name: String, language: String?) throws -> Person.ID {
    try sql.insert(
      "INSERT INTO people (name, language, created_at) VALUES (\(name), \(language), \(now))", as: Person.self)
  }

  /// The person whom a roster lists under an address and who cannot sign in yet. Nil if several share the address, since
  /// it then does not say which of them someone is.
  package func findAwaitingSignIn(rosterEmail email: String) throws -> Person? {
    let listed = try select("roster_email = \(email) LIMIT 2 {for update}")
    guard listed.count == 1, let person = listed.first else { return nil }
    return try transaction.identities.canSignIn(person) ? nil : person
  }

  /// Those whose texts and calls go to a number, in order of id.
  package func all(withNumber number: PhoneNumber) throws -> [Person] {
    try select("verified_number = \(number) OR roster_number = \(number) ORDER BY id")
  }

  package func setVerifiedNumber(_ number: PhoneNumber, of id: Person.ID) throws {
    try sql.run("UPDATE people SET verified_number = \(number) WHERE id = \(id)")
  }

  /// Makes someone who has no sign-in a part of an account, with their ids, their devices and what they were told.
  package func merge(_ former: Person.ID, into person: Person.ID) throws {
    try transaction.acknowledgements.move(from: former, to: person)
    for table: SQL in ["identities", "devices", "outgoing", "merged_people"] {
      try sql.run("UPDATE \(table) SET person_id = \(person) WHERE person_id = \(former) AND person_id IS NOT NULL")
    }
    for table: SQL in ["person_alerts", "alert_people"] {
      try sql.run(
        """
        UPDATE \(table) SET person_id = \(person) WHERE person_id = \(former)
        AND alert_id NOT IN (SELECT alert_id FROM \(table) WHERE person_id = \(person))
        """)
    }
    try transaction.notify(PeopleMerging(former: former, person: person))
    try sql.run("DELETE FROM people WHERE id = \(former)")
    try sql.run("INSERT INTO merged_people VALUES (\(former), \(person))")
    try transaction.audit.record(
      "person.merge", subject: ids.text(person), detail: ["former": former], by: .system)
  }

  /// The ids, and those of the people whom some of them were merged into. A scheduled alert or a program may still name
  /// someone by a former id.
  func withSuccessors(_ people: [Person.ID]) throws -> [Person.ID] {
    try people + sql.values("SELECT person_id FROM merged_people WHERE former_id \(in: people)", as: Person.ID.self)
  }
}
