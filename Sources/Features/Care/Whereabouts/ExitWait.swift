import TocsinGeo
import TocsinStore
import TocsinSupport

/// The wait between a doubtful fix outside and its alarm. An inside fix cancels it, and one that runs out always alarms.
struct ExitWait: Codable, Sendable {
  /// Seconds.
  private static let usualLength = 120.0
  private static let vagueLength = 300.0
  /// Metres further out at which a sharp fix confirms the first.
  private static let confirmingDistance = 20.0

  /// The time of the first fix outside.
  let since: Instant
  /// The zones that counted then. They count until the wait is over.
  let zones: [SafeZone.ID]
  private let firstMetresOutside: Double
  /// The newest fix outside.
  private(set) var fix: Fix
  /// The end by the server's clock.
  private(set) var endsAt: Instant
  /// The end by the times of the fixes, which comes sooner for fixes that arrive late.
  private var endsAtFixTime: Instant

  init(_ placement: Placement, receivedAt now: Instant) {
    since = placement.fix.time
    zones = placement.zones.map(\.id)
    firstMetresOutside = placement.metresOutside
    fix = placement.fix
    endsAt = now + Self.length(for: placement)
    endsAtFixTime = placement.fix.time + Self.length(for: placement)
  }

  private static func length(for placement: Placement) -> Double {
    placement.fix.isSharp || placement.isFarOutside ? usualLength : vagueLength
  }

  func hasRunOut(before later: Fix) -> Bool { later.time > endsAtFixTime }

  func isConfirmed(by placement: Placement) -> Bool {
    placement.fix.isSharp && placement.metresOutside >= firstMetresOutside + Self.confirmingDistance
  }

  /// A further doubtful fix can shorten the wait, and never lengthens it.
  mutating func add(_ placement: Placement, receivedAt now: Instant) {
    fix = placement.fix
    endsAt = min(endsAt, now + Self.length(for: placement))
    endsAtFixTime = min(endsAtFixTime, placement.fix.time + Self.length(for: placement))
  }

  mutating func clampTimes(to now: Instant) {
    fix.time = min(fix.time, now)
    endsAt = min(endsAt, now + Self.usualLength)
    endsAtFixTime = min(endsAtFixTime, endsAt)
  }
}
