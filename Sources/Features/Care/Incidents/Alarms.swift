import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var alarms: Alarms { Alarms(transaction: self) }
}

/// Sounds an incident's alarm, and repeats it until a caretaker is on it.
struct Alarms: TransactionScoped {
  private static let repeatLimit = 20
  /// The newest alarms of an incident whose ways its all-clear takes.
  private static let alarmsToFollow = 20

  let transaction: AppTransaction

  private var alerting: CareAlerting { transaction.careAlerting }

  /// Opens an incident of the news's kind, unless one is open. The new alarm takes the place of the one before,
  /// and goes on with its texts, calls and escalation, so that pressing again never puts those off.
  /// - Parameter prepare: Completes the incident before it is stored.
  @discardableResult func sound(
    _ news: CareNews, about patient: Patient, prepare: (inout Incident) -> Void = { _ in }
  ) throws -> Alert? {
    let store = transaction.incidents
    var incident = try store.open(news.kind, of: patient.id) ?? store.add(news.kind, of: patient.id)
    let soundingSince = try isSounding(incident) ? incident.state.soundingSince ?? now : now
    try alerting.close(news.kind, about: patient.id)
    incident.state.lastAlarmAt = now
    incident.state.soundingSince = soundingSince
    prepare(&incident)
    try store.save(incident)
    try store.log(.alarm, in: incident.id, note: news.values["text"]?.nonEmpty, fix: news.sighting?.fix)

    var alarm = news
    alarm.incident = incident.id
    alarm.unansweredFor = now.seconds(since: soundingSince)
    let thresholds = patient.state.thresholds
    let isEscalated = alarm.unansweredFor >= thresholds[.escalateAfter] * thresholds[.repeatMinutes] * Seconds.minute
    let everyone = try isEscalated ? transaction.careCircle.caretakers(of: patient.id) : nil
    guard let alert = try alerting.tell(alarm, about: patient, to: everyone) else { return nil }
    try scheduleRepeat(of: alert.id, about: patient)
    return alert
  }

  /// The incident's newest alarm. Nil once it has been pruned.
  func current(of incident: Incident) throws -> Alert? {
    try transaction.careAlerts.alarms(of: incident, limit: 1).first
  }

  /// Whether an incident's alarm is still being repeated.
  func isSounding(_ incident: Incident) throws -> Bool {
    guard let alarm = try current(of: incident) else { return false }
    return alarm.isLive(at: now) && alarm.acknowledged == 0 && alarm.revision.number <= Self.repeatLimit
  }

  /// Repeats an alarm that nobody has acknowledged. After a few times it rises to priority 5, is emailed, and also goes
  /// to the staff who are off duty.
  func repeatUnacknowledged(_ id: Alert.ID) throws {
    guard let patientID = try transaction.careAlerts.patient(of: id)?.id,
      let patient = try transaction.patients.lock(patientID)
    else { return }
    let alert = try transaction.alerts.get(id)
    guard alert.isLive(at: now), alert.acknowledged == 0 else { return }
    let timesSent = alert.revision.number
    let escalateAfter = Int(patient.state.thresholds[.escalateAfter])
    let isEscalated = timesSent >= escalateAfter
    let people = try isEscalated ? transaction.careCircle.caretakers(of: patient.id) : alerting.audience(for: patient)
    var change = try Amendment(transaction.exitRule.restated(alert.revision.content, about: patient))
    change.restates = true
    change.audience = Audience(people: people)
    if isEscalated { change.priority = .emergency }
    let repeated = try transaction.publishing.update(id, with: change, by: .system)
    if timesSent == escalateAfter {
      try transaction.letters.send(repeated, to: people)
      if let incident = try transaction.careAlerts.incident(of: id) {
        try transaction.incidents.log(.escalated, in: incident)
      }
    }
    if timesSent < Self.repeatLimit { try scheduleRepeat(of: id, about: patient) }
  }

  /// Ends an incident's alarm with an all-clear. It also takes the ways of the alarms before, so that nobody who was
  /// called out of bed keeps looking.
  func silence(_ incident: Incident, with news: CareNews, about patient: Patient) throws {
    let alarms = try transaction.careAlerts.alarms(of: incident, limit: Self.alarmsToFollow)
    guard let newest = alarms.first else { return }
    let allClear = try alerting.close(newest.id, allClear: (news, patient))
    for earlier in alarms.dropFirst() {
      try alerting.close(earlier.id)
      try transaction.ladder.send(allClear, byTheWaysOf: earlier.id)
    }
  }

  private func scheduleRepeat(of alert: Alert.ID, about patient: Patient) throws {
    let interval = patient.state.thresholds[.repeatMinutes] * Seconds.minute
    try transaction.timers.set(.careRepeat, for: alert, at: now + interval)
  }
}
