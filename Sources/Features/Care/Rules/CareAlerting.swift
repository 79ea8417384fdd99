import TocsinFormats
import TocsinModel
import TocsinStore
import TocsinSupport
import TocsinWording

extension AppTransaction {
  var careAlerting: CareAlerting { CareAlerting(transaction: self) }
}

/// Tells caretakers about a patient, and repeats an alarm until one of them has seen it.
struct CareAlerting: TransactionScoped {
  private static let repeatLimit = 20
  private static let alertLifetime = 12 * Seconds.hour

  let transaction: AppTransaction

  /// A caretaker whom no push can reach gets an email, unless the alert is routine. All get one for an SOS.
  /// - Parameters:
  ///   - values: What the phrase needs beside the patient's `name`.
  ///   - phrase: It takes the place of the kind's own phrase.
  ///   - chosen: They are told in place of the caretakers.
  /// - Returns: Nil if there is nobody to tell.
  @discardableResult func raise(
    _ kind: CareAlertKind, _ priority: Priority, about patient: Patient, _ values: [String: String] = [:],
    phrase: String? = nil, cause: Alert.ID? = nil, to chosen: [Person.ID]? = nil
  ) throws -> Alert? {
    let people = try chosen ?? transaction.careLinks.caretakers(of: patient.id)
    guard !people.isEmpty else { return nil }

    let allValues = values.merging(["name": patient.person.name]) { given, _ in given }
    var content = Content(phrase: phrase ?? "care.\(kind.rawValue)", from: .care, kind: kind.rawValue, allValues)
    let publicID = ids.text(patient.id)
    content.data = ["url": "\(installation.url)/console#/care/\(publicID)", "person": publicID]
    content.breaksQuietHours = true
    if priority.isUrgent { content.reach = patient.reach(at: installation) }
    let alert = try transaction.publishing.sendPersonalAlert(
      content, to: Audience(people: people), priority: priority, lifetime: Self.alertLifetime)
    try transaction.careAlerts.add(alert.id, kind, about: patient.id, cause: cause)

    if priority.isUrgent, kind == .zoneExit || kind == .sos {
      try scheduleRepeat(of: alert.id, about: patient)
    }
    if kind == .sos {
      try transaction.letters.send(alert, to: people)
    } else if !priority.isRoutine {
      try transaction.letters.send(alert, toThoseWithoutPushAmong: people)
    }
    return alert
  }

  /// Repeats an alert that nobody has acknowledged. After a few times it rises to priority 5 and is emailed too.
  func repeatUnacknowledged(_ id: Alert.ID) throws {
    let alert = try transaction.alerts.get(id)
    guard alert.isLive(at: now), alert.acknowledged == 0, let patient = try transaction.careAlerts.patient(of: id)
    else {
      return
    }
    let timesSent = alert.revision.number
    let escalateAfter = Int(patient.state.thresholds[.escalateAfter])
    let caretakers = try transaction.careLinks.caretakers(of: patient.id)
    var change = Amendment(alert.revision.content)
    change.restates = true
    change.audience = Audience(people: caretakers)
    if timesSent >= escalateAfter { change.priority = .emergency }
    try transaction.publishing.update(id, with: change, by: .system)
    if timesSent == escalateAfter { try transaction.letters.send(alert, to: caretakers) }
    if timesSent < Self.repeatLimit { try scheduleRepeat(of: id, about: patient) }
  }

  /// The first acknowledgement of an important alert ends its repeats, and the other caretakers hear of it.
  func noteAcknowledgement(of alert: Alert, by person: Person.ID) throws {
    guard alert.isPersonal, alert.acknowledged == 0, alert.revision.priority >= .high,
      alert.revision.content.kind != CareAlertKind.acknowledged.rawValue,
      let patient = try transaction.careAlerts.patient(of: alert.id)
    else { return }
    try transaction.timers.clear(.careRepeat, for: alert.id)
    let others = try transaction.careLinks.caretakers(of: patient.id).filter { $0 != person }
    let name = try transaction.people.get(person).name
    guard let news = try raise(.acknowledged, .high, about: patient, ["caretaker": name], to: others) else { return }
    try transaction.ladder.send(news, byTheWaysOf: alert.id)
  }

  /// Ends the alerts of a kind, with their repeats and their ladders.
  /// - Returns: Those alerts.
  @discardableResult func close(_ kind: CareAlertKind, about patient: Person.ID) throws -> [Alert] {
    let open = try transaction.careAlerts.open([kind], about: patient)
    for alert in open {
      try transaction.publishing.cancel(alert.id, allClear: nil, by: .system)
      try transaction.timers.clear(.careRepeat, for: alert.id)
      try transaction.careAlerts.markClosed(alert.id)
    }
    return open
  }

  private func scheduleRepeat(of alert: Alert.ID, about patient: Patient) throws {
    let interval = patient.state.thresholds[.repeatMinutes] * Seconds.minute
    try transaction.timers.set(.careRepeat, for: alert, at: now + interval)
  }
}
