import TocsinFormats
import TocsinGeo
import TocsinSupport

/// A point of a run. A planned route has no times, and some watches give no heights.
struct Point: Sendable, Equatable {
  var position: Coordinate
  var altitude: Double?
  var time: Instant?
  /// Whether a gap comes before it.
  var startsSegment = false
}

/// Takes a run's points one at a time, drops the impossible ones, and keeps the figures.
struct Meter: Sendable {
  /// 37 km/h, and metres.
  static let topSpeed = 37 / 3.6, vaguest = 40.0
  /// Metres that the height must turn by before it counts, since it wavers even on the flat.
  private static let heightNoise = 2.0
  /// The top speed is over at least so many seconds, for the same reason.
  private static let sprint = 5.0

  private(set) var distance = 0.0, timedDistance = 0.0, duration = 0.0, fastest = 0.0, ascent = 0.0, descent = 0.0
  private(set) var lowest: Double?, highest: Double?
  private(set) var kept = 0, dropped = 0
  /// Seconds for each whole kilometre. Empty once a stretch has had no times.
  private(set) var splits: [Double] = []
  private(set) var last: Point?
  /// The last point that was too fast, and how many were in a row.
  private var suspect: Point?, suspects = 0
  private var segmentLength = 0
  /// The height of the last turn, and whether the way has gone up or down since.
  private var level: Double?, slope = 0.0
  private var windowDistance = 0.0, windowDuration = 0.0

  /// Null where more than a twentieth of the way has no times.
  var knownDuration: Double? { duration > 0 && timedDistance >= distance * 0.95 ? duration : nil }
  var meanSpeed: Double? { duration > 0 ? timedDistance / duration : nil }
  var maxSpeed: Double? { meanSpeed.map { max($0, fastest) } }

  mutating func endSegment() { (segmentLength, suspect, suspects) = (0, nil, 0) }

  /// Returns the points to keep.
  mutating func add(_ point: Point, accuracy: Double = 0) -> [Point] {
    guard (0...Self.vaguest).contains(accuracy), point.position != Coordinate(lat: 0, lon: 0) else {
      dropped += 1
      return []
    }
    guard segmentLength > 0, let last, !Self.canRun(from: last, to: point) else { return [keep(point)] }
    // Points that agree with each other outvote a lone first one, and after a minute any: the runner took a bus.
    let hasLasted = suspects >= 3 && point.time.flatMap { last.time.map($0.seconds) } ?? 0 >= 60
    guard let suspect, Self.canRun(from: suspect, to: point), segmentLength == 1 || hasLasted else {
      (suspect, suspects, dropped) = (point, suspects + 1, dropped + 1)
      return []
    }
    if segmentLength > 1 { dropped -= 1 }
    endSegment()
    return [keep(suspect), keep(point)]
  }

  private static func canRun(from: Point, to: Point) -> Bool {
    guard let start = from.time, let end = to.time else { return true }
    // A clock that gives whole seconds stamps several points alike.
    let seconds = end.seconds(since: start)
    return from.position.distance(to: to.position) <= topSpeed * (seconds >= 0.1 ? seconds : 1)
  }

  private mutating func keep(_ given: Point) -> Point {
    var point = given
    point.startsSegment = segmentLength == 0
    if let last, !point.startsSegment {
      advance(
        last.position.distance(to: point.position),
        in: point.time.flatMap { last.time.map($0.seconds) }.map { max(0, $0) })
    } else {
      (level, slope, windowDistance, windowDuration) = (nil, 0, 0, 0)
    }
    if let height = point.altitude { climb(to: height) }
    (last, kept, segmentLength, suspect, suspects) = (point, kept + 1, segmentLength + 1, nil, 0)
    return point
  }

  private mutating func advance(_ metres: Double, in seconds: Double?) {
    defer { distance += metres }
    guard let seconds else {
      if metres > 0 { splits = [] }
      return
    }
    while timedDistance == distance, splits.count < 1000, case let mark = Double(splits.count + 1) * 1000,
      distance < mark, distance + metres >= mark
    {
      splits.append(duration + seconds * (mark - distance) / metres - splits.reduce(0, +))
    }
    (timedDistance, duration) = (timedDistance + metres, duration + seconds)
    (windowDistance, windowDuration) = (windowDistance + metres, windowDuration + seconds)
    guard windowDuration >= Self.sprint else { return }
    (fastest, windowDistance, windowDuration) = (
      max(fastest, min(Self.topSpeed, windowDistance / windowDuration)), 0, 0
    )
  }

  private mutating func climb(to height: Double) {
    (lowest, highest) = (min(lowest ?? height, height), max(highest ?? height, height))
    let change = height - (level ?? height)
    guard level == nil || change * slope > 0 || abs(change) >= Self.heightNoise else { return }
    (ascent, descent, level, slope) = (ascent + max(0, change), descent + max(0, -change), height, change)
  }
}

extension Meter: JSONRepresentable {
  init(stored json: JSON) {
    // Far beyond any run, and near enough that no damaged value overflows when it is rounded.
    let largest = 1e12
    func number(_ name: String) -> Double { json[name]?.double?.clamped(to: -largest...largest) ?? 0 }
    func count(_ name: String) -> Int { Int(max(0, number(name))) }
    (distance, timedDistance, duration, fastest) = (
      number("distance"), number("timed"), number("duration"), number("fastest")
    )
    (ascent, descent, lowest, highest) = (
      number("ascent"), number("descent"), json["lowest"]?.double, json["highest"]?.double
    )
    (kept, dropped, suspects, segmentLength) = (
      count("kept"), count("dropped"), count("suspects"), count("segment")
    )
    (splits, last, suspect) = (
      json["splits"]?.array?.compactMap { $0.double?.clamped(to: 0...largest) } ?? [], Point(stored: json["last"]),
      Point(stored: json["suspect"])
    )
    (level, slope, windowDistance, windowDuration) = (
      json["level"]?.double, number("slope"), number("window"), number("window_time")
    )
  }

  var json: JSON {
    [
      "distance": distance, "timed": timedDistance, "duration": duration, "fastest": fastest, "ascent": ascent,
      "descent": descent,
      "lowest": lowest, "highest": highest, "kept": kept, "dropped": dropped, "suspects": suspects,
      "segment": segmentLength,
      "splits": splits, "last": last, "suspect": suspect, "level": level, "slope": slope, "window": windowDistance,
      "window_time": windowDuration,
    ]
  }
}

extension Point: JSONRepresentable {
  init?(stored json: JSON?) {
    guard let parts = json?.array, parts.count == 5, let lat = parts[0].double, let lon = parts[1].double,
      let position = Coordinate(lenient: lat, lon: lon)
    else {
      return nil
    }
    self.init(
      position: position, altitude: parts[2].double,
      time: parts[3].int.map { Instant(stored: $0) },
      startsSegment: parts[4].int == 1)
  }

  var json: JSON {
    .array([
      position.lat.json, position.lon.json, altitude.json, (time?.milliseconds).json, .int(startsSegment ? 1 : 0),
    ])
  }
}

extension [Point] {
  /// Without the lone points that were outvoted.
  var segments: [[Point]] {
    var segments: [[Point]] = []
    for point in self {
      if point.startsSegment || segments.isEmpty {
        segments.append([point])
      } else {
        segments[segments.count - 1].append(point)
      }
    }
    return segments.contains { $0.count > 1 } ? segments.filter { $0.count > 1 } : segments
  }
}
