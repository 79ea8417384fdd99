/// How far a run has gone up and down, in metres.
struct Heights: Sendable {
  /// Metres that the height must turn by before it counts, since it wavers even on the flat.
  private static let noise = 2.0

  var lowest: Double?
  var highest: Double?
  var ascent = 0.0
  var descent = 0.0
  /// The last height that counted.
  var level: Double?
  /// The last change that counted. Its sign tells whether the way goes up or down.
  var slope = 0.0

  mutating func add(_ height: Double) {
    lowest = min(lowest ?? height, height)
    highest = max(highest ?? height, height)
    let change = height - (level ?? height)
    let keepsDirection = change * slope > 0
    guard level == nil || keepsDirection || abs(change) >= Self.noise else { return }
    ascent += max(0, change)
    descent += max(0, -change)
    level = height
    slope = change
  }

  /// A change of height across a gap does not count.
  mutating func startSegment() {
    level = nil
    slope = 0
  }
}
