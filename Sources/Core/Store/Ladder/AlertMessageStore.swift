import TocsinDatabase
import TocsinModel
import TocsinSupport

extension AppTransaction {
  package var alertMessages: AlertMessageStore { AlertMessageStore(transaction: self) }
}

/// One email, text or call that carries an alert.
package struct AlertMessage: Sendable {
  package let id: OutgoingMessage.ID
  package let alert: Alert.ID
  package let person: Person.ID
  let revision: Revision.ID
  let way: ContactWay
  let rung: Rung
  let outcome: Outcome
  let isReceived: Bool
  let reason: String?
}

/// The part of the queue `outgoing` that carries alerts to people, by alert and by person. Its queries write `+ 0` and
/// `|| ''` on the columns whose indexes are not to be used.
package struct AlertMessageStore: TransactionScoped {
  /// A condition that holds for a message which may have got through.
  private static let mayHaveReached: SQL = "generation > 0 AND outcome + 0 <> \(Outcome.failed)"

  package let transaction: AppTransaction

  // MARK: Reading

  func hasAny(of alert: Alert.ID) throws -> Bool {
    try sql.exists("SELECT 1 FROM outgoing WHERE alert_id = \(alert)")
  }

  package func find(_ id: OutgoingMessage.ID) throws -> AlertMessage? {
    try select("id = \(id) AND alert_id IS NOT NULL").first
  }

  /// The texts that some people may have got of alerts that have not expired, newest first.
  package func recentTexts(to people: [Person.ID]) throws -> [AlertMessage] {
    try select(
      """
      person_id \(in: people) AND person_id IS NOT NULL AND outlet || '' = \(ContactWay.sms) AND \(Self.mayHaveReached)
      AND EXISTS (SELECT 1 FROM alerts WHERE id = outgoing.alert_id + 0 AND expires_at + 0 > \(now)) ORDER BY id + 0 DESC
      """)
  }

  /// Oldest first.
  func all(of alert: Alert.ID, to person: Person.ID) throws -> [AlertMessage] {
    try select("alert_id = \(alert) AND person_id = \(person) AND revision_id > 0 ORDER BY id + 0")
  }

  func each(of alert: Alert.ID, in revisions: ClosedRange<Revision.ID>, _ body: (AlertMessage) -> Void) throws {
    let isWanted: SQL =
      "alert_id = \(alert) AND revision_id BETWEEN \(revisions.lowerBound) AND \(revisions.upperBound)"
    try sql.each("\(selection) WHERE \(isWanted)") { body(try Self.message($0)) }
  }

  /// Those of `people` who have a message for one rung of the wording that began with the revision `since`. Each has
  /// whether it was queued, which it was not if they had no address at the time.
  func served(of alert: Alert.ID, by way: ContactWay, at rung: Rung, since: Revision.ID, among people: Set<Person.ID>)
    throws -> [Person.ID: Bool]
  {
    var wasQueued: [Person.ID: Bool] = [:]
    try sql.each(
      """
      SELECT person_id, COUNT(NULLIF(message_id, '')) AS queued FROM outgoing WHERE alert_id = \(alert)
      AND person_id \(in: people) AND outlet || '' = \(way) AND rung = \(rung) AND revision_id >= \(since)
      GROUP BY person_id
      """
    ) { row in
      wasQueued[try row["person_id"]] = try (row["queued"] as Int) > 0
    }
    return wasQueued
  }

  /// Those of `people` whose carrier has reported the arrival of such a message.
  func receivers(of alert: Alert.ID, since: Revision.ID, among people: [Person.ID]) throws -> [Person.ID] {
    try sql.values(
      """
      SELECT person_id FROM outgoing WHERE alert_id = \(alert) AND person_id \(in: people) AND is_received = 1
      AND revision_id >= \(since)
      """)
  }

  /// Those of `people` for whom a provider has accepted such a message, and has not reported it as lost.
  func reached(by alert: Alert.ID, since: Revision.ID, among people: Set<Person.ID>) throws -> [Person.ID] {
    try sql.values(
      """
      SELECT person_id FROM outgoing WHERE alert_id = \(alert) AND person_id \(in: people)
      AND outcome + 0 = \(Outcome.accepted) AND revision_id >= \(since)
      """)
  }

  /// The messages of earlier revisions that may have got through, to the next people in order of id.
  func told(of alert: Alert.ID, before: Revision.ID, after: Person.ID, limit: Int) throws
    -> Slice<AlertMessage, Person.ID>
  {
    let (isInPage, last) = try page(of: alert, after: after, limit: limit)
    return Slice(items: try select("\(isInPage) AND revision_id < \(before) AND \(Self.mayHaveReached)"), next: last)
  }

  /// The outcomes of the messages that carry an alert's newest wording.
  package func counts(of alert: Alert) throws -> [ContactWay: Counts] {
    let since = try transaction.alerts.wording(of: alert).id
    var counts = Dictionary(uniqueKeysWithValues: ContactWay.allCases.map { ($0, Counts()) })
    try eachGroup(of: alert.id, since: since) { _, way, group in counts[way]?.add(group) }
    return counts
  }

  /// How the messages of one revision went by one way.
  package struct Progress: Sendable {
    package fileprivate(set) var counts = Counts()
    /// When providers had accepted half of them, and 95% of them.
    package fileprivate(set) var halfAt: Instant?
    package fileprivate(set) var mostAt: Instant?
  }

  /// For each revision and way that has messages.
  package func progress(of alert: Alert.ID) throws -> [Revision.ID: [ContactWay: Progress]] {
    var progress: [Revision.ID: [ContactWay: Progress]] = [:]
    try eachGroup(of: alert, since: Revision.ID.lowest.next) { revision, way, counts in
      progress[revision, default: [:]][way, default: Progress()].counts.add(counts)
    }
    for (revision, ways) in progress {
      for (way, known) in ways {
        func time(atPercent percent: Int) throws -> Instant? {
          let needed = (known.counts.targeted * percent + 99) / 100
          return try sql.value(
            """
            SELECT ended_at FROM outgoing WHERE alert_id = \(alert) AND revision_id = \(revision) AND outlet || '' = \(way)
            AND outcome + 0 = \(Outcome.accepted) ORDER BY ended_at + 0 LIMIT 1 OFFSET \(needed - 1)
            """)
        }
        progress[revision]?[way]?.halfAt = try time(atPercent: 50)
        progress[revision]?[way]?.mostAt = try time(atPercent: 95)
      }
    }
    return progress
  }

  private func eachGroup(of alert: Alert.ID, since: Revision.ID, _ body: (Revision.ID, ContactWay, Counts) -> Void)
    throws
  {
    try sql.each(
      """
      SELECT revision_id, outlet, outcome, is_received, COUNT(*) AS count FROM outgoing
      WHERE alert_id = \(alert) AND revision_id >= \(since) GROUP BY revision_id, outlet, outcome, is_received
      """
    ) { row in
      var counts = Counts()
      counts.add(try row["count"], endingAs: try row["outcome"])
      if try row["is_received"] { counts.received = counts.targeted }
      try body(row["revision_id"], row["outlet"], counts)
    }
  }

  // MARK: Changing

  /// Cancels the pending messages of earlier revisions, to the next people in order of id.
  /// - Returns: The last of those people, or nil if that was the end.
  func withdraw(of alert: Alert.ID, before: Revision.ID, after: Person.ID, limit: Int) throws -> Person.ID? {
    let (isInPage, last) = try page(of: alert, after: after, limit: limit)
    try transaction.outgoing.withdraw(where: "\(isInPage) AND revision_id < \(before)")
    return last
  }

  /// For a revision that tells nobody again: what still waits takes its expiry and its priority.
  func bringInLine(with revision: Revision) throws {
    let bulkLane = OutgoingMessage.lane(for: revision.priority, isBulk: true)
    let otherLane = OutgoingMessage.lane(for: revision.priority, isBulk: false)
    let dueAt: SQL = revision.priority.isUrgent ? "{least}(due_at, \(now))" : "due_at"
    try sql.run(
      """
      UPDATE outgoing SET expires_at = \(revision.expiresAt), priority = \(revision.priority), due_at = \(dueAt),
        lane = CASE WHEN lane = 2 * priority THEN \(bulkLane) ELSE \(otherLane) END
      WHERE alert_id = \(revision.alert) AND outcome + 0 = 0 AND expires_at + 0 > \(now)
      AND (expires_at + 0 <> \(revision.expiresAt) OR priority <> \(revision.priority))
      """)
  }

  // MARK: Rows

  /// A condition that holds for about `limit` messages and all others to the same people, and the last of those people.
  private func page(of alert: Alert.ID, after: Person.ID, limit: Int) throws -> (condition: SQL, last: Person.ID?) {
    let isBeyond: SQL = "alert_id = \(alert) AND person_id > \(after)"
    let last: Person.ID? = try sql.value(
      "SELECT person_id FROM outgoing WHERE \(isBeyond) ORDER BY person_id LIMIT 1 OFFSET \(limit)")
    return ("\(isBeyond) AND person_id <= \(last ?? .highest)", last)
  }

  /// Only quiet hours put off a message that has had no try.
  private var selection: SQL {
    """
    SELECT id, alert_id, person_id, revision_id, outlet, rung, outcome, is_received,
      CASE WHEN outcome = 0 AND generation = 0 AND due_at > \(now) THEN 'QuietHours' ELSE error END AS error FROM outgoing
    """
  }

  private func select(_ condition: SQL) throws -> [AlertMessage] {
    try sql.all("\(selection) WHERE \(condition)", Self.message)
  }

  private static func message(_ row: Row) throws -> AlertMessage {
    try AlertMessage(
      id: row["id"], alert: row["alert_id"], person: row["person_id"], revision: row["revision_id"], way: row["outlet"],
      rung: Rung(row["rung"]), outcome: row["outcome"], isReceived: row["is_received"], reason: row["error"])
  }
}
