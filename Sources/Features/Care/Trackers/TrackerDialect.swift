import TocsinFormats
import TocsinGeo
import TocsinSupport

/// One app's names and units for the parts of a fix.
struct TrackerDialect {
  /// Metres per second.
  static let knot = 1852.0 / 3600
  /// A count since 1970 from this size on is in milliseconds, and a smaller one in seconds.
  private static let smallestMilliseconds = 1e11
  /// Metres. No position is vaguer than the earth is large.
  private static let worstAccuracy = 4e7

  var lat = "lat"
  var lon = "lon"
  var accuracy = "accuracy"
  var time = "timestamp"
  var altitude = "altitude"
  var speed = "speed"
  var heading = "heading"
  var battery = "battery"
  /// The app's unit of speed, in metres per second.
  var speedUnit = 1.0
  /// The app's unit of charge, in percent.
  var batteryUnit = 1.0

  /// Nil if the facts hold no position. Any other part that makes no sense is left out.
  func fix(from facts: JSON, now: Instant) -> Fix? {
    guard let north = Self.number(facts[lat]), let east = Self.number(facts[lon]),
      let position = Coordinate(lenient: north, lon: east)
    else { return nil }
    let radius = min(Self.number(facts[accuracy]) ?? 0, Self.worstAccuracy)
    var fix = Fix(position, accuracy: radius, time: now)
    fix.setTime(Self.instant(facts[time]) ?? now, now: now)
    fix.altitude = Self.number(facts[altitude]).flatMap { Fix.altitudes.contains($0) ? $0 : nil }
    fix.heading = Self.number(facts[heading])?.nonNegative
    if let value = Self.number(facts[speed])?.nonNegative, value * speedUnit <= Fix.largestSpeed {
      fix.speed = (value * speedUnit * 100).rounded() / 100
    }
    fix.battery = charge(in: facts)
    return fix
  }

  /// The battery's charge in percent.
  func charge(in facts: JSON) -> Double? {
    Self.number(facts[battery])?.nonNegative.map { min(100, ($0 * batteryUnit).rounded()) }
  }

  private static func number(_ value: JSON?) -> Double? {
    guard let number = value?.double ?? value?.string.flatMap(Double.init(written:)), number.isFinite else {
      return nil
    }
    return number
  }

  private static func instant(_ value: JSON?) -> Instant? {
    if let count = number(value), let time = Instant(epochSeconds: count < smallestMilliseconds ? count : count / 1000)
    {
      return time
    }
    guard let text = value?.string else { return nil }
    // The plus of an offset arrives as a space from an app that does not escape it.
    return Instant(lenient: text) ?? Instant(lenient: text.replacing(" ", with: "+"))
  }
}
