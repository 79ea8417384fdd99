import Alerts
import People
import TocsinDatabase
import TocsinFormats
import TocsinGeo
import TocsinSupport

/// What a patient's fixes, and their absence, lead to. It all happens in the transaction that stores the fix.
extension Books {
  private static let homeRadius = 100.0

  func judge(_ fixes: [Fix], of person: Int64) throws {
    guard var patient = try patient(person) else { return }
    let (zones, home) = (try safeZones(of: person), try bookmarks(of: person).first(where: \.isHome)?.position)
    let before = patient.watch.newest
    for fix in fixes {
      let active = zones.filter { $0.hours?.include(fix.time, in: patient.person.timeZone) ?? true }
      let wasAway = patient.watch.isAway
      let judgement = patient.watch.judge(fix, in: active)
      if case .held = judgement { continue }
      try remember(fix, of: person)
      guard case .judged(let change) = judgement else { continue }
      if !change.entered.isEmpty || (wasAway && !active.isEmpty && !patient.watch.isAway) {
        try close(.zoneExit, about: person)
      }
      try announce(change, among: active, of: patient)
      guard change.isGood else { continue }
      patient.lastGood = fix.time
      if let home { try checkHome(fix, home: home, of: &patient) }
    }
    if let fix = patient.watch.newest, fix != before {
      try checkBattery(fix, of: &patient)
      for id in try areaAlerts(near: fix) {
        if let alert = try readableAlert(id) { try checkDisaster(alert, for: patient) }
      }
    }
    if patient.isSilent, now < silenceDeadline(of: patient) ?? now {
      patient.isSilent = false
      try close(.silence, about: person)
    }
    try save(patient)
    try awaitFix(from: patient)
  }

  private func announce(_ change: Watch.Change, among active: [SafeZone], of patient: Patient) throws {
    func names(_ zones: [SafeZone]) -> [String: String] {
      ["zone": zones.map(\.name).joined(separator: ", ").cut(to: 200)]
    }
    if change.isAlarm {
      let phrase = change.left.isEmpty ? "care.outside" : nil
      try raise(.zoneExit, .urgent, about: patient, names(change.left.isEmpty ? active : change.left), phrase: phrase)
    } else if !change.left.isEmpty {
      try raise(.zoneExit, .normal, about: patient, names(change.left), phrase: "care.zone_exit_calm")
    }
    if !change.entered.isEmpty { try raise(.zoneEnter, .normal, about: patient, names(change.entered)) }
  }

  private func checkBattery(_ fix: Fix, of patient: inout Patient) throws {
    guard let level = fix.battery, case let limit = patient.thresholds["battery_percent"], limit > 0 else { return }
    if level <= limit, !patient.isBatteryLow {
      try raise(.battery, .high, about: patient, ["percent": "\(Int(level))"])
    }
    // It must have been charged, and not merely have wavered, before it is told again.
    patient.isBatteryLow = level <= limit + (patient.isBatteryLow ? 10 : 0)
  }

  private func checkHome(_ fix: Fix, home: Coordinate, of patient: inout Patient) throws {
    guard fix.position.distance(to: home) <= Self.homeRadius + fix.accuracy else {
      (patient.homeSince, patient.isHomebound) = (nil, false)
      return
    }
    patient.homeSince = patient.homeSince ?? fix.time
    let days = fix.time.seconds(since: patient.homeSince ?? fix.time) / 86400
    guard days >= patient.thresholds["home_days"], !patient.isHomebound else { return }
    patient.isHomebound = true
    try raise(.homebound, .high, about: patient, ["days": "\(Int(days))"])
  }

  private func checkDisaster(_ alert: Alert, for patient: Patient) throws {
    let content = alert.revision.content
    guard alert.isLive(at: now), alert.isPublic, !content.isDrill, alert.revision.priority >= .high,
      let fix = patient.watch.newest,
      fix.time > now - 86400, try covers(fix, alert),
      try !db.exists(
        "SELECT 1 FROM care_alerts WHERE patient_id = \(patient.id) AND at >= \(alert.createdAt) AND cause = \(alert.id)"
      )
    else { return }
    try raise(
      .disaster, alert.revision.priority, about: patient,
      ["title": content.main.title ?? content.main.body.cut(to: 200)], cause: alert.id)
  }

  /// The handler of the timer that a new area sets: for those who are there already.
  func findPatients(inAreaOf id: Int64) throws {
    let alert = try alert(id)
    // After the clock was set back, the timer of a scheduled alert comes too early.
    guard alert.startsAt <= now else { return try setTimer(.careArea, for: id, at: alert.startsAt) }
    guard let shape = alert.revision.audience.shapes.first else { return }
    let box = Box(around: try area(shape).boxes(margin: 5000))
    let near = try db.numbers(
      "SELECT person_id FROM patients WHERE lat BETWEEN \(box.south) AND \(box.north) AND lon BETWEEN \(box.west) AND \(box.east) ORDER BY person_id"
    )
    for id in near { if let patient = try patient(id) { try checkDisaster(alert, for: patient) } }
  }

  private func silenceDeadline(of patient: Patient) -> Instant? {
    let limit = patient.thresholds[
      patient.watch.isInside.values.contains(true) ? "silence_inside_minutes" : "silence_minutes"]
    return patient.lastGood.map { $0 + limit * 60 }
  }

  /// Starts the clock for someone who has never sent a good fix, and moves it for the others.
  func awaitFix(from patient: Patient) throws {
    guard !patient.isSilent else { return }
    // A phone that is catching up sends its old fixes first, and gets a minute for the rest.
    if let deadline = silenceDeadline(of: patient) {
      return try setTimer(.silence, for: patient.id, at: max(deadline, now + 60))
    }
    let first = now + patient.thresholds["silence_minutes"] * 60
    try db.run("INSERT INTO timers VALUES (\(TimerKind.silence.name), \(patient.id), \(first)) ON CONFLICT DO NOTHING")
  }

  func noteSilence(of person: Int64) throws {
    guard var patient = try patient(person), !patient.isSilent else { return }
    // After the clock was set back, the timer can come too early.
    guard silenceDeadline(of: patient) ?? now <= now else { return try awaitFix(from: patient) }
    patient.isSilent = true
    try save(patient)
    let minutes = patient.lastGood.map { now.seconds(since: $0) / 60 } ?? patient.thresholds["silence_minutes"]
    let span = minutes < 120 ? "\(Int(minutes)) min" : "\(Int(minutes / 60)) h"
    try raise(.silence, patient.watch.isAway ? .urgent : .high, about: patient, ["span": span])
  }
}
