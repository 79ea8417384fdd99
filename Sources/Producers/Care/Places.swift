import Alerts
import TocsinDatabase
import TocsinFormats
import TocsinGeo
import TocsinSupport

struct Bookmark: Sendable {
  var id: Int64 = 0
  var name: String
  var address: String?
  var position: Coordinate
  var isHome = false
}

/// A person's safe zones and bookmarks, each list in order of name.
extension Books {
  private static let placeLimit = 100

  func safeZones(of person: Int64) throws -> [SafeZone] {
    try db.all("SELECT id, name, shape, hours FROM safe_zones WHERE person_id = \(person) ORDER BY id") { row in
      SafeZone(
        id: row.int64(0), name: row.text(1), area: try row.area(2),
        hours: try row.optional(3, row.json).map { try Hours(Field($0)) })
    }.sorted { $0.name.lowercased() < $1.name.lowercased() }
  }

  /// A zone that has moved starts as unknown again.
  func save(_ zone: SafeZone, of person: Int64, hasMoved: Bool) throws -> JSON {
    var zone = zone
    let (shape, hours) = (zone.area.stored, zone.hours?.json.description)
    if zone.id == 0 {
      try checkRoom(in: "safe_zones", of: person)
      zone.id = try db.insert(
        "INSERT INTO safe_zones (person_id, name, shape, hours) VALUES (\(person), \(zone.name), \(shape), \(hours))")
    } else {
      try db.run("UPDATE safe_zones SET name = \(zone.name), shape = \(shape), hours = \(hours) WHERE id = \(zone.id)")
    }
    if hasMoved { try forget(zone: zone.id, of: person) }
    return view(of: zone)
  }

  func removeZone(_ id: Int64, of person: Int64) throws {
    guard try db.run("DELETE FROM safe_zones WHERE id = \(id) AND person_id = \(person)") == 1 else {
      throw Problem.notFound("zone")
    }
    try forget(zone: id, of: person)
  }

  private func forget(zone: Int64, of person: Int64) throws {
    guard var patient = try patient(person) else { return }
    patient.watch.isInside[zone] = nil
    try save(patient)
    if patient.lastGood == nil { try awaitFix(from: patient) }
  }

  func view(of zone: SafeZone) -> JSON {
    [
      "id": ids.text(.zone, zone.id), "name": zone.name,
      "area": zone.area.polygons.isEmpty ? zone.area.summary : zone.area.geoJSON, "hours": zone.hours,
    ]
  }

  func bookmarks(of person: Int64) throws -> [Bookmark] {
    try db.all("SELECT id, name, address, lat, lon, is_home FROM bookmarks WHERE person_id = \(person) ORDER BY id") {
      Bookmark(
        id: $0.int64(0), name: $0.text(1), address: $0.optional(2, $0.text),
        position: try $0.coordinate(3), isHome: $0.bool(5))
    }.sorted { $0.name.lowercased() < $1.name.lowercased() }
  }

  /// No other node changes the person's bookmarks until this transaction ends.
  func lockBookmarks(of person: Int64) throws {
    try db.lock("bookmarks \(person)")
  }

  /// A new home takes the place of the old one.
  func save(_ bookmark: Bookmark, of person: Int64) throws -> JSON {
    var bookmark = bookmark
    if bookmark.isHome { try db.run("UPDATE bookmarks SET is_home = 0 WHERE person_id = \(person)") }
    if bookmark.id == 0 {
      try checkRoom(in: "bookmarks", of: person)
      bookmark.id = try db.insert(
        "INSERT INTO bookmarks (person_id, name, lat, lon, is_home) VALUES (\(person), '', 0, 0, 0)")
    }
    try db.run(
      """
      UPDATE bookmarks SET name = \(bookmark.name), address = \(bookmark.address), lat = \(bookmark.position.lat),
        lon = \(bookmark.position.lon), is_home = \(bookmark.isHome) WHERE id = \(bookmark.id)
      """)
    return view(of: bookmark, from: nil)
  }

  func removeBookmark(_ id: Int64, of person: Int64) throws {
    guard try db.run("DELETE FROM bookmarks WHERE id = \(id) AND person_id = \(person)") == 1 else {
      throw Problem.notFound("bookmark")
    }
  }

  func view(of bookmark: Bookmark, from here: Coordinate?) -> JSON {
    let there = bookmark.position
    return [
      "id": ids.text(.bookmark, bookmark.id), "name": bookmark.name, "address": bookmark.address, "lat": there.lat,
      "lon": there.lon,
      "home": bookmark.isHome, "distance": here?.distance(to: there).rounded(),
      "bearing": here?.bearing(to: there).rounded(.down),
      "directions_url": there.walkingDirections,
    ]
  }

  private func checkRoom(in table: SQL, of person: Int64) throws {
    guard try db.number("SELECT COUNT(*) FROM \(table) WHERE person_id = \(person)") ?? 0 >= Self.placeLimit else {
      return
    }
    throw Problem.conflict("A person may have \(Self.placeLimit) of these. Delete one.", code: "too_many_places")
  }
}
