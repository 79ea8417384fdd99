import Alerts
import TocsinDatabase
import TocsinFormats
import TocsinSupport

/// One person's choice about another: to tell them of a check-in, or to hear nothing from them.
package enum Relation: String, CaseIterable, Sendable, SQLBindable {
  case contacts, blocks
}

extension Books {
  private static let relationLimits: [Relation: Int64] = [.contacts: 20, .blocks: 1000]

  /// By email address or username.
  package func person(named field: Field) throws -> Person {
    let name = try field.string(limit: 320).trimmed.lowercased()
    guard let found = try people(where: "email = \(name) OR username = \(name)").first else {
      throw field.refusal("is nobody who can be reached here.", code: "unknown_person")
    }
    return found
  }

  package func related(_ relation: Relation, of person: Int64) throws -> [JSON] {
    try people(
      where: "id IN (SELECT other_id FROM relations WHERE person_id = \(person) AND kind = \(relation)) ORDER BY name"
    )
    .map { ["id": ids.text(.person, $0.id), "name": $0.name] }
  }

  package func relate(_ person: Int64, to other: Int64, as relation: Relation) throws {
    let limit = Self.relationLimits[relation] ?? 0
    guard
      try db.number("SELECT COUNT(*) FROM relations WHERE person_id = \(person) AND kind = \(relation)") ?? 0 < limit
    else {
      throw Problem.conflict("You have \(limit) \(relation), which is the limit.", code: "too_many")
    }
    try db.run("INSERT INTO relations VALUES (\(person), \(relation), \(other)) ON CONFLICT DO NOTHING")
  }

  package func unrelate(_ person: Int64, from other: Int64, as relation: Relation) throws {
    try db.run("DELETE FROM relations WHERE person_id = \(person) AND kind = \(relation) AND other_id = \(other)")
  }

  package func hasBlocked(_ person: Int64, _ other: Int64) throws -> Bool {
    try db.exists(
      "SELECT 1 FROM relations WHERE person_id = \(person) AND kind = \(Relation.blocks) AND other_id = \(other)")
  }

  package func reachableContacts(of person: Int64) throws -> [Int64] {
    try db.numbers("SELECT other_id FROM relations WHERE person_id = \(person) AND kind = \(Relation.contacts)")
      .filter { try !hasBlocked($0, person) }
  }
}
