import TocsinFeeds
import TocsinFormats
import TocsinSupport
import TocsinTelephony

@testable import TocsinFiles
@testable import TocsinRoster

/// The files that people bring.
extension Parser {
  static let archiveSeeds = [
    "PK\u{3}\u{4}PK\u{1}\u{2}" + String(repeating: "\0", count: 24) + "\u{5}\0" + String(repeating: "\0", count: 16)
      + "a.shp",
    #"{"type": "Feature", "properties": {"a": 1.0, "b": [1]}, "geometry": {"type": "Point", "coordinates": [1, 2]}}"#
      + "\n",
    "<kml><Placemark/></kml>",
  ]

  /// The names of an archive take no more room than a few times the archive itself.
  static func checkArchive(_ bytes: Bytes) -> Bool {
    _ = try? GDALFormat(of: bytes)
    _ = try? FeatureTable.csv(ofLines: bytes)
    // A byte that is no UTF-8 becomes a character of three.
    return ZipDirectory.names(in: bytes).reduce(0) { $0 + $1.utf8.count } <= 3 * bytes.count
  }

  static let textSeeds = [
    "\u{FEFF}a: [1, {b: 'é'}]\nc: &x |\n  d\ne: *x\n", "{\"a\": \"b\n\\x\", 'c': NaN, \"d\": [1,],}", "a\0b\0c\0",
  ]

  /// Whatever is decoded is UTF-8.
  static func checkText(_ bytes: Bytes) -> Bool {
    _ = try? YAML.parse(bytes, typed: true)
    _ = try? JSON(salvaging: bytes)
    return [nil, "Shift_JIS", "UTF-16LE"].allSatisfy { name in
      var decoder = TextDecoder(charset: name.flatMap { try? Charset(Field($0.json)) })
      guard let decoded = try? decoder.decode(bytes, isLast: true) else { return true }
      return String(validating: decoded, as: UTF8.self) != nil
    }
  }

  static let rosterSeeds = [
    "id;Apellidos;Nombre;email;móvil;idioma;grupos;lat;lon\n1;A;B;\"A <a@example.org>\";600 000 001 / +1 202 555 0111;Español;a|b;1,5;2\n"
  ]

  /// A row that is taken has an id.
  static func checkRoster(_ bytes: Bytes) -> Bool {
    var reader = TableReader(columns: RosterColumns.headings, key: "id")
    let records = (try? reader.read(bytes, isLast: true)) ?? []
    return records.allSatisfy { record in
      let row = RosterRow(record, headings: reader.headings ?? [:], region: PhoneRegion(code: "ES"))
      return (try? row.listing.get()) == nil || row.externalID?.isEmpty == false
    }
  }

  static let zonesSeeds = [
    #"{A}Z{b}"# + "\n"
      + #"{"features": [{"properties": {"A": "MN", "b": 20, "name": "N"}, "geometry": {"type": "MultiPolygon", "coordinates": [[[[1, 1], [2, 2], [1, 3]]]]}}]}"#
  ]

  /// The first line is the pattern of the codes. What GDAL would convert is left to its confinement.
  static func checkZones(_ bytes: Bytes) -> Bool {
    let file = Bytes(bytes.drop { $0 != UInt8(ascii: "\n") })
    guard (try? GDALFormat(of: file)) == nil else { return true }
    let query: JSON = ["scheme": "UGC", "code": bytes.dropLast(file.count).text]
    _ = try? ZoneFile(file, query: Field(query, isTextual: true), limit: 1 << 20)
    return true
  }
}
