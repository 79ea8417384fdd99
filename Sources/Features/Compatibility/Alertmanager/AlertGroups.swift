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
      name TEXT PRIMARY KEY, alert_id BIGINT NOT NULL REFERENCES alerts ON DELETE CASCADE, episodes TEXT NOT NULL,
      truncated BIGINT NOT NULL);
    CREATE INDEX groups_by_alert ON alert_groups (alert_id)
    """)
}

/// Keeps one alert for each group that is firing.
struct AlertGroups: TransactionScoped {
  /// Seconds. Alertmanager repeats a group every four hours unless it is told otherwise, and repeats renew it.
  static let lifetime = 86400.0

  /// A group as its last notice left it.
  private struct Known {
    let alertID: Alert.ID
    let episodes: Set<GroupMember.Episode>
    let truncated: Int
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
    // A new group can be firing by members that its sender has left out.
    guard notice.firing.isEmpty, known != nil || !notice.isFiring else {
      let alert = try fire(draft, for: notice, after: known)
      try remember(notice, as: name, with: alert.id)
      return alert
    }
    guard let known else { return nil }
    let alert = try transaction.alerts.get(known.alertID)
    guard notice.clears(known.episodes) else { return alert }
    try sql.run("DELETE FROM alert_groups WHERE name = \(name)")
    return try resolve(alert)
  }

  /// Only a new member or a higher priority is pushed again.
  private func fire(_ draft: Draft, for notice: GroupNotice, after known: Known?) throws -> Alert {
    guard let known else { return try transaction.publishing.publish(draft, by: principal) }
    let alert = try transaction.alerts.get(known.alertID)
    let episodes = Set(notice.firing.map(\.episode))
    let hasNewMember = !episodes.isSubset(of: known.episodes) || notice.truncated > known.truncated
    // A person who has ended its alert is not overruled by a mere repeat.
    if alert.isCancelled {
      return hasNewMember ? try transaction.publishing.publish(draft, by: principal) : alert
    }
    let isWorse = hasNewMember || draft.priority > alert.revision.priority
    let isRunningOut = alert.revision.expiresAt < now + Self.lifetime / 2
    guard isWorse || isRunningOut || episodes != known.episodes else { return alert }
    var change = Amendment(draft.content)
    change.priority = draft.priority
    change.lifetime = Self.lifetime
    change.notifies = isWorse
    return try transaction.publishing.update(alert.id, with: change, by: principal)
  }

  private func resolve(_ alert: Alert) throws -> Alert {
    guard alert.revision.scope != .reached else { return alert }
    let words = alert.revision.content.allClear(writtenIn: nil, amidOtherAlerts: false)
    return try transaction.publishing.cancel(
      alert.id, allClear: alert.isWithheld ? nil : Amendment(words), by: principal)
  }

  // MARK: Storage

  /// Episodes are stored as `subject@start`, with spaces between them.
  private func remember(_ notice: GroupNotice, as name: String, with alertID: Alert.ID) throws {
    let episodes = notice.firing.map { "\($0.episode.subject)@\($0.episode.start)" }.joined(separator: " ")
    try sql.run(
      """
      INSERT INTO alert_groups VALUES (\(name), \(alertID), \(episodes), \(notice.truncated))
      ON CONFLICT (name) DO UPDATE
      SET alert_id = excluded.alert_id, episodes = excluded.episodes, truncated = excluded.truncated
      """)
  }

  private func find(_ name: String) throws -> Known? {
    try sql.first("SELECT alert_id, episodes, truncated FROM alert_groups WHERE name = \(name)") { row in
      let stored: String = try row["episodes"]
      let pairs = stored.split(separator: " ").compactMap { String($0).cut(at: "@") }
      let episodes = pairs.map { GroupMember.Episode(subject: String($0.before), start: String($0.after)) }
      return try Known(alertID: row["alert_id"], episodes: Set(episodes), truncated: row["truncated"])
    }
  }
}
