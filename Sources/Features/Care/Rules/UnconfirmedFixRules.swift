import TocsinGeo
import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var unconfirmedFixRules: UnconfirmedFixRules { UnconfirmedFixRules(transaction: self) }
}

/// What the fixes of a device lead to that a former caretaker has tied. It may be the patient's real tracker, so it can
/// raise an alarm. It may be in that caretaker's hand, so it ends none, breaks no silence and leaves no history.
struct UnconfirmedFixRules: TransactionScoped {
  let transaction: AppTransaction

  /// - Parameter reported: Oldest first.
  func judge(_ reported: [Fix], of person: Person.ID) throws {
    let fixes = reported.filter { !$0.isNoise }
    guard !fixes.isEmpty, var patient = try transaction.patients.lock(person) else { return }
    // The other rules see the patient as the device tells it.
    var asTold = patient
    if let known = patient.state.unconfirmed {
      asTold.state.zones = known.zones
      asTold.state.isBatteryLow = known.isBatteryLow
    }
    let newestBefore = asTold.state.zones.newest
    let zones = try transaction.safeZones.all(of: person)
    var absence = patient.state.unconfirmed?.absence
    for fix in fixes {
      let active = zones.active(at: fix.time, in: patient.person.timeZone)
      guard case .judged(let change) = asTold.state.zones.judge(fix, in: active) else { continue }
      if asTold.state.zones.isAway { absence = asTold.state.zones }
      if change.isAlarm { try raiseExit(about: patient) }
    }
    if let fix = asTold.state.zones.newest, fix != newestBefore {
      try transaction.fixRules.checkBattery(with: fix, of: &asTold)
      try transaction.disasterRule.checkAlerts(near: fix, for: asTold)
    }
    patient.state.unconfirmed = UnconfirmedState(
      zones: asTold.state.zones, isBatteryLow: asTold.state.isBatteryLow, absence: absence)
    try transaction.patients.save(patient)
  }

  /// An alarm that nobody has seen yet is still being repeated, and needs no second one beside it.
  private func raiseExit(about patient: Patient) throws {
    let isRinging = try transaction.careAlerts.open([.zoneExit], about: patient.id).contains { alert in
      alert.isLive(at: now) && alert.revision.priority.isUrgent && alert.acknowledged == 0
    }
    guard !isRinging else { return }
    try transaction.careAlerting.raise(.zoneExit, .urgent, about: patient, phrase: "care.outside_unconfirmed")
  }

  /// Once the device is confirmed, an absence that it has told of is the patient's, so that their return ends the alarm.
  func adopt(for person: Person.ID) throws {
    guard var patient = try transaction.patients.lock(person) else { return }
    if let absence = patient.state.unconfirmedAbsence { patient.state.zones = absence }
    patient.state.unconfirmed = nil
    try transaction.patients.save(patient)
  }
}
