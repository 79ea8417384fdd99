import TocsinDatabase
import TocsinSupport

/// One device's place in one revision.
package struct RosterEntry: Sendable {
  package let device: Int64
  package let outcome: Outcome
  package let reason: String?
  package let mayHaveReached: Bool
}

/// Who got what, read from the packed batches.
///
/// Ranged batches cut a revision's audience into runs of ids that do not overlap, and the batches of one run share
/// its bounds whatever their channel. The few devices in other batches have a row each in `batch_members`.
extension Books {
  /// The devices of `range` that a revision targets, in order of id.
  package func entries(of revision: Int64, in range: ClosedRange<Int64>) throws -> [RosterEntry] {
    let (low, high) = (range.lowerBound, range.upperBound)
    let unranged: SQL =
      low == high
      ? """
      b.id IN (SELECT batch_id FROM batch_members WHERE device_id = \(low) AND revision_id = \(revision)
        AND alert_id = (SELECT alert_id FROM revisions WHERE id = \(revision)))
      """
      : "b.revision_id = \(revision) AND is_ranged = 0 AND last_device >= \(low) AND first_device <= \(high)"
    let ranged: SQL = """
      b.revision_id = \(revision) AND is_ranged = 1 AND first_device <= \(high) AND last_device BETWEEN \(low) AND
        COALESCE((SELECT MIN(last_device) FROM batches
          WHERE revision_id = \(revision) AND is_ranged = 1 AND last_device >= \(high)), \(high))
      """
    let source: SQL = "SELECT devices, outcomes, q.owner FROM batches b LEFT JOIN queue q ON q.batch_id = b.id"
    var entries: [RosterEntry] = []
    try db.each("\(source) WHERE \(ranged) UNION ALL \(source) WHERE \(unranged)") { row in
      let devices = try PackedIDs.unpack(row.bytes(0))
      var sheet = Sheet(count: devices.count, stored: row.bytes(1))
      if !row.isNull(2) { sheet.doubtPending() }
      for (index, device) in devices.enumerated() where range.contains(device) {
        entries.append(
          RosterEntry(
            device: device, outcome: sheet.outcome(at: index), reason: sheet.reason(at: index),
            mayHaveReached: sheet.mayHaveReached(index)))
      }
    }
    return entries.sorted { $0.device < $1.device }
  }

  /// A device id up to which a revision has about `batches` batches beyond `after`.
  func horizon(of revision: Int64, after: Int64, batches: Int) throws -> Int64 {
    let last = try db.number(
      """
      SELECT last_device FROM batches WHERE revision_id = \(revision) AND is_ranged = 1 AND last_device > \(after)
      ORDER BY last_device LIMIT 1 OFFSET \(batches - 1)
      """)
    guard last ?? .max > after else { throw DatabaseError.damaged("The bounds of a stored batch are damaged") }
    return last ?? .max
  }

  /// One page of a revision's entries. A page can be short, and `next` is nil only at the end.
  package func deliveries(
    of revision: Int64, with outcome: Outcome?, after: Int64, limit: Int
  ) throws -> (entries: [RosterEntry], next: Int64?) {
    var (found, after) = ([RosterEntry](), after)
    for _ in 0..<2000 where after < .max && found.count <= limit {
      let through = try horizon(of: revision, after: after, batches: 2)
      found += try entries(of: revision, in: after + 1...through).filter { outcome == nil || $0.outcome == outcome }
      after = through
    }
    let page = Array(found.prefix(limit))
    return (page, found.count > limit ? page.last?.device : after < .max ? after : nil)
  }

  /// The newest revision of an alert that targets a device.
  package func latestRevision(of alert: Int64, targeting device: Int64) throws -> Int64? {
    try db.numbers("SELECT id FROM revisions WHERE alert_id = \(alert) ORDER BY number DESC")
      .first { try !entries(of: $0, in: device...device).isEmpty }
  }

  /// Those of `devices`, which are in rising order, for whom an alert of priority 4 or 5 is live.
  package func underEmergency(among devices: [Int64]) throws -> Set<Int64> {
    let isLive: SQL = "a.priority >= 4 AND a.is_cancelled = 0 AND a.expires_at > \(now)"
    guard let low = devices.first, let high = devices.last,
      try db.exists("SELECT 1 FROM alerts a WHERE a.is_wide IN (0, 1) AND \(isLive)")
    else { return [] }
    var found = Set(
      try db.numbers(
        """
        SELECT device_id FROM batch_members m WHERE device_id \(in: devices)
        AND EXISTS (SELECT 1 FROM alerts a WHERE a.id = m.alert_id AND \(isLive))
        """))
    let wide =
      "SELECT r.id FROM alerts a JOIN revisions r ON r.alert_id = a.id WHERE a.is_wide = 1 AND \(isLive)" as SQL
    let isSparse = Int(high - low) > devices.count * 2000
    for revision in try db.numbers(wide) {
      for range in isSparse ? devices.map({ $0...$0 }) : [low...high] {
        found.formUnion(try entries(of: revision, in: range).lazy.map(\.device))
      }
    }
    return found
  }
}
