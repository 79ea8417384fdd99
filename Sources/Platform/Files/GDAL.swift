import FoundationEssentials
import TocsinFormats
import TocsinSupport

/// One file in the hands of GDAL's programs, which may use no driver but that of its format.
struct GDAL {
  /// A table of a file, such as a sheet, a folder of KML or one shapefile of several.
  struct Layer {
    let name: String
    /// What GDAL opens.
    let source: String
    var hasGeometry = true
    var rows = 0
    var hasCoordinateSystem = true
    /// That of a shapefile's texts, if it names one.
    var encoding: String?
  }

  private static let outputDrivers = ["GeoJSONSeq", "CSV"]
  /// Where an installation outside the system's folders has its data.
  private static let inheritedVariables = ["GDAL_DATA", "PROJ_DATA", "PROJ_LIB"]
  private static let settings = [
    "GDAL_DRIVER_PATH": "disable", "PROJ_NETWORK": "OFF", "OPENBLAS_NUM_THREADS": "1",
    // Every cell is read as it is written, and Tocsin finds the header.
    "OGR_XLSX_HEADERS": "DISABLE", "OGR_XLSX_FIELD_TYPES": "STRING",
    // One county can have more vertices than GDAL expects of a feature.
    "OGR_GEOJSON_MAX_OBJ_SIZE": "0",
  ]
  private static let shapefileLimit = 20
  /// Bytes of GDAL's complaint that are shown.
  private static let complaintLimit = 300

  private let format: GDALFormat
  private let folder: ScratchFolder
  private let limits: ConfinedProgram.Limits
  private let converter: String
  private let sources: [String]
  private var environment = Self.settings

  init(_ file: Bytes, format: GDALFormat, limits: ConfinedProgram.Limits) throws {
    guard let converter = ConfinedProgram.find("ogr2ogr") else {
      throw Problem.invalid(
        "This is \(format.rawValue), which Tocsin reads with GDAL's ogr2ogr, and that is not installed. Install the package gdal-bin.",
        code: "needs_gdal")
    }
    self.converter = converter
    self.format = format
    self.limits = limits
    folder = try ScratchFolder()
    let path = folder.path(of: "file.\(format.fileExtension)")
    try File(writing: path).write(file)
    sources = format == .shapefile ? try Self.shapefiles(in: file).map { "/vsizip/\(path)/\($0)" } : [path]

    for name in Self.inheritedVariables { environment[name] = ProcessInfo.processInfo.environment[name] }
    environment["CPL_TMPDIR"] = folder.path
    environment["GDAL_SKIP"] = try forbiddenDrivers().joined(separator: ",")
  }

  private static func shapefiles(in archive: Bytes) throws(Problem) -> [String] {
    let names = ZipDirectory.names(in: archive)
    let shapefiles = names.filter { $0.lowercased().hasSuffix(".shp") }
    guard shapefiles.count <= shapefileLimit else {
      throw .tooLarge("The archive has more than \(shapefileLimit) shapefiles. Zip the one that you need.")
    }
    let parts = shapefiles.flatMap { name in ["shx", "dbf"].map { name.dropLast("shp".count) + $0 } }
    if let missing = parts.first(where: { part in !names.contains { $0.lowercased() == part.lowercased() } }) {
      throw .invalid(
        "The archive lacks \(String(missing).quoted), which is a part of its shapefile.", code: "unreadable_file")
    }
    return shapefiles
  }

  /// GDAL has a list of drivers to leave out, and none of those to keep.
  private func forbiddenDrivers() throws -> [String] {
    let lines = try run([converter, "--formats"]).text.split(whereSeparator: \.isNewline)
    let drivers = lines.compactMap { $0.firstMatch(of: /^ +(.+?) -[a-z, ]+- \(/) }.map { String($0.1) }
    guard drivers.contains(format.driver) else {
      throw Problem.invalid(
        "This is \(format.rawValue), and this GDAL lacks the driver \(format.driver).", code: "needs_gdal")
    }
    return drivers.filter { $0 != format.driver && !Self.outputDrivers.contains($0) }
  }

  func layers() throws -> [Layer] {
    try sources.flatMap { source in
      let summary = try run([File.folder(of: converter) + "/ogrinfo", "-ro", "-so", "-al", "-mdd", "SHAPEFILE", source])
      return Self.layers(in: summary.text, of: source)
    }
  }

  private static func layers(in summary: String, of source: String) -> [Layer] {
    var layers: [Layer] = []
    for line in summary.split(whereSeparator: \.isNewline) {
      func value(after label: String) -> String? { line.hasPrefix(label) ? String(line.dropFirst(label.count)) : nil }
      if let name = value(after: "Layer name: ") { layers.append(Layer(name: name, source: source)) }
      guard let last = layers.indices.last else { continue }
      if let count = value(after: "Feature Count: ") { layers[last].rows = Int(count) ?? 0 }
      if let encoding = value(after: "  SOURCE_ENCODING=") { layers[last].encoding = encoding.nonEmpty }
      if line == "Geometry: None" { layers[last].hasGeometry = false }
      if line == "(unknown)" { layers[last].hasCoordinateSystem = false }
    }
    return layers
  }

  /// One GeoJSON Feature to a line, in WGS 84. The layers have one source.
  func features(of layers: [Layer], charset: Charset?) throws -> Bytes {
    var options = ["-f", "GeoJSONSeq", "-dim", "XY", "-nlt", "CONVERT_TO_LINEAR"]
    if let charset, format == .shapefile { options += ["-oo", "ENCODING=\(charset.iconvName)"] }
    return try convert(layers, with: options)
  }

  /// A sheet as CSV, row for row.
  func cells(of sheet: Layer) throws -> Bytes {
    // GDAL writes a header of its own above them.
    Bytes(try convert([sheet], with: ["-f", "CSV"]).drop { $0 != UInt8(ascii: "\n") }.dropFirst())
  }

  private func convert(_ layers: [Layer], with options: [String]) throws -> Bytes {
    // A name with a hyphen in front would be taken for an option.
    if let odd = layers.first(where: { $0.name.hasPrefix("-") }) {
      throw Problem.invalid("The name of the layer \(odd.name.quoted) starts with a hyphen. Rename it.")
    }
    return try run([converter] + options + ["/vsistdout/", layers[0].source] + layers.map(\.name))
  }

  private func run(_ words: [String]) throws -> Bytes {
    do {
      let program = ConfinedProgram(in: folder, limits: limits)
      let output = try program.run(words, environment: environment)
      // GDAL reads on past a part of a shapefile that is cut off.
      let complaint = try program.complaint()
      if format == .shapefile, complaint.contains("ERROR") { throw ConfinedProgram.Failure.failed(complaint) }
      return output
    } catch ConfinedProgram.Failure.tooSlow {
      throw Problem.tooLarge("Reading the file takes over \(limits.seconds) seconds. Split it.")
    } catch ConfinedProgram.Failure.tooMuchOutput {
      throw Problem.tooLarge("Unpacked, the file has more than \(limits.output.grouped) bytes. Split it.")
    } catch ConfinedProgram.Failure.failed(let complaint) {
      throw Problem.invalid(
        "This is \(format.rawValue) that cannot be read. \(cause(in: complaint))", code: "unreadable_file")
    }
  }

  private func cause(in complaint: String) -> String {
    let lines = complaint.replacing("/vsizip/", with: "").replacing(folder.path + "/", with: "").split(separator: "\n")
    guard let error = lines.first(where: { $0.hasPrefix("ERROR") || $0.hasPrefix("It could not") }) else {
      return "It may be damaged or cut off, or need more than \(limits.memory.grouped) bytes of memory."
    }
    return "It may be damaged or cut off. GDAL says: \(String(error).cut(to: Self.complaintLimit))"
  }
}
