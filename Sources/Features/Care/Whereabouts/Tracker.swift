import TocsinGeo
import TocsinModel
import TocsinStore
import TocsinSupport

/// What is remembered of one device that reports a patient's position. Each is judged by itself.
struct Tracker: Codable, Sendable {
  /// The names are stored.
  enum Kind: String, Codable {
    /// An app or a watch that reports all day, so its silence is news.
    case steady
    /// A browser, or the position that came with a call for help.
    case occasional
    /// A device that a former caretaker has tied. It may be the real tracker, so it can raise an alarm. It may be in
    /// that caretaker's hand, so it ends none, breaks no silence and leaves no history.
    case unconfirmed
    /// What release 0.1 knew, until the device that it came from reports again.
    case inherited
  }

  /// Seconds after a good fix for which pings alone keep a tracker from being silent. A phone whose location is turned
  /// off goes on pinging.
  private static let longestTimeOnPings = 3 * Seconds.day
  /// Percent at which a battery counts as low even if the caretakers want no word of it.
  private static let emptyBattery = 5.0

  /// Nil if the device is not known.
  var device: Device.ID?
  var kind: Kind
  var zones = SafeZoneState()
  var clock = TrackerClock()
  /// When its first and its last message arrived.
  var firstHeard: Instant
  var lastHeard: Instant
  /// When its last ping or heartbeat arrived.
  var lastPing: Instant?
  var battery: Double?
  var isBatteryLow = false
  var isSilent = false
  /// Set once vague fixes have pointed outside for too long, to the time of the last good fix. Only a later one ends it.
  var uncertainSince: Instant?
  /// The time of the last fix by which an unconfirmed device put the patient outside. Its own later word does not take
  /// that back.
  var unrefutedAbsence: Instant?

  init(_ device: Device.ID?, kind: Kind, heardAt now: Instant) {
    self.device = device
    self.kind = kind
    firstHeard = now
    lastHeard = now
  }

  var isConfirmed: Bool { kind != .unconfirmed }
  var isUncertain: Bool { uncertainSince != nil }
  var isAway: Bool { zones.absence != nil || unrefutedAbsence != nil }

  /// Whether it shows the patient in a zone, with no doubt.
  var isSafe: Bool { zones.isInsideAnyZone && !isAway && !isSilent && !isUncertain && zones.wait == nil }

  /// The time from which its silence counts.
  var lastSignOfLife: Instant {
    let lastVagueFix = isUncertain ? zones.newest?.time : nil
    guard let lastGoodFix = zones.lastGoodFix else { return lastVagueFix ?? firstHeard }
    let ping = lastPing.map { min($0, lastGoodFix + Self.longestTimeOnPings) }
    return max(lastGoodFix, ping ?? lastGoodFix, lastVagueFix ?? lastGoodFix)
  }

  /// The time at which it counts as silent.
  func silenceLimit(by thresholds: Thresholds) -> Instant {
    var minutes = thresholds[.silenceMinutes]
    let mayHaveDied = isBatteryLow || battery ?? .infinity <= Self.emptyBattery
    if let toldAt = zones.absence?.toldAt {
      // An alarm can rest on an old fix, and then says so itself.
      let whileMissing = max(lastSignOfLife, toldAt) + thresholds[.silenceMissingMinutes] * Seconds.minute
      return min(whileMissing, lastSignOfLife + minutes * Seconds.minute)
    }
    if zones.isInsideAnyZone, !isUncertain {
      let insideMinutes = thresholds[.silenceInsideMinutes]
      minutes = mayHaveDied ? min(minutes, insideMinutes) : insideMinutes
    }
    return lastSignOfLife + minutes * Seconds.minute
  }

  /// Whether it has long sent only vague fixes, or only pings. Neither is silence, and neither shows anyone at home.
  func hasOldPosition(at now: Instant, by thresholds: Thresholds) -> Bool {
    guard let lastGoodFix = zones.lastGoodFix else { return false }
    let hasVagueFixSince = zones.newest?.time ?? lastGoodFix > lastGoodFix
    let minutes = thresholds[hasVagueFixSince ? .silenceMinutes : .silenceInsideMinutes]
    return lastGoodFix + minutes * Seconds.minute < now
  }

  mutating func clampTimes(to now: Instant) {
    zones.clampTimes(to: now)
    clock.clampTimes(to: now)
    firstHeard = min(firstHeard, now)
    lastHeard = min(lastHeard, now)
    uncertainSince = uncertainSince.map { min($0, now) }
    lastPing = lastPing.map { min($0, now) }
    unrefutedAbsence = unrefutedAbsence.map { min($0, now) }
  }
}

extension [Tracker] {
  var confirmed: [Tracker] { filter(\.isConfirmed) }

  /// Whether a tracker's word, and its silence, still count. An occasional one gives way to any other that reports,
  /// unless it has put the patient outside.
  func isWatched(_ tracker: Tracker) -> Bool {
    guard tracker.isConfirmed else { return false }
    guard tracker.kind == .occasional, !tracker.isAway else { return true }
    return !confirmed.contains { $0.kind != .occasional || $0.lastHeard > tracker.lastHeard }
  }

  var watched: [Tracker] { filter(isWatched) }

  /// The one whose position matters most: one that is away, then one that may be, then the one with the newest fix.
  var leading: Tracker? {
    func rank(of tracker: Tracker) -> (Int, Instant) {
      (tracker.isAway ? 2 : (tracker.isUncertain ? 1 : 0), tracker.zones.newest?.time ?? .epoch)
    }
    return self.max { rank(of: $0) < rank(of: $1) }
  }
}
