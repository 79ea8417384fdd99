import TocsinFormats
import TocsinSupport

/// Reads features as the rows of a table whose columns are their properties.
extension PlaceFile {
  /// The ends of the names of WGS 84, and of the systems that differ from it by less than a few metres.
  private static let usableSystems = ["CRS84", "4326", "4258", "4269", "4171"]

  mutating func read(geoJSON document: JSON) throws {
    let features = try Self.features(in: document)
    if let system = document["crs"]?["properties"]?["name"]?.string,
      !Self.usableSystems.contains(where: system.hasSuffix)
    {
      throw Problem.invalid("The file's `crs` is \(system.quoted). Save it in WGS 84 (EPSG:4326).", code: "wrong_crs")
    }
    let headings = Self.headings(of: features)
    let columns = Columns(headings: headings, named: named)
    try use(columns, headings: headings, ignoring: Columns.positionMeanings)
    let usedColumns = Set(columns.numbers.values)
    for (line, feature) in zip(1..., features) {
      let cells = headings.indices.map { usedColumns.contains($0) ? Self.cell(headings[$0], of: feature) : "" }
      try add(line: line, details: columns.details(in: cells)) { feature["geometry"] ?? .null }
    }
  }

  private static func features(in document: JSON) throws -> [JSON] {
    if let features = document["features"]?.array ?? document.array { return features }
    guard document["geometry"] != nil else { throw Problem.invalid("The JSON holds no GeoJSON features.") }
    return [document]
  }

  private static func headings(of features: [JSON]) -> [String] {
    var headings = ["id"]
    for feature in features {
      for property in feature["properties"]?.members ?? [] {
        guard headings.count < Columns.headingLimit else { return headings }
        if !headings.contains(property.name) { headings.append(property.name) }
      }
    }
    return headings
  }

  private static func cell(_ heading: String, of feature: JSON) -> String {
    let ownID = heading == "id" ? feature["id"] : nil
    guard let value = feature["properties"]?[heading] ?? ownID, value != .null else { return "" }
    if let list = value.array { return list.compactMap(\.string).joined(separator: ",") }
    return value.string ?? value.description
  }
}
