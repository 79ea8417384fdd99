import TocsinDatabase
import TocsinModel
import TocsinSupport

extension AppTransaction {
  package var deliveries: DeliveryRecords { DeliveryRecords(transaction: self) }
}

/// What became of one revision's push to one device.
package struct DeliveryRecord: Sendable {
  package let device: Device.ID
  package let outcome: Outcome
  package let reason: String?
  package let mayHaveReached: Bool

  /// Why the provider has not taken the push, for good or so far.
  package var refusal: String? { outcome == .accepted ? nil : reason }

  fileprivate init(of device: Device.ID, at index: Int, in outcomes: BatchOutcomes) {
    self.device = device
    outcome = outcomes.outcome(at: index)
    reason = outcomes.reason(at: index)
    mayHaveReached = outcomes.mayHaveReached(index)
  }
}

/// What some changes of batches add to the counts of their revisions.
struct CountChanges {
  fileprivate var byRevision: [Revision.ID: Counts] = [:]

  mutating func note(from old: Counts, to new: Counts, in revision: Revision.ID) {
    byRevision[revision, default: Counts()].subtract(old)
    byRevision[revision]?.add(new)
  }
}

/// Who got what, as the packed batches hold it.
///
/// Ranged batches cut a revision's audience into runs of ids that do not overlap, and the batches of one run share its
/// bounds whatever their channel. The few devices in other batches have a row each in `batch_members`.
package struct DeliveryRecords: TransactionScoped {
  /// Steps of two batches that the search for one page of a list takes at most.
  private static let longestSearch = 2000
  /// Devices that are so many ids apart on average are looked up one by one, and not as a range.
  private static let sparseGap: Int64 = 2000

  package let transaction: AppTransaction

  /// The devices of `range` that a revision targets, in order of id.
  package func all(of revision: Revision.ID, in range: ClosedRange<Device.ID>) throws -> [DeliveryRecord] {
    let ranged = isRangedBatch(of: revision, touching: range)
    let unranged = isUnrangedBatch(of: revision, touching: range)
    var records: [DeliveryRecord] = []
    try eachBatch(where: ranged, or: unranged) { row in
      let devices = try PackedIDs.unpack(row["devices"])
      let outcomes = try Self.currentOutcomes(row, count: devices.count)
      for (index, device) in devices.enumerated() where range.contains(device) {
        records.append(DeliveryRecord(of: device, at: index, in: outcomes))
      }
    }
    return records.sorted { $0.device < $1.device }
  }

  /// It unpacks no batch, and reads none of another app or platform. The device must still exist.
  package func record(of revision: Revision.ID, to device: Device.ID) throws -> DeliveryRecord? {
    let ranged: SQL = "\(isRangedBatch(of: revision, touching: device...device)) AND \(isOnChannel(of: device))"
    let unranged = isUnrangedBatch(of: revision, touching: device...device)
    var record: DeliveryRecord?
    try eachBatch(where: ranged, or: unranged) { row in
      let devices: Bytes = try row["devices"]
      guard record == nil, let index = PackedIDs.index(of: device, in: devices) else { return }
      let outcomes = try Self.currentOutcomes(row, count: PackedIDs.count(devices))
      record = DeliveryRecord(of: device, at: index, in: outcomes)
    }
    return record
  }

  private func eachBatch(where ranged: SQL, or unranged: SQL, _ read: (Row) throws -> Void) throws {
    let source: SQL = "SELECT devices, outcomes, q.owner FROM batches b LEFT JOIN queue q ON q.batch_id = b.id"
    try sql.each("\(source) WHERE \(ranged) UNION ALL \(source) WHERE \(unranged)", read)
  }

  /// While a node holds a batch, its pending pushes may have left.
  private static func currentOutcomes(_ row: Row, count: Int) throws -> BatchOutcomes {
    var outcomes = BatchOutcomes(count: count, stored: try row["outcomes"])
    let owner: Int64? = try row["owner"]
    if owner != nil { outcomes.doubtPending() }
    return outcomes
  }

  /// Holds for every channel that a device may have been on, since it can change only its environment. The oldest
  /// batches do not name their channel.
  private func isOnChannel(of device: Device.ID) -> SQL {
    """
    (b.channel_id IS NULL OR b.channel_id IN (SELECT sibling.id FROM devices d JOIN channels own ON own.id = d.channel_id
      JOIN channels sibling ON sibling.app = own.app AND sibling.platform = own.platform WHERE d.id = \(device)))
    """
  }

  private func isRangedBatch(of revision: Revision.ID, touching range: ClosedRange<Device.ID>) -> SQL {
    let low = range.lowerBound
    let high = range.upperBound
    return """
      b.revision_id = \(revision) AND is_ranged = 1 AND first_device <= \(high) AND last_device BETWEEN \(low) AND
        COALESCE((SELECT MIN(last_device) FROM batches
          WHERE revision_id = \(revision) AND is_ranged = 1 AND last_device >= \(high)), \(high))
      """
  }

  private func isUnrangedBatch(of revision: Revision.ID, touching range: ClosedRange<Device.ID>) -> SQL {
    let low = range.lowerBound
    let high = range.upperBound
    guard low == high else {
      return "b.revision_id = \(revision) AND is_ranged = 0 AND last_device >= \(low) AND first_device <= \(high)"
    }
    return """
      b.id IN (SELECT batch_id FROM batch_members WHERE device_id = \(low) AND revision_id = \(revision)
        AND alert_id = (SELECT alert_id FROM revisions WHERE id = \(revision)))
      """
  }

  /// A device id up to which a revision has about `batches` batches beyond `after`.
  func horizon(of revision: Revision.ID, after: Device.ID, batches: Int) throws -> Device.ID {
    let last: Device.ID? = try sql.value(
      """
      SELECT last_device FROM batches WHERE revision_id = \(revision) AND is_ranged = 1 AND last_device > \(after)
      ORDER BY last_device LIMIT 1 OFFSET \(batches - 1)
      """)
    guard let last else { return .highest }
    guard last > after else { throw DatabaseError.damaged("The bounds of a stored batch are damaged") }
    return last
  }

  /// Cuts all device ids into ranges, each of which holds at most about `batches` batches of each revision.
  package func ranges(of revisions: [Revision.ID], batches: Int) throws -> [ClosedRange<Device.ID>] {
    var ranges: [ClosedRange<Device.ID>] = []
    var after = Device.ID.lowest
    while after < .highest {
      let through = try revisions.map { try horizon(of: $0, after: after, batches: batches) }.min() ?? .highest
      ranges.append(after.next...through)
      after = through
    }
    return ranges
  }

  /// One page of a revision's records, of one outcome or of all.
  package func list(of revision: Revision.ID, with outcome: Outcome?, after start: Device.ID, limit: Int) throws
    -> Slice<DeliveryRecord, Device.ID>
  {
    var found: [DeliveryRecord] = []
    var after = start
    for _ in 0..<Self.longestSearch where after < .highest && found.count <= limit {
      let through = try horizon(of: revision, after: after, batches: 2)
      found += try all(of: revision, in: after.next...through).filter { outcome == nil || $0.outcome == outcome }
      after = through
    }
    let page = Array(found.prefix(limit))
    if found.count > limit { return Slice(items: page, next: page.last?.device) }
    return Slice(items: page, next: after < .highest ? after : nil)
  }

  /// The newest revision of an alert that targets a device.
  package func latestRevision(of alert: Alert.ID, targeting device: Device.ID) throws -> Revision.ID? {
    let revisions: [Revision.ID] = try sql.values(
      "SELECT id FROM revisions WHERE alert_id = \(alert) ORDER BY number DESC")
    return try revisions.first { try record(of: $0, to: device) != nil }
  }

  /// How many devices of a revision have each reason for failing or waiting.
  package func reasons(of revision: Revision.ID) throws -> [String: Int] {
    var counts: [String: Int] = [:]
    try sql.each("SELECT devices, outcomes FROM batches WHERE revision_id = \(revision)") { row in
      let count = PackedIDs.count(try row["devices"])
      let stored: Bytes = try row["outcomes"]
      // A batch in which no try has failed stores only its marks.
      guard stored.count > count else { return }
      let outcomes = BatchOutcomes(count: count, stored: stored)
      for case let reason? in (0..<count).map(outcomes.reason) {
        counts[reason, default: 0] += 1
      }
    }
    return counts
  }

  /// Those of `devices`, which are in rising order, for whom an alert of priority 4 or 5 is live.
  func underEmergency(among devices: [Device.ID]) throws -> Set<Device.ID> {
    let isLive: SQL = "a.priority >= 4 AND a.is_cancelled = 0 AND a.expires_at > \(now)"
    // Naming both values of `is_wide` lets the database use the index of emergencies.
    guard let low = devices.first, let high = devices.last,
      try sql.exists("SELECT 1 FROM alerts a WHERE a.is_wide IN (0, 1) AND \(isLive)")
    else { return [] }

    let inNarrowAlerts: [Device.ID] = try sql.values(
      """
      SELECT device_id FROM batch_members m WHERE device_id \(in: devices)
      AND EXISTS (SELECT 1 FROM alerts a WHERE a.id = m.alert_id AND \(isLive))
      """)
    let wideRevisions: [Revision.ID] = try sql.values(
      "SELECT r.id FROM alerts a JOIN revisions r ON r.alert_id = a.id WHERE a.is_wide = 1 AND \(isLive)")
    let isSparse = (high.row - low.row) / Self.sparseGap > devices.count
    let ranges = isSparse ? devices.map { $0...$0 } : [low...high]
    var found = Set(inNarrowAlerts)
    for revision in wideRevisions {
      for range in ranges {
        found.formUnion(try all(of: revision, in: range).lazy.map(\.device))
      }
    }
    return found
  }

  // MARK: Whole batches

  func batch(_ id: Batch.ID) throws -> Batch? {
    try sql.first("SELECT devices, outcomes FROM batches WHERE id = \(id)", Self.batch)
  }

  private static func batch(_ row: Row) throws -> Batch {
    let devices = try PackedIDs.unpack(row["devices"])
    return Batch(devices: devices, outcomes: BatchOutcomes(count: devices.count, stored: try row["outcomes"]))
  }

  func store(_ outcomes: BatchOutcomes, of batch: Batch.ID) throws {
    try sql.run("UPDATE batches SET outcomes = \(outcomes.stored) WHERE id = \(batch)")
  }

  /// Adds to the counts of revisions, in order of id so that two nodes do not deadlock.
  func apply(_ changes: CountChanges) throws {
    for (revision, change) in changes.byRevision.sorted(by: { $0.key < $1.key }) where change != Counts() {
      try sql.run(
        """
        UPDATE revisions SET accepted = accepted + \(change.accepted), failed = failed + \(change.failed),
          expired = expired + \(change.expired), cancelled = cancelled + \(change.cancelled),
          \(milestones(afterAccepting: change.accepted)) WHERE id = \(revision)
        """)
    }
  }

  /// For a revision whose listing has taken so long that the pushes have kept up with it.
  func noteMilestones(of revision: Revision.ID) throws {
    try sql.run("UPDATE revisions SET \(milestones(afterAccepting: 0)) WHERE id = \(revision)")
  }

  /// Assignments that note when half and 95% of a revision's pushes were accepted. Its size is known only once its
  /// audience is listed.
  private func milestones(afterAccepting count: Int) -> SQL {
    func milestone(_ column: SQL, percent: SQL) -> SQL {
      """
      \(column) = CASE WHEN \(column) IS NULL AND planned_through IS NULL AND targeted > 0
        AND 100 * (accepted + \(count)) >= \(percent) * targeted THEN \(now) ELSE \(column) END
      """
    }
    return "\(milestone("half_at", percent: "50")), \(milestone("most_at", percent: "95"))"
  }
}
