import TocsinDatabase
import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var relations: RelationStore { RelationStore(transaction: self) }
}

/// Each person's contacts and blocks.
struct RelationStore: TransactionScoped {
  let transaction: AppTransaction

  /// In order of name.
  func people(_ relation: Relation, of person: Person.ID) throws -> [NamedPerson] {
    // The join with `people` gives the names, and their order.
    try sql.all(
      """
      SELECT p.id, p.name FROM relations r JOIN people p ON p.id = r.other_id
      WHERE r.person_id = \(person) AND r.kind = \(relation) ORDER BY p.name
      """
    ) { row in
      try NamedPerson(id: row["id"], name: row["name"])
    }
  }

  /// The person's contacts, without those who have blocked them.
  func reachableContacts(of person: Person.ID) throws -> [Person.ID] {
    let contacts: [Person.ID] = try sql.values("SELECT other_id FROM relations WHERE \(matches(.contacts, of: person))")
    return try contacts.filter { try !isBlocked(person, by: $0) }
  }

  func isBlocked(_ other: Person.ID, by person: Person.ID) throws -> Bool {
    try sql.exists("SELECT 1 FROM relations WHERE \(matches(.blocks, of: person)) AND other_id = \(other)")
  }

  func add(_ other: Person.ID, to relation: Relation, of person: Person.ID) throws {
    guard try sql.count("SELECT COUNT(*) FROM relations WHERE \(matches(relation, of: person))") < relation.limit else {
      throw Problem.conflict("You have \(relation.limit) \(relation), which is the limit.", code: "too_many")
    }
    try sql.run("INSERT INTO relations VALUES (\(person), \(relation), \(other)) ON CONFLICT DO NOTHING")
  }

  func remove(_ other: Person.ID, from relation: Relation, of person: Person.ID) throws {
    try sql.run("DELETE FROM relations WHERE \(matches(relation, of: person)) AND other_id = \(other)")
  }

  func removeAll(of person: Person.ID) throws {
    try sql.run("DELETE FROM relations WHERE person_id = \(person)")
  }

  private func matches(_ relation: Relation, of person: Person.ID) -> SQL {
    "person_id = \(person) AND kind = \(relation)"
  }
}
