import TocsinFeatureKit
import TocsinFormats
import TocsinGeo
import TocsinModel
import TocsinStore
import TocsinSupport

/// A place in the configuration: a circle, a GeoJSON file or named zones.
struct Region: Sendable {
  /// Bytes.
  private static let fileLimit = 32 << 20

  var area: Area?
  var zones: [ZoneName] = []

  init(_ field: Field, folder: Folder) throws(Problem) {
    if let list = field["zones"] {
      try field.only(["zones"])
      zones = try ZoneName.list(list)
    } else if let file = field["file"] {
      try field.only(["file"])
      area = try Self.area(inFile: file, folder: folder)
    } else {
      area = try Area(field)
    }
  }

  private static func area(inFile field: Field, folder: Folder) throws(Problem) -> Area {
    let path = try folder.path(field)
    do {
      let text = try TextDecoder.decode(File.contents(of: path, limit: fileLimit))
      return try Area(Field(JSON(parsing: text)))
    } catch {
      throw field.refusal("names \(path), which is no area: \(error)")
    }
  }

  /// Nil if that cannot be told, because the hazard cannot be placed.
  func isTouched(by hazard: HazardInfo, in store: ZoneStore) throws -> Bool? {
    let own = try area ?? Area(uniting: zones.compactMap(store.area))
    if let affected = try hazard.placement(in: store).area, !own.isEmpty { return affected.touches(own) }
    let schemes = Set(zones.map(\.scheme))
    let named = hazard.zones.joined().flatMap { [$0, hazard.isFireWeather ? $0.asFireZone : nil] }
    let comparable = named.compactMap { $0 }.filter { schemes.contains($0.scheme) }
    return comparable.isEmpty ? nil : comparable.contains { zones.contains(where: $0.concerns) }
  }
}
