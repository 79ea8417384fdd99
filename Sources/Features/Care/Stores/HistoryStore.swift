import TocsinDatabase
import TocsinGeo
import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var history: HistoryStore { HistoryStore(transaction: self) }
}

/// Where patients have been.
struct HistoryStore: TransactionScoped {
  struct Entry: Sendable {
    /// The time of the fix, or a few milliseconds more if another fix has that time.
    let key: Instant
    let fix: Fix
  }

  /// Metres that make a fix worth keeping within an hour of the one before.
  private static let smallestMove = 25.0
  /// Seconds after a time within which the keys of its fixes lie.
  private static let keySpread = 0.05
  private static let fixesInSlice = 1000

  let transaction: AppTransaction

  /// Keeps a fix unless one of the same device from close by was kept in the hour before it.
  func remember(_ fix: Fix, of person: Person.ID, from device: Device.ID?) throws {
    let end = Instant(milliseconds: fix.time.milliseconds + 1)
    let last = try entries(of: person, from: end - Seconds.hour, before: end, limit: 1, device: device).first
    if let last, last.fix.position.distance(to: fix.position) <= Self.smallestMove { return }
    // Trackers count in whole seconds, so two fixes can have one time.
    let nextKey: Instant? = try sql.value(
      """
      SELECT MAX(at) + 1 FROM history
      WHERE person_id = \(person) AND at BETWEEN \(fix.time) AND \(fix.time + Self.keySpread)
      """)
    try sql.run(
      """
      INSERT INTO history (person_id, at, fix, device_id)
      VALUES (\(person), \(nextKey ?? fix.time), \(json: fix), \(device)) ON CONFLICT DO NOTHING
      """)
  }

  /// Newest first. A fix that cannot be read is left out, so that it hides no other.
  /// - Parameter device: With it, the fixes of other devices are left out.
  func entries(of person: Person.ID, from start: Instant, before end: Instant, limit: Int, device: Device.ID? = nil)
    throws -> [Entry]
  {
    try slice(of: person, from: start, before: end, limit: limit, device: device).items
  }

  /// The same entries, and the `end` with which older ones are read.
  func slice(of person: Person.ID, from start: Instant, before end: Instant, limit: Int, device: Device.ID? = nil)
    throws -> Slice<Entry, Instant>
  {
    let isOfDevice: SQL = device.map { "AND COALESCE(device_id, \($0)) = \($0)" } ?? ""
    var entries: [Entry] = []
    var keys: [Instant] = []
    try sql.each(
      """
      SELECT at, fix FROM history WHERE person_id = \(person) AND at >= \(start) AND at < \(end) \(isOfDevice)
      ORDER BY at DESC LIMIT \(limit)
      """
    ) { row in
      let key: Instant = try row["at"]
      keys.append(key)
      guard let fix = try? row.decoded("fix", as: Fix.self) else { return }
      entries.append(Entry(key: key, fix: fix))
    }
    return Slice(items: entries, next: keys.count == limit ? keys.last : nil)
  }

  /// Removes a slice of the fixes from before `cutoff`, and returns whether there may be more.
  func prune(before cutoff: Instant) throws -> Bool {
    let old: SQL = "SELECT person_id, at FROM history WHERE at < \(cutoff) LIMIT \(Self.fixesInSlice)"
    return try sql.run("DELETE FROM history WHERE (person_id, at) IN (\(old))") > 0
  }
}
