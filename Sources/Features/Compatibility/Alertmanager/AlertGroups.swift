import TocsinCryptography
import TocsinDatabase
import TocsinModel
import TocsinStore
import TocsinSupport

extension Migration {
  static let alertGroups = Migration(
    37, "the groups of Alertmanager",
    """
    CREATE TABLE alert_groups (
      name TEXT PRIMARY KEY, alert_id BIGINT NOT NULL REFERENCES alerts ON DELETE CASCADE, members TEXT NOT NULL);
    CREATE INDEX groups_by_alert ON alert_groups (alert_id)
    """)
}

/// Keeps one alert for each group that is firing.
struct AlertGroups: TransactionScoped {
  /// Seconds. Alertmanager repeats a group every four hours unless it is told otherwise, and each repeat renews it.
  static let lifetime = 86400.0

  private struct Known {
    let alert: Alert
    let members: Set<String>
  }

  let transaction: AppTransaction
  let principal: Principal

  /// - Parameter draft: What the group's alert should now be. It is not used for a resolution.
  /// - Returns: Nil for the resolution of a group that has no alert.
  func follow(_ notice: GroupNotice, as draft: Draft) throws -> Alert? {
    // A group is its publisher's own, and one that is routed to two audiences is two alerts.
    let parts = [principal.id, notice.key] + (draft.audience.topics ?? []).sorted()
    let name = sha256(parts.joined(separator: "\n").bytes).hex
    try sql.lock("alert groups")
    let known = try find(name)
    guard !notice.members.isEmpty else {
      try sql.run("DELETE FROM alert_groups WHERE name = \(name)")
      return try known.map { try resolve($0.alert) }
    }
    let alert = try fire(draft, members: notice.members, after: known)
    try sql.run(
      """
      INSERT INTO alert_groups VALUES (\(name), \(alert.id), \(notice.members.sorted().joined(separator: " ")))
      ON CONFLICT (name) DO UPDATE SET alert_id = excluded.alert_id, members = excluded.members
      """)
    return alert
  }

  private func find(_ name: String) throws -> Known? {
    let found = try sql.first("SELECT alert_id, members FROM alert_groups WHERE name = \(name)") {
      row -> (alert: Alert.ID, members: String) in try (row["alert_id"], row["members"])
    }
    guard let found else { return nil }
    return try Known(
      alert: transaction.alerts.get(found.alert), members: Set(found.members.split(separator: " ").map(String.init)))
  }

  /// Only a new member or a higher priority is pushed again.
  private func fire(_ draft: Draft, members: Set<String>, after known: Known?) throws -> Alert {
    guard let known else { return try transaction.publishing.publish(draft, by: principal) }
    let old = known.alert.revision
    let hasNewMember = !members.isSubset(of: known.members)
    // A person who has ended its alert is not overruled by a mere repeat.
    if known.alert.isCancelled {
      return hasNewMember ? try transaction.publishing.publish(draft, by: principal) : known.alert
    }
    let isWorse = hasNewMember || draft.priority > old.priority
    let isRunningOut = old.expiresAt < now + Self.lifetime / 2
    guard isWorse || isRunningOut || members != known.members else { return known.alert }
    var change = Amendment(draft.content)
    change.priority = draft.priority
    change.lifetime = Self.lifetime
    change.notifies = isWorse
    return try transaction.publishing.update(known.alert.id, with: change, by: principal)
  }

  private func resolve(_ alert: Alert) throws -> Alert {
    guard alert.revision.scope != .reached else { return alert }
    let words = alert.revision.content.allClear(writtenIn: nil, amidOtherAlerts: false)
    return try transaction.publishing.cancel(alert.id, allClear: alert.isHeld ? nil : Amendment(words), by: principal)
  }
}
