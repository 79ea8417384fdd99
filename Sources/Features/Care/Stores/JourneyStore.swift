import TocsinDatabase
import TocsinFormats
import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var journeys: JourneyStore { JourneyStore(transaction: self) }
}

struct JourneyStore: TransactionScoped {
  let transaction: AppTransaction

  func all(of person: Person.ID) throws -> [Journey] {
    try sql.all("SELECT id, name, zone_id, hours FROM care_journeys WHERE person_id = \(person) ORDER BY id") { row in
      try Journey(id: row["id"], name: row["name"], zone: row["zone_id"], hours: Hours(Field(row["hours"] as JSON)))
    }
  }

  func add(_ journey: Journey, for person: Person.ID) throws -> Journey.ID {
    let count = try sql.count("SELECT COUNT(*) FROM care_journeys WHERE person_id = \(person)")
    try PlaceLimit.checkRoom(beside: count, "journeys")
    return try sql.insert(
      """
      INSERT INTO care_journeys (person_id, name, zone_id, hours)
      VALUES (\(person), \(journey.name), \(journey.zone), \(json: journey.hours))
      """, as: Journey.self)
  }

  func remove(_ id: Journey.ID) throws {
    try sql.run("DELETE FROM care_journeys WHERE id = \(id)")
  }
}
