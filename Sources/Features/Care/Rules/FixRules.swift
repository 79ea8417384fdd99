import TocsinGeo
import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var fixRules: FixRules { FixRules(transaction: self) }
}

/// What a tracker's fixes and pings lead to. It all happens in the transaction that stores them.
struct FixRules: TransactionScoped {
  /// What the fixes of one request have changed, taken together.
  private struct Summary {
    var left: [SafeZone] = []
    var entered: [SafeZone] = []
    /// The absences that have ended with nobody told of them.
    var untold: [(absence: Absence, end: Instant)] = []
    var hasReturned = false
    var wasSeenInside = false
  }

  /// The newest absences of one request that are told of, after the event.
  private static let mostPastAbsences = 5
  /// Metres within which a patient is at home.
  private static let homeRadius = 100.0
  /// Percent above its threshold to which a low battery must be charged before it is told of again.
  private static let rechargeMargin = 10.0

  let transaction: AppTransaction

  private var alerting: CareAlerting { transaction.careAlerting }

  /// It does nothing for someone whom nobody looks after.
  /// - Parameters:
  ///   - reported: Oldest first. Noise among them is only a sign of life.
  ///   - ping: Set if the tracker says that it is alive, with or without a new position.
  func judge(_ reported: [Fix], ping: Ping? = nil, from reporter: Reporter) throws {
    guard var patient = try transaction.patients.lock(reporter.person) else { return }
    let routine = try Routine(of: patient, in: transaction)
    let index = try transaction.trackerList.index(of: reporter, in: &patient)
    let before = patient.state.trackers[index]
    var tracker = before
    let fixes = reported.filter { !$0.isNoise }
    let sorted = tracker.clock.sort(fixes, after: tracker.zones.previous?.time, arrivingAt: now)
    tracker.lastHeard = now
    if ping != nil || sorted.hasRepeated || fixes.isEmpty { tracker.lastPing = now }

    if tracker.isConfirmed {
      for fix in sorted.late + sorted.fresh {
        try transaction.history.remember(fix, of: patient.id, from: tracker.device)
      }
    }
    let summary = judge(sorted.fresh, with: &tracker, of: patient, by: routine)
    try checkBattery(ping?.battery ?? sorted.fresh.compactMap(\.battery).last, of: &tracker, about: patient)
    patient.state.trackers[index] = tracker
    if tracker.isConfirmed {
      try announce(summary, of: tracker, about: &patient, by: routine)
      try checkHome(with: sorted.fresh, of: &patient)
      try checkClock(of: tracker, before: before, about: patient)
    }
    if let fix = tracker.zones.newest, fix != before.zones.newest {
      try transaction.disasterRule.checkAlerts(near: fix, for: patient)
    }
    try transaction.watch.review(&patient, by: routine)
  }

  private func judge(_ fixes: [Fix], with tracker: inout Tracker, of patient: Patient, by routine: Routine) -> Summary {
    var summary = Summary()
    for fix in fixes {
      let before = tracker
      let change = tracker.zones.judge(fix, in: routine.zones(for: tracker, at: fix.time), receivedAt: now)
      func isExcused(at time: Instant) -> Bool {
        transaction.exitRule.isExcused(before, of: patient, at: time, by: routine)
      }
      if let absence = tracker.zones.absence, isExcused(at: absence.since) { tracker.zones.absence?.wasExcused = true }
      if let ended = change.endedAbsence {
        summary.hasReturned = true
        if !ended.isTold, !isExcused(at: fix.time) { summary.untold.append((ended, fix.time)) }
      }
      summary.left += change.left
      summary.entered += change.entered
      summary.wasSeenInside = summary.wasSeenInside || change.isInside
    }
    if !tracker.isConfirmed, let absence = tracker.zones.absence, absence.isTold {
      tracker.unrefutedAbsence = absence.latest.time
    }
    return summary
  }

  /// It says only what still holds after the last fix, and nothing calm while some tracker is away.
  private func announce(_ summary: Summary, of tracker: Tracker, about patient: inout Patient, by routine: Routine)
    throws
  {
    let exitRule = transaction.exitRule
    transaction.trackerList.dropOutdated(by: tracker, hasReturned: summary.hasReturned, in: &patient)
    for (absence, end) in summary.untold.suffix(Self.mostPastAbsences) {
      try exitRule.tellOfPast(absence, endedAt: end, about: patient, by: routine)
    }
    if summary.wasSeenInside {
      try exitRule.noteInside(tracker, hasReturned: summary.hasReturned, about: &patient, by: routine)
    }
    guard !summary.left.isEmpty || !summary.entered.isEmpty, !patient.state.trackers.contains(where: \.isAway),
      try transaction.incidents.open(.zoneExit, of: patient.id) == nil
    else { return }
    let left = routine.zones(summary.left.map(\.id)).filter { tracker.zones.isInside[$0.id] == false }
    let entered = routine.zones(summary.entered.map(\.id)).filter { tracker.zones.isInside[$0.id] == true }
    if !left.isEmpty {
      try alerting.tell(CareNews(.zoneExit, .normal, phrase: "zone_exit_calm", ["zone": left.names]), about: patient)
    }
    guard !entered.isEmpty else { return }
    if patient.state.outing?.reason == .found { patient.state.outing = nil }
    try alerting.tell(CareNews(.zoneEnter, .normal, ["zone": entered.names]), about: patient)
  }

  private func checkClock(of tracker: Tracker, before: Tracker, about patient: Patient) throws {
    guard let fault = tracker.clock.knownFault, before.clock.knownFault == nil else { return }
    try alerting.tell(CareNews(.clock, .normal, phrase: "clock_\(fault.rawValue)"), about: patient)
  }

  private func checkBattery(_ level: Double?, of tracker: inout Tracker, about patient: Patient) throws {
    guard let level else { return }
    let limit = patient.state.thresholds[.batteryPercent]
    tracker.battery = level
    if tracker.isBatteryLow {
      tracker.isBatteryLow = level <= limit + Self.rechargeMargin
    } else if level <= limit, limit > 0 {
      tracker.isBatteryLow = true
      try alerting.tell(CareNews(.battery, .high, ["percent": "\(Int(level))"]), about: patient)
    }
  }

  private func checkHome(with fixes: [Fix], of patient: inout Patient) throws {
    guard !fixes.isEmpty, let home = try transaction.bookmarks.all(of: patient.id).first(where: \.isHome) else {
      return
    }
    for fix in fixes where fix.accuracy <= Self.homeRadius {
      guard fix.position.distance(to: home.position) <= Self.homeRadius + fix.accuracy else {
        patient.state.homeSince = nil
        patient.state.isHomebound = false
        continue
      }
      let since = patient.state.homeSince ?? fix.time
      patient.state.homeSince = since
      let days = fix.time.seconds(since: since) / Seconds.day
      guard days >= patient.state.thresholds[.homeDays], !patient.state.isHomebound else { continue }
      patient.state.isHomebound = true
      try alerting.tell(CareNews(.homebound, .high, ["days": "\(Int(days))"]), about: patient)
    }
  }
}
