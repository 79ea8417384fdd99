import TocsinDatabase
import TocsinFormats
import TocsinModel
import TocsinSupport

extension AppTransaction {
  package var clock: ClockStore { ClockStore(transaction: self) }
}

/// The latest time at which one node has written, so that it notices at once when the clock goes back.
final class ClockWatch: Sendable {
  let latest = Mutex<Instant?>(nil)
  /// The machine's uptime at that write, by which the node notices that it has stood still.
  let latestUptime = Mutex(0.0)
}

/// Stored times are read against the wall clock. When that clock is set back, whatever had begun would seem not to
/// have begun, and whatever was due soon would wait for the clock to catch up. So the stored times are moved with it.
package struct ClockStore: TransactionScoped {
  /// Seconds between two records of the time.
  package static let heartbeatInterval = 2.0
  /// A clock that goes back by fewer seconds than this delays nothing that anyone would notice.
  private static let setbackTolerance = 1.0
  /// Seconds without a write on any node that count as an outage.
  private static let shortestOutage = 60.0

  package let transaction: AppTransaction

  /// Records the time. It is a real write, so it also shows whether the store still takes any.
  package func recordHeartbeat() throws {
    // A node that is frozen while it holds the row must not hold up the others.
    try sql.run(
      """
      UPDATE counters SET value = {greatest}(value + 1, \(now))
      WHERE name IN (SELECT name FROM counters WHERE name = 'last_seen_time' {skip locked})
      """)
  }

  /// The time of the last heartbeat of any node.
  package func lastHeartbeat() throws -> Instant? {
    try sql.value("SELECT value FROM counters WHERE name = 'last_seen_time'")
  }

  /// The last stretch of time in which no node could store anything.
  package func lastOutage() throws -> Range<Instant>? {
    let bounds: [Instant] = try sql.values(
      "SELECT value FROM counters WHERE name IN ('outage_start', 'outage_end') ORDER BY value")
    guard let start = bounds.first, let end = bounds.last, end <= now else { return nil }
    return start..<end
  }

  /// It comes first in every transaction that writes, so that no time from the new clock is ever moved.
  func follow() throws {
    let watch = installation.clockWatch
    let uptime = SystemClock().uptime
    let hasStoodStill = watch.latestUptime.withLock { uptime - $0 > Self.shortestOutage }
    let isSteady = watch.latest.withLock { [now] latest in
      guard let known = latest, now >= known - Self.setbackTolerance, !hasStoodStill else { return false }
      latest = max(known, now)
      return true
    }
    guard !isSteady else { return watch.latestUptime.withLock { $0 = uptime } }
    let isBack = hasStoodStill || watch.latest.withLock { $0 == nil }
    _ = try transaction.faults.attempt(.upkeep("the clock")) {
      try followSetback()
      if isBack { try recordOutage() }
    }
    sql.afterCommit { [now] in
      watch.latest.withLock { $0 = now }
      watch.latestUptime.withLock { $0 = uptime }
    }
  }

  /// There was none if another node has kept writing.
  private func recordOutage() throws {
    guard let lastSeen = try lastHeartbeat(), lastSeen > .epoch, lastSeen < now - Self.shortestOutage else { return }
    try sql.run(
      """
      INSERT INTO counters (name, value) VALUES ('outage_start', \(lastSeen)), ('outage_end', \(now))
      ON CONFLICT (name) DO UPDATE SET value = excluded.value
      """)
  }

  /// Of several nodes, the first moves the times, and the others then find the recorded time in order.
  private func followSetback() throws {
    let recorded: Instant? = try sql.value("SELECT value FROM counters WHERE name = 'last_seen_time' {for update}")
    guard let recorded, recorded > now + Self.setbackTolerance else { return }
    let milliseconds = recorded.milliseconds - now.milliseconds
    try sql.run("UPDATE counters SET value = \(now) WHERE name = 'last_seen_time'")

    try moveAlertsBack(by: milliseconds, begunBy: recorded + 2 * Self.heartbeatInterval)
    try sql.run("UPDATE timers SET due_at = due_at - \(milliseconds)")
    try sql.run("UPDATE ladder_jobs SET due_at = due_at - \(milliseconds)")
    try sql.run("UPDATE outlet_meters SET free_at = 0")
    try sql.run("UPDATE faults SET retry_at = retry_at - \(milliseconds)")
    try sql.run("UPDATE queue SET ready_at = ready_at - \(milliseconds) WHERE ready_at > \(now)")
    try sql.run(
      """
      UPDATE outgoing SET due_at = due_at - \(milliseconds), leased_until = leased_until - \(milliseconds) WHERE outcome = 0
      """)
    // A position from the future would make every new one look late.
    try sql.run("UPDATE positions SET at = \(now) WHERE slot = 0 AND at > \(now)")
    try transaction.notify(ClockSetBack(milliseconds: milliseconds))
    sql.afterCommit { [log = installation.log] in
      log.warning("The clock was set back. Timers and live alerts have moved with it", ["seconds": milliseconds / 1000])
    }
  }

  /// An alert that had begun stays begun, and keeps the life that it had left. A scheduled one keeps its time.
  private func moveAlertsBack(by milliseconds: Int64, begunBy lastSeen: Instant) throws {
    let begun: [Alert.ID] = try sql.values(
      "SELECT id FROM alerts WHERE expires_at > \(now) AND (starts_at <= \(lastSeen) OR starts_at = created_at)")
    let begunInTheFuture: [Alert.ID] = try sql.values(
      "SELECT id FROM alerts WHERE id \(in: begun) AND starts_at > \(now)")
    let earlierExpiry: SQL = "expires_at = expires_at - \(milliseconds)"

    try sql.run("UPDATE revisions SET starts_at = \(now) WHERE alert_id \(in: begun) AND starts_at > \(now)")
    try sql.run("UPDATE revisions SET \(earlierExpiry) WHERE alert_id \(in: begunInTheFuture)")
    try sql.run("UPDATE area_cells SET \(earlierExpiry) WHERE alert_id \(in: begunInTheFuture)")
    try sql.run(
      """
      UPDATE queue SET \(earlierExpiry) WHERE expires_at > \(now)
      AND revision_id IN (SELECT id FROM revisions WHERE alert_id \(in: begunInTheFuture))
      """)
    try sql.run(
      """
      UPDATE alerts SET \(earlierExpiry), starts_at = \(now), created_at = {least}(\(now), created_at - \(milliseconds)),
        changed_at = {least}(\(now), changed_at)
      WHERE id \(in: begunInTheFuture)
      """)
  }
}
