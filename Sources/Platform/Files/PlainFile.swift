import TocsinFormats
import TocsinSupport

/// A file that a user has brought, as UTF-8 in a format that Tocsin reads by itself.
package struct PlainFile: Sendable {
  /// What a file with geometries is turned into. A workbook always becomes CSV.
  package enum Form: Sendable {
    case geoJSON
    /// With the columns `lat` and `lon` for a point.
    case csv
  }

  /// Bytes that `needsConversion` looks at.
  package static let openingLength = GDALFormat.openingLength
  /// Names of layers that a message lists.
  private static let listedLayers = 20

  package private(set) var text = Bytes()
  package private(set) var reading = FileReading()

  /// Whether a file that starts so cannot be read piece by piece.
  package static func needsConversion(_ opening: Bytes) -> Bool { GDALFormat.mayStart(opening) }

  private init() {}

  /// For a file that needs no conversion.
  package init(text bytes: Bytes, charset: Charset? = nil) throws(Problem) {
    text = try decode(bytes, charset: charset)
  }

  /// It blocks while GDAL works.
  /// - Parameter limit: Bytes that a packed file may have once it is unpacked.
  package init(_ file: Bytes, as form: Form, options: FileOptions, limit: Int) throws {
    guard let format = try GDALFormat(of: file) else {
      guard options.layer == nil else {
        throw Problem.invalid("`layer` is given, and this file has no layers or sheets.")
      }
      try self.init(text: file, charset: options.charset)
      return
    }
    self.init()
    // GDAL reads KML only as UTF-8, whatever its first line says.
    let input = format.isText ? Self.withoutDeclaration(try decode(file, charset: options.charset)) : file
    let gdal = try GDAL(input, format: format, limits: ConfinedProgram.Limits(output: limit))
    let layers = try choose(among: gdal.layers(), of: format, wanted: options.layer)
    if format == .workbook {
      text = try gdal.cells(of: layers[0])
      return
    }
    if format == .shapefile { reading.encoding = options.charset?.name ?? layers[0].encoding ?? reading.encoding }
    noteAssumptions(about: layers, in: input, of: format)
    let lines = try decode(gdal.features(of: layers, charset: options.charset), charset: nil)
    text = form == .csv ? try FeatureTable.csv(ofLines: lines) : Self.collection(ofLines: lines)
  }

  private mutating func decode(_ bytes: Bytes, charset: Charset?) throws(Problem) -> Bytes {
    var decoder = TextDecoder(charset: charset)
    let text = try decoder.decode(bytes, isLast: true)
    reading.noteEncoding(of: decoder)
    return text
  }

  private static func withoutDeclaration(_ text: Bytes) -> Bytes {
    let start = text.drop(while: \.isBlank)
    guard start.starts(with: "<?xml".utf8), let end = start.firstRange(of: "?>".utf8) else { return Bytes(start) }
    return Bytes(start[end.upperBound...])
  }

  private static func collection(ofLines lines: Bytes) -> Bytes {
    let features = lines.split(separator: UInt8(ascii: "\n")).joined(separator: ",".utf8)
    return #"{"type": "FeatureCollection", "features": ["#.bytes + features + "]}".bytes
  }

  /// The folders of KML are one collection. Other layers are different things, which must not be mixed.
  private func choose(among all: [GDAL.Layer], of format: GDALFormat, wanted: String?) throws(Problem)
    -> [GDAL.Layer]
  {
    let filled = all.filter { $0.rows > 0 }
    guard !filled.isEmpty else { throw .invalid("This is \(format.rawValue) with nothing in it.", code: "empty_file") }
    if let wanted {
      guard let layer = filled.first(where: { $0.name.lowercased() == wanted.lowercased() }) else {
        throw .invalid(
          "`layer` is \(wanted.quoted), and the file has only \(Self.names(of: filled)).", code: "missing_layer")
      }
      return [layer]
    }
    // A GeoPackage keeps its styles in a table too.
    let mapped = filled.filter(\.hasGeometry)
    let layers = mapped.isEmpty ? filled : mapped
    guard layers.count > 1, format != .kml, format != .kmz else { return layers }
    // The first sheet may be a hidden or an old one.
    let noun = format == .workbook ? "sheets" : "layers"
    throw .invalid(
      "The file has the \(noun) \(Self.names(of: layers)). Choose one with `layer`.", code: "ambiguous_layer")
  }

  private static func names(of layers: some Collection<GDAL.Layer>) -> String {
    layers.prefix(listedLayers).map(\.name.quoted).joined(separator: ", ")
  }

  private mutating func noteAssumptions(about layers: [GDAL.Layer], in file: Bytes, of format: GDALFormat) {
    if layers.contains(where: { $0.hasGeometry && !$0.hasCoordinateSystem }) {
      let advice = format == .shapefile ? " A shapefile names it in its .prj file." : ""
      reading.notes.append("The file names no coordinate system, so it was read as degrees of WGS 84.\(advice)")
    }
    guard format == .esriJSON, let mark = file.firstRange(of: #""exceededTransferLimit""#.utf8) else { return }
    if file[mark.upperBound...].first(where: \.isLetter) == UInt8(ascii: "t") {
      reading.notes.append(
        "The server that wrote this file had more features than it gave. Fetch and import the rest too.")
    }
  }
}
