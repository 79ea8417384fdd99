import TocsinDatabase
import TocsinGeo
import TocsinModel
import TocsinSupport

extension AppTransaction {
  package var zones: ZoneStore { ZoneStore(transaction: self) }
}

/// Named areas, such as counties.
package struct ZoneStore: TransactionScoped {
  package struct Listing: Sendable {
    package let name: String
    package let title: String?
  }

  /// Vertices of all zones of one audience together.
  private static let vertexLimit = 5_000_000
  private static let mostDrawn = 100
  /// Bytes, which hold a few thousand vertices.
  private static let largestDrawnShape = 65536

  package let transaction: AppTransaction

  /// Alerts that are out keep the shape that the zone had.
  /// - Returns: Whether the zone is new.
  package func put(_ name: ZoneName, title: String?, area: Area) throws -> Bool {
    let isNew = try sql.run("DELETE FROM zones WHERE name = \(name.description)") == 0
    try sql.run("INSERT INTO zones VALUES (\(name.description), \(title), \(area.stored))")
    return isNew
  }

  package func remove(_ name: ZoneName) throws {
    guard try sql.run("DELETE FROM zones WHERE name = \(name.description)") == 1 else { throw Problem.notFound("zone") }
  }

  package func area(of name: ZoneName) throws -> Area? {
    try sql.first("SELECT shape FROM zones WHERE name = \(name.description)") { try $0.area("shape") }
  }

  package func areas(ofZonesStartingWith prefix: ZoneName) throws -> [Area] {
    let start = prefix.description
    let matches: SQL = "SUBSTR(name, 1, CAST(\(start.unicodeScalars.count) AS INTEGER)) = \(start)"
    return try sql.all("SELECT shape FROM zones WHERE \(matches) ORDER BY name") { try $0.area("shape") }
  }

  /// In order of name. `search` is a part of the name or the title.
  package func list(matching search: String, offset: Int, limit: Int) throws -> [Listing] {
    var part: SQL = "ORDER BY name LIMIT \(limit) OFFSET \(offset)"
    if !search.isEmpty {
      let matches = try sql.search(for: search, from: "", limit: offset + limit) { name in
        "SELECT name AS position, name || ' ' || COALESCE(title, '') AS words FROM zones WHERE name > \(name) ORDER BY name"
      }
      guard matches.count > offset else { return [] }
      part = "WHERE name IN \(list: Array(matches.dropFirst(offset))) ORDER BY name"
    }
    return try sql.all("SELECT name, title FROM zones \(part)") { row in
      try Listing(name: row["name"], title: row["title"])
    }
  }

  /// A zone with no title stands under its name.
  package func titles(of names: [ZoneName]) throws -> [String] {
    try names.map { name in
      let title: String? = try sql.value(
        "SELECT title FROM zones WHERE name = \(name.description) AND title IS NOT NULL")
      return title ?? name.description
    }
  }

  /// The zones that are few and small enough to draw on every map. A scheme of many zones is a whole country's.
  package func ownZones() throws -> [(listing: Listing, area: Area)] {
    let names: [String] = try sql.values("SELECT name FROM zones WHERE LENGTH(shape) <= \(Self.largestDrawnShape)")
    let all: [String] = try sql.values("SELECT name FROM zones")
    let schemeSizes = Dictionary(grouping: all, by: { ZoneName($0)?.scheme }).mapValues(\.count)
    let wanted = names.filter { schemeSizes[ZoneName($0)?.scheme, default: 0] <= Self.mostDrawn }.sorted().prefix(
      Self.mostDrawn)
    guard !wanted.isEmpty else { return [] }
    return try sql.all("SELECT name, title, shape FROM zones WHERE name IN \(list: wanted) ORDER BY name") { row in
      try (Listing(name: row["name"], title: row["title"]), row.area("shape"))
    }
  }

  func checkLoaded(_ names: [ZoneName]) throws {
    for name in names where try !sql.exists("SELECT 1 FROM zones WHERE name = \(name.description)") {
      throw Self.notLoaded(name)
    }
  }

  private static func notLoaded(_ name: ZoneName) -> Problem {
    .invalid("`zones` names \(name.description.quoted), which is not loaded.", code: "unknown_zone")
  }

  /// The audience with the shape of its zones, all of which must be known.
  package func resolve(_ audience: Audience) throws -> Audience {
    guard let names = audience.zones, audience.zoneShape == nil else { return audience }
    var seen = Set<ZoneName>()
    var areas: [Area] = []
    var vertices = 0
    for name in names where seen.insert(name).inserted {
      guard let area = try area(of: name) else { throw Self.notLoaded(name) }
      vertices += area.vertices
      guard vertices <= Self.vertexLimit else {
        throw Problem.invalid("`zones` have more than \(Self.vertexLimit.grouped) vertices together. Name fewer.")
      }
      areas.append(area)
    }
    var resolved = audience
    resolved.zoneShape = Shape(Area(uniting: areas))
    return resolved
  }
}
