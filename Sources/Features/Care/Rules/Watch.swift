import TocsinGeo
import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var watch: Watch { Watch(transaction: self) }
}

/// Looks at a patient after each fix, each change and each timer. It raises whatever is due by then, stores the patient,
/// and sets the one timer for whatever is due next.
struct Watch: TransactionScoped {
  /// Seconds for which a caretaker can go on drawing zones before a still tracker is judged by them.
  private static let drawingTime = 10 * Seconds.minute

  let transaction: AppTransaction

  func review(_ id: Person.ID) throws {
    guard var patient = try transaction.patients.lock(id) else { return }
    try review(&patient)
  }

  /// The caller holds the patient's lock.
  func review(_ patient: inout Patient, by known: Routine? = nil) throws {
    let routine = try known ?? Routine(of: patient, in: transaction)
    judgeWithoutNewFixes(&patient, by: routine)
    try transaction.exitRule.raiseWhatIsDue(about: &patient, by: routine)
    let uncertaintyDue = try transaction.uncertaintyRule.check(&patient, by: routine)
    let silenceDue = try transaction.silenceRule.check(&patient, by: routine)
    try transaction.patients.save(patient)

    let state = patient.state
    let others = [uncertaintyDue, silenceDue, state.outing?.until, state.zonesSettleAt, routine.nextChange(after: now)]
    let times = state.trackers.compactMap(\.zones.wait?.endsAt) + others.compactMap(\.self)
    if let next = times.filter({ $0 > now }).min() {
      try transaction.timers.set(.watch, for: patient.id, at: next)
    } else {
      try transaction.timers.clear(.watch, for: patient.id)
    }
  }

  /// For a zone that is new, has moved or is gone.
  func redraw(_ zone: SafeZone.ID, of patient: inout Patient) throws {
    patient.state.changeTrackers { $0.zones.forget(zone) }
    patient.state.zonesSettleAt = now + Self.drawingTime
    try review(&patient)
  }

  /// A fix in words. Without one, it is the fix that matters most.
  func sighting(of patient: Patient, at given: Fix? = nil, by known: Routine? = nil) throws -> Sighting? {
    guard let fix = given ?? patient.state.trackers.leading?.zones.newest else { return nil }
    return Sighting(fix, of: patient, among: try known?.zones ?? transaction.safeZones.all(of: patient.id), now: now)
  }

  /// Ends the waits that have run out, and follows the hours of the zones.
  private func judgeWithoutNewFixes(_ patient: inout Patient, by routine: Routine) {
    let isDrawing = patient.state.zonesSettleAt.map { now < $0 } ?? false
    patient.state.changeTrackers { tracker in
      let zones = routine.zones(for: tracker, at: now)
      if let wait = tracker.zones.wait, wait.endsAt <= now { tracker.zones.endWait(in: zones) }
      // A tracker that is silent, or that reports only now and then, may have moved since its last fix.
      let isCurrent = !tracker.isSilent && (tracker.kind == .steady || tracker.kind == .inherited)
      tracker.zones.reconsider(in: zones, at: now, mayLeave: isCurrent && !isDrawing)
    }
  }
}
