import TocsinDatabase
import TocsinModel
import TocsinSupport

extension AppTransaction {
  package var acknowledgements: AcknowledgementStore { AcknowledgementStore(transaction: self) }
}

/// Who has acknowledged which alert. A person counts once, and answers for all their devices.
package struct AcknowledgementStore: TransactionScoped {
  package let transaction: AppTransaction

  /// To anyone who is no recipient, the alert does not exist.
  /// - Parameter device: The device that it comes from, if it does not come with a session.
  package func acknowledge(_ id: Alert.ID, by respondent: Respondent, from device: Device.ID? = nil) throws {
    let alert = try transaction.alerts.lock(id)
    guard try transaction.inbox.isRecipient(respondent, of: alert) else { throw Problem.notFound("alert") }
    if let person = respondent.person {
      for own in try transaction.devices.all(of: person) {
        try insert(.device(own.id), for: id)
      }
    }
    guard try insert(respondent, for: id) else {
      // Its time tells whether it is also about the newest update.
      try sql.run("UPDATE acknowledgements SET at = \(now) WHERE alert_id = \(id) AND device_id = \(respondent)")
      return
    }
    try transaction.notify(AlertAcknowledged(alert: alert, respondent: respondent, device: device))
    try sql.run("UPDATE alerts SET acknowledged = acknowledged + 1 WHERE id = \(id)")
    if alert.repetition?.until == .anyone {
      try transaction.timers.clear(.repetition, for: id)
    }
  }

  /// Those who have acknowledged an alert at `since` or later, among some people or all.
  func people(of alert: Alert.ID, among people: [Person.ID]?, since: Instant) throws -> [Person.ID] {
    let isWanted: SQL = people.map { "\(in: $0.map(Respondent.person))" } ?? "< 0"
    let found: [Respondent] = try sql.values(
      "SELECT device_id FROM acknowledgements WHERE alert_id = \(alert) AND device_id \(isWanted) AND at >= \(since)")
    return found.compactMap(\.person)
  }

  func devices(of alert: Alert.ID, in range: ClosedRange<Device.ID>) throws -> [Device.ID] {
    try sql.values(
      """
      SELECT device_id FROM acknowledgements
      WHERE alert_id = \(alert) AND device_id BETWEEN \(range.lowerBound) AND \(range.upperBound)
      """)
  }

  /// Whether every device that has the alert has acknowledged it.
  func isComplete(for revision: Revision) throws -> Bool {
    // Such a revision lists only a part of them.
    guard revision.scope != .newcomers else { return false }
    let records = transaction.deliveries
    var after = Device.ID.lowest
    while after < .highest {
      let through = try records.horizon(of: revision.id, after: after, batches: 1)
      let devices = try records.all(of: revision.id, in: after.next...through).map(\.device)
      let answered = try sql.count(
        "SELECT COUNT(*) FROM acknowledgements WHERE alert_id = \(revision.alert) AND device_id \(in: devices)")
      guard answered == devices.count else { return false }
      after = through
    }
    return true
  }

  func removeAll(of person: Person.ID) throws {
    try sql.run(
      """
      DELETE FROM acknowledgements WHERE device_id = \(Respondent.person(person))
      AND alert_id IN (\(Self.alerts(of: person)))
      """)
  }

  /// Where both have acknowledged an alert, the one who stays keeps their own.
  func move(from former: Person.ID, to person: Person.ID) throws {
    try sql.run(
      """
      INSERT INTO acknowledgements SELECT alert_id, \(Respondent.person(person)), at FROM acknowledgements
      WHERE device_id = \(Respondent.person(former)) AND alert_id IN (\(Self.alerts(of: former))) ON CONFLICT DO NOTHING
      """)
    try removeAll(of: former)
  }

  private static func alerts(of person: Person.ID) -> SQL {
    """
    SELECT alert_id FROM person_alerts WHERE person_id = \(person)
    UNION SELECT alert_id FROM alert_people WHERE person_id = \(person)
    """
  }

  /// - Returns: Whether it is new.
  @discardableResult private func insert(_ respondent: Respondent, for alert: Alert.ID) throws -> Bool {
    try sql.run("INSERT INTO acknowledgements VALUES (\(alert), \(respondent), \(now)) ON CONFLICT DO NOTHING") == 1
  }
}
