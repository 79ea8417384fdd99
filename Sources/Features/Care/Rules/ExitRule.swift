import TocsinGeo
import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var exitRule: ExitRule { ExitRule(transaction: self) }
}

/// Turns the trackers' absences into one incident, and keeps the caretakers informed until it ends.
struct ExitRule: TransactionScoped {
  /// Metres from the position that was last told at which a new one is news.
  private static let newsDistance = 500.0
  /// Seconds after an alarm within which a second tracker's absence is taken for the same walk.
  private static let sameWalk = 15 * Seconds.minute
  /// Seconds after its latest arrival for which a journey is still checked, such as after an outage.
  private static let lateCheck = 6 * Seconds.hour
  /// Seconds for which a tracker's last sign of life shows that the patient has not set out.
  private static let freshSign = 20 * Seconds.minute

  let transaction: AppTransaction

  private var alerting: CareAlerting { transaction.careAlerting }

  /// Whether a tracker may be outside at some time, on an outing or a journey.
  func isExcused(_ tracker: Tracker, of patient: Patient, at time: Instant, by routine: Routine) -> Bool {
    patient.state.outing?.covers(time) == true || routine.trip(of: tracker, at: time) != nil
  }

  func raiseWhatIsDue(about patient: inout Patient, by routine: Routine) throws {
    let missed = missedTrips(of: &patient, by: routine)
    for index in patient.state.trackers.indices {
      let tracker = patient.state.trackers[index]
      guard let absence = tracker.zones.absence, !absence.isTold else { continue }
      if !absence.isRenewed, isExcused(tracker, of: patient, at: now, by: routine) {
        patient.state.trackers[index].zones.absence?.wasExcused = true
        continue
      }
      patient.state.trackers[index].zones.absence?.toldAt = now
      if !tracker.isConfirmed { patient.state.trackers[index].unrefutedAbsence = absence.latest.time }
      try soundAlarm(for: absence, of: tracker, about: patient, missing: missed.first, by: routine)
    }
    if let trip = missed.first { try tellOfMissed(trip, about: patient, by: routine) }
    try tellNews(about: patient, by: routine)
  }

  // MARK: The alarm

  private func soundAlarm(
    for absence: Absence, of tracker: Tracker, about patient: Patient, missing trip: Routine.Trip?, by routine: Routine
  ) throws {
    let isProven = tracker.kind == .steady || tracker.kind == .inherited
    if var open = try transaction.incidents.open(.zoneExit, of: patient.id), !absence.isRenewed,
      try isSameWalk(as: open, for: tracker)
    {
      if isProven { open.state.isUnproven = nil }
      return try transaction.incidents.save(open)
    }
    let fix = tracker.zones.newest ?? absence.latest
    let (phrase, values) = try words(for: absence, of: tracker, about: patient, missing: trip, by: routine)
    let sighting = try transaction.watch.sighting(of: patient, at: fix, by: routine)
    try transaction.alarms.sound(
      CareNews(.zoneExit, .urgent, phrase: phrase, values, sighting: sighting), about: patient
    ) {
      incident in
      let isFirst = incident.state.trailFrom == nil
      if isProven || isFirst { incident.state.isUnproven = isProven ? nil : true }
      incident.state.tracker = tracker.device
      incident.state.trailFrom = incident.state.trailFrom ?? absence.since
      incident.state.lastTold = fix
    }
  }

  /// An unconfirmed device can come and go at will, so it gets no second alarm while the first is sounding.
  private func isSameWalk(as incident: Incident, for tracker: Tracker) throws -> Bool {
    guard tracker.isConfirmed else { return try transaction.alarms.isSounding(incident) }
    return incident.state.isUnproven == nil && now < (incident.state.lastAlarmAt ?? .epoch) + Self.sameWalk
  }

  private func words(
    for absence: Absence, of tracker: Tracker, about patient: Patient, missing trip: Routine.Trip?, by routine: Routine
  ) throws -> (phrase: String, values: [String: String]) {
    guard tracker.isConfirmed else { return ("outside_unconfirmed", [:]) }
    if let trip { return ("not_arrived", values(of: trip, about: patient, by: routine)) }
    if absence.wasExcused, let outing = patient.state.outing, outing.until > absence.since {
      return ("overdue", ["time": patient.clockTime(of: outing.until, now: now)])
    }
    let left = routine.zones(absence.left)
    return left.isEmpty
      ? ("outside", ["zone": routine.zones(absence.zones).names]) : ("zone_exit", ["zone": left.names])
  }

  /// A repeat of an exit's alarm keeps its title, and says where the patient is by then.
  func restated(_ old: Content, about patient: Patient) throws -> Content {
    guard old.kind == CareAlertKind.zoneExit.rawValue,
      var incident = try transaction.incidents.open(.zoneExit, of: patient.id),
      let fix = positionOutside(of: patient), fix != incident.state.lastTold
    else { return old }
    let news = try CareNews(.stillOutside, .urgent, sighting: transaction.watch.sighting(of: patient, at: fix))
    let fresh = news.content(about: patient)
    var content = old
    content.main.body = fresh.main.body
    for (language, text) in fresh.translations { content.translations[language]?.body = text.body }
    incident.state.lastTold = fix
    try transaction.incidents.save(incident)
    return content
  }

  // MARK: Journeys

  /// The trips whose time has run out since the last look, and that no tracker has finished.
  private func missedTrips(of patient: inout Patient, by routine: Routine) -> [Routine.Trip] {
    let checkedThrough = patient.state.journeysCheckedThrough ?? now
    patient.state.journeysCheckedThrough = routine.journeys.isEmpty ? nil : now
    let trackers = patient.state.trackers.watched
    return routine.trips(endingAfter: max(checkedThrough, now - Self.lateCheck), upTo: now).filter { trip in
      let goal = trip.journey.zone
      // A tracker that has lain at the goal all along says nothing of the one that is carried.
      let hasComeIn = trackers.contains { $0.zones.lastEntered[goal] ?? .epoch >= trip.span.lowerBound }
      let areAllThere = trackers.allSatisfy { trip.isFinished(by: $0) || $0.zones.isInside[goal] == true }
      let hasArrived = hasComeIn || (areAllThere && !trackers.isEmpty)
      return !hasArrived && patient.state.outing?.covers(now) != true
    }
  }

  /// For a missed trip on which no tracker was seen outside. Unless they all show the patient safe in another zone,
  /// nobody knows where the patient is.
  private func tellOfMissed(_ trip: Routine.Trip, about patient: Patient, by routine: Routine) throws {
    guard try transaction.incidents.open(.zoneExit, of: patient.id) == nil else { return }
    let trackers = patient.state.trackers.watched
    let isSafeElsewhere =
      !trackers.isEmpty && trackers.allSatisfy { $0.isSafe && now < $0.lastSignOfLife + Self.freshSign }
    let values = values(of: trip, about: patient, by: routine)
    let sighting = try transaction.watch.sighting(of: patient, by: routine)
    guard !isSafeElsewhere else {
      try alerting.tell(CareNews(.notArrived, .high, values, sighting: sighting), about: patient)
      return
    }
    let alarm = CareNews(.zoneExit, .urgent, phrase: "not_arrived", values, sighting: sighting)
    try transaction.alarms.sound(alarm, about: patient) { incident in
      incident.state.isUnproven = true
      incident.state.trailFrom = trip.span.lowerBound
    }
  }

  private func values(of trip: Routine.Trip, about patient: Patient, by routine: Routine) -> [String: String] {
    let goal = routine.zones([trip.journey.zone]).names
    return ["zone": goal, "journey": trip.journey.name, "time": patient.clockTime(of: trip.span.upperBound, now: now)]
  }

  // MARK: While it lasts

  /// While the alarm sounds, its repeats carry the news.
  private func tellNews(about patient: Patient, by routine: Routine) throws {
    guard let fix = positionOutside(of: patient),
      var incident = try transaction.incidents.open(.zoneExit, of: patient.id)
    else { return }
    let hasMoved = incident.state.lastTold.map {
      fix.time >= $0.time && fix.position.distance(to: $0.position) >= Self.newsDistance
    }
    let isHeardAgain = incident.state.silentSince.map { fix.time > $0 } ?? false
    guard hasMoved ?? true || isHeardAgain, try !transaction.alarms.isSounding(incident) else { return }
    incident.state.lastTold = fix
    incident.state.silentSince = nil
    try transaction.incidents.save(incident)
    try transaction.incidents.log(.moved, in: incident.id, fix: fix)
    let sighting = try transaction.watch.sighting(of: patient, at: fix, by: routine)
    try alerting.tell(CareNews(.stillOutside, .high, sighting: sighting), about: patient)
  }

  /// Of trackers that are away in different places, the one that left last is followed.
  private func positionOutside(of patient: Patient) -> Fix? {
    let absences = patient.state.trackers.compactMap(\.zones.absence).filter(\.isTold)
    return absences.max { $0.since < $1.since }?.latest
  }

  // MARK: The return

  /// A confirmed tracker has shown itself inside a zone. That ends the incident only if no tracker is away.
  /// - Parameter hasReturned: Whether this tracker was away before.
  func noteInside(_ tracker: Tracker, hasReturned: Bool, about patient: inout Patient, by routine: Routine) throws {
    guard !patient.state.trackers.contains(where: \.isAway) else { return }
    guard let incident = try transaction.incidents.open(.zoneExit, of: patient.id) else { return }
    let others = patient.state.trackers.watched.filter { $0.device != tracker.device }
    let areAllInside = others.allSatisfy { $0.isSafe && $0.lastSignOfLife > incident.openedAt }
    let isOver = incident.state.lostTracker.map { $0 == tracker.device }
    guard isOver ?? (hasReturned || (incident.state.isUnproven == true && areAllInside)) else { return }
    let zones = routine.zones.filter { tracker.zones.isInside[$0.id] == true }
    try transaction.incidents.log(.returned, in: incident.id, fix: tracker.zones.newest)
    let allClear = CareNews(.zoneExit, .high, phrase: "back", ["zone": zones.names])
    try transaction.incidentResponse.end(incident, as: .returned, with: allClear, about: patient)
  }

  /// Tells of an absence that was over before its fixes arrived.
  func tellOfPast(_ absence: Absence, endedAt end: Instant, about patient: Patient, by routine: Routine) throws {
    let values = [
      "zone": routine.zones(absence.left.isEmpty ? absence.zones : absence.left).names,
      "from": patient.clockTime(of: absence.since, now: now), "to": patient.clockTime(of: end, now: now),
    ]
    let sighting = try transaction.watch.sighting(of: patient, at: absence.farthest, by: routine)
    try alerting.tell(CareNews(.zoneExit, .high, phrase: "was_outside", values, sighting: sighting), about: patient)
  }
}
