import TocsinDatabase
import TocsinFormats
import TocsinModel

// An audience is written by hand and not through `Codable`, because every alert has its audience stored, audited and read
// back on the one thread that writes. `JSONEncoder` and `JSONDecoder` take several times as long there.

extension Audience {
  package var stored: JSON {
    var stored = commonMembers
    stored["devices"] = devices?.map(\.row).json
    stored["people"] = people?.map(\.row).json
    stored["area"] = area?.stored
    stored["zone_shape"] = zoneShape?.stored
    if isByToken { stored["by_token"] = true.json }
    return stored
  }

  /// The audience as the API shows it.
  package func answer(ids: PublicIDs) -> JSON {
    guard self != .everyone else { return ["everyone": true] }
    var answer = commonMembers
    answer["devices"] = devices?.map { ids.text($0) }.json
    answer["people"] = people?.map { ids.text($0) }.json
    answer["area"] = area?.summary
    return answer
  }

  /// The audit log counts the devices and people that an audience names, and does not list them.
  package func audited(ids: PublicIDs) -> JSON {
    guard isNamed else { return answer(ids: ids) }
    var audited = commonMembers
    audited["devices"] = devices?.count.json
    audited["people"] = people?.count.json
    return audited
  }

  private var commonMembers: JSON {
    let zoneNames = zones?.map(\.description)
    let unlocated: Bool? = includesUnlocated ? true : nil
    let stale: Bool? = includesStale ? true : nil
    let members: JSON = [
      "topics": topics, "apps": apps, "zones": zoneNames, "unlocated": unlocated, "stale": stale, "area_name": areaName,
    ]
    return members.compacted
  }

  /// An unknown member or a null is an error, since passing over it would widen the audience.
  package init(stored json: JSON) throws {
    do {
      try self.init(stored: Field(json))
    } catch {
      throw DatabaseError.damaged("A stored audience has an unknown shape: \(error)")
    }
  }

  private init(stored fields: Field) throws {
    try fields.only([
      "topics", "devices", "people", "apps", "area", "zones", "zone_shape", "unlocated", "stale", "area_name",
      "by_token",
    ])
    guard fields.json == fields.json.compacted else { throw fields.refusal("has a null.") }
    try self.init(
      topics: fields["topics"].map(Self.texts), devices: fields["devices"].map(Self.rows),
      people: fields["people"].map(Self.rows), apps: fields["apps"].map(Self.texts))
    area = try fields["area"].map(Shape.init(stored:))
    includesUnlocated = try fields["unlocated"]?.bool() ?? false
    includesStale = try fields["stale"]?.bool() ?? false
    isByToken = try fields["by_token"]?.bool() ?? false
    areaName = try fields["area_name"]?.string(limit: .max)
    guard fields["zones"] != nil || fields["zone_shape"] != nil else { return }
    zoneShape = try Shape(stored: fields.required("zone_shape"))
    zones = try Self.texts(in: fields.required("zones")).map { text in
      guard let name = ZoneName(text) else { throw fields.refusal("names something that is no zone.") }
      return name
    }
  }

  private static func texts(in list: Field) throws -> [String] {
    try list.list(limit: .max, mayBeEmpty: true).map { try $0.string(limit: .max, mayBeEmpty: true) }
  }

  private static func rows<Subject>(in list: Field) throws -> [RowID<Subject>] {
    try list.list(limit: .max, mayBeEmpty: true).map { RowID(row: Int64(try $0.int(0...Int.max))) }
  }
}

extension Shape {
  fileprivate var stored: JSON { ["digest": digest, "summary": summary] }

  fileprivate convenience init(stored fields: Field) throws {
    try self.init(digest: fields.required("digest").string(limit: .max), summary: fields.required("summary").json)
  }
}

extension Audience: SQLCodable {
  package var sqlValue: SQLValue { stored.sqlValue }

  package init(from row: Row, at column: Int) throws {
    try self.init(stored: JSON(from: row, at: column))
  }
}
