import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var silenceRule: SilenceRule { SilenceRule(transaction: self) }
}

/// Tells caretakers when one of a patient's trackers has given no sign of life for too long.
struct SilenceRule: TransactionScoped {
  /// A phone that is catching up sends its old fixes first, and gets so many seconds for the rest.
  private static let catchUpTime = 60.0
  /// Seconds that a tracker gets to report again after an outage of the server. A heartbeat comes every 15 minutes.
  private static let graceAfterOutage = 20 * Seconds.minute
  /// The same for a patient who is missing.
  private static let graceWhileMissing = 5 * Seconds.minute
  /// From so many minutes on, a silence is told in hours.
  private static let longSilence = 120.0

  let transaction: AppTransaction

  /// The caller saves the patient.
  /// - Returns: When it wants to look again.
  func check(_ patient: inout Patient, by routine: Routine) throws -> Instant? {
    let wasSilent = patient.state.isSilent
    var due = try [checkUntracked(&patient, by: routine)]
    for index in patient.state.trackers.indices {
      let tracker = patient.state.trackers[index]
      let limit = tracker.silenceLimit(by: patient.state.thresholds)
      guard patient.state.trackers.isWatched(tracker) else { continue }
      guard limit <= now else {
        patient.state.trackers[index].isSilent = false
        due.append(limit)
        continue
      }
      guard !tracker.isSilent else { continue }
      let outage = try transaction.clock.lastOutage().flatMap { $0.upperBound > tracker.lastSignOfLife ? $0 : nil }
      let grace = tracker.zones.absence?.isTold == true ? Self.graceWhileMissing : Self.graceAfterOutage
      let patienceEnd = max(tracker.lastHeard + Self.catchUpTime, outage.map { $0.upperBound + grace } ?? .epoch)
      guard patienceEnd <= now else {
        due.append(patienceEnd)
        continue
      }
      patient.state.trackers[index].isSilent = true
      try tell(of: tracker, about: patient, after: outage, by: routine)
    }
    if wasSilent, !patient.state.isSilent { try transaction.careAlerting.close(.silence, about: patient.id) }
    return due.compactMap(\.self).min()
  }

  private func tell(of tracker: Tracker, about patient: Patient, after outage: Range<Instant>?, by routine: Routine)
    throws
  {
    var values = ["span": Self.words(forSeconds: now.seconds(since: tracker.lastSignOfLife))]
    var phrase = tracker.isBatteryLow ? "silence_battery" : "silence"
    let othersReport = patient.state.trackers.watched.contains { other in
      other.device != tracker.device && now < other.silenceLimit(by: patient.state.thresholds)
    }
    if othersReport, !tracker.isAway, !tracker.isBatteryLow { phrase = "silence_one" }
    if let outage, outage.upperBound.seconds(since: outage.lowerBound) > Self.graceAfterOutage {
      phrase = "silence_outage"
      values["from"] = patient.clockTime(of: outage.lowerBound, now: now)
      values["to"] = patient.clockTime(of: outage.upperBound, now: now)
    }
    let sighting = try tracker.zones.newest.flatMap { try transaction.watch.sighting(of: patient, at: $0, by: routine) }
    let news = CareNews(.silence, tracker.isAway ? .urgent : .high, phrase: phrase, values, sighting: sighting)
    try transaction.careAlerting.tell(news, about: patient)
    guard var incident = try transaction.incidents.open(.zoneExit, of: patient.id) else { return }
    try transaction.incidents.log(.silent, in: incident.id, fix: tracker.zones.newest)
    // The next fix is news, wherever it lies.
    if tracker.isAway { incident.state.silentSince = tracker.zones.lastGoodFix }
    try transaction.incidents.save(incident)
  }

  /// A patient with a zone and no tracker that reports is as unwatched as one whose tracker is silent.
  private func checkUntracked(_ patient: inout Patient, by routine: Routine) throws -> Instant? {
    guard patient.state.trackers.confirmed.isEmpty, !routine.zones.isEmpty else {
      patient.state.untrackedSince = nil
      patient.state.isUntrackedTold = false
      return nil
    }
    let since = patient.state.untrackedSince ?? now
    let limit = since + patient.state.thresholds[.silenceMinutes] * Seconds.minute
    patient.state.untrackedSince = since
    guard limit <= now, !patient.state.isUntrackedTold else { return limit }
    patient.state.isUntrackedTold = true
    let values = ["span": Self.words(forSeconds: now.seconds(since: since))]
    try transaction.careAlerting.tell(CareNews(.silence, .high, values), about: patient)
    return nil
  }

  private static func words(forSeconds seconds: Double) -> String {
    let minutes = seconds / Seconds.minute
    return minutes < longSilence ? "\(Int(minutes)) min" : "\(Int(minutes / 60)) h"
  }
}
