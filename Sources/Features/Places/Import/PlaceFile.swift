import TocsinFeatureKit
import TocsinFiles
import TocsinFormats
import TocsinSupport

/// The places in a file of GeoJSON or CSV, or in one that has been turned into either.
package struct PlaceFile: RejectionListing, Sendable {
  package struct Row: Sendable {
    package let place: Place
    /// The fields that the file speaks of, so that a second import leaves the others alone.
    let fields: JSON
  }

  /// Bytes.
  static let sizeLimit = 32 << 20
  private static let rowLimit = 200_000
  /// Bytes at the start of a file in which GeoJSON gives itself away.
  private static let sniffedLength = 500

  package private(set) var rows: [Row] = []
  /// Only the first ones.
  package var rejected: [Rejection] = []
  package var rejectedCount = 0
  /// What each meaning was read from.
  private(set) var usedHeadings: [String: String] = [:]
  private(set) var reading: FileReading
  private let common: JSON
  let named: [String: String]

  /// - Parameters:
  ///   - common: The fields that all places get, such as their kind.
  ///   - named: The column that the publisher gives for some meanings.
  package init(_ file: PlainFile, common: JSON, named: [String: String]) throws {
    self.common = common
    self.named = named
    reading = file.reading
    do {
      try read(file.text)
    } catch {
      throw file.reading.explaining(error)
    }
  }

  private mutating func read(_ text: Bytes) throws {
    guard let first = text.first(where: { !$0.isBlank }) else {
      throw Problem.invalid("The file is empty.", code: "empty_file")
    }
    // GeoJSON with something before it gets the error of broken JSON, and is not read as a table.
    if "{[".utf8.contains(first) || text.prefix(Self.sniffedLength).text.contains(/"features"\s*:/) {
      try read(geoJSON: JSON(salvaging: text))
    } else {
      try read(table: text)
    }
  }

  /// Checks that the file has every column that was named, and notes which ones are read.
  mutating func use(_ columns: Columns, headings: [String], ignoring unused: [String] = []) throws {
    if let (meaning, column) = named.first(where: { !columns.has($0.key) }) {
      throw Problem.invalid(
        "`columns` gives \(column.quoted) for \(meaning), and the file has no such column.", code: "missing_column")
    }
    for (meaning, number) in columns.numbers where !unused.contains(meaning) {
      usedHeadings[meaning] = number < headings.count ? headings[number].trimmed : "\(number + 1)"
    }
    let unread = headings.indices.prefix(Columns.headingLimit).filter { !columns.numbers.values.contains($0) }
    reading.ignoredColumns = unread.compactMap { headings[$0].trimmed.nonEmpty }
    guard !columns.has("name") else { return }
    let example = reading.ignoredColumns.first ?? "2"
    reading.notes.append(
      "No column was read as the name, so each place is called by its building, address or kind. If the file has names, say where with `columns`, such as name:\(example)."
    )
  }

  /// Adds a place, or a rejection if the row is faulty. It throws only if the file has too many rows.
  mutating func add(line: Int, details: JSON, geometry: () throws -> JSON) throws {
    guard rows.count + rejectedCount < Self.rowLimit else {
      throw Problem.tooLarge("A file may have \(Self.rowLimit.grouped) places. Split it.")
    }
    do {
      var fields = details
      fields.overlay(try Self.fields(of: geometry()))
      fields.overlay(common)
      let hasZeroByte = (details.members ?? []).contains { $0.value.description.contains("\\u0000") }
      guard !hasZeroByte else { throw Problem.invalid("The row holds a zero byte.") }
      rows.append(Row(place: try Place(Field(fields)), fields: fields))
    } catch {
      reject(Rejection(line: line, reason: "\(error)"))
    }
  }

  /// The fields of a place that a GeoJSON geometry gives. Of several points, the first counts.
  private static func fields(of geometry: JSON) throws -> JSON {
    guard let type = geometry["type"]?.string else { throw Problem.invalid("It has no geometry.") }
    guard type.hasSuffix("Point") else { return ["outline": geometry] }
    let coordinates = geometry["coordinates"]?.array ?? []
    let point = type == "Point" ? coordinates : coordinates.first?.array ?? []
    let pair = point.prefix(2).compactMap { $0.double ?? $0.string.flatMap(Double.init(written:)) }
    guard pair.count == 2, abs(pair[0]) <= 180, abs(pair[1]) <= 90 else {
      throw Problem.invalid(
        "Its position is not a longitude and a latitude in degrees of WGS 84. Are they swapped, or in metres?")
    }
    guard pair != [0, 0] else { throw Problem.invalid("Its position is 0, 0, which stands for unknown.") }
    return ["lon": pair[0], "lat": pair[1]]
  }
}
