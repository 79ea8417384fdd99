import TocsinGeo
import TocsinModel
import TocsinStore
import TocsinSupport

/// A run as its runner sees it.
struct RunAnswer: Encodable, Sendable {
  /// A point of the track, written as latitude, longitude, height and metres from the start.
  struct TrackPoint: Encodable, Sendable {
    let point: RunPoint
    let distance: Double

    func encode(to encoder: any Encoder) throws {
      let values: [Double?] = [point.position.lat, point.position.lon, point.altitude, distance.rounded()]
      try values.encode(to: encoder)
    }
  }

  /// A track is thinned to about so many points.
  private static let pointsInTrack = 2000

  let id: Run.ID
  let state: Run.State
  @Nullable var name: String?
  @Nullable var description: String?
  @Nullable var startedAt: Instant?
  let distance: Double
  @Nullable var duration: Double?
  @Nullable var meanSpeed: Double?
  @Nullable var maxSpeed: Double?
  @Nullable var minAltitude: Double?
  @Nullable var maxAltitude: Double?
  @Nullable var ascent: Double?
  @Nullable var descent: Double?
  let calories: Double
  let dropped: Int
  let splits: [Double]
  /// The points of each segment.
  let track: [[TrackPoint]]?

  /// Without `points`, the answer has no track.
  init(_ run: Run, points: [RunPoint]? = nil) {
    let meter = run.meter
    let hasHeights = meter.heights.lowest != nil
    id = run.id
    state = run.state
    name = run.name
    description = run.description
    startedAt = run.startedAt
    distance = meter.distance
    duration = meter.knownDuration
    meanSpeed = meter.meanSpeed
    maxSpeed = meter.maxSpeed
    minAltitude = meter.heights.lowest
    maxAltitude = meter.heights.highest
    ascent = hasHeights ? meter.heights.ascent : nil
    descent = hasHeights ? meter.heights.descent : nil
    calories = run.calories
    dropped = meter.dropped
    splits = meter.splits
    track = points.map { Self.track(through: $0, keepingOneIn: meter.kept / Self.pointsInTrack + 1) }
  }

  /// Each segment keeps its first and its last point.
  private static func track(through points: [RunPoint], keepingOneIn step: Int) -> [[TrackPoint]] {
    var track: [[TrackPoint]] = []
    var distance = 0.0
    for segment in points.segments {
      var kept: [TrackPoint] = []
      for (index, point) in segment.enumerated() {
        if index > 0 { distance += segment[index - 1].position.distance(to: point.position) }
        if index.isMultiple(of: step) || index == segment.count - 1 {
          kept.append(TrackPoint(point: point, distance: distance))
        }
      }
      track.append(kept)
    }
    return track
  }
}
