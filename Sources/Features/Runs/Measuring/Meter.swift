import TocsinGeo
import TocsinSupport

/// Takes a run's points one at a time, drops the impossible ones, and keeps the figures in metres and seconds.
package struct Meter: Sendable {
  /// Metres. A vaguer point is dropped.
  static let worstAccuracy = 40.0
  /// Metres a second. Nobody runs faster than 37 km/h.
  private static let topSpeed = 37 / 3.6
  /// The highest speed is measured over at least so many seconds, since positions waver.
  private static let speedWindow = 5.0
  /// The share of the way that must have times for the duration to be known.
  private static let timedShare = 0.95
  /// So many dropped points in a row, over so many seconds, show that the runner really is elsewhere.
  private static let suspectsThatOutvote = 3
  private static let secondsThatOutvote = 60.0
  /// Points that are fewer seconds apart come from a clock that gives whole seconds, and count as one second apart.
  private static let shortestInterval = 0.1
  private static let splitLength = 1000.0
  private static let splitLimit = 1000

  package internal(set) var distance = 0.0
  /// The part of the distance between points that have times.
  var timedDistance = 0.0
  var duration = 0.0
  var fastest = 0.0
  var heights = Heights()
  /// How many points were kept, and how many dropped.
  package internal(set) var kept = 0
  var dropped = 0
  /// Seconds for each whole kilometre. Empty once a stretch has had no times.
  package internal(set) var splits: [Double] = []
  var last: RunPoint?
  /// The last point that was too fast, and how many were in a row.
  var suspect: RunPoint?
  var suspectCount = 0
  /// Points since the last gap.
  var segmentLength = 0
  /// The way since the speed was last measured.
  var windowDistance = 0.0
  var windowDuration = 0.0

  var knownDuration: Double? {
    duration > 0 && timedDistance >= distance * Self.timedShare ? duration : nil
  }

  var meanSpeed: Double? { duration > 0 ? timedDistance / duration : nil }
  var maxSpeed: Double? { meanSpeed.map { max($0, fastest) } }

  /// Makes a gap before the next point.
  mutating func endSegment() {
    segmentLength = 0
    clearSuspects()
  }

  /// - Returns: The points to keep.
  mutating func add(_ point: RunPoint, accuracy: Double = 0) -> [RunPoint] {
    guard Self.isUsable(point, accuracy: accuracy) else {
      dropped += 1
      return []
    }
    guard segmentLength > 0, let last, !Self.canRun(from: last, to: point) else { return [keep(point)] }
    // Points that agree with each other outvote a lone first one, and after a minute any: the runner took a bus.
    let secondsAway = point.seconds(since: last) ?? 0
    let hasLasted = suspectCount >= Self.suspectsThatOutvote && secondsAway >= Self.secondsThatOutvote
    guard let suspect, Self.canRun(from: suspect, to: point), segmentLength == 1 || hasLasted else {
      suspect = point
      suspectCount += 1
      dropped += 1
      return []
    }
    // The suspect is kept after all. If it outvotes a lone first point, that one counts as dropped in its place.
    if segmentLength > 1 { dropped -= 1 }
    endSegment()
    return [keep(suspect), keep(point)]
  }

  static func isUsable(_ point: RunPoint, accuracy: Double) -> Bool {
    (0...worstAccuracy).contains(accuracy) && point.position != .unknown
  }

  private static func canRun(from start: RunPoint, to end: RunPoint) -> Bool {
    guard let interval = end.seconds(since: start) else { return true }
    let seconds = interval >= shortestInterval ? interval : 1
    return start.position.distance(to: end.position) <= topSpeed * seconds
  }

  private mutating func keep(_ given: RunPoint) -> RunPoint {
    var point = given
    point.startsSegment = segmentLength == 0
    if let last, !point.startsSegment {
      advance(by: last.position.distance(to: point.position), in: point.seconds(since: last))
    } else {
      heights.startSegment()
      clearWindow()
    }
    if let altitude = point.altitude { heights.add(altitude) }
    last = point
    kept += 1
    segmentLength += 1
    clearSuspects()
    return point
  }

  private mutating func advance(by metres: Double, in interval: Double?) {
    if let interval {
      let seconds = max(0, interval)
      if timedDistance == distance { addSplits(over: metres, in: seconds) }
      timedDistance += metres
      duration += seconds
      measureSpeed(over: metres, in: seconds)
    } else if metres > 0 {
      splits = []
    }
    distance += metres
  }

  /// Adds a split for each kilometre that ends within the next stretch.
  private mutating func addSplits(over metres: Double, in seconds: Double) {
    while splits.count < Self.splitLimit {
      let mark = Double(splits.count + 1) * Self.splitLength
      guard distance < mark, distance + metres >= mark else { return }
      let secondsToMark = seconds * (mark - distance) / metres
      let earlierSplits = splits.reduce(0, +)
      splits.append(duration + secondsToMark - earlierSplits)
    }
  }

  private mutating func measureSpeed(over metres: Double, in seconds: Double) {
    windowDistance += metres
    windowDuration += seconds
    guard windowDuration >= Self.speedWindow else { return }
    fastest = max(fastest, min(Self.topSpeed, windowDistance / windowDuration))
    clearWindow()
  }

  private mutating func clearWindow() {
    windowDistance = 0
    windowDuration = 0
  }

  private mutating func clearSuspects() {
    suspect = nil
    suspectCount = 0
  }
}

extension Coordinate {
  /// What a receiver reports when it has no position.
  static let unknown = Coordinate(lat: 0, lon: 0)
}
