import TocsinDatabase
import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var searches: SearchStore { SearchStore(transaction: self) }
}

/// A link by which police and neighbours see where a patient is now.
struct Search: Sendable, PubliclyIdentified {
  typealias ID = RowID<Search>
  static let publicIDKind = PublicIDKind(25, noun: "search")

  let id: ID
  let patient: Person.ID
  /// The end of the link. It is kept, so that its maker can share it again.
  let secret: String
  let maker: Person.ID
  let createdAt: Instant
  let expiresAt: Instant

  var path: String { "/search/\(secret)" }
}

/// The searches that have not ended. Each method passes over those that have expired.
struct SearchStore: TransactionScoped {
  private static let limit = 20
  private static let secretBytes = 16

  let transaction: AppTransaction

  func all(of patient: Person.ID) throws -> [Search] {
    try select("patient_id = \(patient)")
  }

  func find(secret: String) throws -> Search? {
    try select("secret = \(secret)").first
  }

  func add(of patient: Person.ID, by maker: Person.ID, until end: Instant) throws -> Search {
    guard try all(of: patient).count < Self.limit else {
      throw Problem.conflict("A person may have \(Self.limit) search links. End one.", code: "too_many_searches")
    }
    let secret = Bytes.random(Self.secretBytes).hex
    let id = try sql.insert(
      """
      INSERT INTO care_searches (patient_id, secret, made_by, created_at, expires_at)
      VALUES (\(patient), \(secret), \(maker), \(now), \(end))
      """, as: Search.self)
    return Search(id: id, patient: patient, secret: secret, maker: maker, createdAt: now, expiresAt: end)
  }

  func remove(_ id: Search.ID, of patient: Person.ID) throws {
    guard try sql.run("DELETE FROM care_searches WHERE id = \(id) AND patient_id = \(patient)") == 1 else {
      throw Problem.notFound("search")
    }
  }

  /// - Returns: How many there were.
  @discardableResult func removeAll(of patient: Person.ID, madeBy maker: Person.ID? = nil) throws -> Int {
    let isTheirs: SQL = maker.map { "AND made_by = \($0)" } ?? ""
    return try sql.run("DELETE FROM care_searches WHERE patient_id = \(patient) AND expires_at > \(now) \(isTheirs)")
  }

  func prune() throws {
    try sql.run("DELETE FROM care_searches WHERE expires_at <= \(now)")
  }

  private func select(_ condition: SQL) throws -> [Search] {
    try sql.all(
      """
      SELECT id, patient_id, secret, made_by, created_at, expires_at FROM care_searches
      WHERE \(condition) AND expires_at > \(now) ORDER BY id
      """
    ) { row in
      try Search(
        id: row["id"], patient: row["patient_id"], secret: row["secret"], maker: row["made_by"],
        createdAt: row["created_at"], expiresAt: row["expires_at"])
    }
  }
}
