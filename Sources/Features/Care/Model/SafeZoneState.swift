import TocsinFormats
import TocsinGeo
import TocsinModel
import TocsinStore
import TocsinSupport

/// The safe-zone rule for one person: it takes fixes and says what they mean. docs/care.md states it in words.
struct SafeZoneState: Sendable {
  enum Judgement {
    /// The fix is older than the newest one.
    case late
    /// The fix is too far away to believe until the next one confirms it.
    case held
    case judged(Change)
  }

  struct Change {
    var left: [SafeZone] = []
    var entered: [SafeZone] = []
    /// Whether the person has just come to be in no zone.
    var isAlarm = false
    /// Whether the fix was sharp enough to say where the person is.
    var isGood = false
  }

  /// Metres by which even a sharp fix may be wrong.
  private static let margin = 50.0
  /// Metres that are taken off the margin, so that a fix exactly on it counts as outside.
  private static let rounding = 0.01
  /// Metres in a second. A faster move is a jump.
  private static let topSpeed = 70.0
  /// Degrees by which two jumps may differ and still go the same way.
  private static let widestTurn = 20.0

  /// The newest fix that was believed.
  private(set) var newest: Fix?
  /// Where jumps are measured from. A vague fix that agrees with it only moves its time on.
  private var anchor: Fix?
  /// The fix that is being held.
  private var suspect: Fix?
  /// Whether the person is inside each zone. One that is missing is unknown.
  var isInside: [SafeZone.ID: Bool] = [:]
  /// Whether an alarm has been raised since the person was last in a zone.
  private(set) var isAway = false

  var isInsideAnyZone: Bool { isInside.values.contains(true) }

  /// - Parameter zones: Those that count at the time of the fix.
  mutating func judge(_ fix: Fix, in zones: [SafeZone]) -> Judgement {
    if let last = suspect ?? newest, fix.time < last.time { return .late }
    guard isBelievable(fix) else {
      suspect = fix
      return .held
    }
    believe(fix)

    var change = updateZones(zones, with: fix)
    if zones.isEmpty || isInsideAnyZone {
      isAway = false
    } else if !isAway, !change.left.isEmpty || isInside.count == zones.count {
      isAway = true
      change.isAlarm = true
    }
    return .judged(change)
  }

  /// Dates the remembered fixes `now` at the latest, and returns whether that changed one.
  mutating func clampTimes(to now: Instant) -> Bool {
    var hasChanged = false
    for path in [\SafeZoneState.newest, \.anchor, \.suspect] {
      guard let fix = self[keyPath: path], fix.time > now else { continue }
      self[keyPath: path]?.time = now
      hasChanged = true
    }
    return hasChanged
  }

  private mutating func believe(_ fix: Fix) {
    newest = fix
    suspect = nil
    if agreesVaguely(fix) {
      anchor?.time = fix.time
    } else {
      anchor = fix
    }
  }

  private mutating func updateZones(_ zones: [SafeZone], with fix: Fix) -> Change {
    isInside = isInside.filter { id, _ in zones.contains { $0.id == id } }
    var change = Change()
    var verdicts: [Bool?] = []
    for zone in zones {
      let verdict = Self.isInside(zone.area, by: fix)
      verdicts.append(verdict)
      guard let isInsideNow = verdict else { continue }
      let wasInside = isInside.updateValue(isInsideNow, forKey: zone.id)
      if wasInside == false, isInsideNow { change.entered.append(zone) }
      if wasInside == true, !isInsideNow { change.left.append(zone) }
    }
    change.isGood = fix.accuracy <= Self.margin || verdicts.contains(true) || verdicts.allSatisfy { $0 == false }
    return change
  }

  /// Nil if the fix shows neither inside nor outside.
  private static func isInside(_ area: Area, by fix: Fix) -> Bool? {
    if area.contains(fix.position) { return fix.accuracy <= max(margin, area.equalRadius) ? true : nil }
    return area.touches(fix.position, within: max(margin, fix.accuracy) - rounding) ? nil : false
  }

  private func agreesVaguely(_ fix: Fix) -> Bool {
    guard let anchor, fix.accuracy > max(Self.margin, anchor.accuracy) else { return false }
    return anchor.position.distance(to: fix.position) <= fix.accuracy
  }

  private func isBelievable(_ fix: Fix) -> Bool {
    guard let anchor, !agreesVaguely(fix) else { return true }
    let distance = anchor.position.distance(to: fix.position)
    let reach = Self.topSpeed * max(1, fix.time.seconds(since: (suspect ?? anchor).time))
    guard let suspect, distance > reach else { return distance <= reach }
    // An app that sends the same fix twice confirms nothing.
    guard fix.time > suspect.time else { return false }
    // On a fast train every fix is a jump, and each goes further the same way.
    let firstBearing = anchor.position.bearing(to: suspect.position)
    let secondBearing = suspect.position.bearing(to: fix.position)
    let turn = (firstBearing - secondBearing).remainder(dividingBy: 360)
    return suspect.position.distance(to: fix.position) <= reach || abs(turn) < Self.widestTurn
  }
}

extension SafeZoneState: Codable {
  private enum CodingKeys: CodingKey {
    case newest, anchor, suspect, away, inside
  }

  /// A member that cannot be read starts afresh.
  init(from decoder: any Decoder) throws {
    let members = try decoder.container(keyedBy: CodingKeys.self)
    newest = members.readable(.newest)
    anchor = members.readable(.anchor)
    suspect = members.readable(.suspect)
    isAway = members.readable(.away) ?? false
    let verdicts: [String: JSON] = members.readable(.inside) ?? [:]
    for (name, verdict) in verdicts {
      guard let row = Int64(name) else { continue }
      isInside[SafeZone.ID(row: row)] = verdict.bool
    }
  }

  func encode(to encoder: any Encoder) throws {
    var members = encoder.container(keyedBy: CodingKeys.self)
    try members.encode(newest, forKey: .newest)
    try members.encode(anchor, forKey: .anchor)
    try members.encode(suspect, forKey: .suspect)
    try members.encode(isAway, forKey: .away)
    let verdicts = Dictionary(uniqueKeysWithValues: isInside.map { zone, verdict in (String(zone.row), verdict) })
    try members.encode(verdicts, forKey: .inside)
  }
}
