import TocsinFormats
import TocsinGeo
import TocsinSupport

/// A run as a GPX file gives it: its tracks, or else its routes.
package struct GPX: Sendable {
  /// Bytes.
  static let sizeLimit = 16 << 20
  /// A watch that has not found the time yet writes one from before 1980, when there was no GPS.
  private static let earliestTime = Instant.epoch + 315_576_000.0
  /// Metres above or below the sea.
  private static let highestAltitude = 10_000.0
  /// Times are real only if they span at least so many seconds, with at most so many points in each.
  private static let shortestTimedSegment = 0.5
  private static let mostPointsInSecond = 25.0
  /// What apps call a point's accuracy in metres, in lower case and without underscores.
  private static let accuracyNames = ["accuracy", "hacc", "haccuracy", "accuracyhorizontal", "horizontalaccuracy"]

  package let name: String?
  package let description: String?
  package private(set) var meter = Meter()
  package private(set) var points: [RunPoint] = []

  package init(_ bytes: Bytes) throws {
    let root = try XMLReader.read(bytes)
    guard root.name == "gpx" else {
      throw Problem.invalid("The file is \(root.name.quoted), not GPX. Export it as GPX.", code: "not_gpx")
    }
    let segments = Self.segments(in: root)
    guard segments.joined().count <= Run.pointLimit else {
      throw Problem.tooLarge("A run may have \(Run.pointLimit.grouped) points.")
    }
    name = Self.text("name", in: root)?.cut(to: Run.nameLimit)
    description = Self.text("desc", in: root)?.cut(to: Run.descriptionLimit)
    for segment in segments {
      add(segment)
    }
    guard !points.isEmpty else {
      throw Problem.invalid("The file has no track or route with a usable point.", code: "empty_track")
    }
  }

  private mutating func add(_ segment: [Element]) {
    var given = segment.map(Self.point)
    let accuracies = segment.map { Self.accuracy(of: $0) ?? 0 }
    if Self.areReal(given.compactMap(\.time)) {
      let usable = given.indices.filter { Meter.isUsable(given[$0], accuracy: accuracies[$0]) }
      Self.timeGaps(in: &given, along: usable)
    } else {
      for index in given.indices { given[index].time = nil }
    }
    meter.endSegment()
    for (point, accuracy) in zip(given, accuracies) {
      points += meter.add(point, accuracy: accuracy)
    }
  }

  /// Gives each point without a time, between two that have one, the time that an even pace would.
  /// - Parameter way: The indices of the points that count.
  private static func timeGaps(in points: inout [RunPoint], along way: [Int]) {
    var lastTimed: (time: Instant, distance: Double)?
    var untimed: [(index: Int, distance: Double)] = []
    var distance = 0.0
    for (previous, index) in zip(way.prefix(1) + way, way) {
      distance += points[previous].position.distance(to: points[index].position)
      guard let time = points[index].time else {
        untimed.append((index, distance))
        continue
      }
      if let start = lastTimed {
        for point in untimed {
          let share = distance > start.distance ? (point.distance - start.distance) / (distance - start.distance) : 0
          points[point.index].time = start.time + share * time.seconds(since: start.time)
        }
      }
      untimed = []
      lastTimed = (time, distance)
    }
  }

  /// The elements of the points, for each segment.
  private static func segments(in root: Element) -> [[Element]] {
    let trackSegments = root.all("trk").flatMap { $0.all("trkseg") }
    let tracks = trackSegments.map { $0.all("trkpt") }.filter { !$0.isEmpty }
    return tracks.isEmpty ? root.all("rte").map { $0.all("rtept") } : tracks
  }

  /// A text of the first track or route that has it, or else of the file.
  private static func text(_ name: String, in root: Element) -> String? {
    let holders = ["trk", "rte", "metadata"].flatMap(root.all) + [root]
    return holders.lazy.compactMap { $0[name] }.first
  }

  /// Route planners stamp every point with the moment of the export.
  private static func areReal(_ times: [Instant]) -> Bool {
    guard let first = times.first, let last = times.last else { return false }
    return last.seconds(since: first) >= max(shortestTimedSegment, Double(times.count) / mostPointsInSecond)
  }

  private static func point(_ element: Element) -> RunPoint {
    var point = RunPoint(position: position(of: element) ?? .unknown)
    if let text = element["ele"], let altitude = Double(written: text), abs(altitude) <= highestAltitude {
      point.altitude = altitude
    }
    if let text = element["time"], let time = Instant(rfc3339: text) ?? Instant(lenient: text), time > earliestTime {
      point.time = time
    }
    return point
  }

  private static func position(of element: Element) -> Coordinate? {
    func degrees(_ name: String) -> Double? {
      element.attributes[name].flatMap { Double(written: $0.trimmed) }
    }
    guard let lat = degrees("lat"), let lon = degrees("lon") else { return nil }
    return Coordinate(lenient: lat, lon: lon)
  }

  private static func accuracy(of element: Element) -> Double? {
    guard let found = element.find({ accuracyNames.contains($0.name.lowercased().filter(\.isLetter)) }).first else {
      return nil
    }
    return Double(written: found.text)
  }
}
