import TocsinFormats
import TocsinSupport

extension Area {
  /// A circle's radius in metres. The largest reaches the far side of the earth.
  private static let radii = 1.0...20_000_000.0

  /// Reads `{"lat", "lon", "radius"}`, or a GeoJSON geometry, Feature or FeatureCollection of polygons.
  package convenience init(_ field: Field) throws(Problem) {
    guard field["type"] != nil else {
      try field.only(["lat", "lon", "radius"])
      let centre = try Coordinate(field)
      let radius = try field.required("radius").double(Self.radii)
      self.init(circles: [Circle(centre, radius: radius)])
      return
    }
    var reader = GeoJSONReader()
    try reader.read(field)
    self.init(polygons: reader.polygons)
    guard !isEmpty else { throw field.refusal("encloses nothing. A polygon needs three points that are not in line.") }
  }

  /// A FeatureCollection, in which a circle is a Point with a `radius`.
  package var geoJSON: JSON {
    var features: [JSON] = []
    for circle in circles {
      features.append(Self.feature("Point", at: circle.centre.geoJSON, properties: ["radius": circle.radius]))
    }
    for polygon in polygons {
      let rings = polygon.rings.map { ring in JSON.array(ring.points.map(\.geoJSON)) }
      features.append(Self.feature("Polygon", at: .array(rings), properties: [:]))
    }
    return ["type": "FeatureCollection", "features": features]
  }

  private static func feature(_ type: String, at coordinates: JSON, properties: JSON) -> JSON {
    let geometry: JSON = ["type": type, "coordinates": coordinates]
    return ["type": "Feature", "properties": properties, "geometry": geometry]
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

extension Coordinate {
  /// GeoJSON puts the longitude first.
  fileprivate var geoJSON: JSON { .array([.double(lon), .double(lat)]) }
}

/// Gathers the polygons of a GeoJSON document, up to `Area.vertexLimit` vertices in all.
private struct GeoJSONReader {
  /// The most bytes in the name of a type.
  private static let typeNameLimit = 100
  /// The most rings in one polygon.
  private static let ringLimit = 10_000

  private(set) var polygons: [Polygon] = []
  private var vertexCount = 0

  mutating func read(_ field: Field) throws(Problem) {
    func parts(_ name: String) throws(Problem) -> [Field] {
      try field.required(name).list(limit: Area.vertexLimit, mayBeEmpty: true)
    }
    let type = try field.required("type").string(limit: Self.typeNameLimit)
    switch type {
    case "Polygon":
      try readPolygon(field.required("coordinates"))
    case "MultiPolygon":
      for part in try parts("coordinates") { try readPolygon(part) }
    case "Feature":
      if let geometry = field["geometry"] { try read(geometry) }
    case "FeatureCollection":
      for part in try parts("features") { try read(part) }
    case "GeometryCollection":
      for part in try parts("geometries") { try read(part) }
    default:
      throw field.refusal("is a \(type.quoted), which has no area. Give polygons, or a circle as lat, lon and radius.")
    }
  }

  /// The first ring is the outline, and the others are its holes.
  private mutating func readPolygon(_ field: Field) throws(Problem) {
    var rings: [[Coordinate]] = []
    for ring in try field.list(limit: Self.ringLimit, mayBeEmpty: true) {
      rings.append(try points(of: ring))
    }
    guard let outline = rings.first else { return }
    polygons += Polygon.pieces([outline], holes: Array(rings.dropFirst()))
  }

  private mutating func points(of ring: Field) throws(Problem) -> [Coordinate] {
    guard let positions = ring.json.array else { throw ring.refusal("must be a list of positions.") }
    vertexCount += positions.count
    guard vertexCount <= Area.vertexLimit else {
      throw .tooLarge("An area may have at most \(Area.vertexLimit.grouped) vertices. Simplify it.")
    }
    var points: [Coordinate] = []
    for (index, position) in positions.enumerated() {
      guard let point = Self.point(at: position) else {
        let field = Field(position, at: "\(ring.path)[\(index)]")
        throw field.refusal("must be [longitude, latitude] in degrees of WGS 84, with the latitude from -90 to 90.")
      }
      points.append(point)
    }
    return points
  }

  private static func point(at position: JSON) -> Coordinate? {
    guard let numbers = position.array, numbers.count >= 2 else { return nil }
    guard let lon = numbers[0].double, let lat = numbers[1].double else { return nil }
    guard abs(lat) <= 90, abs(lon) <= 360 else { return nil }
    return Coordinate(lat: lat, lon: lon)
  }
}
