import TocsinGeo
import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var fixRules: FixRules { FixRules(transaction: self) }
}

/// What a patient's fixes lead to. It all happens in the transaction that stores them.
struct FixRules: TransactionScoped {
  /// Metres within which a patient is at home.
  private static let homeRadius = 100.0
  /// Percent above its threshold to which a low battery must be charged before it is told of again.
  private static let rechargeMargin = 10.0
  /// Bytes of the names of zones in one alert.
  private static let zoneNamesLimit = 200

  let transaction: AppTransaction

  private var alerting: CareAlerting { transaction.careAlerting }

  /// It passes over noise, and does nothing for someone whom nobody looks after.
  /// - Parameter reported: Oldest first.
  func judge(_ reported: [Fix], of person: Person.ID) throws {
    let fixes = reported.filter { !$0.isNoise }
    guard !fixes.isEmpty, var patient = try transaction.patients.lock(person) else { return }
    let zones = try transaction.safeZones.all(of: person)
    let home = try transaction.bookmarks.all(of: person).first(where: \.isHome)?.position
    let newestBefore = patient.state.zones.newest
    for fix in fixes {
      guard try checkZones(zones, with: fix, of: &patient)?.isGood == true else { continue }
      patient.state.lastGoodFix = fix.time
      if let home { try checkHome(home, with: fix, of: &patient) }
    }
    if let fix = patient.state.zones.newest, fix != newestBefore {
      try checkBattery(with: fix, of: &patient)
      try transaction.disasterRule.checkAlerts(near: fix, for: patient)
    }
    try transaction.silenceRule.endSilenceIfHeard(from: &patient)
    try transaction.patients.save(patient)
    try transaction.silenceRule.awaitFix(from: patient)
  }

  /// For a zone that is new, has moved or is gone: whether the patient is inside it is unknown.
  func forget(_ zone: SafeZone.ID, of person: Person.ID) throws {
    guard var patient = try transaction.patients.lock(person) else { return }
    patient.state.zones.isInside[zone] = nil
    patient.state.unconfirmed?.zones.isInside[zone] = nil
    try transaction.patients.save(patient)
    if patient.state.lastGoodFix == nil { try transaction.silenceRule.awaitFix(from: patient) }
  }

  /// It also keeps the fix in the history, unless the fix is held.
  /// - Returns: Nil for a fix that is held or late.
  private func checkZones(_ zones: [SafeZone], with fix: Fix, of patient: inout Patient) throws -> SafeZoneState.Change?
  {
    let active = zones.active(at: fix.time, in: patient.person.timeZone)
    let wasAway = patient.state.zones.isAway
    let judgement = patient.state.zones.judge(fix, in: active)
    if case .held = judgement { return nil }
    try transaction.history.remember(fix, of: patient.id)
    guard case .judged(let change) = judgement else { return nil }

    let isBack = wasAway && !active.isEmpty && !patient.state.zones.isAway
    let ended = isBack || !change.entered.isEmpty ? try alerting.close(.zoneExit, about: patient.id) : []
    try announce(change, among: active, of: patient, ending: ended)
    return change
  }

  /// - Parameter ended: The alarms that the change has ended. Whoever was texted or called about them hears of the return so.
  private func announce(
    _ change: SafeZoneState.Change, among active: [SafeZone], of patient: Patient, ending ended: [Alert]
  )
    throws
  {
    func names(_ zones: [SafeZone]) -> [String: String] {
      ["zone": zones.map(\.name).joined(separator: ", ").cut(to: Self.zoneNamesLimit)]
    }
    if change.isAlarm, change.left.isEmpty {
      try alerting.raise(.zoneExit, .urgent, about: patient, names(active), phrase: "care.outside")
    } else if change.isAlarm {
      try alerting.raise(.zoneExit, .urgent, about: patient, names(change.left))
    } else if !change.left.isEmpty {
      try alerting.raise(.zoneExit, .normal, about: patient, names(change.left), phrase: "care.zone_exit_calm")
    }
    guard !change.entered.isEmpty,
      let arrival = try alerting.raise(.zoneEnter, .normal, about: patient, names(change.entered))
    else { return }
    for alarm in ended { try transaction.ladder.send(arrival, byTheWaysOf: alarm.id) }
  }

  func checkBattery(with fix: Fix, of patient: inout Patient) throws {
    let limit = patient.state.thresholds[.batteryPercent]
    guard let level = fix.battery, limit > 0 else { return }
    if patient.state.isBatteryLow {
      patient.state.isBatteryLow = level <= limit + Self.rechargeMargin
    } else if level <= limit {
      patient.state.isBatteryLow = true
      try alerting.raise(.battery, .high, about: patient, ["percent": "\(Int(level))"])
    }
  }

  private func checkHome(_ home: Coordinate, with fix: Fix, of patient: inout Patient) throws {
    guard fix.position.distance(to: home) <= Self.homeRadius + fix.accuracy else {
      patient.state.homeSince = nil
      patient.state.isHomebound = false
      return
    }
    let since = patient.state.homeSince ?? fix.time
    patient.state.homeSince = since
    let days = fix.time.seconds(since: since) / Seconds.day
    guard days >= patient.state.thresholds[.homeDays], !patient.state.isHomebound else { return }
    patient.state.isHomebound = true
    try alerting.raise(.homebound, .high, about: patient, ["days": "\(Int(days))"])
  }
}
