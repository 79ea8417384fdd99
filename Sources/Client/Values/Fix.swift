import Foundation

/// Where a device was, and how sure it is. A negative speed or heading counts as unknown, as in Core Location.
public struct Fix: Codable, Hashable, Sendable {
  public var lat: Double
  public var lon: Double
  /// A radius in metres.
  public var accuracy: Double
  public var time: Date
  /// Metres.
  public var altitude: Double?
  /// Metres in a second.
  public var speed: Double?
  /// Degrees clockwise from north.
  public var heading: Double?
  /// Per cent.
  public var battery: Double?

  public init(
    lat: Double, lon: Double, accuracy: Double, time: Date = Date(), altitude: Double? = nil, speed: Double? = nil,
    heading: Double? = nil, battery: Double? = nil
  ) {
    self.lat = lat
    self.lon = lon
    self.accuracy = accuracy
    self.time = time
    self.altitude = altitude
    self.speed = speed
    self.heading = heading
    self.battery = battery
  }

  /// The fix without the readings that the server would refuse. Nil if it would refuse the position itself. One bad fix
  /// must not cost a whole batch, or a call for help.
  var usable: Fix? {
    guard (-90...90).contains(lat), (-180...180).contains(lon), (0...40_000_000).contains(accuracy),
      (Date(timeIntervalSince1970: 0)...Date.distantFuture).contains(time)
    else { return nil }
    var fix = self
    fix.altitude = altitude.within(-100_000...100_000)
    fix.speed = speed.within(0...10_000)
    fix.heading = heading.within(0...360)
    fix.battery = battery.within(0...100)
    return fix
  }
}

extension Optional where Wrapped == Double {
  fileprivate func within(_ range: ClosedRange<Double>) -> Double? {
    flatMap { range.contains($0) ? $0 : nil }
  }
}
