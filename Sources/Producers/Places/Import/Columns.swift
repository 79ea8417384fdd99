import TocsinFormats
import TocsinSupport

/// Which of a file's columns or properties mean what.
struct Columns {
  /// The headings that cities and OpenStreetMap use, the best first. Only letters and digits count.
  private static let spellings: KeyValuePairs = [
    "lat": "lat latitude latitud latitudine breitengrad clatcoor1 ylat latwgs84 y",
    "lon": "lon lng long longitude longitud longitudine langengrad clongcoor1 xlong lonwgs84 x",
    "lat_lon": "latlon latlng latlong latitudelongitude geopoint geopoint2d",
    "lon_lat": "lonlat lnglat longlat longitudelatitude",
    "geometry": "geometry geoshape geom thegeom wkt geojson",
    "name": "name nom nombre nome naam title nomsite cnom denominacion denominazione libelle sitename",
    "reference": "reference id ref osmid identifiant gid objectid fid", "site": "site campus",
    "building": "building buildingname batimentu batiment edificio edifici gebaude",
    "floor": "floor level etage planta piano etagen",
    "category": "category type typestructure categorie categoria tipo",
    "phone": "phone contactphone telephone tel telefono telefon",
    "opening_hours": "openinghours hours horaires horario horari orario accessibilite",
    "address": "address adresse direccion adreca indirizzo addrstreet street",
    "description": "description defibrillatorlocation implantation descripcion ubicacion notes piece",
    "groups": "groups group serves",
  ]
  static let meanings = spellings.map(\.key)
  static let advice =
    "Name them with `columns`, by heading or by number from 1, as in name:2,lon:5,lat:6. Two numbers in one cell are lat_lon or lon_lat."

  /// The column of each meaning.
  private(set) var places: [String: Int] = [:]
  /// A coordinate that several headings claim.
  private(set) var doubt: String?

  init(headings: [String], named: [String: String]) {
    let keys = headings.map(Self.key)
    for (meaning, wanted) in named {
      places[meaning] = keys.firstIndex(of: Self.key(wanted)) ?? Int(wanted).flatMap { $0 > 0 ? $0 - 1 : nil }
    }
    let isPositionNamed = named.keys.contains(where: Self.meanings.prefix(5).contains)
    for (meaning, words) in Self.spellings.dropFirst(isPositionNamed ? 5 : 0) where named[meaning] == nil {
      let found = words.split(separator: " ").flatMap { word in
        keys.indices.filter { keys[$0] == word && !places.values.contains($0) }
      }
      places[meaning] = found.first
      if ["lat", "lon"].contains(meaning), found.count(where: { keys[$0].count > 1 }) > 1 { doubt = meaning }
    }
  }

  /// Reads `name:2,lon:5`.
  static func named(_ field: Field?) throws -> [String: String] {
    var named: [String: String] = [:]
    for item in try field?.list(limit: 20) ?? [] {
      guard let (meaning, column) = try item.string(limit: 200).cut(at: ":"), meanings.contains(meaning.trimmed) else {
        throw item.refusal("must be MEANING:COLUMN, with one of \(meanings.joined(separator: ", ")).")
      }
      named[meaning.trimmed] = column.trimmed
    }
    return named
  }

  private static func key(_ heading: String) -> String { String(heading.folded.filter { $0.isLetter || $0.isNumber }) }

  var hasPosition: Bool {
    (places["lat"] != nil && places["lon"] != nil) || ["lat_lon", "lon_lat", "geometry"].contains { places[$0] != nil }
  }

  func cell(_ meaning: String, in cells: [String]) -> String? {
    places[meaning].flatMap { $0 < cells.count ? CSVWriter.unguarded(cells[$0].trimmed).nonEmpty : nil }
  }

  /// A place's texts, with null for a cell that is empty.
  func texts(in cells: [String]) -> JSON {
    var fields: JSON = [:]
    for (name, _) in Place.texts where places[name] != nil { fields[name] = cell(name, in: cells).json }
    // One program writes 6.0 where another writes 6.
    for name in ["reference", "building", "floor"] {
      guard let text = fields[name]?.string, text.hasSuffix(".0") || text.hasSuffix(",0"), Int(text.dropLast(2)) != nil
      else { continue }
      fields[name] = String(text.dropLast(2)).json
    }
    if places["groups"] != nil {
      fields["groups"] =
        (cell("groups", in: cells) ?? "").split { ",;|".contains($0) }.compactMap(\.trimmed.nonEmpty).json
    }
    return fields
  }

  /// As a GeoJSON geometry.
  func geometry(in cells: [String]) throws(Problem) -> JSON {
    var pair = cell("lon", in: cells).flatMap { lon in cell("lat", in: cells).map { [lon, $0] } }
    if let text = cell("geometry", in: cells) {
      if let geometry = try? JSON(parsing: text), geometry.members != nil { return geometry }
      if text.uppercased().hasPrefix("POINT") { pair = pair ?? Self.numbers(String(text.drop { $0 != "(" })) }
    }
    pair =
      pair ?? cell("lon_lat", in: cells).map(Self.numbers)
      ?? cell("lat_lon", in: cells).map { Self.numbers($0).reversed() }
    guard let pair else {
      throw .invalid(
        cell("geometry", in: cells) == nil
          ? "The row has no position." : "Its geometry is neither GeoJSON nor a WKT point.")
    }
    guard pair.count == 2, let lon = Double(written: pair[0]), let lat = Double(written: pair[1]) else {
      throw .invalid("The position \(pair.joined(separator: " ").quoted) is not two numbers in degrees.")
    }
    return ["type": "Point", "coordinates": [lon, lat]]
  }

  /// A comma between two numbers, or within each.
  private static func numbers(_ text: String) -> [String] {
    let parts = text.split { " ;()[]".contains($0) }.map { $0.hasSuffix(",") ? String($0.dropLast()) : String($0) }
      .filter { !$0.isEmpty }
    return parts.count == 1 ? parts[0].split(separator: ",").map(String.init) : parts
  }
}
