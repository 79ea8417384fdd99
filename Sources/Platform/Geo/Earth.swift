/// The ellipsoid of WGS 84.
enum Earth {
  /// Metres from the centre to the equator.
  static let equatorialRadius = 6_378_137.0
  static let flattening = 1 / 298.257223563

  /// The metres in a degree of latitude at the equator. No degree of latitude is shorter, so a margin that is worked
  /// out with this is never too small.
  static let shortestDegree = 110_574.0
}

extension Double {
  /// This many degrees, in radians.
  var radians: Double { self * .pi / 180 }
  /// This many radians, in degrees.
  var degrees: Double { self * 180 / .pi }
  var squared: Double { self * self }
}
