import TocsinDatabase
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var news: NewsStore { NewsStore(transaction: self) }
}

/// A story as the API shows it.
struct NewsItem: Encodable, Sendable {
  let feed: String
  let title: String
  let summary: String
  @Nullable var url: String?
  let publishedAt: Instant
}

/// The latest stories of each feed.
struct NewsStore: TransactionScoped {
  private static let storiesOfEachFeed = 200

  let transaction: AppTransaction

  func keep(_ stories: [Story], of feed: Feed) throws {
    guard !stories.isEmpty else { return }
    for story in stories.prefix(Self.storiesOfEachFeed) {
      let link = HazardInfo.usableLink(story.link)
      let publishedAt = min(story.published ?? now, now)
      try sql.run(
        """
        INSERT INTO news (feed, name, title, summary, link, published_at)
        VALUES (\(feed.name), \(story.id), \(story.title), \(story.summary), \(link), \(publishedAt))
        ON CONFLICT (feed, name) DO UPDATE SET title = excluded.title, summary = excluded.summary, link = excluded.link
        """)
    }
    let own: SQL = "FROM news WHERE feed = \(feed.name)"
    let newest: SQL = "SELECT id \(own) ORDER BY published_at DESC, id DESC LIMIT \(Self.storiesOfEachFeed)"
    try sql.run("DELETE \(own) AND id NOT IN (\(newest))")
  }

  /// Newest first.
  func list(of feeds: [Feed], offset: Int, limit: Int) throws -> [NewsItem] {
    try sql.all(
      """
      SELECT feed, title, summary, link, published_at FROM news WHERE feed IN \(list: feeds.map(\.name))
      ORDER BY published_at DESC, id DESC LIMIT \(limit) OFFSET \(offset)
      """
    ) { row in
      try NewsItem(
        feed: row["feed"], title: row["title"], summary: row["summary"], url: row["link"],
        publishedAt: row["published_at"])
    }
  }
}
