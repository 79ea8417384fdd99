import TocsinFormats
import TocsinGeo
import TocsinSupport

/// A run as a GPX file gives it: its tracks, or else its routes.
package struct GPX: Sendable {
  static let sizeLimit = 16 << 20, pointLimit = 100_000
  /// A watch that has not found the time yet writes one before there was GPS.
  private static let earliest = Instant.epoch + 10 * 365.25 * 86400

  let name: String?, description: String?
  private(set) var meter = Meter(), points: [Point] = []

  package init(_ bytes: Bytes) throws {
    let root = try XMLReader.read(bytes)
    guard root.name == "gpx" else {
      throw Problem.invalid("The file is \(root.name.quoted), not GPX. Export it as GPX.", code: "not_gpx")
    }
    let tracks = root.all("trk").flatMap { $0.all("trkseg") }.map { $0.all("trkpt") }.filter { !$0.isEmpty }
    let segments = tracks.isEmpty ? root.all("rte").map { $0.all("rtept") } : tracks
    guard segments.joined().count <= Self.pointLimit else {
      throw Problem.tooLarge("A run may have \(Self.pointLimit.grouped) points.")
    }
    let holders = root.all("trk") + root.all("rte") + root.all("metadata") + [root]
    (name, description) = (
      holders.lazy.compactMap { $0["name"] }.first?.cut(to: 200),
      holders.lazy.compactMap { $0["desc"] }.first?.cut(to: 4000)
    )
    for segment in segments {
      let given = segment.map(Self.point)
      let times = given.compactMap(\.time)
      // Planners stamp every point with the moment of the export.
      let isTimed = times.first.flatMap { times.last?.seconds(since: $0) } ?? 0 >= max(0.5, Double(times.count) / 25)
      meter.endSegment()
      for (var point, element) in zip(given, segment) {
        if !isTimed { point.time = nil }
        let accuracy = element.find { ["accuracy", "hacc", "hAcc"].contains($0.name) }.first.flatMap {
          Double(written: $0.text)
        }
        points += meter.add(point, accuracy: accuracy ?? 0)
      }
    }
    guard !points.isEmpty else {
      throw Problem.invalid("The file has no track or route with a usable point.", code: "empty_track")
    }
  }

  /// What is no position reads as 0, 0, and is dropped as that is.
  private static func point(_ element: Element) -> Point {
    let (lat, lon) = (
      element.attributes["lat"].flatMap { Double(written: $0.trimmed) },
      element.attributes["lon"].flatMap { Double(written: $0.trimmed) }
    )
    return Point(
      position: Coordinate(lenient: lat ?? .nan, lon: lon ?? .nan) ?? Coordinate(lat: 0, lon: 0),
      altitude: element["ele"].flatMap(Double.init(written:)).flatMap { abs($0) <= 10_000 ? $0 : nil },
      time: element["time"].flatMap { Instant(rfc3339: $0) ?? Instant(lenient: $0) }.flatMap {
        $0 > earliest ? $0 : nil
      })
  }

  static func document(name: String?, description: String?, _ points: [Point]) -> Bytes {
    /// XML Schema's decimals have no exponent.
    func decimal(_ value: Double) -> String { abs(value) >= 0.001 ? "\(value)" : value.fixed(9) }
    let segments = points.segments.map { segment in
      Element(
        "trkseg", "",
        segment.map { point in
          let children = [
            point.altitude.map { Element("ele", decimal($0)) }, point.time.map { Element("time", $0.precise) },
          ]
          return Element(
            "trkpt", "", children.compactMap { $0 },
            attributes: ["lat": decimal(point.position.lat), "lon": decimal(point.position.lon)])
        })
    }
    let words = [name.map { Element("name", $0) }, description.map { Element("desc", $0) }].compactMap { $0 }
    let head = ["version": "1.1", "creator": "Tocsin", "xmlns": "http://www.topografix.com/GPX/1/1"]
    return Element("gpx", "", [Element("trk", "", words + segments)], attributes: head).document
  }
}

extension Double {
  func fixed(_ places: Int) -> String {
    let scale = (0..<places).reduce(1) { scale, _ in scale * 10 }
    let whole = Int((magnitude * Double(scale)).rounded())
    return "\(self < 0 ? "-" : "")\(whole / scale).\((whole % scale).padded(to: places))"
  }
}
