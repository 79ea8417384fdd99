import TocsinDatabase
import TocsinModel
import TocsinSupport

/// All that can change in what readers are shown of an alert, as of one transaction's time. An answer that was built
/// from an equal edition is still current.
package struct AlertEdition: Hashable, Sendable {
  package let id: Alert.ID
  /// The number of the newest revision.
  package let revision: Int
  package let isCancelled: Bool
  /// Whether anyone may read the alert.
  package let isShown: Bool
  package let isLive: Bool
  /// Whether it has expired or was cancelled a short while ago.
  package let hasJustEnded: Bool
  package let startsAt: Instant
  package let expiresAt: Instant
}

/// Chooses the alerts of the public lists, without reading what they say or whom they are for.
extension AlertStore {
  package static let feedLength = 10

  /// A condition on `alerts`. It is spelt with `> 0` and `+ 0`, as the index `unexpired_public_alerts` is, so that no
  /// other index fits it. One of the others also holds the public alerts that have ended, and one the private alerts.
  var isShownAndUnexpired: SQL { "is_public > 0 AND expires_at + 0 > \(now) AND starts_at <= \(now)" }

  /// Nil if there is no such alert.
  package func edition(of id: Alert.ID) throws -> AlertEdition? {
    try editions("WHERE id = \(id)").first
  }

  /// Public alerts: the live ones by priority and then newest first, and then those that have ended.
  package func feedEditions(limit: Int = feedLength) throws -> [AlertEdition] {
    let newestFirst: SQL = "starts_at DESC, id DESC"
    let live = try editions(
      "WHERE \(isShownAndUnexpired) AND is_cancelled = 0 ORDER BY priority DESC, \(newestFirst) LIMIT \(limit)")
    guard live.count < limit else { return live }
    // This walk from the newest start passes over no more than the few live alerts that were just found.
    let ended = try editions(
      """
      WHERE is_public = 1 AND starts_at <= \(now) AND (is_cancelled = 1 OR expires_at <= \(now))
      ORDER BY \(newestFirst) LIMIT \(limit - live.count)
      """)
    return live + ended
  }

  /// Newest first, the cancelled ones too.
  package func unexpiredPublicEditions(limit: Int) throws -> [AlertEdition] {
    // The `+ 0` keeps the database from walking all alerts in order of id.
    try editions("WHERE \(isShownAndUnexpired) ORDER BY id + 0 DESC LIMIT \(limit)")
  }

  private func editions(_ clauses: SQL) throws -> [AlertEdition] {
    let columns: SQL = "id, revision, is_public, is_cancelled, is_held, starts_at, expires_at, changed_at"
    return try sql.all("SELECT \(columns) FROM alerts \(clauses)") { row in
      let isPublic: Bool = try row["is_public"]
      let isCancelled: Bool = try row["is_cancelled"]
      let isHeld: Bool = try row["is_held"]
      let startsAt: Instant = try row["starts_at"]
      let expiresAt: Instant = try row["expires_at"]
      let hasBegun = startsAt <= now
      let isLive = hasBegun && !isCancelled && !isHeld && now < expiresAt
      let end = isCancelled ? try row["changed_at"] : expiresAt
      return try AlertEdition(
        id: row["id"], revision: row["revision"], isCancelled: isCancelled, isShown: isPublic && hasBegun,
        isLive: isLive, hasJustEnded: Alert.isRecent(end, at: now), startsAt: startsAt, expiresAt: expiresAt)
    }
  }
}
