import TocsinFeatureKit
import TocsinFormats
import TocsinGeo
import TocsinModel

extension ZoneName {
  /// Codes that are read from one `geocode`.
  private static let codeLimit = 5000
  /// The National Weather Service's own zones, which it ends one by one.
  private static let preferredScheme = "UGC"

  /// The codes of CAP `area` elements by scheme. The finest scheme is first, and is taken to be that with most codes.
  static func schemes(in areas: [Element]) -> [[ZoneName]] {
    var schemes: [String: Set<ZoneName>] = [:]
    for geocode in areas.flatMap({ $0.pairs("geocode") }) where geocode.name != Area.holeScheme {
      let scheme = geocode.name == "FIPS6" ? "SAME" : geocode.name
      for code in geocode.value.split(whereSeparator: \.isWhitespace).prefix(codeLimit) {
        guard let zone = ZoneName(scheme: scheme, code: String(code)) else { continue }
        schemes[zone.scheme, default: []].insert(zone)
      }
    }
    // A whole state is often named by its ISO 3166 code beside its districts, and must not stand in for them.
    let fine = schemes.filter { !$0.key.contains("3166") }
    let ordered = (fine.isEmpty ? schemes : fine).sorted { one, other in
      if one.key == preferredScheme || other.key == preferredScheme { return other.key != preferredScheme }
      if one.value.count != other.value.count { return one.value.count > other.value.count }
      return one.key < other.key
    }
    return ordered.map { scheme in scheme.value.sorted { $0.code < $1.code } }
  }
}
