import TocsinDatabase
import TocsinGeo
import TocsinStore
import TocsinSupport

extension PlaceStore {
  /// Metres. Places that lie further apart are in several buildings of one name, such as each town's "Town hall".
  private static let largestBuilding = 500.0

  /// In order of name.
  func buildings() throws -> [Building] {
    let drawn = try sql.all("SELECT name, site, lat, lon, reach, outline FROM places WHERE kind = 'building'") { row in
      try Building(
        name: row["name"], site: row["site"], centre: row.coordinate(), reach: row["reach"],
        outline: row.areaIfPresent("outline"))
    }
    let drawnByName = Dictionary(grouping: drawn, by: \.name.folded)
    let inferred = try buildingsOfPlaces().filter { building in
      let namesakes = drawnByName[building.name.folded] ?? []
      return !namesakes.contains { $0.distance(from: building.centre) < Self.largestBuilding }
    }
    return (drawn + inferred).map { ($0.name.folded, $0) }.sorted { $0.0 < $1.0 }.map(\.1)
  }

  private func buildingsOfPlaces() throws -> [Building] {
    let buildings = try sql.all(
      """
      SELECT building, site, MIN(lat) AS south, MAX(lat) AS north, MIN(lon) AS west, MAX(lon) AS east, MAX(reach) AS reach
      FROM places WHERE building IS NOT NULL AND kind <> 'building' GROUP BY building, site
      """
    ) { row in
      let southWest = try Coordinate(lat: row["south"], lon: row["west"])
      let northEast = try Coordinate(lat: row["north"], lon: row["east"])
      let centre = Coordinate(lat: (southWest.lat + northEast.lat) / 2, lon: (southWest.lon + northEast.lon) / 2)
      let reach: Double = try row["reach"]
      return try Building(
        name: row["building"], site: row["site"], centre: centre, reach: centre.distance(to: northEast) + reach,
        outline: nil)
    }
    return buildings.filter { $0.reach <= Self.largestBuilding }
  }
}
