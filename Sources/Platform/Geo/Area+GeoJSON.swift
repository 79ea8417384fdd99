import TocsinFormats
import TocsinSupport

extension Area {
  /// Reads `{"lat", "lon", "radius"}`, or a GeoJSON geometry, Feature or FeatureCollection of polygons.
  package convenience init(_ field: Field) throws(Problem) {
    guard field["type"] != nil else {
      try field.only(["lat", "lon", "radius"])
      self.init(circles: [Circle(try Coordinate(field), radius: try field.required("radius").double(1...20_000_000))])
      return
    }
    var budget = Self.vertexLimit
    self.init(polygons: try Self.polygons(in: field, budget: &budget))
    guard !isEmpty else { throw field.refusal("encloses nothing. A polygon needs three points that are not in line.") }
  }

  private static func polygons(in field: Field, budget: inout Int) throws(Problem) -> [Polygon] {
    func parts(_ name: String) throws(Problem) -> [Field] {
      try field.required(name).list(limit: vertexLimit, mayBeEmpty: true)
    }
    var found: [Polygon] = []
    switch try field.required("type").string(limit: 100) {
    case "Polygon": found = try polygon(field.required("coordinates"), budget: &budget)
    case "MultiPolygon": for part in try parts("coordinates") { found += try polygon(part, budget: &budget) }
    case "Feature": if let geometry = field["geometry"] { found = try polygons(in: geometry, budget: &budget) }
    case "FeatureCollection": for part in try parts("features") { found += try polygons(in: part, budget: &budget) }
    case "GeometryCollection": for part in try parts("geometries") { found += try polygons(in: part, budget: &budget) }
    case let other:
      throw field.refusal("is a \(other.quoted), which has no area. Give polygons, or a circle as lat, lon and radius.")
    }
    return found
  }

  private static func polygon(_ field: Field, budget: inout Int) throws(Problem) -> [Polygon] {
    var rings: [[Coordinate]] = []
    for ring in try field.list(limit: 10_000, mayBeEmpty: true) {
      guard let positions = ring.json.array else { throw ring.refusal("must be a list of positions.") }
      budget -= positions.count
      guard budget >= 0 else {
        throw .tooLarge("An area may have at most \(vertexLimit.grouped) vertices. Simplify it.")
      }
      var points: [Coordinate] = []
      for position in positions {
        guard let pair = position.array, pair.count >= 2, let lon = pair[0].double, let lat = pair[1].double,
          abs(lat) <= 90, abs(lon) <= 360
        else {
          throw Field(position, at: "\(ring.path)[\(points.count)]")
            .refusal("must be [longitude, latitude] in degrees of WGS 84, with the latitude from -90 to 90.")
        }
        points.append(Coordinate(lat: lat, lon: lon))
      }
      rings.append(points)
    }
    return Polygon.pieces(Array(rings.prefix(1)), holes: Array(rings.dropFirst()))
  }

  /// A FeatureCollection, in which a circle is a Point with a `radius`.
  package var geoJSON: JSON {
    func feature(_ type: String, _ coordinates: JSON, _ properties: JSON = [:]) -> JSON {
      ["type": "Feature", "properties": properties, "geometry": ["type": type, "coordinates": coordinates] as JSON]
    }
    let features =
      circles.map { feature("Point", [$0.centre.lon, $0.centre.lat].json, ["radius": $0.radius]) }
      + polygons.map { feature("Polygon", $0.rings.map { $0.points.map { [$0.lon, $0.lat] } }.json) }
    return ["type": "FeatureCollection", "features": features]
  }

  /// A single circle as it is given, and anything else as its size and `[west, south, east, north]`.
  package var summary: JSON {
    if polygons.isEmpty, circles.count == 1, let circle = circles.first {
      return ["lat": circle.centre.lat, "lon": circle.centre.lon, "radius": circle.radius]
    }
    let box = Box(around: boxes())
    return ["bbox": [box.west, box.south, box.east, box.north], "vertices": vertices]
  }
}
