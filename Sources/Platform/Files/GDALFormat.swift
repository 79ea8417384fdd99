import TocsinFormats
import TocsinSupport

/// The formats that are read through GDAL. The names are shown to users.
enum GDALFormat: String {
  case shapefile = "a zipped shapefile"
  case kml = "KML"
  case kmz = "KMZ"
  case geoPackage = "a GeoPackage"
  case esriJSON = "Esri JSON"
  case workbook = "an .xlsx workbook"

  /// Bytes at the start of a file that tell whether it is one of these.
  static let openingLength = 1 << 16
  private static let zipSignature: Bytes = [0x50, 0x4B, 0x03, 0x04]
  private static let shapeSignature: Bytes = [0x00, 0x00, 0x27, 0x0A]

  /// Whether a file that starts so has to be read whole, and given to `init`.
  static func mayStart(_ opening: Bytes) -> Bool {
    opening.starts(with: zipSignature) || opening.starts(with: shapeSignature) || unzipped(opening) != nil
  }

  /// Nil for a file that is read without GDAL.
  init?(of file: Bytes) throws(Problem) {
    if file.starts(with: Self.shapeSignature) {
      throw .invalid("This is a lone .shp file. Zip it together with its .dbf, .shx and .prj.", code: "not_text")
    }
    guard file.starts(with: Self.zipSignature) else {
      guard let format = Self.unzipped(file) else { return nil }
      self = format
      return
    }
    let names = ZipDirectory.names(in: file).map { $0.lowercased() }
    let byEnding: [(String, GDALFormat)] = [("xl/workbook.xml", .workbook), (".shp", .shapefile), (".kml", .kmz)]
    guard let found = byEnding.first(where: { ending, _ in names.contains { $0.hasSuffix(ending) } }) else {
      throw .invalid(
        "This zip archive is no shapefile, KMZ or .xlsx workbook, or it is cut off. Unpack it, or save it as .xlsx or CSV.",
        code: "not_text")
    }
    self = found.1
  }

  private static func unzipped(_ file: Bytes) -> GDALFormat? {
    if file.starts(with: "SQLite format 3\0".utf8) { return .geoPackage }
    guard let opening = try? TextDecoder.decode(Bytes(file.prefix(openingLength))) else { return nil }
    func has(_ text: String) -> Bool { opening.contains(text.utf8) }
    switch opening.first(where: { !$0.isBlank }).map(Unicode.Scalar.init) {
    case "<": return has("<kml") || has(":kml ") ? .kml : nil
    case "{":
      let isEsri = has("\"esriGeometry") || (has("\"features\"") && has("\"attributes\""))
      return isEsri && !has("\"Feature") ? .esriJSON : nil
    default: return nil
    }
  }

  /// GDAL's name for the one driver that may read it.
  var driver: String {
    switch self {
    case .shapefile: "ESRI Shapefile"
    case .kml, .kmz: "LIBKML"
    case .geoPackage: "GPKG"
    case .esriJSON: "ESRIJSON"
    case .workbook: "XLSX"
    }
  }

  var fileExtension: String {
    switch self {
    case .shapefile: "zip"
    case .kml: "kml"
    case .kmz: "kmz"
    case .geoPackage: "gpkg"
    case .esriJSON: "json"
    case .workbook: "xlsx"
    }
  }

  /// Whether it is text, whose encoding is Tocsin's to tell.
  var isText: Bool { self == .kml || self == .esriJSON }
}
