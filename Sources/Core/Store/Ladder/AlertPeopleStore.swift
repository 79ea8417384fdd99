import TocsinDatabase
import TocsinModel
import TocsinSupport

extension AppTransaction {
  package var alertPeople: AlertPeopleStore { AlertPeopleStore(transaction: self) }
}

/// The people whom an alert is for, each with the last revision that has listed them. Dependants are left out, since a
/// publisher is not to learn of them.
package struct AlertPeopleStore: TransactionScoped {
  package let transaction: AppTransaction

  func add(_ people: [Person.ID], to revision: Revision) throws {
    guard !people.isEmpty else { return }
    try add(where: "id \(in: people)", to: revision)
  }

  func addOwners(of devices: [Device.ID], to revision: Revision) throws {
    // Most alerts to one device end with this cheap question.
    if devices.count == 1, try !sql.exists("SELECT 1 FROM devices WHERE id = \(devices[0]) AND person_id IS NOT NULL") {
      return
    }
    try add(where: "id IN (SELECT person_id FROM devices WHERE id \(in: devices))", to: revision)
  }

  func addNamed(by revision: Revision, withOwnersOf devices: [Device.ID]) throws {
    for audience in revision.audiences {
      try add(transaction.peopleFinder.named(in: audience), to: revision)
    }
    try addOwners(of: devices, to: revision)
  }

  private func add(where condition: SQL, to revision: Revision) throws {
    try sql.run(
      """
      INSERT INTO alert_people SELECT \(revision.alert), id, \(revision.id) FROM people WHERE \(condition) AND is_dependant = 0
      ON CONFLICT (alert_id, person_id) DO UPDATE SET revision_id = {greatest}(alert_people.revision_id, excluded.revision_id)
      """)
  }

  /// Those whom any of its revisions was for.
  package func all(of alert: Alert.ID) throws -> [Person.ID] {
    try sql.values(query(of: alert, since: .lowest))
  }

  func includes(_ person: Person.ID, in alert: Alert.ID) throws -> Bool {
    try sql.exists("SELECT 1 FROM alert_people WHERE alert_id = \(alert) AND person_id = \(person)")
  }

  /// Selects the column `person_id` of those whom the revision `since` or a later one is for.
  func query(of alert: Alert.ID, since: Revision.ID) -> SQL {
    "SELECT person_id FROM alert_people WHERE alert_id = \(alert) AND revision_id >= \(since)"
  }

  /// In order of id. A personal alert is for those who may still see it.
  func page(of alert: Alert, since: Revision.ID, after: Person.ID, limit: Int) throws -> Slice<Person.ID, Person.ID> {
    let all: SQL =
      alert.isPersonal
      ? "SELECT person_id FROM person_alerts WHERE alert_id = \(alert.id)" : query(of: alert.id, since: since)
    let people: [Person.ID] = try sql.values("\(all) AND person_id > \(after) ORDER BY person_id LIMIT \(limit + 1)")
    return Slice(items: Array(people.prefix(limit)), next: people.count > limit ? people[limit - 1] : nil)
  }
}
