import TocsinFormats
import TocsinGeo
import TocsinSupport

/// One app's names and units for the parts of a fix.
struct TrackerDialect {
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
    var fix = Fix(position, accuracy: radius, time: min(now, Self.instant(facts[time]) ?? now))
    fix.altitude = Self.number(facts[altitude])
    fix.heading = Self.number(facts[heading])?.nonNegative
    if let value = Self.number(facts[speed])?.nonNegative {
      fix.speed = (value * speedUnit * 100).rounded() / 100
    }
    if let value = Self.number(facts[battery])?.nonNegative {
      fix.battery = min(100, (value * batteryUnit).rounded())
    }
    return fix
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
