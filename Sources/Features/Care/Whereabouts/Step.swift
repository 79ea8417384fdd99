import TocsinGeo
import TocsinSupport

/// The move from one of a tracker's fixes to the next.
struct Step {
  /// Metres in a second. A faster move is a jump.
  private static let topSpeed = 70.0
  private static let walkingSpeed = 2.5
  /// Seconds after which a sharp fix is believed at any speed. Noise mostly comes amid other fixes.
  private static let pause = 90.0
  /// Seconds after which a vague fix far outside is believed, since no better one may follow.
  private static let longPause = 10 * Seconds.minute

  private let seconds: Double
  private let speed: Double
  /// Whether nobody could have moved so fast, even if the two fixes are as wrong as they admit.
  let isImpossible: Bool

  /// - Parameter earlier: Nil before a tracker's first fix.
  init(from earlier: Fix?, to fix: Fix) {
    let metres = earlier?.position.distance(to: fix.position) ?? 0
    let slack = fix.accuracy + (earlier?.accuracy ?? 0)
    seconds = earlier.map { max(1, fix.time.seconds(since: $0.time)) } ?? .infinity
    speed = metres / seconds
    isImpossible = (metres - slack) / seconds >= Self.topSpeed
  }

  /// Whether a fix outside leaves no doubt.
  /// - Parameter isFromDoubtfulFix: A slow move from a fix that is itself in doubt proves nothing.
  func proves(_ placement: Placement, isFromDoubtfulFix: Bool) -> Bool {
    guard speed < Self.topSpeed else { return false }
    if placement.isFarOutside, seconds >= Self.longPause { return true }
    let isWalked = speed <= Self.walkingSpeed && !isFromDoubtfulFix
    return placement.fix.isSharp && (isWalked || seconds >= Self.pause)
  }
}
