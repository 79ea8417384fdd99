import TocsinDatabase
import TocsinFormats
import TocsinGeo
import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var safeZones: SafeZoneStore { SafeZoneStore(transaction: self) }
}

struct SafeZoneStore: TransactionScoped {
  let transaction: AppTransaction

  /// In order of name.
  func all(of person: Person.ID) throws -> [SafeZone] {
    let zones = try sql.all("SELECT id, name, shape, hours FROM safe_zones WHERE person_id = \(person) ORDER BY id") {
      row in
      var zone = try SafeZone(id: row["id"], name: row["name"], area: row.area("shape"))
      if let hours: JSON = try row["hours"] { zone.hours = try Hours(Field(hours)) }
      return zone
    }
    return zones.sorted { $0.name.lowercased() < $1.name.lowercased() }
  }

  func add(_ zone: SafeZone, for person: Person.ID) throws -> SafeZone.ID {
    let count = try sql.count("SELECT COUNT(*) FROM safe_zones WHERE person_id = \(person)")
    try PlaceLimit.checkRoom(beside: count, "safe zones")
    return try sql.insert(
      """
      INSERT INTO safe_zones (person_id, name, shape, hours)
      VALUES (\(person), \(zone.name), \(zone.area.stored), \(json: zone.hours))
      """, as: SafeZone.self)
  }

  func update(_ zone: SafeZone) throws {
    try sql.run(
      """
      UPDATE safe_zones SET name = \(zone.name), shape = \(zone.area.stored), hours = \(json: zone.hours)
      WHERE id = \(zone.id)
      """)
  }

  func remove(_ id: SafeZone.ID, of person: Person.ID) throws {
    guard try sql.run("DELETE FROM safe_zones WHERE id = \(id) AND person_id = \(person)") == 1 else {
      throw Problem.notFound("zone")
    }
  }
}
