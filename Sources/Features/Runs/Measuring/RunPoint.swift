import TocsinFormats
import TocsinGeo
import TocsinStore
import TocsinSupport

/// A point of a run. A planned route has no times, and some watches give no heights.
package struct RunPoint: Sendable, Equatable {
  var position: Coordinate
  var altitude: Double?
  var time: Instant?
  /// Whether a gap comes before it.
  var startsSegment = false

  /// Nil unless both points have a time.
  func seconds(since earlier: RunPoint) -> Double? {
    guard let time, let earlierTime = earlier.time else { return nil }
    return time.seconds(since: earlierTime)
  }
}

/// A point is stored as `[lat, lon, altitude, milliseconds, 1 or 0]`. A track is written through `JSON` and not through
/// an encoder, since it can have a hundred thousand points and its transaction holds up others.
extension RunPoint: JSONRepresentable, Codable {
  /// Nil for a damaged point.
  init?(stored json: JSON) {
    guard let parts = json.array, parts.count == 5, let lat = parts[0].double, let lon = parts[1].double,
      let position = Coordinate(lenient: lat, lon: lon)
    else { return nil }
    self.position = position
    altitude = parts[2].double
    time = parts[3].int.map { Instant(stored: Int64($0)) }
    startsSegment = parts[4].int == 1
  }

  package var json: JSON {
    let milliseconds = time?.milliseconds
    return .array([position.lat.json, position.lon.json, altitude.json, milliseconds.json, .int(startsSegment ? 1 : 0)])
  }

  package init(from decoder: any Decoder) throws {
    guard let point = RunPoint(stored: try JSON(from: decoder)) else {
      throw decoder.damage("It is no point of a run.")
    }
    self = point
  }

  package func encode(to encoder: any Encoder) throws {
    try json.encode(to: encoder)
  }
}

extension [RunPoint] {
  /// The stretches between gaps. Lone points were outvoted and are left out, unless there is nothing else.
  var segments: [[RunPoint]] {
    var segments: [[RunPoint]] = []
    for point in self {
      if point.startsSegment || segments.isEmpty {
        segments.append([point])
      } else {
        segments[segments.count - 1].append(point)
      }
    }
    let stretches = segments.filter { $0.count > 1 }
    return stretches.isEmpty ? segments : stretches
  }
}
