import TocsinFormats
import TocsinGeo

/// The places that an Atom entry or an RSS item names.
struct GeoRSS {
  let item: Element

  var point: Coordinate? {
    let separate = texts("lat").prefix(1) + texts("long").prefix(1)
    let written = texts("point").first ?? texts("pos").first ?? separate.joined(separator: " ")
    return positions(in: written).first
  }

  /// As CAP writes them.
  var shapes: [Element] {
    let exteriors = item.find { $0.name == "exterior" }
    let rings = exteriors.flatMap { exterior in exterior.find { $0.name == "posList" } }
    let outlines: [String] = texts("polygon") + texts("box").compactMap(Self.outline(ofBox:)) + rings.map(\.text)
    return outlines.map { Element("polygon", $0) } + circles.map { Element("circle", $0) }
  }

  /// GeoRSS gives a radius in metres, and CAP in kilometres.
  private var circles: [String] {
    var circles = item.all("circle").filter { $0.prefix == "cap" }.map(\.text)
    if let point, let radius = item["radius"].flatMap({ Double($0) }) {
      circles.append("\(point.lat),\(point.lon) \(radius / 1000)")
    }
    return circles
  }

  /// Each long side gets a point in its middle, so that a wide box does not go the short way round the earth.
  private static func outline(ofBox text: String) -> String? {
    let corners = positions(in: text)
    guard corners.count == 2 else { return nil }
    let southWest = corners[0]
    let northEast = corners[1]
    let acrossDateLine: Double = northEast.lon < southWest.lon ? 360 : 0
    let width = northEast.lon - southWest.lon + acrossDateLine
    let longitudes = [southWest.lon, southWest.lon + width / 2, northEast.lon]
    let south = longitudes.map { "\(southWest.lat),\($0)" }
    let north = longitudes.reversed().map { "\(northEast.lat),\($0)" }
    return (south + north).joined(separator: " ")
  }

  private func texts(_ name: String) -> [String] {
    item.find { $0.name == name && !$0.text.isEmpty }.map(\.text)
  }
}
