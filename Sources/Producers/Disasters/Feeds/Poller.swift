import Alerts
import TocsinDatabase
import TocsinFormats
import TocsinNetworking
import TocsinOutbound
import TocsinSupport

/// Polls one feed. Its state is in the store, where whichever node finds it due takes the turn.
package struct Poller: Sendable {
  private static let longestPause = 300.0, storiesKept = 200

  let feed: Feed
  let keeper: Bookkeeper
  let browser: GuardedFetcher
  let log: Log

  package init(_ feed: Feed, keeper: Bookkeeper, browser: GuardedFetcher, log: Log) {
    var browser = browser
    browser.caFile = feed.caFile
    (self.feed, self.keeper, self.browser, self.log) = (feed, keeper, browser, log)
  }

  /// Runs until its task is cancelled.
  package func run() async {
    repeat {
      do { try await pollIfDue() } catch DatabaseError.unavailable {} catch {
        log.error("A feed's state cannot be kept", ["feed": feed.name, "reason": "\(error)"])
      }
    } while (try? await Task.sleep(for: .milliseconds(200))) != nil
  }

  private func pollIfDue() async throws {
    // A time too far ahead means that the clock was set back.
    @Sendable func isWaiting(_ books: Books) throws -> Bool {
      try books.db.exists(
        """
        SELECT 1 FROM feeds WHERE name = \(feed.name) AND setup = \(feed.setup)
        AND due_at BETWEEN \(books.now + 0.001) AND \(books.now + feed.interval + 3600)
        """)
    }
    guard try await !keeper.read(.normal, isWaiting) else { return }
    let turn = try await keeper.write { books -> (headers: Headers, failures: Int, links: Set<String>)? in
      try books.db.run(
        "INSERT INTO feeds (name, due_at) VALUES (\(feed.name), 0) ON CONFLICT (name) DO UPDATE SET name = excluded.name"
      )
      guard try !isWaiting(books) else { return nil }
      if try books.db.run(
        "UPDATE feeds SET etag = NULL, last_modified = NULL WHERE name = \(feed.name) AND setup <> \(feed.setup)") > 0
      {
        try books.db.run("DELETE FROM feed_links WHERE feed = \(feed.name)")
      }
      let links = try books.db.all("SELECT digest FROM feed_links WHERE feed = \(feed.name)") { $0.text(0) }
      return try books.db.first(
        "UPDATE feeds SET due_at = \(books.now + feed.interval), setup = \(feed.setup) WHERE name = \(feed.name) RETURNING etag, last_modified, failures"
      ) { row in
        var headers: Headers = [:]
        for (column, name) in ["if-none-match", "if-modified-since"].enumerated() where !row.isNull(column) {
          headers.add(name, row.text(column))
        }
        return (headers, row.int(2), Set(links))
      }
    }
    guard let turn else { return }
    var pause = min(Self.longestPause, feed.interval * Double(1 << min(turn.failures, 10))) * .random(in: 1...1.2)
    do {
      let answer = try await browser.get(feed.url, from: feed.url, headers: turn.headers)
      if let asked = answer.headers["retry-after"].flatMap({ Int($0) }) { pause = max(pause, Double(min(asked, 3600))) }
      guard [200, 304].contains(answer.status) else { throw NetworkError("It answers \(answer.status)") }
      try await take(answer, settledLinks: turn.links)
    } catch let error where !(error is DatabaseError) {
      if turn.failures == 0 { log.warning("A feed is failing", ["feed": feed.name, "reason": "\(error)"]) }
      try await keeper.write { [pause] books in
        try books.db.run(
          """
          UPDATE feeds SET failures = failures + 1, error = \("\(error)"), due_at = \(books.now + max(pause, feed.interval))
          WHERE name = \(feed.name)
          """)
      }
    }
  }

  private func take(_ answer: Fetch.Answer, settledLinks: Set<String>) async throws {
    let intake = Intake(
      keeper: keeper, actor: Actor(id: "feed:\(feed.name)", name: feed.name), browser: browser, rules: feed.rules,
      feed: (feed.name, feed.url))
    let report = answer.status == 200 ? try await intake.take(answer.body, settledLinks: settledLinks) : nil
    for finding in report?.findings ?? [] where finding.action != .ignore && finding.action != .unplaced {
      log.info("A feed has news", ["feed": feed.name, "identifier": finding.identifier, "action": finding.action])
    }
    try await keeper.write { books in
      let db = books.db
      try db.run(
        "UPDATE feeds SET failures = 0, error = \(report?.trouble), succeeded_at = \(books.now) WHERE name = \(feed.name)"
      )
      guard let report else { return }
      // While a link is unread, the next poll must get the document again.
      let kept: Headers = report.trouble == nil && !report.hasMoreLinks ? answer.headers : [:]
      try db.run(
        "UPDATE feeds SET etag = \(kept["etag"]), last_modified = \(kept["last-modified"]) WHERE name = \(feed.name)")
      if report.hasMoreLinks, report.trouble == nil {
        try db.run("UPDATE feeds SET due_at = 0 WHERE name = \(feed.name)")
      }
      for link in settledLinks.subtracting(report.settledLinks) {
        try db.run("DELETE FROM feed_links WHERE feed = \(feed.name) AND digest = \(link)")
      }
      for link in report.settledLinks.subtracting(settledLinks) {
        try db.run("INSERT INTO feed_links VALUES (\(feed.name), \(link)) ON CONFLICT DO NOTHING")
      }
      try keep(report.stories, in: books)
    }
  }

  private func keep(_ stories: [Story], in books: Books) throws {
    guard !stories.isEmpty else { return }
    for story in stories.prefix(Self.storiesKept) {
      let link = Bulletin.data(link: story.link)["url"]?.string
      try books.db.run(
        """
        INSERT INTO news (feed, name, title, summary, link, published_at)
        VALUES (\(feed.name), \(story.id), \(story.title), \(story.summary), \(link), \(min(story.published ?? books.now, books.now)))
        ON CONFLICT (feed, name) DO UPDATE SET title = excluded.title, summary = excluded.summary, link = excluded.link
        """)
    }
    let own: SQL = "FROM news WHERE feed = \(feed.name)"
    try books.db.run(
      "DELETE \(own) AND id NOT IN (SELECT id \(own) ORDER BY published_at DESC, id DESC LIMIT \(Self.storiesKept))")
  }
}

package struct FeedStatus: Sendable, JSONRepresentable {
  package let name: String
  package var failures = 0
  var error: String?, succeededAt: Instant?

  package var warning: Warning? {
    guard let error else { return nil }
    return failures > 0
      ? .breakdown("feed_failing", "The feed \(name.quoted) cannot be read, so its warnings do not go out: \(error)")
      : .gap("feed_incomplete", "A part of the feed \(name.quoted) was not read, and is tried again: \(error)")
  }

  package var json: JSON {
    let state = failures > 0 ? "failing" : succeededAt == nil ? "starting" : "ok"
    return ["name": name, "state": state, "error": error, "failures": failures, "last_success_at": succeededAt]
  }
}

extension Books {
  package func status(of feed: Feed) throws -> FeedStatus {
    try db.first("SELECT failures, error, succeeded_at FROM feeds WHERE name = \(feed.name)") {
      FeedStatus(
        name: feed.name, failures: $0.int(0), error: $0.optional(1, $0.text), succeededAt: $0.optional(2, $0.instant))
    } ?? FeedStatus(name: feed.name)
  }

  /// Newest first.
  func news(from feeds: [String], offset: Int64, limit: Int) throws -> [JSON] {
    try db.all(
      """
      SELECT feed, title, summary, link, published_at FROM news WHERE feed IN \(list: feeds)
      ORDER BY published_at DESC, id DESC LIMIT \(limit) OFFSET \(offset)
      """
    ) {
      [
        "feed": $0.text(0), "title": $0.text(1), "summary": $0.text(2), "url": $0.optional(3, $0.text),
        "published_at": $0.instant(4),
      ]
    }
  }
}
