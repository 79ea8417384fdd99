import Alerts
import TocsinDatabase
import TocsinFormats
import TocsinGeo
import TocsinSupport

/// A point or an outline that people look for, checked.
struct Place: Sendable {
  /// Its fields of text, and the bytes that each may have.
  static let texts: KeyValuePairs = [
    "name": 300, "site": 200, "building": 200, "floor": 100, "category": 200, "phone": 200, "opening_hours": 1000,
    "address": 500, "description": 4000, "reference": 200,
  ]
  static let fields = texts.map(\.key) + ["kind", "groups", "lat", "lon", "outline"]
  private static let vertexLimit = 10_000

  let kind: String
  let position: Coordinate
  let outline: Area?
  /// The texts that were given, and `groups`.
  private(set) var details: JSON = [:]

  init(_ fields: Field) throws(Problem) {
    kind = try placeKind(fields.only(Self.fields).required("kind"))
    outline = try fields["outline"].read { field throws(Problem) in
      let area = try Area(field)
      guard area.circles.isEmpty, area.vertices <= Self.vertexLimit else {
        throw field.refusal("must be GeoJSON polygons with at most \(Self.vertexLimit.grouped) vertices.")
      }
      return area
    }
    position = try (fields["lat"] ?? fields["lon"] == nil ? outline.flatMap(Self.middle) : nil).orElse(
      try Coordinate(fields))
    for (name, limit) in Self.texts {
      details[name] = try fields[name]?.string(limit: limit, mayBeEmpty: true).trimmed.nonEmpty?.json
    }
    details["groups"] = try fields["groups"]?.list(limit: 50, mayBeEmpty: true).map { group throws(Problem) in
      try group.string(limit: 100).trimmed
    }.json
  }

  /// The mean of the corners, or the edge nearest to it where that lies outside.
  private static func middle(of outline: Area) -> Coordinate? {
    guard let corners = outline.polygons.first?.shell.points.dropLast(), case let count = Double(corners.count),
      count > 0
    else { return nil }
    let mean = Coordinate(
      lat: corners.reduce(0) { $0 + $1.lat } / count, lon: corners.reduce(0) { $0 + $1.lon } / count)
    return outline.contains(mean) ? mean : outline.nearestEdge(to: mean)
  }

  subscript(name: String) -> String? { details[name]?.string }

  /// Many published places have no name of their own.
  var name: String {
    let words = kind.replacing("_", with: " ")
    return self["name"]
      ?? [words.prefix(1).uppercased() + words.dropFirst(), self["building"] ?? self["address"]].compactMap { $0 }
      .joined(separator: ", ")
  }

  /// Metres from its position to its farthest corner.
  var reach: Double { outline?.polygons.flatMap(\.shell.points).map(position.distance).max() ?? 0 }
}

extension Books {
  private static let kindLimit: Int64 = 200

  /// Stores a new place, or replaces the one with `id`. The caller tells the catalogue.
  @discardableResult func save(_ place: Place, as id: Int64?) throws -> Int64 {
    let columns: SQL =
      "(kind, name, lat, lon, site, building, floor, category, served, reference, reach, folded, details, outline)"
    let groups = place.details["groups"]?.array?.compactMap(\.string).joined(separator: ",").nonEmpty
    let words = [place.name, place["building"], place["address"]].compactMap { $0 }.joined(separator: " ")
    let values: SQL = """
      (\(place.kind), \(place.name), \(place.position.lat), \(place.position.lon), \(place["site"]), \(place["building"]),
      \(place["floor"]), \(place["category"]), \(groups), \(place["reference"]), \(place.reach), \(words.folded),
      \(place.details.description), \(place.outline?.stored))
      """
    guard let id else { return try db.insert("INSERT INTO places \(columns) VALUES \(values)") }
    try db.run("UPDATE places SET \(columns) = \(values) WHERE id = \(id)")
    return id
  }

  /// A stored place with `changes` laid over it, in which null clears a field.
  func place(_ id: Int64, with changes: JSON) throws -> (place: Place, formerKind: String) {
    let stored = try db.first("SELECT details, kind, lat, lon, outline FROM places WHERE id = \(id) {for update}") {
      row in
      var fields = try JSON(parsing: row.text(0))
      (fields["kind"], fields["outline"]) = (
        row.text(1).json, try row.optional(4, row.area)?.geoJSON
      )
      // The point may be a gate that someone has set, which stays until the outline changes.
      if try Field(changes)["outline"].map({ try Area($0).stored == row.bytes(4) }) ?? true {
        (fields["lat"], fields["lon"]) = (row.double(2).json, row.double(3).json)
      }
      return (fields: fields, kind: row.text(1))
    }
    guard let stored else { throw Problem.notFound("place") }
    var fields = stored.fields
    for change in changes.members ?? [] { fields[change.name] = change.value }
    return (try Place(Field(fields)), stored.kind)
  }

  /// Makes every node read a kind again. The version is random, so one that was rolled back never comes again.
  @discardableResult func touch(kind: String) throws -> String {
    guard try db.number("SELECT COUNT(*) FROM place_kinds WHERE kind <> \(kind)") ?? 0 < Self.kindLimit else {
      throw Problem.conflict("There are \(Self.kindLimit) kinds of place, which is the limit.", code: "too_many")
    }
    let version = Bytes.random(8).hex
    try db.run(
      "INSERT INTO place_kinds VALUES (\(kind), \(version)) ON CONFLICT (kind) DO UPDATE SET version = excluded.version"
    )
    return version
  }

  /// After a change that may have left a kind without places.
  func settle(kind: String) throws {
    try touch(kind: kind)
    try db.run(
      "DELETE FROM place_kinds WHERE kind = \(kind) AND NOT EXISTS (SELECT 1 FROM places WHERE kind = \(kind))")
  }

  /// As anyone sees them. With `origin`, also how far and which way.
  func places(where condition: SQL, from origin: Coordinate? = nil) throws -> [(id: Int64, view: JSON)] {
    try db.all(
      """
      SELECT id, kind, name, lat, lon, details, outline, (SELECT COUNT(*) FROM guides WHERE place_id = places.id)
      FROM places WHERE \(condition)
      """
    ) { row in
      let position = try row.coordinate(3)
      let facts: JSON = [
        "id": ids.text(.place, row.int64(0)), "kind": row.text(1), "name": row.text(2), "lat": position.lat,
        "lon": position.lon,
        "distance": origin?.distance(to: position), "bearing": origin?.bearing(to: position),
        "directions_url": position.walkingDirections, "guide": row.bool(7),
        "outline": try row.optional(6, row.area)?.geoJSON,
      ]
      let details = try JSON(parsing: row.text(5)).members?.filter { $0.name != "name" }
      return (row.int64(0), .object((facts.compacted.members ?? []) + (details ?? [])))
    }
  }
}
