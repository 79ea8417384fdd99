import TocsinDatabase
import TocsinGeo
import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var hazards: HazardStore { HazardStore(transaction: self) }
}

struct HazardStore: TransactionScoped {
  /// Reports of one person that can wait for a publisher.
  private static let reportLimit = 20
  private static let reportsInSlice = 100

  let transaction: AppTransaction

  func add(_ text: String, at place: Coordinate, photo: Bytes?, by person: Person.ID) throws -> Hazard.ID {
    guard try sql.count("SELECT COUNT(*) FROM hazards WHERE person_id = \(person)") < Self.reportLimit else {
      throw Problem.conflict("You have \(Self.reportLimit) reports that wait, which is the limit.", code: "too_many")
    }
    return try sql.insert(
      """
      INSERT INTO hazards (person_id, text, lat, lon, at, photo)
      VALUES (\(person), \(text), \(place.lat), \(place.lon), \(now), \(photo))
      """, as: Hazard.self)
  }

  /// Newest first.
  func list(before: Hazard.ID, limit: Int) throws -> [Hazard] {
    try select("h.id < \(before) ORDER BY h.id DESC LIMIT \(limit)")
  }

  func all(of person: Person.ID) throws -> [Hazard] {
    try select("h.person_id = \(person)")
  }

  func photo(of id: Hazard.ID) throws -> Bytes? {
    try sql.value("SELECT photo FROM hazards WHERE id = \(id) AND photo IS NOT NULL")
  }

  func remove(_ id: Hazard.ID) throws {
    guard try sql.run("DELETE FROM hazards WHERE id = \(id)") == 1 else { throw Problem.notFound("hazard") }
  }

  /// Removes a slice of the reports from before `cutoff`, and returns whether there may be more.
  func prune(before cutoff: Instant) throws -> Bool {
    let old: SQL = "SELECT id FROM hazards WHERE at < \(cutoff) LIMIT \(Self.reportsInSlice)"
    return try sql.run("DELETE FROM hazards WHERE id IN (\(old))") > 0
  }

  private func select(_ condition: SQL) throws -> [Hazard] {
    // The join with `people` saves a query for each report.
    try sql.all(
      """
      SELECT h.id, p.name, h.text, h.lat, h.lon, h.at, CASE WHEN h.photo IS NULL THEN 0 ELSE 1 END AS has_photo
      FROM hazards h JOIN people p ON p.id = h.person_id WHERE \(condition)
      """
    ) { row in
      try Hazard(
        id: row["id"], name: row["name"], text: row["text"], location: row.coordinateIfValid(), time: row["at"],
        photo: row["has_photo"])
    }
  }
}
