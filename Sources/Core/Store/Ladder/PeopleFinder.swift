import TocsinDatabase
import TocsinGeo
import TocsinModel
import TocsinSupport

extension AppTransaction {
  var peopleFinder: PeopleFinder { PeopleFinder(transaction: self) }
}

/// Finds the people who belong to an audience by what is known of themselves: their id, their topics and their home.
/// The owners of the audience's devices belong to it as well, and are found through those.
struct PeopleFinder: TransactionScoped {
  let transaction: AppTransaction

  /// A condition on `people p` that leaves out those whom a roster has let go, unless they still have a device.
  var isPresent: SQL {
    "(p.roster_standing <> \(RosterEntry.Standing.removed) OR \(transaction.addressBook.hasDevice))"
  }

  /// Looks at `limit` people, and returns those who belong to any of the audiences.
  func page(of audiences: [Audience], after: Person.ID, limit: Int) throws -> Slice<Person.ID, Person.ID> {
    let last: Person.ID? = try sql.value(
      "SELECT id FROM people WHERE id > \(after) ORDER BY id LIMIT 1 OFFSET \(limit - 1)")
    let isInPage: SQL = "p.id > \(after) AND p.id <= \(last ?? .highest)"
    return Slice(items: try audiences.flatMap { try people(of: $0, where: isInPage) }, next: last)
  }

  /// All people of an audience that names some.
  func named(in audience: Audience) throws -> [Person.ID] {
    audience.people == nil ? [] : try people(of: audience, where: "1 = 1")
  }

  private func people(of audience: Audience, where limitation: SQL) throws -> [Person.ID] {
    // Only a device is in an app.
    guard audience.devices == nil, audience.apps == nil else { return [] }
    var condition = limitation
    if let named = audience.people {
      condition += " AND p.id \(in: try transaction.people.withSuccessors(named))"
    } else {
      condition += " AND \(isPresent)"
    }
    if let topics = audience.topics {
      condition += " AND EXISTS (SELECT 1 FROM person_topics WHERE person_id = p.id AND topic IN \(list: topics))"
    }
    guard audience.isLocated else { return try sql.values("SELECT id FROM people p WHERE \(condition)") }

    // Someone with a device is as located as that device is.
    let isUnlocated: SQL = audience.includesDoubtful ? "NOT \(transaction.addressBook.hasDevice)" : "1 = 0"
    let areas = try audience.shapes.map(transaction.shapes.area)
    var found: [Person.ID] = []
    try sql.each("SELECT id, lat, lon FROM people p WHERE \(condition) AND (lat IS NOT NULL OR \(isUnlocated))") {
      row in
      if let home = try row.coordinateIfValid(), !areas.allSatisfy({ $0.touches(home, within: 0) }) { return }
      found.append(try row["id"])
    }
    return found
  }
}
