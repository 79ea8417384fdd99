import TocsinDatabase
import TocsinModel
import TocsinStore
import TocsinSupport

/// The photo of a check-in or of a request for help is the one that came with it, or else the person's own.
struct SenderPhotos: TransactionScoped {
  /// The column `has_photo`, for either table. It reads the core's `photos`, to save a query for each row of a list.
  static let hasPhotoColumn: SQL = """
    CASE WHEN photo IS NOT NULL OR EXISTS (SELECT 1 FROM photos WHERE person_id = -who) THEN 1 ELSE 0 END AS has_photo
    """

  let transaction: AppTransaction

  func photo<Subject>(of id: RowID<Subject>, in table: SQL) throws -> Bytes? {
    let rows: SQL = "FROM \(table) WHERE id = \(id)"
    if let sent: Bytes = try sql.value("SELECT photo \(rows)") { return sent }
    let sender: Respondent? = try sql.value("SELECT who \(rows)")
    guard let person = sender?.person else { return nil }
    return try transaction.people.photo(of: person)
  }
}
