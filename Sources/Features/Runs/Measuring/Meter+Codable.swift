import TocsinSupport

extension Meter: Codable {
  /// A member that is missing counts as 0.
  private struct Stored: Codable {
    var distance: Double?
    var timed: Double?
    var duration: Double?
    var fastest: Double?
    var ascent: Double?
    var descent: Double?
    var lowest: Double?
    var highest: Double?
    var level: Double?
    var slope: Double?
    var kept: Double?
    var dropped: Double?
    var suspects: Double?
    var segment: Double?
    var splits: [Double]?
    var last: RunPoint?
    var suspect: RunPoint?
    var window: Double?
    var windowTime: Double?
  }

  /// Far beyond any run, and near enough that no damaged value overflows when it is rounded.
  private static let largest = 1e12

  package init(from decoder: any Decoder) throws {
    func number(_ value: Double?) -> Double { value?.clamped(to: -Self.largest...Self.largest) ?? 0 }
    func count(_ value: Double?) -> Int { Int(max(0, number(value))) }
    let stored = try Stored(from: decoder)
    self.init()
    distance = number(stored.distance)
    timedDistance = number(stored.timed)
    duration = number(stored.duration)
    fastest = number(stored.fastest)
    heights = Heights(
      lowest: stored.lowest, highest: stored.highest, ascent: number(stored.ascent), descent: number(stored.descent),
      level: stored.level, slope: number(stored.slope))
    kept = count(stored.kept)
    dropped = count(stored.dropped)
    suspectCount = count(stored.suspects)
    segmentLength = count(stored.segment)
    splits = stored.splits?.map { $0.clamped(to: 0...Self.largest) } ?? []
    last = stored.last
    suspect = stored.suspect
    windowDistance = number(stored.window)
    windowDuration = number(stored.windowTime)
  }

  package func encode(to encoder: any Encoder) throws {
    let stored = Stored(
      distance: distance, timed: timedDistance, duration: duration, fastest: fastest, ascent: heights.ascent,
      descent: heights.descent, lowest: heights.lowest, highest: heights.highest, level: heights.level,
      slope: heights.slope, kept: Double(kept), dropped: Double(dropped), suspects: Double(suspectCount),
      segment: Double(segmentLength), splits: splits, last: last, suspect: suspect, window: windowDistance,
      windowTime: windowDuration)
    try stored.encode(to: encoder)
  }
}
