import TocsinGeo
import TocsinModel
import TocsinStore
import TocsinSupport

/// What a live run is watched for, and on whose behalf.
struct RunMonitor: Sendable {
  static let usualPatience = 300.0
  /// Metres beyond a fix's own accuracy that count as having moved.
  private static let shortestMove = 30.0

  /// The one device whose fixes count. Unless the runner names it, it is the first that gives a point.
  var device: Device.ID?
  var contact: Person.ID?
  /// False for a run that began before contacts had to agree.
  var needsAgreement = true
  /// Seconds without moving after which the contact is told.
  var patience = usualPatience
  /// Where the runner was when last seen to move.
  var anchor: RunPoint?
  /// When the recording last began.
  var since = Instant.epoch
  /// Whether the contact's latest news is that the runner has stopped.
  var isStill = false
  /// Whether the contact was ever warned, and so is to hear of the run's end.
  var hasWarned = false

  func showsMovement(_ fix: Fix) -> Bool {
    guard !fix.isNoise, fix.accuracy <= Meter.worstAccuracy else { return false }
    guard let anchor else { return true }
    return anchor.position.distance(to: fix.position) > Self.shortestMove + fix.accuracy
  }
}

extension RunMonitor: Codable {
  private struct Stored: Codable {
    let device: Device.ID?
    let contact: Person.ID?
    let needsAgreement: Bool?
    let patience: Double?
    let anchor: RunPoint?
    let since: Instant?
    let still: Bool?
    let worried: Bool?
  }

  init(from decoder: any Decoder) throws {
    let stored = try Stored(from: decoder)
    device = stored.device
    contact = stored.contact
    needsAgreement = stored.needsAgreement ?? false
    patience = stored.patience?.clamped(to: 1...86400) ?? Self.usualPatience
    anchor = stored.anchor
    since = stored.since ?? .epoch
    isStill = stored.still ?? false
    hasWarned = stored.worried ?? false
  }

  func encode(to encoder: any Encoder) throws {
    let stored = Stored(
      device: device, contact: contact, needsAgreement: needsAgreement, patience: patience, anchor: anchor,
      since: since, still: isStill,
      worried: hasWarned)
    try stored.encode(to: encoder)
  }
}
