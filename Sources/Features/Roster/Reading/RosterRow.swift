import TocsinFeatureKit
import TocsinFormats
import TocsinGeo
import TocsinModel
import TocsinOutbound
import TocsinStore
import TocsinSupport
import TocsinTelephony

/// Why a row was not taken, with the cell that is at fault.
struct CellRejection: Error, Encodable, Sendable {
  /// Bytes of a cell that are shown.
  private static let cellLimit = 200

  let line: Int
  let reason: String
  @Nullable var column: String?
  @Nullable var cell: String?

  init(line: Int, reason: String, column: String? = nil, cell: String? = nil) {
    self.line = line
    self.reason = reason
    self.column = column
    self.cell = cell?.cut(to: Self.cellLimit)
  }
}

/// One row of a roster, read.
struct RosterRow: Sendable {
  let line: Int
  /// Nil if the row does not even say whom it is about.
  let externalID: String?
  var listing: Result<Listing, CellRejection>

  init(_ record: TableReader.Record, headings: [String: String], region: PhoneRegion?) {
    line = record.line
    switch record.content {
    case .failure(let problem):
      externalID = nil
      listing = .failure(CellRejection(line: line, reason: problem.detail))
    case .success(let fields):
      let cells = RosterCells(fields: fields, line: line, headings: headings, region: region)
      externalID = try? cells.externalID()
      listing = Result { () throws(CellRejection) in try cells.listing() }
    }
  }
}

private struct RosterCells {
  private static let languageNames = [
    "english": "en", "ingles": "en", "angles": "en", "spanish": "es", "espanol": "es", "castellano": "es",
    "castella": "es", "espanyol": "es", "catalan": "ca", "catala": "ca", "valencia": "ca", "french": "fr",
    "frances": "fr", "francais": "fr", "german": "de", "aleman": "de", "deutsch": "de", "arabic": "ar", "chinese": "zh",
    "italian": "it", "portuguese": "pt", "arabe": "ar", "chino": "zh", "italiano": "it", "portugues": "pt",
  ]

  let fields: Field
  let line: Int
  let headings: [String: String]
  let region: PhoneRegion?

  func externalID() throws(CellRejection) -> String {
    let id = try read("id") { field throws(Problem) in
      let text = try field.stringOrDigits(limit: PersonIdentity.externalIDLimit)
      try field.checkNotRounded()
      return text.trimmed
    }
    guard let id, !EmptyCell.isMark(id) else {
      throw CellRejection(line: line, reason: "`id` is required.", column: headings["id"] ?? "id")
    }
    return id
  }

  func listing() throws(CellRejection) -> Listing {
    _ = try externalID()
    var listing = Listing(name: try name())
    listing.email = try readUnlessBlank("email", Self.email)
    for column in ["mobile", "phone"] where listing.number == nil {
      listing.number = try readUnlessBlank(column) { field throws(Problem) in
        try PhoneNumber.Facts(written: field, in: region).number
      }
    }
    listing.language = try readUnlessBlank("language", Self.language)
    let topics = try readUnlessBlank("topics") { field throws(Problem) in try Topic.names(field, mayBeEmpty: true) }
    listing.topics = Set((topics ?? []).map(\.composed))
    listing.position = try position()
    return listing
  }

  private func name() throws(CellRejection) -> String {
    func words(in column: String) throws(CellRejection) -> [Substring] {
      let text = try read(column) { field throws(Problem) in try field.string(limit: 200, mayBeEmpty: true) }
      return text?.split { $0.isWhitespace || $0.asciiValue ?? .max < UInt8(ascii: " ") } ?? []
    }
    // Beside a column of last names, "Name" holds only the first.
    var name = try words(in: "name")
    if name.isEmpty { name = try words(in: "first_name") }
    let lastName = try words(in: "last_name")
    if !lastName.allSatisfy({ part in name.contains { $0 == part || $0 == part + "," } }) { name += lastName }
    guard !name.isEmpty else {
      throw CellRejection(line: line, reason: "`name` is required.", column: headings["name"] ?? "name")
    }
    return name.joined(separator: " ").composed.cut(to: 200)
  }

  private func position() throws(CellRejection) -> Coordinate? {
    let lat = try readUnlessBlank("lat") { field throws(Problem) in try field.double(-90...90) }
    let lon = try readUnlessBlank("lon") { field throws(Problem) in try field.double(-180...180) }
    // A geocoder that finds nothing often writes zeros.
    if lat ?? 0 == 0, lon ?? 0 == 0 { return nil }
    guard let lat, let lon else {
      let missing = lat == nil ? "lat" : "lon"
      throw CellRejection(line: line, reason: "`lat` and `lon` go together.", column: headings[missing] ?? missing)
    }
    return Coordinate(lat: lat, lon: lon)
  }

  /// Takes an address also as a mail program copies it, with its name or as a link.
  private static func email(_ field: Field) throws(Problem) -> String {
    let text = try field.string(limit: 500)
    let address = text.cut(at: "<")?.after.cut(at: ">")?.before ?? String(text.trimmingPrefix("mailto:"))
    return try emailAddress(Field(address.json, at: field.path))
  }

  private static func language(_ field: Field) throws(Problem) -> String {
    let text = try field.string(limit: 100)
    guard let tag = languageNames[text.folded] ?? Language.tag(text) else {
      throw field.refusal("is no name of a language that is known here. Write its tag, such as en or es-MX.")
    }
    return tag
  }

  private func readUnlessBlank<Value>(_ column: String, _ reader: (Field) throws(Problem) -> Value)
    throws(CellRejection)
    -> Value?
  {
    if let text = fields[column]?.json.string {
      // As a language, "no" is Norwegian.
      if EmptyCell.isMarkOrWord(text) || (text.lowercased() == "no" && column != "language") { return nil }
    }
    return try read(column, reader)
  }

  private func read<Value>(_ column: String, _ reader: (Field) throws(Problem) -> Value) throws(CellRejection) -> Value?
  {
    guard let field = fields[column] else { return nil }
    do {
      return try reader(field)
    } catch {
      let cell = field.json.string ?? field.json.description
      throw CellRejection(line: line, reason: error.detail, column: headings[column] ?? column, cell: cell)
    }
  }
}
