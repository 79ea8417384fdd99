import TocsinFormats
import TocsinSupport

/// The places in a file of GeoJSON or CSV.
package struct PlaceFile: Sendable {
  static let sizeLimit = 32 << 20, rowLimit = 200_000

  /// `fields` are those that the file speaks of, so that a second import leaves the others alone.
  private(set) var rows: [(place: Place, fields: JSON)] = []
  /// The first 1,000.
  private(set) var rejected: [JSON] = []
  private(set) var rejectedCount = 0
  /// What each meaning was read from.
  private(set) var used: [String: String] = [:]
  private let common: JSON

  /// - Parameter common: The fields that all places get, such as their kind.
  package init(_ bytes: Bytes, common: JSON, named: [String: String]) throws {
    self.common = common
    let text = try TextDecoder.decode(bytes)
    guard let first = text.first(where: { !$0.isBlank }) else {
      throw Problem.invalid("The file is empty.", code: "empty_file")
    }
    // GeoJSON with something before it gets the error of broken JSON, and is not read as a table.
    if "{[".utf8.contains(first) || text.prefix(500).text.contains(/"features"\s*:/) {
      try read(JSON(parsing: text, lenient: true), named)
    } else {
      try read(table: text, named)
    }
  }

  private mutating func read(_ document: JSON, _ named: [String: String]) throws {
    guard let features = document["features"]?.array ?? document.array ?? document["geometry"].map({ _ in [document] })
    else {
      throw Problem.invalid("The JSON holds no GeoJSON features.")
    }
    if let system = document["crs"]?["properties"]?["name"]?.string,
      !["CRS84", "4326", "4258", "4269", "4171"].contains(where: system.hasSuffix)
    {
      throw Problem.invalid("The file's `crs` is \(system.quoted). Save it in WGS 84 (EPSG:4326).", code: "wrong_crs")
    }
    var headings = ["id"]
    for member in features.lazy.flatMap({ $0["properties"]?.members ?? [] })
    where headings.count < 300 && !headings.contains(member.name) {
      headings.append(member.name)
    }
    let columns = Columns(headings: headings, named: named)
    try note(columns, headings, named, except: Columns.meanings.prefix(5))
    for (index, feature) in features.enumerated() {
      let cells = headings.enumerated().map { place, name in
        guard columns.places.values.contains(place),
          let value = feature["properties"]?[name] ?? (name == "id" ? feature["id"] : nil), value != .null
        else { return "" }
        return value.string ?? value.array?.compactMap(\.string).joined(separator: ",") ?? value.description
      }
      try add(line: index + 1, columns.texts(in: cells)) { feature["geometry"] ?? .null }
    }
  }

  private mutating func read(table text: Bytes, _ named: [String: String]) throws {
    let samples = ",;\t|".utf8.map { separator in
      var reader = CSVReader(separator: separator)
      return (separator: separator, rows: Array(reader.read(Bytes(text.prefix(1 << 17)), isLast: true).prefix(100)))
    }
    // Each row is tried as the header, and so is none. The choice under which most rows have a position wins.
    var best: (score: (Int, Int), separator: UInt8, header: CSVReader.Row?, columns: Columns)?
    for (separator, rows) in samples {
      for header in [nil] + rows.prefix(30).map(Optional.some) {
        let columns = Columns(headings: header?.cells.prefix(300).map { $0 } ?? [], named: named)
        guard columns.hasPosition, (try? columns.geometry(in: header?.cells ?? [])) == nil else { continue }
        let score = (rows.count { (try? columns.geometry(in: $0.cells)) != nil }, columns.places.count)
        if score > best?.score ?? (-1, 0) { best = (score, separator, header, columns) }
      }
    }
    guard let (_, separator, header, columns) = best, columns.doubt == nil else {
      let widest = samples.map { $0.rows.sorted { $0.cells.count > $1.cells.count } }.max {
        $0.middleWidth < $1.middleWidth
      }
      let cells = widest?.first?.cells.prefix(20).enumerated().map { "\($0 + 1) \($1.trimmed.quoted)" }.joined(
        separator: ", ")
      let fault =
        best?.columns.doubt.map { "Several columns could be `\($0)`." }
        ?? "No heading says which column is the latitude and which the longitude."
      throw Problem.invalid("\(fault) \(Columns.advice) A row reads: \(cells ?? "").", code: "ambiguous_columns")
    }
    try note(columns, header?.cells ?? [], named)
    var reader = CSVReader(separator: separator)
    for chunk in text.chunks(of: 1 << 16) + [[]] {
      for row in reader.read(Bytes(chunk), isLast: chunk.isEmpty)
      where row.line > header?.line ?? 0 && !row.isBlank && row.cells != header?.cells {
        try add(line: row.line, columns.texts(in: row.cells)) {
          if let fault = row.fault { throw Problem.invalid(fault) }
          if let width = header?.cells.count, !row.cells.dropFirst(width).allSatisfy(\.trimmed.isEmpty) {
            throw Problem.invalid(
              "The row has \(row.cells.count) cells and the header \(width). Put quotes around a cell that holds the separator."
            )
          }
          return try columns.geometry(in: row.cells)
        }
      }
    }
  }

  private mutating func note(
    _ columns: Columns, _ headings: [String], _ named: [String: String], except unused: ArraySlice<String> = []
  ) throws {
    if let (meaning, column) = named.first(where: { columns.places[$0.key] == nil }) {
      throw Problem.invalid(
        "`columns` gives \(column.quoted) for \(meaning), and the file has no such column.", code: "missing_column")
    }
    for (meaning, place) in columns.places where !unused.contains(meaning) {
      used[meaning] = place < headings.count ? headings[place].trimmed : "\(place + 1)"
    }
  }

  private mutating func add(line: Int, _ texts: JSON, geometry: () throws -> JSON) throws {
    guard rows.count + rejectedCount < Self.rowLimit else {
      throw Problem.tooLarge("A file may have \(Self.rowLimit.grouped) places. Split it.")
    }
    do {
      var fields = texts
      for member in try (Self.fields(of: geometry()).members ?? []) + (common.members ?? []) {
        fields[member.name] = member.value
      }
      guard !(texts.members ?? []).contains(where: { $0.value.description.contains("\\u0000") }) else {
        throw Problem.invalid("The row holds a zero byte.")
      }
      rows.append((try Place(Field(fields)), fields))
    } catch {
      rejectedCount += 1
      if rejected.count < 1000 { rejected.append(["line": line, "reason": "\(error)"]) }
    }
  }

  private static func fields(of geometry: JSON) throws -> JSON {
    guard let type = geometry["type"]?.string else { throw Problem.invalid("It has no geometry.") }
    guard type.hasSuffix("Point") else { return ["outline": geometry] }
    let given = geometry["coordinates"]?.array ?? []
    let pair = (type == "Point" ? given : given.first?.array ?? []).prefix(2).compactMap {
      $0.double ?? $0.string.flatMap(Double.init(written:))
    }
    guard pair.count == 2, abs(pair[0]) <= 180, abs(pair[1]) <= 90 else {
      throw Problem.invalid(
        "Its position is not a longitude and a latitude in degrees of WGS 84. Are they swapped, or in metres?")
    }
    guard pair != [0, 0] else { throw Problem.invalid("Its position is 0, 0, which stands for unknown.") }
    return ["lon": pair[0], "lat": pair[1]]
  }
}

extension [CSVReader.Row] {
  /// Of rows in order of width.
  fileprivate var middleWidth: Int { isEmpty ? 0 : self[count / 2].cells.count }
}
