import TocsinDatabase
import TocsinFormats
import TocsinGeo
import TocsinSupport

/// A named area's scheme and code, such as `UGC:MNZ020`. Letter case makes no difference.
package struct ZoneName: Hashable, Sendable, CustomStringConvertible {
  package let scheme: String, code: String

  package init?(scheme: String, code: String) {
    (self.scheme, self.code) = (scheme.trimmed.uppercased(), code.trimmed.uppercased())
    guard [self.scheme, self.code].allSatisfy({ (1...128).contains($0.utf8.count) && $0.utf8.allSatisfy { $0 >= 32 } })
    else { return nil }
  }

  /// A scheme can hold colons itself, so the code is what follows the last.
  package init?(_ text: String) {
    guard let colon = text.lastIndex(of: ":") else { return nil }
    self.init(scheme: String(text[..<colon]), code: String(text[colon...].dropFirst()))
  }

  package static func list(_ field: Field) throws(Problem) -> [ZoneName] {
    try field.list(limit: 1000).map { item throws(Problem) in
      guard let name = ZoneName(try item.string(limit: 257)) else {
        throw item.refusal("must be a scheme and a code, such as UGC:MNZ020.")
      }
      return name
    }
  }

  package var description: String { "\(scheme):\(code)" }
}

extension Books {
  private static let zoneVertexLimit = 5_000_000

  /// - Returns: Whether the zone is new. Alerts that are out keep the shape that it had.
  package func putZone(_ name: ZoneName, title: String?, area: Area) throws -> Bool {
    let isNew = try db.run("DELETE FROM zones WHERE name = \(name.description)") == 0
    try db.run("INSERT INTO zones VALUES (\(name.description), \(title), \(area.stored))")
    return isNew
  }

  package func removeZone(_ name: ZoneName) throws {
    guard try db.run("DELETE FROM zones WHERE name = \(name.description)") == 1 else { throw Problem.notFound("zone") }
  }

  package func zone(_ name: ZoneName) throws -> Area? {
    try db.first("SELECT shape FROM zones WHERE name = \(name.description)") { try $0.area(0) }
  }

  /// In order of name. `search` is a part of the name or the title.
  package func zones(matching search: String, offset: Int64, limit: Int) throws -> [JSON] {
    try db.all(
      """
      SELECT name, title FROM zones WHERE {find}(name, \(search.uppercased())) > 0 OR {find}(LOWER(title), LOWER(\(search))) > 0
      ORDER BY name LIMIT \(limit) OFFSET \(offset)
      """
    ) { ["name": $0.text(0), "title": $0.optional(1, $0.text)] }
  }

  /// The audience with the shape of its zones, all of which must be known.
  package func resolved(_ audience: Audience) throws -> Audience {
    guard let names = audience.zones, audience.zoneShape == nil else { return audience }
    var seen = Set<ZoneName>()
    var vertices = 0
    let areas = try names.filter { seen.insert($0).inserted }.map { name in
      guard let area = try zone(name) else {
        throw Problem.invalid("`zones` names \(name.description.quoted), which is not loaded.", code: "unknown_zone")
      }
      vertices += area.vertices
      guard vertices <= Self.zoneVertexLimit else {
        throw Problem.invalid("`zones` have more than \(Self.zoneVertexLimit.grouped) vertices together. Name fewer.")
      }
      return area
    }
    var audience = audience
    audience.zoneShape = Shape(Area(uniting: areas))
    return audience
  }
}
