import TocsinDatabase
import TocsinFormats
import TocsinModel
import TocsinSupport

extension AppTransaction {
  package var audit: AuditStore { AuditStore(transaction: self) }
}

package struct AuditEntry: Sendable {
  package typealias ID = RowID<AuditEntry>

  package let id: ID
  package let time: Instant
  package let principalID: String
  package let principalName: String
  package let action: String
  /// The public id or the name of what was acted on.
  package let subject: String?
  package let detail: JSON
}

/// The log of who did what. The database refuses changes to its entries.
package struct AuditStore: TransactionScoped {
  private static let entriesInSlice = 1000

  package let transaction: AppTransaction

  /// - Parameter detail: It is written as the API would answer it.
  package func record(
    _ action: String, subject: String? = nil, detail: some Encodable = Merged(), by principal: Principal
  ) throws {
    try insert(action, subject: subject, detail: JSONCoding.answer(detail, ids: ids).text, by: principal)
  }

  package func record(_ action: String, subject: String? = nil, json detail: JSON, by principal: Principal) throws {
    try insert(action, subject: subject, detail: detail.description, by: principal)
  }

  private func insert(_ action: String, subject: String?, detail: String, by principal: Principal) throws {
    try sql.run(
      """
      INSERT INTO audit (at, actor, actor_name, action, subject, detail)
      VALUES (\(now), \(principal.id), \(principal.name), \(action), \(subject), \(detail))
      """)
  }

  /// Newest first.
  /// - Parameter action: The start of the actions that are wanted, such as `session`.
  package func list(before: AuditEntry.ID, subject: String?, action: String?, limit: Int) throws -> [AuditEntry] {
    let isOfAction: SQL = action.map { "AND {find}(action, \($0)) = 1" } ?? ""
    let isAboutSubject: SQL = subject.map { "AND subject = \($0)" } ?? ""
    return try sql.all(
      """
      SELECT id, at, actor, actor_name, action, subject, detail FROM audit WHERE id < \(before) \(isAboutSubject)
      \(isOfAction) ORDER BY id DESC LIMIT \(limit)
      """
    ) { row in
      try AuditEntry(
        id: row["id"], time: row["at"], principalID: row["actor"], principalName: row["actor_name"],
        action: row["action"], subject: row["subject"], detail: row["detail"])
    }
  }

  /// Removes a slice of the entries from before `cutoff`, and returns whether there may be more.
  package func prune(before cutoff: Instant) throws -> Bool {
    let oldest: SQL = "SELECT id FROM audit ORDER BY id LIMIT \(Self.entriesInSlice)"
    return try sql.run("DELETE FROM audit WHERE id IN (\(oldest)) AND at < \(cutoff)") > 0
  }
}
