import TocsinDatabase
import TocsinFormats
import TocsinSupport

/// Alerts as a person has them, across devices.
extension Books {
  /// Sends an alert that only its recipients can see. It is in no publisher's list, and not in the audit log.
  @discardableResult package func tell(
    _ people: [Int64], _ priority: Priority, _ content: Content, lifetime: Double? = nil
  ) throws -> Alert {
    var draft = Draft(priority, content, to: Audience(people: people))
    (draft.isPersonal, draft.lifetime) = (true, lifetime)
    return try publish(draft, by: .system)
  }

  /// Puts an alert in the lists of the people whom it names, whether or not they have a device.
  func address(_ revision: Revision) throws {
    for audience in [revision.audience, revision.escalation] {
      guard let people = audience?.people, audience?.topics == nil, audience?.devices == nil else { continue }
      try db.run(
        "INSERT INTO person_alerts SELECT id, \(revision.alert) FROM people WHERE id \(in: people) ON CONFLICT DO NOTHING"
      )
    }
  }

  package func isAddressed(_ alert: Int64, to person: Int64?) throws -> Bool {
    try db.exists("SELECT 1 FROM person_alerts WHERE person_id = \(person ?? 0) AND alert_id = \(alert)")
  }

  /// What named the person, and what went to their devices. Newest first, and `next` is nil only at the end.
  package func inbox(of person: Int64, before: Int64, limit: Int) throws -> (alerts: [Alert], next: Int64?) {
    let own = try db.numbers(
      "SELECT alert_id FROM person_alerts WHERE person_id = \(person) AND alert_id < \(before) ORDER BY alert_id DESC LIMIT \(limit + 1)"
    )
    var parts = [
      (
        alerts: try own.compactMap(readableAlert).filter { $0.startsAt <= now && $0.isListed },
        next: own.count > limit ? own.last : nil
      )
    ]
    parts += try devices(of: person).map { try history(of: $0, before: before, limit: limit) }
    // Below the highest cursor, one of the parts may still have more.
    let floor = parts.compactMap(\.next).max()
    let found = Dictionary(parts.flatMap(\.alerts).map { ($0.id, $0) }) { first, _ in first }.values
      .filter { $0.id >= floor ?? 0 }.sorted { $0.id > $1.id }
    return (Array(found.prefix(limit)), found.count > limit ? found[limit - 1].id : floor)
  }

  /// The newest alert that a person has seen.
  package func readMarker(of person: Int64) throws -> Int64 {
    try db.number("SELECT read_through FROM people WHERE id = \(person)") ?? 0
  }

  /// The marker never moves back, so a device that is behind does not undo another's.
  package func markRead(through alert: Int64, by person: Int64) throws {
    try db.run("UPDATE people SET read_through = {greatest}(read_through, \(alert)) WHERE id = \(person)")
  }

  /// Removes a personal alert's words at once, and leaves the rest to pruning.
  package func erase(_ id: Int64) throws {
    try cancel(id, allClear: nil, by: .system)
    try db.run("DELETE FROM person_alerts WHERE alert_id = \(id)")
    try db.run("UPDATE revisions SET content = '{}' WHERE alert_id = \(id)")
  }
}
