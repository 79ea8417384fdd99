import Glibc
import TocsinFormats
import TocsinSupport

/// A point on WGS 84, in degrees.
package struct Coordinate: Hashable, Sendable {
  /// Lambert's formula fails for points that are this many radians apart, or almost opposite each other.
  private static let antipodalAngle = 3.1
  /// The way between opposite points is sought in steps of this many degrees of bearing.
  private static let antipodalSearchStep = 5.0
  /// Feeds write longitudes up to one turn beyond 180°.
  private static let largestLenientLongitude = 540.0

  package var lat: Double
  package var lon: Double

  package init(lat: Double, lon: Double) {
    self.lat = lat
    self.lon = lon
  }

  /// Reads `lat` and `lon`.
  package init(_ fields: Field) throws(Problem) {
    lat = try fields.required("lat").double(-90...90)
    lon = try fields.required("lon").double(-180...180)
  }

  /// Takes a longitude beyond ±180, as feeds write it. It fails for numbers that are no position.
  package init?(lenient lat: Double, lon: Double) {
    guard abs(lat) <= 90, abs(lon) <= Self.largestLenientLongitude else { return nil }
    self.lat = lat
    self.lon = abs(lon) <= 180 ? lon : lon.remainder(dividingBy: 360)
  }

  /// Metres along the ellipsoid, by Lambert's formula: the angle on a sphere, with a correction for the flattening.
  package func distance(to other: Coordinate) -> Double {
    let from = reducedLatitude
    let to = other.reducedLatitude
    // Each of these three is the square of a sine: of the mean latitude, and of half the difference each way.
    let meanLatitude = sin((from + to) / 2).squared
    let northSouth = sin((to - from) / 2).squared
    let eastWest = sin((other.lon - lon).radians / 2).squared
    let haversine = min(1, northSouth + cos(from) * cos(to) * eastWest)
    guard haversine > 0 else { return 0 }
    let angle = 2 * asin(haversine.squareRoot())
    guard angle < Self.antipodalAngle else { return distance(toAntipodal: other) }

    let farWeight: Double = angle - sin(angle)
    let nearWeight: Double = angle + sin(angle)
    let farTerm: Double = farWeight * meanLatitude * (1 - northSouth) / (1 - haversine)
    let nearTerm: Double = nearWeight * (1 - meanLatitude) * northSouth / haversine
    let correction = Earth.flattening / 2 * (farTerm + nearTerm)
    return Earth.equatorialRadius * (angle - correction)
  }

  /// The latitude, in radians, that this point would have if the earth were stretched into a sphere.
  private var reducedLatitude: Double { atan((1 - Earth.flattening) * tan(lat.radians)) }

  /// Finds the shortest way to the far side of the earth in two halves, for each of which the formula works.
  private func distance(toAntipodal other: Coordinate) -> Double {
    let distances = stride(from: 0.0, to: 360, by: Self.antipodalSearchStep).map { bearing in
      let middle = quarterTurnAway(bearing: bearing)
      return distance(to: middle) + middle.distance(to: other)
    }
    return distances.min() ?? 0
  }

  /// The point a quarter of the way round a sphere from here.
  private func quarterTurnAway(bearing: Double) -> Coordinate {
    let latitude = asin(cos(lat.radians) * cos(bearing.radians))
    let turn = atan2(sin(bearing.radians), -sin(lat.radians) * cos(bearing.radians))
    return Coordinate(lat: latitude.degrees, lon: lon + turn.degrees)
  }

  /// Degrees clockwise from north, from 0 to 360.
  package func bearing(to other: Coordinate) -> Double {
    let from = lat.radians
    let to = other.lat.radians
    let span = (other.lon - lon).radians
    let northOnSphere: Double = cos(from) * sin(to) - sin(from) * cos(to) * cos(span)
    let eastOnSphere: Double = sin(span) * cos(to)
    let scale = metresPerDegree
    let angle = atan2(eastOnSphere * scale.east / cos(from), northOnSphere * scale.north)
    return (angle.degrees + 360).truncatingRemainder(dividingBy: 360)
  }

  /// A link that opens a phone's maps app.
  package var walkingDirections: String {
    "https://www.google.com/maps/dir/?api=1&travelmode=walking&destination=\(lat),\(lon)"
  }

  /// The scale of the ground here.
  package var metresPerDegree: (north: Double, east: Double) {
    let squaredEccentricity = Earth.flattening * (2 - Earth.flattening)
    let stretch = 1 - squaredEccentricity * sin(lat.radians).squared
    let degreeAcrossMeridian = Earth.equatorialRadius.radians / stretch.squareRoot()
    let north = degreeAcrossMeridian * (1 - squaredEccentricity) / stretch
    let east = degreeAcrossMeridian * cos(lat.radians)
    return (north, east)
  }

  /// The point so many metres away, for up to a few kilometres.
  package func moved(north: Double, east: Double) -> Coordinate {
    let scale = metresPerDegree
    let movedLat = lat + north / scale.north
    let movedLon = lon + east / scale.east
    return Coordinate(lat: movedLat.clamped(to: -90...90), lon: movedLon.remainder(dividingBy: 360))
  }
}
