import TocsinGeo
import TocsinModel
import TocsinSupport

/// A stretch of time that a person spent at one place.
struct Stay {
  /// Metres within which a fix is at a place.
  static let radius = 75.0
  /// A still phone can sleep for hours, so a gap of up to this long counts in full between two fixes at one place.
  static let longestSleep = 12 * Seconds.hour
  /// Any other gap counts for this long at most.
  private static let longestGuess = Seconds.hour

  let position: Coordinate
  let bookmark: Bookmark.ID?
  let start: Instant
  var end: Instant

  /// - Parameter fixes: Oldest first.
  static func all(in fixes: [Fix], near bookmarks: [Bookmark], now: Instant) -> [Stay] {
    var stays: [Stay] = []
    for fix in fixes {
      let next = Stay(
        position: fix.position, bookmark: nearest(bookmarks, to: fix.position), start: fix.time, end: fix.time)
      if let last = stays.last, last.isContinued(by: next) {
        stays[stays.count - 1].end = fix.time
      } else {
        endLast(of: &stays, by: fix.time)
        stays.append(next)
      }
    }
    endLast(of: &stays, by: now)
    return stays
  }

  private static func endLast(of stays: inout [Stay], by time: Instant) {
    guard let last = stays.last else { return }
    stays[stays.count - 1].end = min(time, last.end + longestGuess)
  }

  private static func nearest(_ bookmarks: [Bookmark], to point: Coordinate) -> Bookmark.ID? {
    let near = bookmarks.filter { $0.position.distance(to: point) <= radius }
    return near.min { $0.position.distance(to: point) < $1.position.distance(to: point) }?.id
  }

  private func isContinued(by next: Stay) -> Bool {
    guard bookmark == next.bookmark, next.start.seconds(since: end) <= Self.longestSleep else { return false }
    return bookmark != nil || position.distance(to: next.position) <= Self.radius
  }
}
