import TocsinFormats
import TocsinSupport

/// Where a device was, and how sure it is.
package struct Fix: Equatable, Sendable, JSONRepresentable {
  /// The most fixes that one request may bring.
  package static let batchLimit = 1000

  /// Phones write a negative number, most often -1, for what they do not know. Any down to this one is taken.
  private static let lowestUnknown = -1000.0
  /// An accuracy in metres may be as large as the way round the earth.
  private static let largestAccuracy = 40_000_000.0
  /// An altitude in metres may reach the edge of space, and as far below the sea.
  package static let altitudes = -100_000.0...100_000.0
  /// No phone moves this many metres in a second.
  package static let largestSpeed = 10_000.0

  package var position: Coordinate
  /// A radius in metres. It is negative if the device knows that the position is wrong.
  package var accuracy = 0.0
  package var time: Instant
  /// The altitude in metres.
  package var altitude: Double?
  /// The speed in metres per second.
  package var speed: Double?
  /// The heading in degrees, clockwise from north.
  package var heading: Double?
  /// The battery's charge, from 0 to 100.
  package var battery: Double?
  /// The seconds by which the device dated the fix after its arrival. It is not stored.
  package private(set) var secondsAhead = 0.0

  package init(_ position: Coordinate, accuracy: Double = 0, time: Instant) {
    self.position = position
    self.accuracy = accuracy
    self.time = time
  }

  /// The time by the device's own clock.
  package var claimedTime: Instant { time + secondsAhead }

  /// A time ahead of `now` counts as now, so that one wrong clock does not make every later fix look late.
  package mutating func setTime(_ claimed: Instant, now: Instant) {
    time = min(now, claimed)
    secondsAhead = claimed.seconds(since: time)
  }

  package init(_ field: Field, now: Instant) throws(Problem) {
    func known(_ name: String, upTo limit: Double) throws(Problem) -> Double? {
      try field[name]?.double(Self.lowestUnknown...limit).nonNegative
    }
    try field.only(["lat", "lon", "accuracy", "time", "altitude", "speed", "heading", "battery"])
    position = try Coordinate(field)
    accuracy = try field["accuracy"]?.double(Self.lowestUnknown...Self.largestAccuracy) ?? 0
    time = now
    setTime(try field["time"]?.instant() ?? now, now: now)
    altitude = try field["altitude"]?.double(Self.altitudes)
    speed = try known("speed", upTo: Self.largestSpeed)
    heading = try known("heading", upTo: 360)
    battery = try known("battery", upTo: 100)
  }

  /// Reads one fix or a list of them.
  package static func batch(_ field: Field, now: Instant) throws(Problem) -> [Fix] {
    guard field.json.array != nil else { return [try Fix(field, now: now)] }
    let items = try field.list(limit: batchLimit, mayBeEmpty: true)
    return try items.map { item throws(Problem) in try Fix(item, now: now) }
  }

  /// Whether this is what phones send when they have no position.
  package var isNoise: Bool { accuracy < 0 || (position.lat == 0 && position.lon == 0) }

  package var json: JSON {
    let all: JSON = [
      "lat": position.lat,
      "lon": position.lon,
      "accuracy": accuracy,
      "time": time,
      "altitude": altitude,
      "speed": speed,
      "heading": heading,
      "battery": battery,
    ]
    return all.compacted
  }
}

extension Double {
  package var nonNegative: Double? { self >= 0 ? self : nil }
}
