import TocsinFormats
import TocsinSupport

/// Where a device was, and how sure it is.
package struct Fix: Equatable, Sendable, JSONRepresentable {
  package static let batchLimit = 1000

  package var position: Coordinate
  /// A radius in metres. Negative if the device knows that the position is wrong.
  package var accuracy = 0.0
  package var time: Instant
  package var altitude: Double?, speed: Double?, heading: Double?, battery: Double?

  package init(_ position: Coordinate, accuracy: Double = 0, time: Instant) {
    (self.position, self.accuracy, self.time) = (position, accuracy, time)
  }

  /// A time ahead of `now` counts as now, so that one wrong clock does not make every later fix look late.
  package init(_ field: Field, now: Instant) throws(Problem) {
    try field.only(["lat", "lon", "accuracy", "time", "altitude", "speed", "heading", "battery"])
    /// Phones write -1 for what they do not know.
    func known(_ name: String, upTo limit: Double) throws(Problem) -> Double? {
      try field[name]?.double(-1000...limit).nonNegative
    }
    self.init(
      try Coordinate(field), accuracy: try field["accuracy"]?.double(-1000...40_000_000) ?? 0,
      time: min(now, try field["time"]?.instant() ?? now))
    altitude = try field["altitude"]?.double(-100_000...100_000)
    (speed, heading, battery) = try (
      known("speed", upTo: 10_000), known("heading", upTo: 360), known("battery", upTo: 100)
    )
  }

  /// Reads one fix or a list of them.
  package static func batch(_ field: Field, now: Instant) throws(Problem) -> [Fix] {
    try (field.json.array == nil ? [field] : field.list(limit: batchLimit, mayBeEmpty: true))
      .map { item throws(Problem) in try Fix(item, now: now) }
  }

  /// What phones send when they have no position.
  package var isNoise: Bool { accuracy < 0 || (position.lat == 0 && position.lon == 0) }

  package var json: JSON {
    let all: JSON = [
      "lat": position.lat, "lon": position.lon, "accuracy": accuracy, "time": time, "altitude": altitude,
      "speed": speed,
      "heading": heading, "battery": battery,
    ]
    return all.compacted
  }
}

extension Double {
  package var nonNegative: Double? { self >= 0 ? self : nil }
}
