import Alerts
import People
import TocsinDatabase
import TocsinFormats
import TocsinSupport

/// The `kind` of what caretakers are told. The names are stored.
enum CareAlert: String, SQLBindable {
  case zoneExit = "zone_exit"
  case zoneEnter = "zone_enter"
  case silence
  case battery = "battery_low"
  case homebound
  case disaster = "in_disaster_area"
  case sos
  case acknowledged
  case linkChanged = "care_link"
}

extension TimerKind {
  static let silence = TimerKind("silence"), careRepeat = TimerKind("care repeat"), careArea = TimerKind("care area")
  static let caretaker = TimerKind("caretaker")
  static let sosReach = TimerKind("sos reach")

  package static let careHandlers: [TimerKind: Handler] = [
    .silence: { try $0.noteSilence(of: $1) }, .careRepeat: { try $0.insist($1) },
    .careArea: { try $0.findPatients(inAreaOf: $1) },
    .sosReach: { try $0.checkReach(ofSOS: $1) },
    .caretaker: { try $0.checkDevices(ofCaretaker: $1) },
  ]
}

extension Books {
  private static let repeatLimit = 20

  /// Tells a patient's caretakers. One whom no push can reach gets an email, unless it is routine. All get one for an SOS.
  @discardableResult func raise(
    _ kind: CareAlert, _ priority: Priority, about patient: Patient, _ values: [String: String] = [:],
    phrase: String? = nil,
    cause: Int64? = nil, to chosen: [Int64]? = nil
  ) throws -> Alert? {
    let people = try chosen ?? caretakers(of: patient.id)
    guard !people.isEmpty else { return nil }
    var content = Content(
      phrase: phrase ?? "care.\(kind.rawValue)", kind: kind.rawValue,
      values.merging(["name": patient.person.name]) { first, _ in first })
    let id = ids.text(.person, patient.id)
    content.data = ["url": "\(installation.url)/console#/care/\(id)", "person": id]
    let alert = try tell(people, priority, content, lifetime: 12 * 3600)
    try db.run(
      "INSERT INTO care_alerts (alert_id, patient_id, kind, at, cause) VALUES (\(alert.id), \(patient.id), \(kind), \(now), \(cause))"
    )
    if priority.isUrgent, [.zoneExit, .sos].contains(kind) {
      try setTimer(.careRepeat, for: alert.id, at: now + patient.thresholds["repeat_minutes"] * 60)
    }
    if kind == .sos {
      try mail(alert, to: people)
    } else if !priority.isRoutine {
      try mailThoseWithoutDevice(alert, among: people)
    }
    return alert
  }

  func patient(about alert: Int64) throws -> Patient? {
    try db.number("SELECT patient_id FROM care_alerts WHERE alert_id = \(alert)").flatMap {
      try patient($0, locking: false)
    }
  }

  /// Repeats an alert that nobody has acknowledged. After a few times it rises to priority 5 and is emailed too.
  func insist(_ id: Int64) throws {
    let alert = try alert(id)
    guard alert.isLive(at: now), alert.acknowledged == 0, let patient = try patient(about: id) else { return }
    let (repeats, people) = (alert.revision.number, try caretakers(of: patient.id))
    let escalation = Int(patient.thresholds["escalate_after"])
    var change = Amendment(alert.revision.content)
    (change.audience, change.priority) = (Audience(people: people), repeats >= escalation ? .emergency : nil)
    try update(id, with: change, by: .system)
    if repeats == escalation { try mail(alert, to: people) }
    if repeats < Self.repeatLimit {
      try setTimer(.careRepeat, for: id, at: now + patient.thresholds["repeat_minutes"] * 60)
    }
  }

  func noteAcknowledgement(of alert: Alert, by person: Int64) throws {
    guard alert.isPersonal, alert.acknowledged == 0, alert.revision.priority >= .high,
      alert.revision.content.kind != CareAlert.acknowledged.rawValue, let patient = try patient(about: alert.id)
    else { return }
    try clearTimer(.careRepeat, for: alert.id)
    let others = try caretakers(of: patient.id).filter { $0 != person }
    try raise(.acknowledged, .high, about: patient, ["caretaker": self.person(person).name], to: others)
  }

  func openAlerts(_ kind: CareAlert? = nil, about patient: Int64) throws -> [Alert] {
    let kinds = kind.map { [$0] } ?? [.zoneExit, .sos, .silence]
    return try db.numbers(
      "SELECT alert_id FROM care_alerts WHERE patient_id = \(patient) AND at > \(now - 86400) AND is_open = 1 AND kind IN \(list: kinds) ORDER BY at DESC"
    ).compactMap(readableAlert)
  }

  /// Ends the alerts of a kind, with their repeats.
  func close(_ kind: CareAlert, about patient: Int64) throws {
    for alert in try openAlerts(kind, about: patient) {
      try cancel(alert.id, allClear: nil, by: .system)
      try clearTimer(.careRepeat, for: alert.id)
      try db.run("UPDATE care_alerts SET is_open = 0 WHERE alert_id = \(alert.id)")
    }
  }

  /// Runs daily for each caretaker.
  func checkDevices(ofCaretaker id: Int64) throws {
    guard try db.exists("SELECT 1 FROM care_links WHERE caretaker_id = \(id)") else { return }
    if try peopleWithWorkingDevice(among: [id]).isEmpty { try warnOfNoDevice(person(id)) }
    try setTimer(.caretaker, for: id, at: now + 86400)
  }

  func warnOfNoDevice(_ person: Person) throws {
    try mail(Content(phrase: "care.no_device", kind: "", [:]).text(for: person.language), to: person)
  }
}
