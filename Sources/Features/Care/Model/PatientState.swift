import TocsinFormats
import TocsinGeo
import TocsinModel
import TocsinStore
import TocsinSupport

/// What is remembered of a patient between their fixes.
struct PatientState: Sendable {
  var trackers: [Tracker] = []
  var thresholds = Thresholds()
  /// The ladder that a caretaker has chosen for the urgent alerts. Nil leaves it to `usualReach`.
  var reach: [LadderStep]?
  /// The newest outing, which may be over.
  var outing: Outing?
  /// The time up to which journeys have been checked for an arrival.
  var journeysCheckedThrough: Instant?
  /// The time until which a still tracker is not judged by zones that a caretaker is drawing.
  var zonesSettleAt: Instant?
  /// Since when the patient has had a zone and no tracker that reports, and whether the caretakers have been told so.
  var untrackedSince: Instant?
  var isUntrackedTold = false
  var isHomebound = false
  /// The time of the first fix at home since the patient was last elsewhere.
  var homeSince: Instant?

  /// The newest fix of the confirmed tracker that matters most.
  var fix: Fix? { trackers.confirmed.leading?.zones.newest }

  var isSilent: Bool { isUntrackedTold || trackers.watched.contains(where: \.isSilent) }

  mutating func changeTrackers(_ change: (inout Tracker) throws -> Void) rethrows {
    for index in trackers.indices { try change(&trackers[index]) }
  }
}

extension PatientState: Codable {
  private enum CodingKeys: String, CodingKey {
    case trackers, thresholds, reach, outing, journeysCheckedThrough, zonesSettleAt, untrackedSince, homeSince
    case isUntrackedTold = "silent"
    case isHomebound = "homebound"
  }

  /// A new patient is stored as `{}`. A member that cannot be read starts afresh, since it must not stop an SOS.
  init(from decoder: any Decoder) throws {
    guard let members = try? decoder.container(keyedBy: CodingKeys.self) else { return }
    trackers = members.readable(.trackers) ?? [Tracker(inheritedFrom: decoder)].compactMap(\.self)
    thresholds = members.readable(.thresholds) ?? Thresholds()
    reach = members.readable(.reach)
    outing = members.readable(.outing)
    journeysCheckedThrough = members.readable(.journeysCheckedThrough)
    zonesSettleAt = members.readable(.zonesSettleAt)
    untrackedSince = members.readable(.untrackedSince)
    isUntrackedTold = trackers.confirmed.isEmpty && members.readable(.isUntrackedTold) ?? false
    isHomebound = members.readable(.isHomebound) ?? false
    homeSince = members.readable(.homeSince)
  }
}

extension Tracker {
  /// The members of a patient's state in release 0.1, which had one state for all devices.
  private enum InheritedKeys: CodingKey {
    case watch, lastGood, silent, batteryLow
    case newest, inside, away
  }

  fileprivate init?(inheritedFrom decoder: any Decoder) {
    guard let members = try? decoder.container(keyedBy: InheritedKeys.self),
      let watch = try? members.nestedContainer(keyedBy: InheritedKeys.self, forKey: .watch),
      let newest: Fix = watch.readable(.newest)
    else { return nil }
    var isInside: [SafeZone.ID: Bool] = [:]
    for (name, verdict) in watch.readable(.inside) ?? [String: JSON]() {
      if let row = Int64(name) { isInside[SafeZone.ID(row: row)] = verdict.bool }
    }
    self.init(nil, kind: .inherited, heardAt: newest.time)
    zones = SafeZoneState(
      inheriting: newest, lastGoodFix: members.readable(.lastGood), isInside: isInside,
      isAway: watch.readable(.away) ?? false)
    clock = TrackerClock(after: newest)
    battery = newest.battery
    isSilent = members.readable(.silent) ?? false
    isBatteryLow = members.readable(.batteryLow) ?? false
  }
}

extension KeyedDecodingContainer {
  /// Nil for a member that is missing, null or of another shape.
  fileprivate func readable<Value: Decodable>(_ key: Key) -> Value? {
    try? decode(Value.self, forKey: key)
  }
}
