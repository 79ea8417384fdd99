import TocsinFormats
import TocsinSupport

/// Reads GeoJSON features as the rows of a table whose columns are their properties.
package enum FeatureTable {
  package static let headingLimit = 300
  /// GDAL gives every placemark of KML these properties, which only say how to draw it.
  private static let drawingProperties: Set = [
    "tessellate", "extrude", "visibility", "altitudeMode", "drawOrder", "icon",
  ]

  /// The features of a FeatureCollection or a list, or a single Feature.
  package static func features(in document: JSON) throws(Problem) -> [JSON] {
    if let features = document["features"]?.array ?? document.array { return features }
    guard document["geometry"] != nil else { throw .invalid("The JSON holds no GeoJSON features.") }
    return [document]
  }

  /// In the order in which they first appear.
  package static func headings(of features: some Sequence<JSON>) -> [String] {
    var headings: [String] = []
    var seen = drawingProperties
    for feature in features {
      for property in feature["properties"]?.members ?? [] where seen.insert(property.name).inserted {
        guard headings.count < headingLimit else { return headings }
        headings.append(property.name)
      }
    }
    return headings
  }

  /// The heading `id` also finds the feature's own id.
  package static func cell(_ heading: String, of feature: JSON) -> String {
    let ownID = heading == "id" ? feature["id"] : nil
    guard let value = feature["properties"]?[heading] ?? ownID, value != .null else { return "" }
    if let list = value.array { return list.compactMap(\.string).joined(separator: ",") }
    // A shapefile often keeps a whole number as a fraction.
    if let whole = value.int ?? value.double.flatMap(Int.init(exactly:)) { return String(whole) }
    return value.string ?? value.description
  }

  /// Only one feature is parsed at a time, since the table may have a million rows.
  static func csv(ofLines text: Bytes) throws -> Bytes {
    let lines = text.split(separator: UInt8(ascii: "\n"))
    let properties = headings(of: lines.lazy.compactMap { try? JSON(salvaging: Bytes($0)) })
    let hasOwnPosition = properties.contains { ["lat", "latitude", "latitud"].contains($0.lowercased()) }
    var rows = Bytes()
    var hasPoints = false
    for line in lines {
      let feature = try JSON(salvaging: Bytes(line))
      let point = hasOwnPosition ? [] : position(of: feature)
      hasPoints = hasPoints || !point.isEmpty
      rows += CSVWriter.row(properties.map { cell($0, of: feature) } + point)
    }
    return CSVWriter.row(properties + (hasPoints ? ["lon", "lat"] : [])) + rows
  }

  private static func position(of feature: JSON) -> [String] {
    guard let geometry = feature["geometry"], let coordinates = geometry["coordinates"]?.array else { return [] }
    let point = geometry["type"]?.string == "MultiPoint" ? coordinates.first?.array ?? [] : coordinates
    return point.prefix(2).compactMap(\.double).map(\.description)
  }
}
