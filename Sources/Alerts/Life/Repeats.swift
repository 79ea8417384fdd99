import TocsinDatabase
import TocsinFormats
import TocsinSupport

extension TimerKind {
  package static let repetition = TimerKind("repeat")
}

/// Acknowledgements, and the repeats that they end.
extension Books {
  /// Whether an alert went to a device, or to a person or one of their devices.
  package func isRecipient(device: Int64?, person: Int64?, of alert: Alert) throws -> Bool {
    if try isAddressed(alert.id, to: person) { return alert.startsAt <= now }
    let devices = try person.map { try self.devices(of: $0).map(\.id) } ?? [device ?? 0]
    return try !alert.isPersonal && devices.contains { try latestRevision(of: alert.id, targeting: $0) != nil }
  }

  /// A person counts once, under their id's negative, and answers for all their devices.
  package func acknowledge(_ id: Int64, device: Int64?, person: Int64?) throws {
    let alert = try lockedAlert(id)
    guard try isRecipient(device: device, person: person, of: alert) else { throw Problem.notFound("alert") }
    func note(_ who: Int64) throws -> Bool {
      try db.run("INSERT INTO acknowledgements VALUES (\(id), \(who), \(now)) ON CONFLICT DO NOTHING") == 1
    }
    for own in try person.map(devices) ?? [] { _ = try note(own.id) }
    guard try note(person.map { -$0 } ?? device ?? 0) else { return }
    if let person { try installation.hooks.acknowledged(self, alert, person) }
    try db.run("UPDATE alerts SET acknowledged = acknowledged + 1 WHERE id = \(id)")
    let who: JSON = ["device": device.map { ids.text(.device, $0) }, "person": person.map { ids.text(.person, $0) }]
    try announce(.acknowledged, about: alert, who)
    if alert.repetition?.until == .anyone { try clearTimer(.repetition, for: id) }
  }

  func scheduleRepeats(of alert: Alert) throws {
    guard let rule = alert.repetition, !alert.isHeld else { return }
    try setTimer(.repetition, for: alert.id, at: alert.startsAt + Double(rule.interval))
  }

  /// The handler of `TimerKind.repetition`.
  package func repeatAlert(_ id: Int64) throws {
    var alert = try lockedAlert(id)
    // After the clock was set back, the timer of a scheduled alert comes too early.
    guard alert.startsAt <= now else { return try scheduleRepeats(of: alert) }
    guard let rule = alert.repetition, alert.isLive(at: now), alert.repeats < rule.limit,
      rule.until == .each || alert.acknowledged == 0
    else { return }
    let last = alert.revision
    // Someone with no device is not among the recipients, and may still be owed the email.
    let awaitsEmail = rule.emailAfter.map { $0 >= alert.repeats } ?? false
    let awaitsEscalation = rule.escalation != nil && rule.escalateAfter >= alert.repeats
    // Escalation and email count repeats, so no repeat before them is put off.
    let mustKeepTime = awaitsEmail || awaitsEscalation
    guard last.plannedThrough == nil, try mustKeepTime || !isEveryChannelBusy(with: last) else {
      return try setTimer(.repetition, for: id, at: now + 1)
    }
    if alert.acknowledged > 0, !awaitsEmail, try haveAllAcknowledged(last) { return }
    let escalation = alert.repeats >= rule.escalateAfter ? rule.escalation : nil
    alert.repeats += 1
    try supersede(&alert, scope: .unacknowledged) { $0.escalation = escalation }
    if alert.repeats < rule.limit { try setTimer(.repetition, for: id, at: now + Double(rule.interval)) }
  }

  /// Sends a live alert once more, to those who have not answered its question.
  /// - Returns: False if it is too early, since the alert has not begun or no channel has tried all its devices.
  package func remindSilent(of id: Int64) throws -> Bool {
    var alert = try lockedAlert(id)
    guard alert.startsAt <= now || alert.isCancelled else { return false }
    guard alert.isLive(at: now) else { return true }
    guard alert.revision.plannedThrough == nil, try !isEveryChannelBusy(with: alert.revision) else { return false }
    try supersede(&alert, scope: .silent) { _ in }
    return true
  }

  private func haveAllAcknowledged(_ revision: Revision) throws -> Bool {
    var after = Int64(0)
    while after < .max {
      let through = try horizon(of: revision.id, after: after, batches: 1)
      let devices = try entries(of: revision.id, in: after + 1...through).map(\.device)
      let answered = try db.number(
        "SELECT COUNT(*) FROM acknowledgements WHERE alert_id = \(revision.alert) AND device_id \(in: devices)")
      guard answered == Int64(devices.count) else { return false }
      after = through
    }
    return revision.scope != .newcomers
  }
}
