import TocsinDatabase
import TocsinModel
import TocsinStore
import TocsinSupport

extension AppTransaction {
  var rosterUploads: RosterUploadStore { RosterUploadStore(transaction: self) }
}

/// A file on its way into a roster.
struct RosterUpload: Sendable {
  let id: RowID<RosterUpload>
  let source: String
}

/// Holds the rows of a file until all of it has been read and compared with its roster. So memory does not grow with the
/// file, and a file that breaks off or is refused changes nobody.
struct RosterUploadStore: TransactionScoped {
  struct StagedRow {
    let line: Int
    let externalID: String
    /// Nil for a row that was rejected.
    let listing: Listing?
  }

  struct Comparison: Sendable {
    let created: Int
    let updated: Int
    let unchanged: Int
    /// The roster's people who are not in the file.
    let absent: Int
    let losses: ListingLosses
  }

  /// Seconds after which the rows of an import that never ended are removed.
  private static let lifetime = 6 * 3600.0
  private static let rowsInSlice = 2000

  let transaction: AppTransaction

  func begin(for source: String) throws -> RosterUpload {
    let id = try sql.insert(
      "INSERT INTO roster_uploads (expires_at) VALUES (\(now + Self.lifetime))", as: RosterUpload.self)
    return RosterUpload(id: id, source: source)
  }

  func end(_ upload: RosterUpload) throws {
    try sql.run("UPDATE roster_uploads SET expires_at = 0 WHERE id = \(upload.id)")
  }

  func lockAll() throws {
    try sql.lock("rosters")
  }

  /// Without its rows, an upload would seem to remove everyone.
  func checkAlive(_ upload: RosterUpload) throws {
    guard try sql.exists("SELECT 1 FROM roster_uploads WHERE id = \(upload.id) AND expires_at > \(now)") else {
      throw Problem.conflict("The import has taken too long. Start it again.", code: "import_expired")
    }
  }

  // MARK: Rows

  func find(_ externalID: String, in upload: RosterUpload) throws -> StagedRow? {
    try select("r.upload_id = \(upload.id) AND r.external_id = \(externalID)").first
  }

  func put(_ row: StagedRow, in upload: RosterUpload) throws {
    try sql.run(
      """
      INSERT INTO roster_rows VALUES (\(upload.id), \(row.externalID), \(row.line), \(row.listing))
      ON CONFLICT (upload_id, external_id) DO UPDATE SET entry = excluded.entry
      """)
  }

  /// The next rows that differ from what the roster has, in the order of the file.
  func changes(in upload: RosterUpload, afterLine line: Int, limit: Int) throws -> [StagedRow] {
    try select(
      """
      r.upload_id = \(upload.id) AND r.line > \(line) AND r.entry IS NOT NULL AND NOT EXISTS (SELECT 1 FROM roster_members m
        WHERE m.source = \(upload.source) AND m.external_id = r.external_id AND m.entry = r.entry)
      ORDER BY r.line LIMIT \(limit)
      """)
  }

  private func select(_ condition: SQL) throws -> [StagedRow] {
    try sql.all("SELECT line, external_id, entry FROM roster_rows r WHERE \(condition)") { row in
      try StagedRow(line: row["line"], externalID: row["external_id"], listing: row["entry"])
    }
  }

  // MARK: Beside the roster

  func compare(_ upload: RosterUpload) throws -> Comparison {
    var counts: [String: Int] = [:]
    try sql.each(
      """
      SELECT CASE WHEN m.entry IS NULL THEN 'created' WHEN m.entry = r.entry THEN 'unchanged' ELSE 'updated' END AS change,
        COUNT(*) AS count
      FROM roster_rows r LEFT JOIN roster_members m ON m.source = \(upload.source) AND m.external_id = r.external_id
      WHERE r.upload_id = \(upload.id) AND r.entry IS NOT NULL GROUP BY 1
      """
    ) { row in
      counts[try row["change"]] = try row["count"]
    }
    return try Comparison(
      created: counts["created"] ?? 0, updated: counts["updated"] ?? 0, unchanged: counts["unchanged"] ?? 0,
      absent: sql.count("SELECT COUNT(*) FROM roster_members m WHERE \(isAbsent(from: upload))"),
      losses: losses(by: upload))
  }

  private func losses(by upload: RosterUpload) throws -> ListingLosses {
    var losses = ListingLosses()
    try sql.each(
      """
      SELECT m.entry AS old_entry, r.entry AS new_entry
      FROM roster_rows r JOIN roster_members m ON m.source = \(upload.source) AND m.external_id = r.external_id
      WHERE r.upload_id = \(upload.id) AND r.entry <> m.entry
      """
    ) { row in
      try losses.add(changeFrom: row["old_entry"], to: row["new_entry"])
    }
    return losses
  }

  /// The next of the roster's people who are not in the file, in order of id.
  func absentMembers(from upload: RosterUpload, after externalID: String, limit: Int) throws -> [Membership] {
    try transaction.rosters.select(
      "\(isAbsent(from: upload)) AND m.external_id > \(externalID) ORDER BY m.external_id LIMIT \(limit)")
  }

  private func isAbsent(from upload: RosterUpload) -> SQL {
    """
    m.source = \(upload.source)
    AND NOT EXISTS (SELECT 1 FROM roster_rows WHERE upload_id = \(upload.id) AND external_id = m.external_id)
    """
  }

  /// Removes a slice of the rows of imports that are over, and returns whether there may be more.
  func prune() throws -> Bool {
    guard let over: RowID<RosterUpload> = try sql.value("SELECT MIN(id) FROM roster_uploads WHERE expires_at < \(now)")
    else { return false }
    let rows: SQL = "FROM roster_rows WHERE upload_id = \(over)"
    if try sql.run("DELETE \(rows) AND line IN (SELECT line \(rows) LIMIT \(Self.rowsInSlice))") == 0 {
      try sql.run("DELETE FROM roster_uploads WHERE id = \(over)")
    }
    return true
  }
}
