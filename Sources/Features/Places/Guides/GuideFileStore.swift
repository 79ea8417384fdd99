import TocsinDatabase
import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var guideFiles: GuideFileStore { GuideFileStore(transaction: self) }
}

/// A picture or a recording that guides can show.
struct GuideFile: Sendable, PubliclyIdentified {
  typealias ID = RowID<GuideFile>

  static let publicIDKind = PublicIDKind(19, noun: "file")
  /// Bytes.
  static let sizeLimit = 16 << 20

  let id: ID
  let type: String
  let content: Bytes
}

struct GuideFileStore: TransactionScoped {
  /// Seconds after its upload for which a file is kept though no guide uses it.
  private static let gracePeriod = 86400.0

  let transaction: AppTransaction

  func add(_ content: Bytes, type: String) throws -> GuideFile.ID {
    try sql.insert(
      "INSERT INTO guide_files (type, added_at, content) VALUES (\(type), \(now), \(content))", as: GuideFile.self)
  }

  func content(of id: GuideFile.ID) throws -> Bytes? {
    try sql.value("SELECT content FROM guide_files WHERE id = \(id)")
  }

  /// The media type of a file, which cannot be pruned until this transaction ends. Nil if it is gone.
  func lockType(of id: GuideFile.ID) throws -> String? {
    try sql.value("SELECT type FROM guide_files WHERE id = \(id) {for share}")
  }

  func noteUse(of file: GuideFile.ID, by guide: Guide.ID) throws {
    try sql.run("INSERT INTO guide_uses VALUES (\(file), \(guide))")
  }

  func nextInUse(after: GuideFile.ID) throws -> GuideFile? {
    let next: SQL = "SELECT MIN(file_id) FROM guide_uses WHERE file_id > \(after)"
    return try sql.first("SELECT id, type, content FROM guide_files WHERE id = (\(next))") { row in
      try GuideFile(id: row["id"], type: row["type"], content: row["content"])
    }
  }

  /// Removes one file that no guide uses, and returns whether there may be more.
  func pruneUnused() throws -> Bool {
    let removed = try sql.run(
      """
      DELETE FROM guide_files WHERE id IN (SELECT id FROM guide_files f WHERE added_at < \(now - Self.gracePeriod)
        AND NOT EXISTS (SELECT 1 FROM guide_uses WHERE file_id = f.id) LIMIT 1)
      """)
    return removed > 0
  }
}
