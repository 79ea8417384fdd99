import TocsinDatabase
import TocsinFormats
import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var rosters: RosterStore { RosterStore(transaction: self) }
}

/// One person's place in one roster.
struct Membership: Sendable {
  let source: String
  let externalID: String
  let person: Person.ID
  let listing: Listing
}

/// As a person's export shows it.
extension Membership: Encodable {
  func encode(to encoder: any Encoder) throws {
    try Merged(["source": source, "id": externalID], listing.json).encode(to: encoder)
  }
}

/// Who is on which roster, and what it says of them.
struct RosterStore: TransactionScoped {
  struct Summary: Encodable, Sendable {
    let source: String
    let people: Int
    let importedAt: Instant
  }

  let transaction: AppTransaction

  /// Those that list anyone, in order of name.
  func all() throws -> [Summary] {
    try sql.all(
      """
      SELECT r.source, imported_at, COUNT(*) AS people FROM rosters r JOIN roster_members m ON m.source = r.source
      GROUP BY r.source, imported_at ORDER BY r.source
      """
    ) { row in
      try Summary(source: row["source"], people: row["people"], importedAt: row["imported_at"])
    }
  }

  func noteImport(of source: String) throws {
    try sql.run(
      "INSERT INTO rosters VALUES (\(source), \(now)) ON CONFLICT (source) DO UPDATE SET imported_at = excluded.imported_at"
    )
  }

  func count(of source: String) throws -> Int {
    try sql.count("SELECT COUNT(*) FROM roster_members WHERE source = \(source)")
  }

  // MARK: Members

  func find(_ externalID: String, in source: String) throws -> Membership? {
    try select("source = \(source) AND external_id = \(externalID)").first
  }

  /// In order of source.
  func memberships(of person: Person.ID) throws -> [Membership] {
    try select("person_id = \(person)").sorted { ($0.source, $0.externalID) < ($1.source, $1.externalID) }
  }

  func select(_ condition: SQL) throws -> [Membership] {
    try sql.all("SELECT source, external_id, person_id, entry FROM roster_members m WHERE \(condition)") { row in
      try Membership(
        source: row["source"], externalID: row["external_id"], person: row["person_id"], listing: row["entry"])
    }
  }

  func put(_ member: Membership) throws {
    try sql.run(
      """
      INSERT INTO roster_members VALUES (\(member.source), \(member.externalID), \(member.person), \(member.listing))
      ON CONFLICT (source, external_id) DO UPDATE SET entry = excluded.entry
      """)
    try forgetLeaving(of: member.person)
  }

  func remove(_ member: Membership) throws {
    try sql.run("DELETE FROM roster_members WHERE source = \(member.source) AND external_id = \(member.externalID)")
  }

  func moveMemberships(from former: Person.ID, to person: Person.ID) throws {
    try sql.run("UPDATE roster_members SET person_id = \(person) WHERE person_id = \(former)")
    try forgetLeaving(of: person)
  }

  // MARK: Those who have left

  func noteLeaving(of person: Person.ID) throws {
    try sql.run("INSERT INTO roster_leavers VALUES (\(person), \(now)) ON CONFLICT DO NOTHING")
  }

  func forgetLeaving(of person: Person.ID) throws {
    try sql.run("DELETE FROM roster_leavers WHERE person_id = \(person)")
  }

  func leavers(before time: Instant, limit: Int) throws -> [Person.ID] {
    try sql.values("SELECT person_id FROM roster_leavers WHERE left_at < \(time) LIMIT \(limit)")
  }

  func hasAny() throws -> Bool {
    try sql.exists("SELECT 1 FROM rosters")
  }
}
