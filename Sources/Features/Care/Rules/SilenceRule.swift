import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var silenceRule: SilenceRule { SilenceRule(transaction: self) }
}

/// Tells caretakers when no good fix has come from a patient for too long.
struct SilenceRule: TransactionScoped {
  /// A phone that is catching up sends its old fixes first, and gets so many seconds for the rest.
  private static let catchUpTime = 60.0
  /// From so many minutes on, a silence is told in hours.
  private static let longSilence = 120.0

  let transaction: AppTransaction

  /// Starts the clock for someone who has never sent a good fix, and moves it for the others.
  func awaitFix(from patient: Patient) throws {
    guard !patient.state.isSilent else { return }
    if let deadline = deadline(of: patient) {
      try transaction.timers.set(.silence, for: patient.id, at: max(deadline, now + Self.catchUpTime))
    } else {
      let wait = patient.state.thresholds[.silenceMinutes] * Seconds.minute
      try transaction.timers.setIfAbsent(.silence, for: patient.id, at: now + wait)
    }
  }

  func raiseIfSilent(_ person: Person.ID) throws {
    guard var patient = try transaction.patients.lock(person), !patient.state.isSilent else { return }
    // After the clock was set back, the timer can come too early.
    guard !hasRecentFix(patient) else { return try awaitFix(from: patient) }
    patient.state.isSilent = true
    try transaction.patients.save(patient)

    let state = patient.state
    let minutes = state.lastGoodFix.map { now.seconds(since: $0) / Seconds.minute } ?? state.thresholds[.silenceMinutes]
    let span = minutes < Self.longSilence ? "\(Int(minutes)) min" : "\(Int(minutes / 60)) h"
    try transaction.careAlerting.raise(.silence, state.zones.isAway ? .urgent : .high, about: patient, ["span": span])
  }

  /// The caller saves the patient.
  func endSilenceIfHeard(from patient: inout Patient) throws {
    guard patient.state.isSilent, hasRecentFix(patient) else { return }
    patient.state.isSilent = false
    try transaction.careAlerting.close(.silence, about: patient.id)
  }

  private func hasRecentFix(_ patient: Patient) -> Bool {
    guard let deadline = deadline(of: patient) else { return false }
    return now < deadline
  }

  /// Nil for someone who has never sent a good fix.
  private func deadline(of patient: Patient) -> Instant? {
    let state = patient.state
    guard let lastGoodFix = state.lastGoodFix else { return nil }
    let minutes = state.thresholds[state.zones.isInsideAnyZone ? .silenceInsideMinutes : .silenceMinutes]
    return lastGoodFix + minutes * Seconds.minute
  }
}
