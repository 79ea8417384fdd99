/// The steps that the tests of places share.
extension Site {
  /// Adds a place, and returns its id.
  @discardableResult
  func place(_ name: String, _ kind: String, at point: Coordinate, _ fields: String = "") async throws -> String {
    try await ok("POST /v1/places", "{name: '\(name)', kind: \(kind), \(point.fields), \(fields)}").id
  }

  /// Adds a rectangular exhibit, measured in metres from the campus, and returns its id.
  @discardableResult
  func enclosure(_ name: String, north: ClosedRange<Double>, east: ClosedRange<Double>) async throws -> String {
    let corners = [
      campus.moved(north: north.lowerBound, east: east.lowerBound),
      campus.moved(north: north.lowerBound, east: east.upperBound),
      campus.moved(north: north.upperBound, east: east.upperBound),
      campus.moved(north: north.upperBound, east: east.lowerBound),
    ]
    let ring = corners.map { [$0.lon, $0.lat] }
    let outline = "{type: Polygon, coordinates: [\(ring)]}"
    return try await ok("POST /v1/places", "{name: \(name), kind: exhibit, outline: \(outline)}").id
  }

  /// The names in a public list of places. `query` follows `/v1/places`.
  func placeNames(_ query: String = "") async throws -> [String] {
    try await ok("GET /v1/places\(query)", as: nil).items.map { $0.at("name").text }
  }
}
