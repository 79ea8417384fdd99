import Glibc
import TocsinFormats
import TocsinSupport

/// A point on WGS 84, in degrees.
package struct Coordinate: Hashable, Sendable {
  /// No degree of latitude is shorter, so a margin that is worked out with it is never too small.
  static let shortestDegree = 110_574.0
  private static let axis = 6_378_137.0, flattening = 1 / 298.257223563

  package var lat: Double, lon: Double

  package init(lat: Double, lon: Double) { (self.lat, self.lon) = (lat, lon) }

  /// Reads `lat` and `lon`.
  package init(_ fields: Field) throws(Problem) {
    self.init(lat: try fields.required("lat").double(-90...90), lon: try fields.required("lon").double(-180...180))
  }

  /// Takes a longitude beyond ±180, as feeds write it. Nil for what is no position.
  package init?(lenient lat: Double, lon: Double) {
    guard abs(lat) <= 90, abs(lon) <= 540 else { return nil }
    self.init(lat: lat, lon: abs(lon) <= 180 ? lon : lon.remainder(dividingBy: 360))
  }

  /// Metres along the ellipsoid, by Lambert's formula.
  package func distance(to other: Coordinate) -> Double {
    func reduced(_ lat: Double) -> Double { atan((1 - Self.flattening) * tan(lat.radians)) }
    let (from, to) = (reduced(lat), reduced(other.lat))
    let (mean, half) = (sin((from + to) / 2).squared, sin((to - from) / 2).squared)
    let haversine = min(1, half + cos(from) * cos(to) * sin((other.lon - lon).radians / 2).squared)
    guard haversine > 0 else { return 0 }
    let angle = 2 * asin(haversine.squareRoot())
    guard angle < 3.1 else { return distance(toAntipodal: other) }
    let far = (angle - sin(angle)) * mean * (1 - half) / (1 - haversine)
    let near = (angle + sin(angle)) * (1 - mean) * half / haversine
    return Self.axis * (angle - Self.flattening / 2 * (far + near))
  }

  /// The formula fails on the far side of the earth, so this finds the best way in two halves.
  private func distance(toAntipodal other: Coordinate) -> Double {
    stride(from: 0.0, to: 360, by: 5).map { bearing in
      let turn = atan2(sin(bearing.radians), -sin(lat.radians) * cos(bearing.radians))
      let middle = Coordinate(
        lat: asin(cos(lat.radians) * cos(bearing.radians)) * 180 / .pi, lon: lon + turn * 180 / .pi)
      return distance(to: middle) + middle.distance(to: other)
    }.min() ?? 0
  }

  /// Degrees clockwise from north, from 0 to 360.
  package func bearing(to other: Coordinate) -> Double {
    let (from, to, span) = (lat.radians, other.lat.radians, (other.lon - lon).radians)
    let north = cos(from) * sin(to) - sin(from) * cos(to) * cos(span)
    let angle = atan2(sin(span) * cos(to) * metresPerDegree.east / cos(from), north * metresPerDegree.north)
    return (angle * 180 / .pi + 360).truncatingRemainder(dividingBy: 360)
  }

  /// A link that opens a phone's maps app.
  package var walkingDirections: String {
    "https://www.google.com/maps/dir/?api=1&travelmode=walking&destination=\(lat),\(lon)"
  }

  /// The scale of the ground here.
  package var metresPerDegree: (north: Double, east: Double) {
    let eccentricity = Self.flattening * (2 - Self.flattening)
    let stretch = 1 - eccentricity * sin(lat.radians).squared
    let across = Self.axis.radians / stretch.squareRoot()
    return (across * (1 - eccentricity) / stretch, across * cos(lat.radians))
  }

  /// The point so many metres away, for up to a few kilometres.
  package func moved(north: Double, east: Double) -> Coordinate {
    let scale = metresPerDegree
    return Coordinate(
      lat: (lat + north / scale.north).clamped(to: -90...90), lon: (lon + east / scale.east).remainder(dividingBy: 360))
  }
}

extension Double {
  var radians: Double { self * .pi / 180 }
  var squared: Double { self * self }
}
