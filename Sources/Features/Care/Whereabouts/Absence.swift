import TocsinGeo
import TocsinStore
import TocsinSupport

/// A stretch of time in which one tracker is in no safe zone.
struct Absence: Codable, Sendable {
  /// Seconds with no good fix outside after which vague ones can suggest a return. Amid good fixes they are noise.
  private static let vagueStay = 10 * Seconds.minute

  let since: Instant
  /// The zones that counted when it began. They count until it is over, even if their hours end.
  let zones: [SafeZone.ID]
  /// The zones that the tracker was last in. It is empty if the tracker was in none before.
  let left: [SafeZone.ID]
  /// The newest fix outside.
  private(set) var latest: Fix
  private(set) var farthest: Fix
  private var farthestMetres: Double
  /// Whether vague fixes suggest a return. They end no alarm, but the next exit raises a new one.
  private(set) var mayBeOver = false
  private var pointsInsideSince: Instant?
  /// Whether it follows an absence that may have been over.
  var isRenewed = false
  /// When the caretakers had an alarm for it.
  var toldAt: Instant?
  /// Whether it has been part of an outing or a journey.
  var wasExcused = false

  init(_ placement: Placement, since: Instant, leaving left: [SafeZone.ID]) {
    self.since = since
    self.left = left
    zones = placement.zones.map(\.id)
    latest = placement.fix
    farthest = placement.fix
    farthestMetres = placement.metresOutside
  }

  var isTold: Bool { toldAt != nil }

  mutating func add(good placement: Placement) {
    latest = placement.fix
    pointsInsideSince = nil
    guard placement.metresOutside > farthestMetres else { return }
    farthest = placement.fix
    farthestMetres = placement.metresOutside
  }

  mutating func add(vague placement: Placement) {
    guard isTold, placement.pointsInside else {
      pointsInsideSince = nil
      return
    }
    let fix = placement.fix
    let start = pointsInsideSince ?? fix.time
    pointsInsideSince = start
    let hasMovedBack =
      fix.position.distance(to: latest.position) > fix.accuracy && fix.time >= latest.time + Self.vagueStay
    if hasMovedBack || fix.time >= start + Self.vagueStay { mayBeOver = true }
  }

  /// The patient is found. If the absence outlasts the way home, it raises a new alarm.
  mutating func excuse() {
    toldAt = nil
    isRenewed = false
    mayBeOver = false
    wasExcused = true
  }
}
