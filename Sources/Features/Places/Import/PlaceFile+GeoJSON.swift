import TocsinFiles
import TocsinFormats
import TocsinSupport

/// Reads features as the rows of a table whose columns are their properties.
extension PlaceFile {
  /// The ends of the names of WGS 84, and of the systems that differ from it by less than a few metres.
  private static let usableSystems = ["CRS84", "4326", "4258", "4269", "4171"]

  mutating func read(geoJSON document: JSON) throws {
    let features = try FeatureTable.features(in: document)
    if let system = document["crs"]?["properties"]?["name"]?.string,
      !Self.usableSystems.contains(where: system.hasSuffix)
    {
      throw Problem.invalid("The file's `crs` is \(system.quoted). Save it in WGS 84 (EPSG:4326).", code: "wrong_crs")
    }
    let properties = FeatureTable.headings(of: features)
    let hasIDs = features.contains { $0["id"] != nil } && !properties.contains("id")
    let headings = hasIDs ? ["id"] + properties : properties
    let columns = Columns(headings: headings, named: named)
    try use(columns, headings: headings, ignoring: Columns.positionMeanings)
    let usedColumns = Set(columns.numbers.values)
    for (line, feature) in zip(1..., features) {
      let cells = headings.indices.map { usedColumns.contains($0) ? FeatureTable.cell(headings[$0], of: feature) : "" }
      try add(line: line, details: columns.details(in: cells)) { feature["geometry"] ?? .null }
    }
  }
}
