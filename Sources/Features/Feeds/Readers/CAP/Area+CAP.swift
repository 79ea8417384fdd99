import TocsinFeatureKit
import TocsinFormats
import TocsinGeo
import TocsinSupport

/// Every number in a text, whatever stands between them.
func numbers(in text: String) -> [Double] {
  let words = text.utf8.split { !$0.isDigit && !"+-.eE".utf8.contains($0) }
  return words.compactMap { Double($0.text) }
}

/// Pairs of latitude and longitude. None if one is no position, since a part of an outline is another place.
func positions(in text: String) -> [Coordinate] {
  let values = numbers(in: text)
  let points = stride(from: 1, to: values.count, by: 2).compactMap { index in
    Coordinate(lenient: values[index - 1], lon: values[index])
  }
  return points.count * 2 == values.count ? points : []
}

extension Area {
  /// Metres. A circle up to this radius only marks a spot.
  private static let spotRadius = 1000.0

  /// The union of CAP `area` elements. Nil if they have no shape.
  convenience init?(cap areas: [Element]) throws(Problem) {
    var circles: [Circle] = []
    var polygons: [Polygon] = []
    var vertices = 0
    // Each language repeats the shapes.
    var seen = Set<String>()
    for area in areas {
      let newOutlines = area.all("polygon").filter { seen.insert($0.text).inserted }
      let outlines = newOutlines.map { positions(in: $0.text) }
      let holes = outlines.isEmpty ? [] : Self.holes(in: area)
      vertices += area.all("circle").count + outlines.joined().count
      // Each outline that a hole touches gets a copy of it.
      vertices += Polygon.copiedVertices(of: holes, in: outlines, stoppingPast: Self.vertexLimit)
      guard vertices <= Self.vertexLimit else {
        throw .tooLarge("Its area has more than \(Self.vertexLimit.grouped) vertices.")
      }
      polygons += Polygon.pieces(outlines, holes: holes)
      let newCircles = area.all("circle").filter { seen.insert($0.text).inserted }
      circles += newCircles.compactMap { Circle(cap: $0.text) }
    }
    guard !circles.isEmpty || !polygons.isEmpty else { return nil }
    self.init(circles: circles, polygons: polygons)
  }

  private static func holes(in area: Element) -> [[Coordinate]] {
    area.pairs("geocode").filter { $0.name == holeScheme }.map { positions(in: $0.value) }
  }

  /// Whether it only marks a spot, as an epicentre does.
  var isPoint: Bool { polygons.isEmpty && circles.allSatisfy { $0.radius <= Self.spotRadius } }

  /// The centre of its first circle, or of the box around its polygons.
  var middle: Coordinate? {
    if let circle = circles.first { return circle.centre }
    let points = polygons.flatMap(\.shell.points)
    guard let first = points.first else { return nil }
    // Longitudes count from the first point, so that an area across the date line stays in one piece.
    let longitudes = points.map { first.lon + ($0.lon - first.lon).remainder(dividingBy: 360) }
    return Coordinate(lenient: Self.midrange(of: points.map(\.lat)), lon: Self.midrange(of: longitudes))
  }

  private static func midrange(of values: [Double]) -> Double {
    let least = values.min() ?? 0
    let greatest = values.max() ?? 0
    return (least + greatest) / 2
  }
}

extension Circle {
  /// Kilometres. Half the way round the earth is the most that makes sense.
  private static let capRadii = 0.0...20_000.0

  /// Reads a latitude, a longitude and a radius in kilometres.
  fileprivate init?(cap text: String) {
    let values = numbers(in: text)
    guard values.count == 3, let centre = Coordinate(lenient: values[0], lon: values[1]) else { return nil }
    guard Self.capRadii.contains(values[2]) else { return nil }
    self.init(centre, radius: values[2] * 1000)
  }
}
