import TocsinDatabase
import TocsinModel
import TocsinSupport

extension AppTransaction {
  package var reachability: Reachability { Reachability(transaction: self) }
}

/// Whether people can be told anything. A provider that fails does not count. Nor does an address whose last letter the
/// mail server has refused, or a device whose last personal alert its provider has refused.
package struct Reachability: TransactionScoped {
  /// A device's newest pushes among which the last with a verdict is looked for.
  private static let pushesRecalled = 5

  package let transaction: AppTransaction

  /// Those of `people` whom a push can reach.
  package func byPush(among people: some Sequence<Person.ID>) throws -> Set<Person.ID> {
    let unaccepted: SQL = "SELECT r.targeted - r.accepted \(personalPushes(to: "d.id")) LIMIT 1"
    let devices: [(id: Device.ID, person: Person.ID, unaccepted: Int)] = try sql.all(
      "SELECT id, person_id, COALESCE((\(unaccepted)), 0) AS unaccepted FROM devices d WHERE \(takesPushes(for: people))"
    ) { row in try (row["id"], row["person_id"], row["unaccepted"]) }
    return try Set(devices.filter { try $0.unaccepted == 0 || !wasLastRefused($0.id) }.map(\.person))
  }

  /// Those of `people` who have a device that is pushed to, whatever came of its last push. It suits a whole audience.
  package func withPushDevice(among people: some Sequence<Person.ID>) throws -> Set<Person.ID> {
    try Set(sql.values("SELECT DISTINCT person_id FROM devices WHERE \(takesPushes(for: people))", as: Person.ID.self))
  }

  private func takesPushes(for people: some Sequence<Person.ID>) -> SQL {
    let channels = installation.pushChannels().filter { !installation.outages.isFailing($0) }
    return """
      person_id \(in: people) AND person_id IS NOT NULL AND state = \(Device.State.active) AND channel_id \(in: channels)
      """
  }

  /// The revisions of personal alerts that target a device, the newest first. Tocsin words those itself, so a refusal
  /// is not the fault of the message.
  private func personalPushes(to device: SQL) -> SQL {
    """
    FROM batch_members m JOIN alerts a ON a.id = m.alert_id JOIN revisions r ON r.id = m.revision_id
    WHERE m.device_id = \(device) AND a.is_personal + 0 = 1 ORDER BY m.alert_id DESC, m.revision_id DESC
    """
  }

  private func wasLastRefused(_ device: Device.ID) throws -> Bool {
    let revisions: [Revision.ID] = try sql.values(
      "SELECT r.id \(personalPushes(to: "\(device)")) LIMIT \(Self.pushesRecalled)")
    for revision in revisions {
      guard let record = try transaction.deliveries.record(of: revision, to: device) else { continue }
      if record.outcome == .accepted { return false }
      if record.refusal != nil { return true }
    }
    return false
  }

  /// Those of `people` whom a push or an email can reach, or one of `steps`.
  package func byAnyMeans(among people: some Collection<Person.ID>, orBy steps: [LadderStep] = []) throws
    -> Set<Person.ID>
  {
    guard !people.isEmpty else { return [] }
    var reachable = try byPush(among: people).union(byEmail(among: people))
    for way in Set(steps.map(\.way)) where !installation.outages.isDown(way.outlet) {
      let hasAddress = transaction.addressBook.hasAddress(for: way)
      reachable.formUnion(
        try sql.values("SELECT id FROM people p WHERE id \(in: people) AND \(hasAddress)", as: Person.ID.self))
    }
    return reachable
  }

  /// Those of `people` whom an email can reach.
  package func byEmail(among people: some Sequence<Person.ID>) throws -> [Person.ID] {
    guard installation.canMail, !installation.outages.isDown(.email) else { return [] }
    return try sql.values(
      """
      SELECT id FROM people p WHERE id \(in: people) AND email IS NOT NULL
      AND COALESCE((SELECT CASE WHEN error IS NULL THEN 0 ELSE 1 END FROM outgoing WHERE person_id = p.id
        AND outlet || '' = \(Outlet.email) AND generation > 0 AND (error IS NOT NULL OR outcome + 0 > 0)
        ORDER BY id + 0 DESC LIMIT 1), 0) = 0
      """)
  }

  /// Whether a provider has taken a push of one revision for some device of a person.
  package func wasPushed(_ revision: Revision.ID, to person: Person.ID) throws -> Bool {
    try transaction.devices.all(of: person).contains { device in
      try transaction.deliveries.record(of: revision, to: device.id)?.outcome == .accepted
    }
  }

  /// Whether a provider has taken a push or a message of a personal alert.
  package func wasAccepted(_ alert: Alert.ID) throws -> Bool {
    guard try transaction.alerts.mostAccepted(of: alert) == 0 else { return true }
    return try sql.exists(
      """
      SELECT 1 FROM outgoing WHERE person_id IN (SELECT person_id FROM person_alerts WHERE alert_id = \(alert))
      AND outcome + 0 = \(Outcome.accepted) AND revision_id IN (SELECT id FROM revisions WHERE alert_id = \(alert))
      """)
  }
}

/// The ways out that this node has just seen fail. Tocsin still tries them, but promises nobody that they work.
package final class Outages: Sendable {
  /// Seconds for which a failed try counts, if no other follows. It is longer than any wait between two tries.
  private static let outletMemory = 180.0

  private let channels = Mutex<Set<Channel.ID>>([])
  /// The uptime at which each outlet last found its server down.
  private let outlets = Mutex<[Outlet: Double]>([:])

  package func setFailingChannels(_ failing: Set<Channel.ID>) {
    channels.withLock { $0 = failing }
  }

  package func note(_ outlet: Outlet, isDown: Bool) {
    outlets.withLock { $0[outlet] = isDown ? SystemClock().uptime : nil }
  }

  fileprivate func isFailing(_ channel: Channel.ID) -> Bool {
    channels.withLock { $0.contains(channel) }
  }

  fileprivate func isDown(_ outlet: Outlet) -> Bool {
    guard let failedAt = outlets.withLock({ $0[outlet] }) else { return false }
    return SystemClock().uptime - failedAt < Self.outletMemory
  }
}
