import TocsinDatabase
import TocsinModel
import TocsinSupport

extension AppTransaction {
  package var inbox: InboxStore { InboxStore(transaction: self) }
}

/// Alerts as their recipients have them.
package struct InboxStore: TransactionScoped {
  /// Rows of each index, beyond a page's own, that one look at a device's list examines.
  private static let extraCandidates = 1000

  package let transaction: AppTransaction

  // MARK: People whom an alert names

  /// Puts an alert in the lists of the people whom it names, whether or not they have a device.
  func address(_ revision: Revision) throws {
    for audience in revision.audiences {
      guard let people = audience.people, audience.topics == nil, audience.devices == nil else { continue }
      try sql.run(
        "INSERT INTO person_alerts SELECT id, \(revision.alert) FROM people WHERE id \(in: people) ON CONFLICT DO NOTHING"
      )
    }
  }

  /// Puts a personal alert in the list of someone who takes it up without having been sent it.
  package func address(_ alert: Alert.ID, to person: Person.ID) throws {
    try sql.run("INSERT INTO person_alerts VALUES (\(person), \(alert)) ON CONFLICT DO NOTHING")
  }

  package func addressees(of alert: Alert.ID) throws -> [Person.ID] {
    try sql.values("SELECT person_id FROM person_alerts WHERE alert_id = \(alert)")
  }

  /// Takes personal alerts from someone who may no longer see them.
  package func withdraw(_ alerts: [Alert.ID], from person: Person.ID) throws {
    try sql.run("DELETE FROM person_alerts WHERE person_id = \(person) AND alert_id \(in: alerts)")
  }

  func isAddressed(_ alert: Alert.ID, to person: Person.ID?) throws -> Bool {
    guard let person else { return false }
    return try sql.exists("SELECT 1 FROM person_alerts WHERE person_id = \(person) AND alert_id = \(alert)")
  }

  /// Whether an alert went to a device, or to a person or one of their devices.
  package func isRecipient(_ respondent: Respondent, of alert: Alert) throws -> Bool {
    if try isAddressed(alert.id, to: respondent.person) { return alert.startsAt <= now }
    guard !alert.isPersonal else { return false }
    if let person = respondent.person, try transaction.alertPeople.includes(person, in: alert.id) { return true }
    let devices =
      switch respondent {
      case .person(let person): try transaction.devices.all(of: person).map(\.id)
      case .device(let device): [device]
      }
    return try devices.contains { try transaction.deliveries.latestRevision(of: alert.id, targeting: $0) != nil }
  }

  // MARK: Lists

  /// The alerts that targeted a device, newest first.
  package func alerts(of device: Device, before: Alert.ID, limit: Int) throws -> Slice<Alert, Alert.ID> {
    var found: [Alert] = []
    var position = before
    // The short look is enough for a device that gets most of what its neighbours get.
    for reach in [limit + 1, Self.extraCandidates] {
      let candidates = try candidates(for: device.id, before: position, reach: reach)
      for id in candidates.items {
        guard let alert = try visibleAlert(id, to: device) else { continue }
        guard found.count < limit else { return Slice(items: found, next: found.last?.id) }
        found.append(alert)
      }
      guard let next = candidates.next else { return Slice(items: found, next: nil) }
      position = next
    }
    return Slice(items: found, next: position)
  }

  /// The alerts that may have targeted a device, newest first, from up to `reach` rows of each index.
  private func candidates(for device: Device.ID, before: Alert.ID, reach: Int) throws -> Slice<Alert.ID, Alert.ID> {
    let narrow: [Alert.ID] = try sql.values(
      """
      SELECT DISTINCT alert_id FROM batch_members WHERE device_id = \(device) AND alert_id < \(before)
      ORDER BY alert_id DESC LIMIT \(reach)
      """)
    var parts = [Slice(items: narrow, next: narrow.count == reach ? narrow.last : nil)]
    for form in WideAlertIndex.Form.allCases {
      parts.append(try transaction.wideAlerts.alerts(of: device, in: form, before: before, limit: reach))
    }
    // Below the highest cursor, one of the parts may still have more.
    let floor = parts.compactMap(\.next).max()
    let complete = Set(parts.flatMap(\.items)).filter { $0 >= floor ?? .lowest }
    return Slice(items: complete.sorted(by: >), next: floor)
  }

  private func visibleAlert(_ id: Alert.ID, to device: Device) throws -> Alert? {
    guard let revision = try transaction.deliveries.latestRevision(of: id, targeting: device.id),
      let alert = try transaction.alerts.findReadable(id), alert.isListed
    else { return nil }
    let isForPeople = alert.isPersonal && alert.revision.audience.devices == nil
    if isForPeople {
      return try isAddressed(id, to: device.person) ? alert : nil
    }
    let isForThisHolder = revision > device.privateFrom
    guard alert.isPublic else {
      return isForThisHolder && (device.unconfirmedFor == nil || alert.isPersonal) ? alert : nil
    }
    // An area alert that is over would only tell where the holder before has been.
    return try isForThisHolder || alert.isLive(at: now) || !transaction.shapes.isLocated(id) ? alert : nil
  }

  /// What named a person, and what went to their devices, newest first.
  package func alerts(of person: Person.ID, before: Alert.ID, limit: Int) throws -> Slice<Alert, Alert.ID> {
    var parts = [try addressedAlerts(of: person, before: before, limit: limit)]
    for device in try transaction.devices.all(of: person) {
      parts.append(try alerts(of: device, before: before, limit: limit))
    }
    // Below the highest cursor, one of the parts may still have more.
    let floor = parts.compactMap(\.next).max()
    var byID: [Alert.ID: Alert] = [:]
    for alert in parts.flatMap(\.items) where alert.id >= floor ?? .lowest {
      byID[alert.id] = alert
    }
    let found = byID.values.sorted { $0.id > $1.id }
    return Slice(items: Array(found.prefix(limit)), next: found.count > limit ? found[limit - 1].id : floor)
  }

  private func addressedAlerts(of person: Person.ID, before: Alert.ID, limit: Int) throws -> Slice<Alert, Alert.ID> {
    let named: [Alert.ID] = try sql.values(
      """
      SELECT alert_id FROM person_alerts WHERE person_id = \(person) AND alert_id < \(before)
      ORDER BY alert_id DESC LIMIT \(limit + 1)
      """)
    let shown = try named.compactMap(transaction.alerts.findReadable).filter { $0.startsAt <= now && $0.isListed }
    return Slice(items: shown, next: named.count > limit ? named.last : nil)
  }

  // MARK: What was read

  /// The newest alert that a person has seen.
  package func readMarker(of person: Person.ID) throws -> Alert.ID {
    try sql.value("SELECT read_through FROM people WHERE id = \(person)") ?? .lowest
  }

  /// The marker never moves back, so a device that is behind does not undo another's.
  package func markRead(through alert: Alert.ID, by person: Person.ID) throws {
    try sql.run("UPDATE people SET read_through = {greatest}(read_through, \(alert)) WHERE id = \(person)")
  }
}
