import TocsinGeo
import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var disasterRule: DisasterRule { DisasterRule(transaction: self) }
}

/// Tells caretakers, once, that their patient is in the area of an important public alert.
struct DisasterRule: TransactionScoped {
  /// Bytes of a body that stand in for a missing title.
  private static let titleLimit = 200

  let transaction: AppTransaction

  func scheduleCheck(of alert: Alert) throws {
    guard alert.isPublic, try transaction.patients.hasAny() else { return }
    try transaction.timers.set(.careArea, for: alert.id, at: alert.startsAt)
  }

  /// For the patients who are there when the alert begins.
  func checkPatients(inAreaOf id: Alert.ID) throws {
    let alert = try transaction.alerts.get(id)
    // After the clock was set back, the timer of a scheduled alert comes too early.
    guard alert.startsAt <= now else { return try transaction.timers.set(.careArea, for: id, at: alert.startsAt) }
    guard let shape = alert.revision.audience.shapes.first else { return }
    let box = Box(around: try transaction.shapes.area(shape).boxes(margin: PositionStore.worstAccuracy))
    for person in try transaction.patients.lastSeen(in: box) {
      guard let patient = try transaction.patients.lock(person) else { continue }
      for fix in patient.state.trackers.confirmed.compactMap(\.zones.newest) { try check(alert, for: patient, at: fix) }
    }
  }

  /// For a patient who has moved.
  func checkAlerts(near fix: Fix, for patient: Patient) throws {
    for id in try transaction.liveAreas.alerts(near: fix) {
      if let alert = try transaction.alerts.findReadable(id) { try check(alert, for: patient, at: fix) }
    }
  }

  /// Someone with a scope reaches only the caretakers of a patient who has a device in the alert's apps and topics.
  private func isWithinScope(_ patient: Patient, of alert: Alert) throws -> Bool {
    let audience = alert.revision.audience
    guard alert.isConfined, audience.apps != nil || audience.topics != nil else { return true }
    return try transaction.devices.all(of: patient.id).contains { device in
      guard audience.apps?.contains(device.app) != false else { return false }
      guard let topics = audience.topics else { return true }
      return try transaction.topics.names(of: device.id).contains(where: topics.contains)
    }
  }

  private func check(_ alert: Alert, for patient: Patient, at fix: Fix) throws {
    let content = alert.revision.content
    let priority = alert.revision.priority
    guard alert.isLive(at: now), alert.isPublic, !content.isDrill, priority >= .high else { return }
    guard fix.time > now - Seconds.day,
      try transaction.liveAreas.covers(fix, alert), try isWithinScope(patient, of: alert),
      try !transaction.careAlerts.exists(about: patient.id, causedBy: alert)
    else { return }
    let title = content.main.title ?? content.main.body.cut(to: Self.titleLimit)
    var news = CareNews(.disaster, priority, ["title": title])
    news.cause = alert.id
    try transaction.careAlerting.tell(news, about: patient)
  }
}
