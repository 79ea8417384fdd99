import TocsinGeo
import TocsinStore
import TocsinSupport

/// Fixes in a row that point outside every zone, and are too vague to prove it.
struct VagueRun: Codable, Sendable {
  /// Seconds with no good fix after which the person's whereabouts are uncertain.
  private static let patience = 20 * Seconds.minute
  /// Seconds for which the run itself must have lasted. A phone that wakes from sleep starts with vague fixes.
  private static let shortestRun = 10 * Seconds.minute

  private let since: Instant
  private(set) var latest: Fix
  /// The time from which the run makes the whereabouts uncertain, if it has a second fix by then.
  private var limit: Instant

  /// - Parameter lastGoodFix: The time of the last fix that showed where the person was.
  init(_ fix: Fix, after lastGoodFix: Instant?) {
    since = fix.time
    latest = fix
    limit = max((lastGoodFix ?? fix.time) + Self.patience, fix.time + Self.shortestRun)
  }

  /// Nil for a lone fix.
  var uncertainFrom: Instant? { latest.time > since ? limit : nil }

  mutating func add(_ fix: Fix) {
    latest = fix
  }

  mutating func clampTimes(to now: Instant) {
    latest.time = min(latest.time, now)
    limit = min(limit, now + Self.patience)
  }
}
