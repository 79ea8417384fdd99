import TocsinDatabase
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var feeds: FeedStore { FeedStore(transaction: self) }
}

/// What a server gave out with a document, by which it can later say that nothing has changed.
struct CacheValidators: Sendable {
  var etag: String?
  var lastModified: String?
}

/// What one poll knows of those before it.
struct PollingTurn: Sendable {
  let validators: CacheValidators
  /// The polls in a row that have failed.
  let failures: Int
  /// The digests of the links that need not be followed again.
  let settledLinks: Set<String>
}

/// When each feed is due, and what came of its last poll.
struct FeedStore: TransactionScoped {
  /// The most seconds that a feed's server can ask to be left alone.
  static let longestRetryAfter = 3600.0

  let transaction: AppTransaction

  /// A feed whose settings have changed is due. So is one whose turn is too far ahead, since the clock was set back.
  func isDue(_ feed: Feed) throws -> Bool {
    let latestTurn = now + feed.interval + Self.longestRetryAfter
    return try !sql.exists(
      """
      SELECT 1 FROM feeds WHERE name = \(feed.name) AND setup = \(feed.settingsDigest)
      AND due_at > \(now) AND due_at <= \(latestTurn)
      """)
  }

  /// Nil if another node has taken the turn.
  func takeTurn(of feed: Feed) throws -> PollingTurn? {
    // The update changes nothing, and locks the row.
    try sql.run(
      "INSERT INTO feeds (name, due_at) VALUES (\(feed.name), 0) ON CONFLICT (name) DO UPDATE SET name = excluded.name")
    guard try isDue(feed) else { return nil }
    try forgetIfSettingsChanged(feed)
    let links: [String] = try sql.values("SELECT digest FROM feed_links WHERE feed = \(feed.name)")
    return try sql.first(
      """
      UPDATE feeds SET due_at = \(now + feed.interval), setup = \(feed.settingsDigest) WHERE name = \(feed.name)
      RETURNING etag, last_modified, failures
      """
    ) { row in
      let validators = try CacheValidators(etag: row["etag"], lastModified: row["last_modified"])
      return try PollingTurn(validators: validators, failures: row["failures"], settledLinks: Set(links))
    }
  }

  private func forgetIfSettingsChanged(_ feed: Feed) throws {
    let changed = try sql.run(
      "UPDATE feeds SET etag = NULL, last_modified = NULL WHERE name = \(feed.name) AND setup <> \(feed.settingsDigest)"
    )
    if changed > 0 { try sql.run("DELETE FROM feed_links WHERE feed = \(feed.name)") }
  }

  func recordFailure(of feed: Feed, because reason: String, pausing seconds: Double) throws {
    try sql.run(
      "UPDATE feeds SET failures = failures + 1, error = \(reason), due_at = \(now + seconds) WHERE name = \(feed.name)"
    )
  }

  /// - Parameter trouble: Why a part of the document has to be tried again.
  func recordSuccess(of feed: Feed, trouble: String?) throws {
    try sql.run("UPDATE feeds SET failures = 0, error = \(trouble), succeeded_at = \(now) WHERE name = \(feed.name)")
  }

  func setValidators(_ validators: CacheValidators, of feed: Feed) throws {
    try sql.run(
      "UPDATE feeds SET etag = \(validators.etag), last_modified = \(validators.lastModified) WHERE name = \(feed.name)"
    )
  }

  func makeDue(_ feed: Feed) throws {
    try sql.run("UPDATE feeds SET due_at = 0 WHERE name = \(feed.name)")
  }

  func replaceSettledLinks(_ old: Set<String>, with new: Set<String>, of feed: Feed) throws {
    for link in old.subtracting(new) {
      try sql.run("DELETE FROM feed_links WHERE feed = \(feed.name) AND digest = \(link)")
    }
    for link in new.subtracting(old) {
      try sql.run("INSERT INTO feed_links VALUES (\(feed.name), \(link)) ON CONFLICT DO NOTHING")
    }
  }

  func moveTurnsBack(by milliseconds: Int64) throws {
    try sql.run("UPDATE feeds SET due_at = due_at - \(milliseconds)")
  }

  func status(of feed: Feed) throws -> FeedStatus {
    let stored = try sql.first("SELECT failures, error, succeeded_at FROM feeds WHERE name = \(feed.name)") { row in
      try FeedStatus(name: feed.name, failures: row["failures"], error: row["error"], succeededAt: row["succeeded_at"])
    }
    return stored ?? FeedStatus(name: feed.name)
  }
}
