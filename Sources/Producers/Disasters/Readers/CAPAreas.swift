import Alerts
import TocsinFormats
import TocsinGeo
import TocsinSupport

/// Every number in a text, whatever stands between them.
func numbers(in text: String) -> [Double] {
  text.utf8.split { !$0.isDigit && !"+-.eE".utf8.contains($0) }.compactMap { Double($0.text) }
}

/// Pairs of latitude and longitude. None if one is no position, since a part of an outline is another place.
func positions(in text: String) -> [Coordinate] {
  let values = numbers(in: text)
  let points = stride(from: 1, to: values.count, by: 2).compactMap {
    Coordinate(lenient: values[$0 - 1], lon: values[$0])
  }
  return points.count * 2 == values.count ? points : []
}

extension Area {
  /// The union of CAP `area` elements. Nil if they have no shape.
  convenience init?(cap areas: [Element]) throws(Problem) {
    var (circles, polygons, seen, vertices) = ([Circle](), [Polygon](), Set<String>(), 0)
    for area in areas {
      // Each language repeats the shapes.
      let outlines = area.all("polygon").filter { seen.insert($0.text).inserted }.map { positions(in: $0.text) }
      let holes =
        outlines.isEmpty
        ? [] : area.pairs("geocode").filter { $0.name == "EXCLUDE_POLYGON" }.map { positions(in: $0.value) }
      vertices += outlines.reduce(area.all("circle").count) { $0 + $1.count }
      // Each outline that a hole touches gets a copy of it.
      vertices += Polygon.copiedVertices(of: holes, in: outlines, stoppingPast: Self.vertexLimit)
      guard vertices <= Self.vertexLimit else {
        throw .tooLarge("Its area has more than \(Self.vertexLimit.grouped) vertices.")
      }
      polygons += Polygon.pieces(outlines, holes: holes)
      for circle in area.all("circle") where seen.insert(circle.text).inserted {
        let values = numbers(in: circle.text)
        guard values.count == 3, let centre = Coordinate(lenient: values[0], lon: values[1]),
          (0...20_000).contains(values[2])
        else { continue }
        circles.append(Circle(centre, radius: values[2] * 1000))
      }
    }
    guard !circles.isEmpty || !polygons.isEmpty else { return nil }
    self.init(circles: circles, polygons: polygons)
  }

  /// Whether it only marks a spot, as an epicentre does.
  var isPoint: Bool { polygons.isEmpty && circles.allSatisfy { $0.radius <= 1000 } }

  /// The centre of its first circle, or of the box around its polygons.
  var middle: Coordinate? {
    if let circle = circles.first { return circle.centre }
    let points = polygons.flatMap(\.shell.points)
    guard let first = points.first else { return nil }
    let (lats, lons) = (points.map(\.lat), points.map { first.lon + ($0.lon - first.lon).remainder(dividingBy: 360) })
    func mean(_ values: [Double]) -> Double { ((values.min() ?? 0) + (values.max() ?? 0)) / 2 }
    return Coordinate(lenient: mean(lats), lon: mean(lons))
  }
}

extension ZoneName {
  /// The codes of CAP `area` elements by scheme. The finest scheme is first, and is taken to be that with most codes.
  static func schemes(in areas: [Element]) -> [[ZoneName]] {
    var schemes: [String: Set<ZoneName>] = [:]
    for (scheme, codes) in areas.flatMap({ $0.pairs("geocode") }) where scheme != "EXCLUDE_POLYGON" {
      for code in codes.split(whereSeparator: \.isWhitespace).prefix(5000) {
        guard let zone = ZoneName(scheme: scheme == "FIPS6" ? "SAME" : scheme, code: String(code)) else { continue }
        schemes[zone.scheme, default: []].insert(zone)
      }
    }
    // A whole state is often named beside its districts, and must not stand in for them.
    let fine = schemes.filter { !$0.key.contains("3166") }
    return (fine.isEmpty ? schemes : fine)
      .sorted {
        ($0.key == "UGC" ? 0 : 1, -$0.value.count, $0.key) < ($1.key == "UGC" ? 0 : 1, -$1.value.count, $1.key)
      }
      .map { $0.value.sorted { $0.code < $1.code } }
  }
}
