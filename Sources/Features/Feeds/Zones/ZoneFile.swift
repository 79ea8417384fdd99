import TocsinFeatureKit
import TocsinFiles
import TocsinFormats
import TocsinGeo
import TocsinModel
import TocsinStore
import TocsinSupport

/// The zones in a file of features. Features with the same code are one zone.
package struct ZoneFile: Sendable {
  package struct Zone: Sendable {
    package let name: ZoneName
    package let title: String?
    package let area: Area
    /// What the area was made from.
    package let geoJSON: JSON
  }

  /// What the answer of an import says of the file.
  package struct Report: RejectionListing, Encodable, Sendable {
    var imported = 0
    /// The first few.
    package var rejected: [Rejection] = []
    package var rejectedCount = 0
    /// What the code and the title were read from.
    var columns: [String: String] = [:]
    /// The first zones, by which a person sees whether the file was understood.
    var sample: [String] = []
  }

  /// Bytes.
  static let titleLimit = 200
  private static let zoneLimit = 100_000
  private static let sampleSize = 10

  package private(set) var zones: [Zone] = []
  package private(set) var reading: FileReading
  private var report = Report()

  package var answer: some Encodable & Sendable { Merged(report, reading) }

  /// It blocks while GDAL works.
  /// - Parameters:
  ///   - query: The `scheme`, and any of `code`, `title`, `charset` and `layer`.
  ///   - limit: Bytes that the file may have as GeoJSON.
  package init(_ bytes: Bytes, query: Field, limit: Int) throws {
    let scheme = try query.required("scheme").string(limit: ZoneName.partLimit)
    let file = try PlainFile(bytes, as: .geoJSON, options: FileOptions(query), limit: limit)
    reading = file.reading
    do {
      let features = try Self.features(in: file.text)
      let headings = FeatureTable.headings(of: features)
      let codes = try Self.codePatterns(query["code"], scheme: scheme, headings: headings, features: features)
      let title = PropertyPattern(try query["title"]?.string(limit: Self.titleLimit) ?? "name", among: headings)
      if query["title"] != nil { try title.checkIsFilled(byOneOf: features, for: "title") }
      try read(features, scheme: scheme, codes: codes, title: title)
      noteColumns(codes: codes, title: title, headings: headings)
    } catch {
      throw file.reading.explaining(error)
    }
  }

  private static func features(in text: Bytes) throws(Problem) -> [JSON] {
    guard let first = text.first(where: { !$0.isBlank }) else {
      throw .invalid("The file is empty.", code: "empty_file")
    }
    guard "{[".utf8.contains(first) else {
      throw .invalid(
        "The file has no outlines. Zones come as GeoJSON, a zipped shapefile, KML, KMZ, a GeoPackage or Esri JSON.",
        code: "unknown_format")
    }
    let features = try FeatureTable.features(in: JSON(salvaging: text))
    guard !features.isEmpty else { throw .invalid("The file holds no GeoJSON Feature.", code: "empty_file") }
    return features
  }

  /// Each feature takes the first pattern that it can fill. A file with no codes at all has its names for codes.
  private static func codePatterns(_ given: Field?, scheme: String, headings: [String], features: [JSON])
    throws(Problem)
    -> [PropertyPattern]
  {
    if let text = try given?.string(limit: titleLimit) {
      let pattern = PropertyPattern(text, among: headings)
      try pattern.checkIsFilled(byOneOf: features, for: "code")
      return [pattern]
    }
    for names in [[scheme, "code", "id"], ["name"]] {
      let patterns = names.map { PropertyPattern($0, among: headings) }.filter { $0.isFilled(byOneOf: features) }
      if !patterns.isEmpty { return patterns }
    }
    throw .invalid(
      "No feature has a code. Name its property with `code`. \(PropertyPattern.listing(headings))",
      code: "missing_column")
  }

  private mutating func read(_ features: [JSON], scheme: String, codes: [PropertyPattern], title: PropertyPattern)
    throws(Problem)
  {
    var numbers: [ZoneName: [Int]] = [:]
    for (index, feature) in features.enumerated() {
      guard let code = codes.lazy.compactMap({ $0.fill(from: feature) }).first else {
        reject(index, "Feature \(index + 1) has no code.")
        continue
      }
      guard let name = ZoneName(scheme: scheme, code: code), !code.contains(":") else {
        reject(index, "The code \(code.quoted) has a colon, or more than \(ZoneName.partLimit) bytes.")
        continue
      }
      numbers[name, default: []].append(index)
    }
    guard numbers.count <= Self.zoneLimit else { throw .tooLarge("A file may have \(Self.zoneLimit.grouped) zones.") }

    for (name, parts) in numbers.sorted(by: { $0.value[0] < $1.value[0] }) {
      do {
        let geometries = parts.flatMap { Self.outlines(in: features[$0]["geometry"] ?? .null) }
        let geoJSON: JSON = ["type": "GeometryCollection", "geometries": geometries]
        let area = try Area(Field(geoJSON))
        let title = title.fill(from: features[parts[0]])?.cut(to: Self.titleLimit)
        zones.append(Zone(name: name, title: title, area: area, geoJSON: geoJSON))
      } catch {
        reject(parts[0], "Zone \(name.code): \(error.detail)")
      }
    }
    report.imported = zones.count
    report.sample = zones.prefix(Self.sampleSize).map { zone in "\(zone.name) \(zone.title ?? "")".trimmed }
  }

  /// A placemark of KML often has a point for its label beside its outline.
  private static func outlines(in geometry: JSON) -> [JSON] {
    guard let members = geometry["geometries"]?.array else { return geometry == .null ? [] : [geometry] }
    let areas = members.flatMap(outlines).filter { $0["type"]?.string?.hasSuffix("Polygon") == true }
    return areas.isEmpty ? members : areas
  }

  private mutating func reject(_ index: Int, _ reason: String) {
    report.reject(Rejection(line: index + 1, reason: reason))
  }

  private mutating func noteColumns(codes: [PropertyPattern], title: PropertyPattern, headings: [String]) {
    report.columns["code"] = codes.map(\.text).joined(separator: ", ")
    if zones.contains(where: { $0.title != nil }) { report.columns["title"] = title.text }
    let used = Set((codes + [title]).flatMap(\.properties))
    reading.ignoredColumns = headings.filter { !used.contains($0) }
  }
}
