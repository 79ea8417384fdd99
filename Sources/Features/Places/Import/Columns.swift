import TocsinFormats
import TocsinSupport

/// Which of a file's columns or properties mean what.
struct Columns {
  /// For each meaning, the headings that cities and OpenStreetMap use, the best first. Only letters and digits count.
  private static let spellings: KeyValuePairs<String, String> = [
    "lat": "lat latitude latitud latitudine breitengrad clatcoor1 ylat latwgs84 y",
    "lon": "lon lng long longitude longitud longitudine langengrad clongcoor1 xlong lonwgs84 x",
    "lat_lon": "latlon latlng latlong latitudelongitude geopoint geopoint2d",
    "lon_lat": "lonlat lnglat longlat longitudelatitude",
    "geometry": "geometry geoshape geom thegeom wkt geojson",
    "name": "name nom nombre nome naam title nomsite cnom denominacion denominazione libelle sitename",
    "reference": "reference id ref osmid identifiant gid objectid fid",
    "site": "site campus",
    "building": "building buildingname batimentu batiment edificio edifici gebaude",
    "floor": "floor level etage planta piano etagen",
    "category": "category type typestructure categorie categoria tipo",
    "phone": "phone contactphone telephone tel telefono telefon",
    "opening_hours": "openinghours hours horaires horario horari orario accessibilite",
    "address": "address adresse direccion adreca indirizzo addrstreet street",
    "description": "description defibrillatorlocation implantation descripcion ubicacion notes piece",
    "groups": "groups group serves",
  ]
  private static let meanings = spellings.map(\.key)
  static let positionMeanings = ["lat", "lon", "lat_lon", "lon_lat", "geometry"]
  /// The most headings that are looked at.
  static let headingLimit = 300

  /// The column of each meaning, counted from 0.
  private(set) var numbers: [String: Int] = [:]
  /// A coordinate that several headings claim.
  private(set) var ambiguousMeaning: String?

  /// - Parameter named: The heading, or the number from 1, that the publisher gives for some meanings.
  init(headings: [String], named: [String: String]) {
    let keys = headings.map(Self.key)
    for (meaning, wanted) in named {
      if let number = keys.firstIndex(of: Self.key(wanted)) {
        numbers[meaning] = number
      } else if let number = Int(wanted), number > 0 {
        numbers[meaning] = number - 1
      }
    }
    let isPositionNamed = named.keys.contains(where: Self.positionMeanings.contains)
    for (meaning, spellings) in Self.spellings where named[meaning] == nil {
      if isPositionNamed, Self.positionMeanings.contains(meaning) { continue }
      guess(meaning, spelt: spellings, among: keys)
    }
  }

  private mutating func guess(_ meaning: String, spelt spellings: String, among keys: [String]) {
    var found: [Int] = []
    for spelling in spellings.split(separator: " ") {
      found += keys.indices.filter { keys[$0] == spelling && !numbers.values.contains($0) }
    }
    numbers[meaning] = found.first
    // A heading of one letter, such as x, yields to a longer one.
    let claims = found.count { keys[$0].count > 1 }
    if claims > 1, meaning == "lat" || meaning == "lon" { ambiguousMeaning = meaning }
  }

  /// Reads a list such as `name:2,lon:5`.
  static func named(in field: Field?) throws -> [String: String] {
    try field?.namedColumns(among: meanings) ?? [:]
  }

  private static func key(_ heading: String) -> String {
    String(heading.folded.filter { $0.isLetter || $0.isNumber })
  }

  var hasPosition: Bool {
    if has("lat"), has("lon") { return true }
    return has("lat_lon") || has("lon_lat") || has("geometry")
  }

  func has(_ meaning: String) -> Bool { numbers[meaning] != nil }
}
