import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var incidentResponse: IncidentResponse { IncidentResponse(transaction: self) }
}

/// What caretakers do about an incident: they take it up, hand it back and close it.
struct IncidentResponse: TransactionScoped {
  /// Seconds for which being outside raises no new alarm after the patient was found, and after a false alarm.
  private static let wayHome = Seconds.hour
  private static let restAfterFalseAlarm = 10 * Seconds.minute

  let transaction: AppTransaction

  private var alerting: CareAlerting { transaction.careAlerting }
  private var store: IncidentStore { transaction.incidents }

  /// An acknowledgement by any way. The first of an important alert ends its repeats, and the others hear of it.
  func noteAcknowledgement(of alert: Alert, by person: Person.ID) throws {
    guard alert.isPersonal, !alert.isCancelled, let patient = try transaction.careAlerts.patient(of: alert.id) else {
      return
    }
    if let id = try transaction.careAlerts.incident(of: alert.id), try transaction.patients.lock(patient.id) != nil {
      try addResponder(person, to: store.get(id, of: patient.id))
    }
    let kind = CareAlertKind(rawValue: alert.revision.content.kind)
    let isOnlyNews = (CareAlertKind.caretakersDoings + [.stillOutside]).contains { $0 == kind }
    guard alert.acknowledged == 0, alert.revision.priority >= .high, !isOnlyNews else { return }
    try transaction.timers.clear(.careRepeat, for: alert.id)
    guard let news = try alerting.tell(CareNews(.acknowledged, .high), about: patient, doneBy: person) else { return }
    try transaction.ladder.send(news, byTheWaysOf: alert.id)
  }

  /// It also serves a caretaker to whom the alarm did not go, such as one who is off duty.
  func takeUp(_ incident: Incident, by person: Person.ID) throws {
    try addResponder(person, to: incident)
    guard let alarm = try transaction.alarms.current(of: incident), !alarm.isCancelled else { return }
    try transaction.inbox.address(alarm.id, to: person)
    try transaction.acknowledgements.acknowledge(alarm.id, by: .person(person))
  }

  /// When the last one on it hands it back, the alarm sounds again.
  func handBack(_ open: Incident, about patient: Patient, by person: Person.ID, note: String? = nil) throws {
    var incident = open
    guard incident.state.responders?.contains(person) == true else { return }
    incident.state.responders?.removeAll { $0 == person }
    try store.save(incident)
    try store.log(.handedBack, in: incident.id, by: person, note: note)
    let sighting = try transaction.watch.sighting(of: patient)
    guard incident.state.responders?.isEmpty == true else {
      try alerting.tell(CareNews(.handedBack, .high, sighting: sighting), about: patient, doneBy: person)
      return
    }
    let name = try transaction.people.get(person).name
    let alarm = CareNews(
      incident.kind, incident.kind.alarmPriority, phrase: "nobody_on_it", ["caretaker": name], sighting: sighting)
    try transaction.alarms.sound(alarm, about: patient)
  }

  /// A caretaker says that the patient is found, or was never in trouble. The caller reviews the patient.
  func close(
    _ incident: Incident, as outcome: Incident.Outcome, about patient: inout Patient, by person: Person.ID,
    note: String?
  ) throws {
    let isFound = outcome == .found
    let phrase = isFound ? (incident.kind == .zoneExit ? "found" : "helped") : "false_alarm"
    let values = ["caretaker": try transaction.people.get(person).name, "text": note.map { "“\($0)”" } ?? ""]
    try store.log(isFound ? .found : .falseAlarm, in: incident.id, by: person, note: note)
    try end(incident, as: outcome, with: CareNews(incident.kind, .high, phrase: phrase, values), about: patient)
    guard incident.kind == .zoneExit else { return }
    patient.state.changeTrackers { tracker in
      if isFound, tracker.kind == .steady, !tracker.isSilent, tracker.zones.absence != nil {
        tracker.zones.absence?.excuse()
      } else {
        tracker.zones.forgetAbsence()
      }
      tracker.unrefutedAbsence = nil
      tracker.uncertainSince = nil
    }
    try alerting.close(.uncertain, about: patient.id)
    let length = isFound ? Self.wayHome : Self.restAfterFalseAlarm
    patient.state.outing = Outing(
      reason: isFound ? .found : .falseAlarm, caretaker: person, since: now, until: now + length)
  }

  /// The searches end with the last open incident, and with any exit.
  func end(_ open: Incident, as outcome: Incident.Outcome, with allClear: CareNews, about patient: Patient) throws {
    var incident = open
    incident.closedAt = now
    incident.outcome = outcome
    try store.save(incident)
    try transaction.alarms.silence(incident, with: allClear, about: patient)
    if try incident.kind == .zoneExit || store.open(of: patient.id).isEmpty {
      if try transaction.searches.removeAll(of: patient.id) > 0 { try store.log(.searchEnded, in: incident.id) }
    }
  }

  private func addResponder(_ person: Person.ID, to open: Incident) throws {
    var incident = open
    let responders = incident.state.responders ?? []
    guard incident.closedAt == nil, !responders.contains(person) else { return }
    incident.state.responders = responders + [person]
    try store.save(incident)
    try store.log(.onIt, in: incident.id, by: person)
  }
}
