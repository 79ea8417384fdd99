import TocsinGeo
import TocsinModel
import TocsinStore
import TocsinSupport

/// The safe-zone rule for one tracker: it takes fixes in order and says what they mean. docs/care.md states it in words.
struct SafeZoneState: Codable, Sendable {
  /// What a fix has changed. That an absence has begun shows in `absence`.
  struct Change {
    /// The zones that were left for another one.
    var left: [SafeZone] = []
    var entered: [SafeZone] = []
    var endedAbsence: Absence?
    /// Whether the fix showed the tracker in a zone.
    var isInside = false
  }

  /// The newest fix that was believed.
  private(set) var newest: Fix?
  /// The newest fix of all, from which the next step is measured.
  private(set) var previous: Fix?
  /// Whether `previous` was a jump, which changes no zone until a further fix follows.
  private var isHolding = false
  /// The fix that the zones were last judged by.
  private var decisive: Fix?
  /// The time of the last fix that was good enough to say where the tracker is.
  private(set) var lastGoodFix: Instant?
  /// Whether the tracker is inside each zone. One that is missing is unknown.
  private(set) var isInside: [SafeZone.ID: Bool] = [:]
  /// Until when the tracker counted as inside each zone.
  private(set) var lastInside: [SafeZone.ID: Instant] = [:]
  /// When it last came into each zone from outside.
  private(set) var lastEntered: [SafeZone.ID: Instant] = [:]
  private(set) var wait: ExitWait?
  var absence: Absence?
  private(set) var vagueRun: VagueRun?

  var isInsideAnyZone: Bool { isInside.values.contains(true) }

  /// Whether a caretaker has overruled its last good fix, and it has given no other since.
  var isOverruled: Bool { decisive == nil && lastGoodFix != nil && !isInsideAnyZone }

  /// Where to look. A vague fix whose circle holds the last good one says nothing new, and its middle would mislead.
  var likeliest: Fix? {
    guard let newest, let decisive, !newest.isSharp else { return newest }
    return newest.position.distance(to: decisive.position) <= newest.accuracy ? decisive : newest
  }

  /// The zones that count for this tracker whatever their hours.
  var keptZones: [SafeZone.ID] { (absence?.zones ?? []) + (wait?.zones ?? []) }

  /// - Parameters:
  ///   - fix: It is no older than `previous`.
  ///   - zones: Those that count at the time of the fix, and the `keptZones`.
  mutating func judge(_ fix: Fix, in zones: [SafeZone], receivedAt now: Instant) -> Change {
    if wait?.hasRunOut(before: fix) == true { endWait(in: zones) }
    let placement = Placement(fix, among: zones)
    let step = Step(from: previous, to: fix)
    let before = previous
    isHolding = step.isImpossible && !isHolding
    previous = fix
    if !isHolding { newest = fix }
    if !placement.inside.isEmpty { wait = nil }

    let isProven = step.proves(placement, isFromDoubtfulFix: wait != nil)
    if isExit(placement) {
      suspectExit(placement, isProven: isProven, receivedAt: now)
      return Change()
    }
    guard !isHolding else { return Change() }
    guard placement.isGood else {
      noteVague(placement)
      return Change()
    }
    // Leaving one zone for another raises no alarm, so in doubt it only waits for the next fix.
    let agreedOn = isProven ? zones : before.map { Placement($0, among: zones).outside } ?? []
    return accept(placement, leavingOnly: absence == nil ? agreedOn : zones)
  }

  /// Believes the newest fix outside, since nothing has taken it back.
  mutating func endWait(in zones: [SafeZone]) {
    guard let ended = exchange(&wait, with: nil) else { return }
    let placement = Placement(ended.fix, among: zones)
    if isExit(placement) { beginAbsence(placement, since: ended.since) }
  }

  /// Judges the last good fix again, for a still tracker whose zones or their hours have changed. It ends no absence,
  /// since that fix may be hours old.
  /// - Parameter mayLeave: False while a caretaker is still drawing the zones.
  mutating func reconsider(in zones: [SafeZone], at now: Instant, mayLeave: Bool) {
    guard wait == nil, absence == nil, let decisive else { return }
    let placement = Placement(decisive, among: zones)
    guard !isExit(placement) || !mayLeave else { return beginAbsence(placement, since: now) }
    // What is known of a zone that still counts was decided when the fix came.
    let known = isInside.filter { id, _ in zones.contains { $0.id == id } }
    isInside = known.merging(verdicts(after: placement)) { decided, _ in decided }
  }

  /// For a zone that is new, has moved or is gone.
  mutating func forget(_ zone: SafeZone.ID) {
    isInside[zone] = nil
    lastInside[zone] = nil
    lastEntered[zone] = nil
  }

  /// A caretaker knows better than the fixes so far. Only a new fix can put the tracker outside again.
  mutating func forgetAbsence() {
    guard absence != nil || wait != nil || vagueRun != nil else { return }
    absence = nil
    wait = nil
    vagueRun = nil
    decisive = nil
    isInside = isInside.mapValues { _ in false }
  }

  /// After the server's clock was set back, a fix from the future would make every new one look late.
  mutating func clampTimes(to now: Instant) {
    for path in [\SafeZoneState.newest, \.previous, \.decisive] where self[keyPath: path]?.time ?? now > now {
      self[keyPath: path]?.time = now
    }
    lastGoodFix = lastGoodFix.map { min($0, now) }
    lastInside = lastInside.mapValues { min($0, now) }
    lastEntered = lastEntered.mapValues { min($0, now) }
    wait?.clampTimes(to: now)
    vagueRun?.clampTimes(to: now)
  }

  // MARK: Leaving

  /// Whether a fix, if it is believed, starts an absence.
  private func isExit(_ placement: Placement) -> Bool {
    guard absence?.mayBeOver != false, !placement.outside.isEmpty else { return false }
    guard absence == nil else { return placement.outside.count == placement.zones.count }
    let verdicts = verdicts(after: placement)
    let hasLeft = placement.outside.contains { isInside[$0.id] == true }
    return !verdicts.values.contains(true) && (hasLeft || verdicts.count == placement.zones.count)
  }

  private mutating func suspectExit(_ placement: Placement, isProven: Bool, receivedAt now: Instant) {
    if isProven || wait?.isConfirmed(by: placement) == true {
      beginAbsence(placement, since: wait?.since ?? placement.fix.time)
    } else if wait == nil {
      wait = ExitWait(placement, receivedAt: now)
    } else {
      wait?.add(placement, receivedAt: now)
    }
  }

  private mutating func beginAbsence(_ placement: Placement, since start: Instant) {
    let left = placement.outside.map(\.id).filter { isInside[$0] == true }
    var begun = Absence(placement, since: start, leaving: absence?.left ?? left)
    begun.isRenewed = absence != nil
    absence = begun
    wait = nil
    if placement.fix.time >= newest?.time ?? .epoch { newest = placement.fix }
    record(placement, verdicts: verdicts(after: placement))
  }

  // MARK: Other fixes

  /// - Parameter agreedOn: The zones that the fix may take the tracker out of.
  private mutating func accept(_ placement: Placement, leavingOnly agreedOn: [SafeZone]) -> Change {
    var change = Change(isInside: !placement.inside.isEmpty)
    var verdicts = verdicts(after: placement)
    for zone in placement.outside where isInside[zone.id] == true {
      if agreedOn.contains(where: { $0.id == zone.id }) { change.left.append(zone) } else { verdicts[zone.id] = true }
    }
    change.entered = placement.inside.filter { isInside[$0.id] == false || absence != nil }
    for zone in placement.inside where isInside[zone.id] != true && lastGoodFix != nil {
      lastEntered[zone.id] = placement.fix.time
    }
    if change.isInside { change.endedAbsence = exchange(&absence, with: nil) }
    absence?.add(good: placement)
    record(placement, verdicts: verdicts)
    return change
  }

  private mutating func noteVague(_ placement: Placement) {
    if absence != nil {
      absence?.add(vague: placement)
    } else if !placement.pointsOutside {
      vagueRun = nil
    } else if vagueRun == nil {
      vagueRun = VagueRun(placement.fix, after: lastGoodFix)
    } else {
      vagueRun?.add(placement.fix)
    }
  }

  /// `isInside` as it would be after a fix, for the zones that count.
  private func verdicts(after placement: Placement) -> [SafeZone.ID: Bool] {
    var verdicts = isInside.filter { id, _ in placement.zones.contains { $0.id == id } }
    for zone in placement.inside { verdicts[zone.id] = true }
    for zone in placement.outside { verdicts[zone.id] = false }
    return verdicts
  }

  private mutating func record(_ placement: Placement, verdicts: [SafeZone.ID: Bool]) {
    let time = placement.fix.time
    for zone in placement.zones where isInside[zone.id] == true || verdicts[zone.id] == true {
      lastInside[zone.id] = time
    }
    isInside = verdicts
    decisive = placement.fix
    lastGoodFix = max(time, lastGoodFix ?? time)
    vagueRun = nil
  }
}

extension SafeZoneState {
  /// The state that release 0.1 kept for all of a person's devices together.
  init(inheriting newest: Fix, lastGoodFix: Instant?, isInside: [SafeZone.ID: Bool], isAway: Bool) {
    self.newest = newest
    self.lastGoodFix = lastGoodFix
    self.isInside = isInside
    previous = newest
    decisive = newest.time == lastGoodFix ? newest : nil
    guard isAway else { return }
    absence = Absence(Placement(newest, among: []), since: newest.time, leaving: [])
    absence?.toldAt = newest.time
  }
}
