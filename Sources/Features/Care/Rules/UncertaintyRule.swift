import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var uncertaintyRule: UncertaintyRule { UncertaintyRule(transaction: self) }
}

/// Tells caretakers when vague fixes keep pointing outside, and no good one says otherwise.
struct UncertaintyRule: TransactionScoped {
  let transaction: AppTransaction

  /// The caller saves the patient.
  /// - Returns: When it wants to look again.
  func check(_ patient: inout Patient, by routine: Routine) throws -> Instant? {
    let wasUncertain = patient.state.trackers.contains(where: \.isUncertain)
    var due: [Instant] = []
    for index in patient.state.trackers.indices {
      let tracker = patient.state.trackers[index]
      guard patient.state.trackers.isWatched(tracker) else {
        patient.state.trackers[index].uncertainSince = nil
        continue
      }
      if let good = tracker.zones.lastGoodFix, let since = tracker.uncertainSince, good > since {
        patient.state.trackers[index].uncertainSince = nil
      }
      guard !patient.state.trackers[index].isUncertain, let run = tracker.zones.vagueRun, let limit = run.uncertainFrom,
        !transaction.exitRule.isExcused(tracker, of: patient, at: now, by: routine)
      else { continue }
      guard limit <= now else {
        due.append(limit)
        continue
      }
      patient.state.trackers[index].uncertainSince = tracker.zones.lastGoodFix ?? .epoch
      let sighting = try transaction.watch.sighting(of: patient, at: run.latest, by: routine)
      try transaction.careAlerting.tell(CareNews(.uncertain, .high, sighting: sighting), about: patient)
    }
    if wasUncertain, !patient.state.trackers.contains(where: \.isUncertain) { try end(about: patient, by: routine) }
    return due.min()
  }

  /// Whoever was worried hears when a good fix shows the patient inside. One outside has raised an alarm of its own.
  private func end(about patient: Patient, by routine: Routine) throws {
    let isSafe = patient.state.trackers.watched.allSatisfy(\.isSafe)
    let sighting = try transaction.watch.sighting(of: patient, by: routine)
    let news = CareNews(.uncertain, .high, phrase: "certain", sighting: sighting)
    for alert in try transaction.careAlerts.open([.uncertain], about: patient.id) {
      try transaction.careAlerting.close(alert.id, allClear: isSafe ? (news, patient) : nil)
    }
  }
}
