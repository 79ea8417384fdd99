import TocsinDatabase
import TocsinModel
import TocsinStore

extension AppTransaction {
  var mailed: MailedStore { MailedStore(transaction: self) }
}

/// Who was written to about which revision. It owns `mailed`, which the core's migration 8 makes, and whose rows go with
/// their alert or their person.
struct MailedStore: TransactionScoped {
  let transaction: AppTransaction

  /// - Returns: False if the person was written to about that revision before.
  func record(_ revision: Revision, to person: Person.ID) throws -> Bool {
    try sql.run("INSERT INTO mailed VALUES (\(revision.alert), \(revision.id), \(person)) ON CONFLICT DO NOTHING") == 1
  }

  /// A person comes once for each revision.
  func people(of alert: Alert.ID) throws -> [Person.ID] {
    try sql.values("SELECT person_id FROM mailed WHERE alert_id = \(alert)")
  }

  /// Those of `people` who were written to about the revision `since`, or a later one.
  func people(of alert: Alert.ID, since: Revision.ID, among people: Set<Person.ID>) throws -> [Person.ID] {
    try sql.values(
      "SELECT person_id FROM mailed WHERE person_id \(in: people) AND alert_id = \(alert) AND revision_id >= \(since)")
  }
}
