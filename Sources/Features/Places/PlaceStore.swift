import TocsinDatabase
import TocsinFormats
import TocsinGeo
import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var places: PlaceStore { PlaceStore(transaction: self) }
}

/// A place as anyone may read it.
struct StoredPlace: Sendable {
  let id: Place.ID
  let kind: String
  let name: String
  let position: Coordinate
  let outline: Area?
  let details: PlaceDetails
  let hasGuide: Bool
}

/// Where a place is, and nothing else of it.
struct PlaceShape: Sendable {
  let id: Place.ID
  let position: Coordinate
  let outline: Area?

  /// Metres from a point to the place, which are 0 inside its outline.
  func distance(from point: Coordinate) -> Double {
    if let outline, outline.contains(point) { return 0 }
    return point.distance(to: outline?.nearestEdge(to: point) ?? position)
  }
}

/// The table of places. Whoever changes it also tells `PlaceKindStore`, so that every node updates its index.
struct PlaceStore: TransactionScoped {
  struct Edited {
    let place: Place
    let formerKind: String
  }

  let transaction: AppTransaction

  // MARK: Reading

  func get(_ id: Place.ID) throws -> StoredPlace {
    guard let place = try select("id = \(id)").first else { throw Problem.notFound("place") }
    return place
  }

  /// Those that exist, in the order of `wanted`.
  func all(_ wanted: [Place.ID]) throws -> [StoredPlace] {
    var byID: [Place.ID: StoredPlace] = [:]
    for place in try select("id \(in: wanted)") {
      byID[place.id] = place
    }
    return wanted.compactMap { byID[$0] }
  }

  /// In order of id. Each of `words` is folded, and must be a part of the name, the building or the address.
  func list(of kind: String? = nil, matching words: [String] = [], after: Place.ID, limit: Int) throws -> [StoredPlace]
  {
    var condition: SQL = "id > \(after)"
    for word in words {
      condition += " AND {find}(folded, \(word)) > 0"
    }
    if let kind { condition += " AND kind = \(kind)" }
    return try select("\(condition) ORDER BY id LIMIT \(limit)")
  }

  func shapes(of places: [Place.ID]) throws -> [PlaceShape] {
    try sql.all("SELECT id, lat, lon, outline FROM places WHERE id \(in: places)") { row in
      try PlaceShape(id: row["id"], position: row.coordinate(), outline: row.areaIfPresent("outline"))
    }
  }

  /// In order of id.
  func indexEntries(of kind: String) throws -> [PlaceEntry] {
    try indexEntries(where: "kind = \(kind) ORDER BY id")
  }

  /// Those of `places` that exist and are of the kind.
  func indexEntries(of kind: String, among places: Set<Place.ID>) throws -> [PlaceEntry] {
    // The `|| ''` keeps the database from reading the whole kind to find a few ids.
    try indexEntries(where: "id \(in: places) AND kind || '' = \(kind) ORDER BY id")
  }

  private func indexEntries(where condition: SQL) throws -> [PlaceEntry] {
    try sql.all("SELECT \(PlaceEntry.columns) FROM places WHERE \(condition)", PlaceEntry.init)
  }

  private func select(_ condition: SQL) throws -> [StoredPlace] {
    try sql.all(
      """
      SELECT id, kind, name, lat, lon, details, outline,
        (SELECT COUNT(*) FROM guides WHERE place_id = places.id) AS has_guide
      FROM places WHERE \(condition)
      """
    ) { row in
      try StoredPlace(
        id: row["id"], kind: row["kind"], name: row["name"], position: row.coordinate(),
        outline: row.areaIfPresent("outline"), details: row.decoded("details"), hasGuide: row["has_guide"])
    }
  }

  // MARK: Changing

  /// Locks a stored place, and returns it with `changes` laid over it. A null clears a field.
  func lock(_ id: Place.ID, applying changes: JSON) throws -> Edited {
    let edited = try sql.first("SELECT details, kind, lat, lon, outline FROM places WHERE id = \(id) {for update}") {
      row in
      let kind: String = try row["kind"]
      var fields: JSON = try row["details"]
      fields["kind"] = kind.json
      fields["outline"] = try row.areaIfPresent("outline")?.geoJSON
      // The point may be a gate that someone has set, which stays until the outline changes.
      let oldOutline: Bytes? = try row["outline"]
      let newOutline = try Field(changes)["outline"].map { try Area($0).stored }
      if newOutline == nil || newOutline == oldOutline {
        fields["lat"] = .double(try row["lat"])
        fields["lon"] = .double(try row["lon"])
      }
      fields.overlay(changes)
      return Edited(place: try Place(Field(fields)), formerKind: kind)
    }
    guard let edited else { throw Problem.notFound("place") }
    return edited
  }

  @discardableResult func add(_ place: Place) throws -> Place.ID {
    try sql.insert("INSERT INTO places \(Self.writtenColumns) VALUES \(values(of: place))", as: Place.self)
  }

  func replace(_ id: Place.ID, with place: Place) throws {
    try sql.run("UPDATE places SET \(Self.writtenColumns) = \(values(of: place)) WHERE id = \(id)")
  }

  /// - Returns: The kind that the place had.
  func remove(_ id: Place.ID) throws -> String {
    guard let kind: String = try sql.value("DELETE FROM places WHERE id = \(id) RETURNING kind") else {
      throw Problem.notFound("place")
    }
    return kind
  }

  private static let writtenColumns: SQL =
    "(kind, name, lat, lon, site, building, floor, category, served, reference, reach, folded, details, outline)"

  private func values(of place: Place) throws -> SQL {
    let details = place.details
    let served = details.groups?.joined(separator: ",").nonEmpty
    let searchedWords = [place.name, details.building, details.address].compactMap { $0 }.joined(separator: " ")
    return try """
    (\(place.kind), \(place.name), \(place.position.lat), \(place.position.lon), \(details.site), \(details.building),
    \(details.floor), \(details.category), \(served), \(details.reference), \(place.reach), \(searchedWords.folded),
    \(json: details), \(place.outline?.stored))
    """
  }
}

extension JSON {
  /// Sets every member that `other` has.
  mutating func overlay(_ other: JSON) {
    for member in other.members ?? [] {
      self[member.name] = member.value
    }
  }
}
