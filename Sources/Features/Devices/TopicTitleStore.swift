import TocsinDatabase
import TocsinStore

extension Migration {
  static let topicTitles = Migration(
    34, "what topics are called in each language",
    "CREATE TABLE topic_titles (topic TEXT NOT NULL, language TEXT NOT NULL, title TEXT NOT NULL, PRIMARY KEY (topic, language))"
  )
}

extension AppTransaction {
  var topicTitles: TopicTitleStore { TopicTitleStore(transaction: self) }
}

/// What readers see in place of a topic's name.
struct TopicTitleStore: TransactionScoped {
  /// By language tag.
  typealias Titles = [String: String]

  let transaction: AppTransaction

  /// By topic.
  func all() throws -> [String: Titles] {
    var titles: [String: Titles] = [:]
    try sql.each("SELECT topic, language, title FROM topic_titles") { row in
      let title: String = try row["title"]
      titles[try row["topic"], default: [:]][try row["language"]] = title
    }
    return titles
  }

  func set(_ titles: Titles, of topic: String) throws {
    try sql.run("DELETE FROM topic_titles WHERE topic = \(topic)")
    for (language, title) in titles {
      try sql.run("INSERT INTO topic_titles VALUES (\(topic), \(language), \(title))")
    }
  }
}
