import TocsinDatabase
import TocsinFormats
import TocsinModel
import TocsinSupport

/// Finds alerts by a part of anything that they have ever said, whatever its case and accents.
struct AlertSearch: TransactionScoped {
  private static let alertsAtOnce = 500

  let transaction: AppTransaction
  private let wanted: Bytes

  init(transaction: AppTransaction, text: String) {
    self.transaction = transaction
    wanted = text.folded.bytes
  }

  /// Newest first.
  /// - Parameter condition: It is about `alerts a`.
  func alerts(where condition: SQL, limit: Int) throws -> [Alert.ID] {
    var found: [Alert.ID] = []
    var before = Alert.ID.highest
    while found.count < limit {
      let candidates: [Alert.ID] = try sql.values(
        "SELECT id FROM alerts a WHERE \(condition) AND a.id < \(before) ORDER BY id DESC LIMIT \(Self.alertsAtOnce)")
      guard let last = candidates.last else { break }
      found += try candidates.filter(matches(among: candidates).contains)
      before = last
    }
    return Array(found.prefix(limit))
  }

  /// Repeats are passed over, since they say nothing new.
  private func matches(among alerts: [Alert.ID]) throws -> Set<Alert.ID> {
    var matches = Set<Alert.ID>()
    try sql.each(
      """
      SELECT a.id, COALESCE(r.author, a.author) AS author, r.content FROM alerts a JOIN revisions r ON r.alert_id = a.id
      WHERE a.id \(in: alerts) AND r.scope NOT IN (\(Revision.Scope.unacknowledged), \(Revision.Scope.silent))
      """
    ) { row in
      // A damaged alert is in no list.
      guard let stored = try? row["content"] as JSON else { return }
      let content = Content(stored: stored)
      let author: String = try row["author"]
      let wordings = ([content.main] + content.translations.values).map {
        "\(author) \($0.title ?? "") \($0.flattened.body)"
      }
      if wordings.contains(where: { $0.folded.utf8.firstRange(of: wanted) != nil }) { matches.insert(try row["id"]) }
    }
    return matches
  }
}
